"""Cutting a long word before merging, so that its parts are cached alone.

Llama 2 and Gemma have no pre-tokenizer to speak of, so a whole paragraph is one word.

A merge's result is a token that holds both its halves. So if no token has two characters side by
side, nothing ever crosses between them.
"""

import re
from collections.abc import Callable, Container, Mapping
from functools import cached_property

from tokweb.pipeline.models.base import BYTE_TOKENS

_NOT_TEXT = "\ud800"
_BETWEEN_WORDS = "\ud801"
# ASCII signs and digits, and the usual dashes, quotes and CJK stops. Any choice is sound.
_SIGNS = "!\"#$%&'()*+,-./0123456789:;<=>?@[\\]^_`{|}~–—‘’“”…、。「」（），：；！？"


class Cuts:
    """Made by `find_cuts`. Each cut has a known character on one side, so no unknowns fuse."""

    def __init__(self, spelled: str, marker: str, signs: str) -> None:
        self._spelled = spelled
        self._marker = marker
        self._signs = re.escape(signs)
        joiners = re.findall(f"{marker}(?<=([^{_NOT_TEXT}{marker}]){marker})", spelled)
        before = re.escape("".join(sorted({*joiners, _BETWEEN_WORDS})))
        self._needless_cut = re.compile(f"{_NOT_TEXT}(?<=[{before}]{_NOT_TEXT})")

    def at_spaces(self, words: list[str]) -> list[list[str]]:
        """Cuts each word before every run of space markers that no merge can join to its left."""
        marker = self._marker
        text = _BETWEEN_WORDS.join(["", *words]).replace(marker, _NOT_TEXT + marker)
        text = self._needless_cut.sub("", text.replace(marker + _NOT_TEXT, marker))
        return [word.split(_NOT_TEXT) for word in text.split(_BETWEEN_WORDS)[1:]]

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
        """The neighbours within tokens of which one is a sign."""
        padded = _NOT_TEXT + self._spelled + _NOT_TEXT
        triples = set(re.findall(f"[{self._signs}](?<=(?=(...))..)", padded, re.DOTALL))
        return {triple[:2] for triple in triples} | {triple[1:] for triple in triples}


def find_cuts(
    vocab: Mapping[str, int], known: Container[str], unk_token: str | None, byte_fallback: bool
) -> Cuts | None:
    """None if spellings prove nothing here. `known` holds the characters that are symbols."""
    marker = next((marker for marker in "▁ " if marker in vocab), None)
    stand_ins = [token for token in BYTE_TOKENS if byte_fallback and token in vocab]
    drops_characters = unk_token is None and len(stand_ins) < len(BYTE_TOKENS)
    if marker is None or marker not in known or drops_characters:
        return None
    # Byte and unknown tokens stand in for other characters, so they must be in no longer token.
    spelled = _NOT_TEXT.join(vocab)
    if byte_fallback and len(re.findall("<0x[0-9A-F]{2}>", spelled)) != len(stand_ins):
        return None
    if unk_token is not None and spelled.count(unk_token) > 1:
        return None
    signs = "".join(sign for sign in _SIGNS if sign in known and sign != unk_token)
    return Cuts(spelled, marker, signs)
