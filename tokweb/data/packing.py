"""Filling packs of one length with whole sequences, from a pool of bounded size.

Each pack starts with the longest sequence in the pool. The rest of it is a subset sum, solved
with the bits of one integer: bit n is set if some of the sequences tried so far have n ids in all.
"""

from bisect import bisect_right, insort
from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Generic, TypeVar

Item = TypeVar("Item")

_POOL_TOKENS = 2**20
_LEAST_POOL_PACKS = 128
# The search stops at a pack that is within a thousandth of full.
_SLACK_SHARE = 1000


class Packer(Generic[Item]):
    """The same sequences in the same order always give the same packs."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._pool_limit = max(_POOL_TOKENS, _LEAST_POOL_PACKS * length)
        self._pooled_tokens = 0
        self._numbers = count()
        self._by_size: dict[int, deque[tuple[int, Item]]] = {}
        self._sizes: list[int] = []

    def add(self, size: int, item: Item) -> list[list[Item]]:
        """Take a sequence of `size` ids, and give the packs that the pool has no more room for."""
        size = max(size, 1)  # Otherwise no sum would ever need an empty sequence.
        if size not in self._by_size:
            self._by_size[size] = deque()
            insort(self._sizes, size)
        self._by_size[size].append((next(self._numbers), item))
        self._pooled_tokens += size
        # Packing one at a time would take each long sequence as it comes, before its match does.
        return (
            list(self._down_to(self._pool_limit // 2))
            if self._pooled_tokens > self._pool_limit
            else []
        )

    def finish(self) -> Iterator[list[Item]]:
        """The last packs."""
        return self._down_to(0)

    def _down_to(self, tokens: int) -> Iterator[list[Item]]:
        while self._pooled_tokens > tokens:
            longest = self._sizes[-1]
            taken = [self._take(longest)]
            taken += map(self._take, self._filling(self._length - longest))
            yield [item for _, item in sorted(taken, key=lambda numbered: numbered[0])]

    def _filling(self, room: int) -> list[int]:
        """Sizes in the pool that come closest to `room`. Long ones are tried first."""
        within_room, enough = (1 << room + 1) - 1, max(room - self._length // _SLACK_SHARE, 0)
        sums, tried = 1, []
        for size in self._candidates(room):
            if sums >> enough:
                break
            tried.append((size, sums))
            sums |= sums << size & within_room
        left, filling = sums.bit_length() - 1, []
        for size, sums_without in reversed(tried):
            if not sums_without >> left & 1:
                filling.append(size)
                left -= size
        return filling

    def _candidates(self, room: int) -> Iterator[int]:
        for at in reversed(range(bisect_right(self._sizes, room))):
            size = self._sizes[at]
            yield from [size] * min(len(self._by_size[size]), room // size)

    def _take(self, size: int) -> tuple[int, Item]:
        waiting = self._by_size[size]
        if len(waiting) == 1:
            del self._by_size[size]
            self._sizes.remove(size)
        self._pooled_tokens -= size
        return waiting.popleft()
