"""A bounded cache that computes all its misses in one call.

It is sound because every stage gives the same answer for the same text. Misses go together because
a call from C into Python costs about as much as tokenizing a short word, and because a model that
sees its words together can share work among them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Generic, TypeVar

Value = TypeVar("Value")

# In characters of keys. Values grow with their keys, so this bounds memory too.
CAPACITY = 4_000_000
ENTRY_COST = 16
LONGEST_KEY = 20_000


class Memo(Generic[Value]):
    """`compute` gives a value for each of a list of distinct keys.

    A full memo starts afresh, which needs no bookkeeping. Threads may share one: a table is
    replaced and never emptied, so a race only computes a value twice.
    """

    __slots__ = ("_compute", "_known", "_room")

    def __init__(self, compute: Callable[[list[str]], Iterable[Value]]) -> None:
        self._compute = compute
        self._known: dict[str, Value] = {}
        self._room = CAPACITY

    def table(self, keys: Iterable[str]) -> Mapping[str, Value]:
        """A mapping that holds at least `keys`."""
        known, wanted = self._known, dict.fromkeys(keys)
        missing = [key for key in wanted if key not in known]
        if not missing:
            return known
        values = list(self._compute(missing))
        found: Iterable[tuple[str, Value]] = zip(missing, values, strict=True)
        table, sizes = known, list(map(len, missing))
        if max(sizes) > LONGEST_KEY:
            table = {key: known[key] for key in wanted if key in known} | dict(found)
            found = [(key, table[key]) for key in missing if len(key) <= LONGEST_KEY]
            sizes = [size for size in sizes if size <= LONGEST_KEY]
        known.update(found)
        self._room -= sum(sizes) + ENTRY_COST * len(sizes)
        if self._room < 0:
            self._known, self._room = {}, CAPACITY
        return table

    def values(self, keys: Sequence[str]) -> list[Value]:
        known = self.table(keys)
        return [known[key] for key in keys]


Ids = Memo[tuple[int, ...]]


def joined_ids(memo: Ids, groups: Sequence[list[str]]) -> list[tuple[int, ...]]:
    """For each group of keys, their ids end to end."""
    known = memo.table(chain.from_iterable(groups))
    results = []
    for group in groups:
        ids: list[int] = []
        for key in group:
            ids += known[key]
        results.append(tuple(ids))
    return results
