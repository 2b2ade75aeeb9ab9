"""Sets of code points: decoding those of tables.py, searching them, and spelling them for `re`."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache

Ranges = tuple[tuple[int, int], ...]

ASTRAL = "\U00010000-\U0010ffff"
"""Everything above U+FFFF, for the inside of `[...]`."""


@cache
def decode(table: str) -> Ranges:
    """The inclusive ranges that a set of tables.py holds."""
    bounds = (item.split("-") for item in table.split())
    return tuple((int(bound[0], 16), int(bound[-1], 16)) for bound in bounds)


def includes(ranges: Ranges, code: int) -> bool:
    index = bisect_right(ranges, (code, 0x110000))
    return index > 0 and code <= ranges[index - 1][1]


def spell(ranges: Iterable[tuple[int, int]]) -> str:
    """The inside of a `[...]` for `re`."""
    return "".join(f"{_literal(first)}-{_literal(last)}" for first, last in ranges)


def spell_loosely(ranges: Iterable[tuple[int, int]]) -> str:
    """As `spell`, but with everything above U+FFFF, where `re` would test each range in turn."""
    return spell(bounds for bounds in ranges if bounds[0] <= 0xFFFF) + ASTRAL


def spell_for_oniguruma(ranges: Ranges) -> str:
    """The inside of a `[...]` for Oniguruma."""
    return "".join(
        f"\\x{{{first:x}}}" if first == last else f"\\x{{{first:x}}}-\\x{{{last:x}}}"
        for first, last in ranges
    )


def _literal(code: int) -> str:
    # `re` parses a bare character faster than an escape, and only ASCII has special meanings.
    return chr(code) if code > 0x7F else f"\\x{code:02x}"


class Labels:
    """Disjoint sets of tables.py, each with a label."""

    def __init__(self, sets: Iterable[tuple[str, str]], default: str) -> None:
        rows = sorted((*bounds, label) for label, table in sets for bounds in decode(table))
        self._rows = rows
        self._firsts = [first for first, _, _ in rows]
        self._default = default

    def of(self, code: int) -> str:
        first, last, label = self._rows[bisect_right(self._firsts, code) - 1]
        return label if first <= code <= last else self._default
