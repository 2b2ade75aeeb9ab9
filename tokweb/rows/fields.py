"""A row's fields, found in any letter case, with a record of which of them were read."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from tokweb.results.words import quoted
from tokweb.rows.values import from_frame, is_blank

_LISTED = 20


class Fields:
    """The fields of one row."""

    def __init__(self, row: Mapping[Any, Any]) -> None:
        self._row = row
        self.spellings = spellings_of(tuple(row))
        self._read: set[Any] = set()
        self.is_converted = False
        """Set by whoever reads a field that no trainer would take as it is."""
        self.unread_inside: list[str] = []
        """What was left unread inside a field that was read."""

    def peek(self, name: str) -> Any:
        """The field's value, or None. It does not count as read."""
        return from_frame(self._row[self.spellings[name]]) if name in self.spellings else None

    def take(self, name: str) -> Any:
        """The field's value, or None."""
        if name not in self.spellings:
            return None
        self._read.add(self.spellings[name])
        return self.peek(name)

    def has(self, name: str) -> bool:
        """Whether the field holds anything."""
        return name in self.spellings and not is_blank(self.peek(name))

    def unread(self) -> tuple[str, ...]:
        """The fields that hold something and were not taken."""
        # A column with no name is the index that pandas writes.
        left = (key for key in self._row if key not in self._read and key != "")
        filled = (str(key) for key in left if not is_blank(from_frame(self._row[key])))
        return (*filled, *self.unread_inside)


def folded(key: Any) -> str:
    """A name without its letter case and the spaces around it."""
    return str(key).strip().casefold()


@lru_cache(maxsize=64)
def spellings_of(keys: tuple[Any, ...]) -> dict[str, Any]:
    """The key that spells each folded name. Of several, one that is folded already wins."""
    exact = {key: key for key in keys if key == folded(key)}
    return {folded(key): key for key in reversed(keys)} | exact


def find_field(keys: Iterable[Any], field: str) -> Any:
    """The key that spells `field`, in any letter case, or None."""
    keys = tuple(keys)
    return field if field in keys else spellings_of(keys).get(folded(field))


def listed(keys: Iterable[Any]) -> str:
    """Names of fields, for a message."""
    names = [quoted(str(key), 40) for key in keys]
    return ", ".join(names[:_LISTED]) + ", ..." * (len(names) > _LISTED)
