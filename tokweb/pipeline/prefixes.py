"""Comparing the starts of two texts, or of two lists of ids."""

from collections.abc import Sequence


def shared_length(a: Sequence[object], b: Sequence[object]) -> int:
    """How many items the two have in common at their start."""
    if b[: len(a)] == a:
        return len(a)
    pairs = enumerate(zip(a, b, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(a), len(b)))
