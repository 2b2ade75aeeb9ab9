"""What one rendering has spent: its steps, and the memory of the values that it holds."""

import sys
from collections.abc import ItemsView, KeysView, Mapping, ValuesView
from contextvars import ContextVar
from functools import cached_property
from itertools import chain
from types import MethodType
from typing import Any, TypeVar

from tokweb.chat import limits
from tokweb.chat.errors import LimitError

Value = TypeVar("Value")

SMALL = 128
"""A value up to this size is not kept track of: the step that makes it pays for it."""
_SIZE_OF_A_STEP = 256
_SWEEP_SIZE = 2**24
_CONTAINERS = (list, tuple, dict, set, KeysView, ValuesView, ItemsView)


class Meter:
    """Refuses a rendering that works too long or holds too much.

    A value's size is about the length that it prints at, so a list counts an item each time that
    it has it. Since that is limited, so is the work of printing or comparing any value.
    """

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self._variables = variables
        self.steps = 0
        self._held: dict[int, Any] = {}
        self._sizes: dict[int, int] = {}
        self._bytes_since_sweep = 0

    def step(self, count: int) -> None:
        self.steps += count
        if self.steps > limits.BASE_STEPS and self.steps > self._budget:
            raise LimitError(f"it takes more than its budget of {self._budget:,} steps")

    def scan(self, value: Any) -> int:
        """Pay for one pass over `value`, and give its size."""
        size = len(value) if type(value) is str else self.size(value)
        if size > _SIZE_OF_A_STEP:
            self.step(size // _SIZE_OF_A_STEP)
        return size

    def made(self, value: Value, size: int | None = None) -> Value:
        """Take note of a value that the template has made."""
        if size is None:
            size = self.size(value)
        elif size > SMALL:
            self._hold(value, size)
        self.check_size(value, size)
        return value

    def made_text(self, text: str) -> str:
        """`made`, in less time: most of what a template makes is text."""
        if len(text) > SMALL:
            limits.check_size(len(text))
            self._hold(text, None)
        return text

    def check_size(self, value: Any, size: int) -> None:
        """A list may hold the whole conversation, besides what the template adds."""
        if size > limits.OUTPUT_LIMIT:
            limits.check_size(size if isinstance(value, (str, bytes)) else size - self._given)

    def sliced(self, value: Value) -> Value:
        """Take note of a part of another value, which need not be measured: it is no larger."""
        if sys.getsizeof(value) > 4 * SMALL:
            self._hold(value, None)
        return value

    def size(self, value: Any) -> int:
        if isinstance(value, (str, bytes)):
            size = len(value)
        elif isinstance(value, int):
            limits.check_bits(value.bit_length())
            size = value.bit_length() // 3
        elif (known := self._sizes.get(id(value))) is not None:
            return known
        elif isinstance(value, _CONTAINERS):
            self.step(len(value))
            size = 0
            for item in chain(value, value.values()) if isinstance(value, dict) else value:
                is_small = type(item) is str and len(item) <= SMALL
                size += 8 + (len(item) if is_small else self.size(item))
        else:
            # A method prints the object that it belongs to.
            return 24 + (self.size(value.__self__) if isinstance(value, MethodType) else 0)
        if size > SMALL:
            self._hold(value, size)
        return size

    def _hold(self, value: Any, size: int | None) -> None:
        key = id(value)
        if size is not None:
            self._sizes[key] = size
        if key not in self._held:
            self._held[key] = value
            memory = sys.getsizeof(value)
            self.steps += memory // _SIZE_OF_A_STEP
            self._bytes_since_sweep += memory
            if self._bytes_since_sweep > _SWEEP_SIZE:
                self._sweep()

    def _sweep(self) -> None:
        """Let go of what the template no longer has, and check what is left.

        A sum of all that was ever made would refuse a template that adds each turn to one text.
        """
        self.step(0)
        held = self._held
        self._bytes_since_sweep = 0
        for key in reversed(list(held)):  # A list comes before its items, and so frees them.
            if sys.getrefcount(held[key]) <= 2:  # The table's reference, and this call's.
                del held[key]
                self._sizes.pop(key, None)
        memory = sum(map(sys.getsizeof, held.values()))
        if memory > limits.BASE_MEMORY and memory > (limit := limits.memory_limit(self._given)):
            raise LimitError(f"it holds more than the limit of {limit >> 20:,} MB at once")

    @cached_property
    def _budget(self) -> int:
        messages = self._variables.get("messages")
        return limits.step_budget(len(messages) if isinstance(messages, list) else 0, self._given)

    @cached_property
    def _given(self) -> int:
        """The size of the conversation, the tools and the other variables."""
        return limits.printed_size(dict(self._variables), len)


current: ContextVar[Meter] = ContextVar("meter")
