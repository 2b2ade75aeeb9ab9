"""Stands in for `build_steps`, with steps that do a whole list of pieces in a few calls into C."""

import string
from collections.abc import Callable
from dataclasses import dataclass

from tokweb import spec
from tokweb.pipeline import patterns
from tokweb.pipeline.pre_tokenizers import Cut, Mark, Step, WhitespaceSplit, build_steps

# A surrogate, which valid text cannot hold.
_BETWEEN_PIECES = "\ud800"
_ONLY_PYTHON_WHITESPACE = "\x1c\x1d\x1e\x1f"
_SPACED_ASCII_SIGNS = [(sign, f" {sign} ") for sign in string.punctuation]
# From this length, a scan for each sign beats one scan by a regex.
_LONG_TEXT = 300


class StrSplit(WhitespaceSplit):
    """`str.split` has Unicode's idea of whitespace, except for four control characters."""

    def split(self, pieces: list[str], lead: int) -> list[str]:
        text = " ".join(pieces)
        if any(map(text.__contains__, _ONLY_PYTHON_WHITESPACE)):
            return super().split(pieces, lead)
        return text.split()


class BertSplit(StrSplit):
    """Puts spaces around punctuation and splits once. The spaces go again, so no origin moves."""

    def __init__(self) -> None:
        self._punctuation = patterns.any_of("punctuation")

    def split(self, pieces: list[str], lead: int) -> list[str]:
        text = " ".join(pieces)
        if len(text) < _LONG_TEXT or not text.isascii():
            return super().split([" ".join(self._punctuation.alternate(text))], lead)
        for sign, spaced in _SPACED_ASCII_SIGNS:
            if sign in text:
                text = text.replace(sign, spaced)
        return super().split([text], lead)


class MarkWords(Mark):
    """After a split on whitespace, no piece holds a space or a marker, so each just gains one."""

    def split(self, pieces: list[str], lead: int) -> list[str]:
        marker, text = self.marker, "".join(pieces)
        if self.prefix == "always" and " " not in text and marker not in text:
            return [marker + piece for piece in pieces]
        return super().split(pieces, lead)


@dataclass(frozen=True)
class CutIfNeeded(Cut):
    """Skips the cut when one look at all the pieces shows that it would change none."""

    is_needed: Callable[[list[str]], bool]

    def split(self, pieces: list[str], lead: int) -> list[str]:
        return super().split(pieces, lead) if self.is_needed(pieces) else pieces


def _has_inner_marker(marker: str) -> Callable[[list[str]], bool]:
    def check(pieces: list[str]) -> bool:
        text = _BETWEEN_PIECES.join(["", *pieces])
        return text.count(marker) != text.count(_BETWEEN_PIECES + marker)

    return check


def build_fast_steps(description: spec.PreTokenizer) -> list[Step]:
    if isinstance(description, spec.BertPreTokenizer):
        return [BertSplit()]
    return [_stand_in(description, step) for step in build_steps(description)]


def _stand_in(description: spec.PreTokenizer, step: Step) -> Step:
    match description, step:
        case _, WhitespaceSplit():
            return StrSplit()
        case spec.Metaspace(), Mark(marker, prefix):
            return MarkWords(marker, prefix)
        case spec.Metaspace(replacement=marker), Cut(cut):
            return CutIfNeeded(cut, _has_inner_marker(marker))
        case spec.Split(spec.Pattern(literal, "literal")), Cut(cut):
            # Gemma splits on a space that its normalizer has already removed.
            return CutIfNeeded(cut, lambda pieces: literal in "".join(pieces))
    return step
