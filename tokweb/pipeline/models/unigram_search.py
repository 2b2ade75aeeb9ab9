"""Viterbi search for many words at once, with 64-bit sums.

The best path to a position depends only on the text before it. So words are taken in sorted
order, and each resumes from the prefix that it shares with the one before.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, repeat
from math import nan

# The table holds every tail of a piece, which is too much for longer pieces than these.
LONGEST_PIECE = 64
LONGEST_AVERAGE = 10
SPARE_CHARACTERS = 100_000
_MARKER = "▁"


def search_for(ids: Mapping[str, int], scores: Sequence[float], unknown: float) -> "Search | None":
    """None if the pieces are too long for it."""
    sizes = list(map(len, ids))
    longest = max(sizes, default=0)
    if longest > LONGEST_PIECE or sum(sizes) > LONGEST_AVERAGE * len(sizes) + SPARE_CHARACTERS:
        return None
    return Search(ids, scores, unknown, longest)


class Search:
    """Finds the pieces that end at a position by growing them leftwards.

    Most pieces open with a space marker and hold no other. Those can start only at the last
    marker, so they are looked up there, and their tails stay out of the table.
    """

    def __init__(
        self, ids: Mapping[str, int], scores: Sequence[float], unknown: float, longest: int
    ) -> None:
        self._ids, self._scores, self._unknown, self._longest = ids, scores, unknown, longest
        # 0 just for the pieces that open with their only marker.
        last_markers = map(str.rfind, ids, repeat(_MARKER))
        tails = {piece: scores[id] for piece, id in compress(ids.items(), last_markers)}
        self._tails = tails
        """The other pieces, and their tails down to two characters. NaN, which never wins, is the
        score of a tail that is no piece."""
        if _MARKER in ids:
            tails[_MARKER] = scores[ids[_MARKER]]
        for tail in list(tails):
            while len(tail) > 2 and (tail := tail[1:]) not in tails:
                tails[tail] = scores[ids[tail]] if tail[0] == _MARKER and tail in ids else nan

    def paths(self, words: list[str]) -> Iterator[tuple[str, list[str]]]:
        """Each word with the pieces of its best path. An unknown character is a piece alone."""
        ids, scores, tails, unknown = self._ids, self._scores, self._tails, self._unknown
        best, last, longest = [0.0], [""], self._longest
        previous = ""
        for word in sorted(words):
            end = 0
            # In sorted order, no word is a shorter prefix of the one before.
            for char in previous:
                if char != word[end]:
                    break
                end += 1
            del best[end + 1 :], last[end + 1 :]
            anchor = max(0, word.rfind(_MARKER, 0, end))
            top = best[end]
            for text in word[end:]:
                start = end
                if text == _MARKER:
                    anchor = end
                end += 1
                top, piece = top + tails.get(text, unknown), text
                while start:
                    start -= 1
                    if (text := word[start] + text) not in tails:
                        break
                    # The longest piece wins a tie.
                    if (total := best[start] + tails[text]) >= top:
                        top, piece = total, text
                if (
                    start >= anchor >= end - longest
                    and (text := word[anchor:end]) in ids
                    and (total := best[anchor] + scores[ids[text]]) >= top
                ):
                    top, piece = total, text
                best.append(top)
                last.append(piece)
            path = []
            while end:
                path.append(piece := last[end])
                end -= len(piece)
            path.reverse()
            yield word, path
            previous = word
