"""Tables that grow without being copied whole, while others go on reading their earlier states."""

from collections import ChainMap
from collections.abc import Mapping, MutableMapping
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

# A plain dict is quicker to read, so a table of up to this many entries is simply copied.
SMALL = 256


def branched(table: MutableMapping[K, V]) -> MutableMapping[K, V]:
    """A table to write to, with the entries of `table`, which must not change from now on.

    It is a new layer above the old ones. A layer takes in the next unless that is over twice its
    size, so n entries lie in about log n layers, and each has been copied about log n times.
    """
    if rough_size(table) <= SMALL:
        return dict(table)
    newest, *older = _layers(table)
    while older and len(older[0]) <= 2 * len(newest):
        newest = {**older.pop(0), **newest}
    return ChainMap({}, newest, *older)


def rough_size(table: Mapping[Any, Any]) -> int:
    """Counts a key once for each layer that has it, because `len` would read every key."""
    return sum(map(len, _layers(table)))


def _layers(table: Any) -> list[MutableMapping[Any, Any]]:
    return table.maps if isinstance(table, ChainMap) else [table]
