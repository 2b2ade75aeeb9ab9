"""The decorator of every class in a spec."""

from dataclasses import Field, dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field, Field))
def frozen(cls: type[T]) -> type[T]:
    """Make a frozen dataclass whose pickles still open after it gains fields.

    A pickle lists the values in order, so a new field must come last and have a default.
    """
    made: Any = dataclass(frozen=True, slots=True)(cls)
    made.__setstate__ = _restore
    return made  # type: ignore[no-any-return]


def _restore(self: Any, values: list[Any]) -> None:
    if len(values) > len(fields(self)):
        raise TypeError(f"this {type(self).__name__} was pickled by a later tokweb: upgrade")
    self.__init__(*values)
