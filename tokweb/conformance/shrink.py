"""The smallest part of a text that still fails."""

from collections.abc import Callable
from functools import cache

_MOST_TRIES = 400
_SHORT = 24


def shrink(text: str, fails: Callable[[str], bool]) -> str:
    """A text, made of characters of `text` in their order, for which `fails` is still true.

    Unless the tries run out, no one character of it can go. It is never made empty, since the
    empty text is a case of its own, and seldom fails for the same reason.
    """
    tries = 0

    @cache
    def still_fails(shorter: str) -> bool:
        nonlocal tries
        tries += 1
        return bool(shorter) and tries <= _MOST_TRIES and fails(shorter)

    while True:
        text = _without_blocks(text, still_fails)
        # Both ends may have to go together, as when the length of a run must stay odd.
        shorter = next(filter(still_fails, _parts(text)), None) if len(text) <= _SHORT else None
        if shorter is None:
            return text
        text = shorter


def _without_blocks(text: str, fails: Callable[[str], bool]) -> str:
    """Take out halves, then quarters, and so on down to characters."""
    size = (len(text) + 1) // 2
    while size:
        before, start = text, 0
        while start < len(text):
            if fails(shorter := text[:start] + text[start + size :]):
                text = shorter
            else:
                start += size
        if size > 1 or text == before:
            size //= 2
    return text


def _parts(text: str) -> list[str]:
    """Each stretch of the text, and the text without each, the shortest first."""
    spans = [(start, end) for start in range(len(text)) for end in range(start + 1, len(text) + 1)]
    parts = [text[start:end] for start, end in spans if end - start < len(text)]
    parts += [text[:start] + text[end:] for start, end in spans if end - start in (2, 3)]
    return sorted(parts, key=len)
