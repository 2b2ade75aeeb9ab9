"""A bounded cache whose hits never leave C."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

# In characters of keys. Values grow with their keys, so this bounds memory too.
CAPACITY = 4_000_000
ENTRY_COST = 16
LONGEST_KEY = 20_000


class Memo(dict[str, Value]):
    """`memo[key]` is `compute(key)`. A full memo starts afresh, which needs no bookkeeping.

    Threads may share one: a race only computes a value twice.
    """

    __slots__ = ("_compute", "_room")

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute
        self._room = CAPACITY

    def __missing__(self, key: str) -> Value:
        value = self._compute(key)
        size = len(key)
        if size <= LONGEST_KEY:
            if self._room < 0:
                self.clear()
                self._room = CAPACITY
            self._room -= size + ENTRY_COST
            self[key] = value
        return value
