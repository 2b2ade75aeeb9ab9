"""Tables that fill themselves, so that C loops over a text and Python sees each key once."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")

MOST_ENTRIES = 32_768
LONGEST_KEPT_VALUE = 64
_BLOCK = 1024


class LazyTable(dict[Key, str]):
    """A bounded cache of `compute`. Threads may share one: a lost entry is computed again."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[Key], str]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> str:
        value = self._compute(key)
        if len(value) <= LONGEST_KEPT_VALUE:
            if len(self) >= MOST_ENTRIES:
                self.clear()
            self[key] = value
        return value


def translate(text: str, table: LazyTable[int]) -> str:
    """`text.translate(table)`, in blocks: it is many times faster on those that are all ASCII."""
    if len(text) <= _BLOCK:
        return text.translate(table)
    starts = range(0, len(text), _BLOCK)
    return "".join([text[start : start + _BLOCK].translate(table) for start in starts])
