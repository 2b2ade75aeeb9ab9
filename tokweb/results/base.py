"""The base of every result."""

from collections.abc import Callable
from typing import ClassVar


class Result:
    """A result prints as text, by its own `__repr__`, and draws itself in a notebook."""

    __slots__ = ()

    _as_html: ClassVar[Callable[[object], str]]
    """Set by the package's `__init__`, because the notebook's views are layers above this."""

    def _repr_html_(self) -> str:
        return Result._as_html(self)
