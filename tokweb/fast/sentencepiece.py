"""Stands in for SentencePiece's `Rules`, which search for a match at every character.

What a character becomes by itself is cached. A longer match can start only where two neighbours
open a rule or a protected string, so the search runs only there.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress, count, islice
from operator import add

from tokweb.fast.memo import Memo
from tokweb.pipeline.sentencepiece import Rules

_PAIRS_AT_ONCE = 2**14


class FastRules(Rules):
    def __init__(self, charsmap: bytes, protected: tuple[str, ...]) -> None:
        super().__init__(charsmap, protected)
        self._protected_openings = {string[:2] for string in protected}
        self._alone = Memo(lambda chars: [self.match(char, 0)[0][0] for char in chars])
        self._opens_match = Memo(lambda pairs: map(self._may_open, pairs))
        self._changes_nothing = not charsmap and not any("  " in string for string in protected)

    def apply(self, text: str) -> tuple[Sequence[str], int]:
        if self._changes_nothing:
            return text, 0
        parts = self._alone.values(text)
        pairs = map(add, text, islice(text, 1, None))
        opens = iter(lambda: self._opens_match.values(list(islice(pairs, _PAIRS_AT_ONCE))), [])
        absorbed = end = 0
        for start in compress(count(), chain.from_iterable(opens)):
            if start >= end:
                matched, more = self.match(text, start)
                end = start + len(matched)
                parts[start:end] = matched
                absorbed += more
        return parts, absorbed

    def _may_open(self, pair: str) -> bool:
        if pair in self._protected_openings:
            return True
        return self._charsmap is not None and self._charsmap.has_prefix(pair)


fast_rules = lru_cache(maxsize=4)(FastRules)
