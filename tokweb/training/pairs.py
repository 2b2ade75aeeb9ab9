"""Counting neighbouring symbols, and keeping the counts right as pairs are merged.

Counting afresh after every merge would read all the words once for each token of the vocabulary.
But merging `b c` in `a b c d` changes only what touches it: `a b` and `c d` go, and `a bc` and
`bc d` come. So each pair remembers its places, and a merge visits only those. Every visit removes
a symbol for good, so all the merges together take about as long as one reading of the words.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

Pair = tuple[int, int]

# This stands between two words, and in the place of a symbol that has been merged away.
_NOTHING = -1


class Pairs:
    """The words end to end, as a linked list of symbols, with the count of each pair."""

    def __init__(self, words: Iterable[tuple[Sequence[int], int]]) -> None:
        """Each word is its symbols, and the number of times that the text has it."""
        self._symbols = [_NOTHING]
        self._weights = [0]
        for symbols, count in words:
            self._symbols += [*symbols, _NOTHING]
            self._weights += [count] * (len(symbols) + 1)
        self._before = array("i", range(-1, len(self._symbols) - 1))
        self._after = array("i", range(1, len(self._symbols) + 1))

        self.counts: defaultdict[Pair, int] = defaultdict(int)
        self._places: defaultdict[Pair, array[int]] = defaultdict(partial(array, "i"))
        for at, pair in enumerate(pairwise(self._symbols)):
            if _NOTHING not in pair:
                self.counts[pair] += self._weights[at]
                self._places[pair].append(at)

    def merge(self, pair: Pair, merged: int) -> set[Pair]:
        """Replace `pair` by the symbol `merged` everywhere. Returns the pairs that this made."""
        symbols, before, after = self._symbols, self._before, self._after
        counts, places = self.counts, self._places
        left, right = pair
        made = set()
        # Going from left to right makes `aa a` of `a a a`, as encoding will.
        for at in sorted(places.pop(pair)):
            second = after[at]
            if symbols[at] != left or symbols[second] != right:
                continue  # Since this place was noted, another merge has taken one of the two.
            previous, following, weight = before[at], after[second], self._weights[at]
            if (neighbour := symbols[previous]) != _NOTHING:
                counts[neighbour, left] -= weight
                counts[new := (neighbour, merged)] += weight
                places[new].append(previous)
                made.add(new)
            if (neighbour := symbols[following]) != _NOTHING:
                counts[right, neighbour] -= weight
                counts[new := (merged, neighbour)] += weight
                places[new].append(at)
                made.add(new)
            symbols[at], symbols[second] = merged, _NOTHING
            after[at], before[following] = following, at
        del counts[pair]
        return made
