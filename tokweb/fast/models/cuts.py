"""Cutting a long word before merging, so that its parts are cached alone.

It makes the cuts of `SpaceCuts` in many words at once. By the same reasoning it cuts around signs:
if no token has two characters side by side, no merge crosses between them.
"""

import re
from collections.abc import Callable, Container
from functools import cached_property

from tokweb.pipeline.models.space_cuts import BETWEEN_TOKENS, SpaceCuts

# Surrogates, which valid text cannot hold.
_CUT = "\ud800"
_BETWEEN_WORDS = "\ud801"
# ASCII signs and digits, and the usual dashes, quotes and CJK stops. Any choice is sound.
_SIGNS = "!\"#$%&'()*+,-./0123456789:;<=>?@[\\]^_`{|}~–—‘’“”…、。「」（），：；！？"


class Cuts:
    """`known` holds the characters that are symbols.

    Each cut has one of those on one side, so it never parts two unknown characters that would fuse.
    """

    def __init__(self, plain: SpaceCuts, known: Container[str], unk_token: str | None) -> None:
        self._spellings = plain.spellings
        self._marker = plain.marker
        self._signs = re.escape("".join(s for s in _SIGNS if s in known and s != unk_token))
        before = re.escape(plain.joiners + _BETWEEN_WORDS)
        self._needless_cut = re.compile(f"{_CUT}(?<=[{before}]{_CUT})")

    def at_spaces(self, words: list[str]) -> list[list[str]]:
        """`SpaceCuts.parts` of each word: marks every marker, then drops the needless marks."""
        marker = self._marker
        text = _BETWEEN_WORDS.join(["", *words]).replace(marker, _CUT + marker)
        text = self._needless_cut.sub("", text.replace(marker + _CUT, marker))
        return [word.split(_CUT) for word in text.split(_BETWEEN_WORDS)[1:]]

    def at_signs(self, word: str) -> list[str]:
        """Cuts before and after each run of signs, where no merge can cross."""
        if not self._signs:
            return [word]
        crossings = self._crossings
        parts = []
        start = end = 0
        for run in self._runs(word):
            if end and word[end - 1 : end + 1] not in crossings:
                parts.append(word[start:end])
                start = end
            end += len(run)
        parts.append(word[start:])
        return parts

    @cached_property
    def _runs(self) -> Callable[[str], list[str]]:
        return re.compile(f"{self._marker}*+[{self._signs}]++|[^{self._signs}]++").findall

    @cached_property
    def _crossings(self) -> set[str]:
        """Each two characters that stand side by side in a token, where one of them is a sign."""
        padded = BETWEEN_TOKENS + self._spellings + BETWEEN_TOKENS
        triples = set(re.findall(f"[{self._signs}](?<=(?=(...))..)", padded, re.DOTALL))
        return {triple[:2] for triple in triples} | {triple[1:] for triple in triples}
