"""How many rows have each length, and all that follows from that.

Only distinct lengths are stored, and a data set of n tokens has at most √(2n) of them.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import ceil, exp, lgamma
from typing import NamedTuple

from tokweb.errors import SettingError
from tokweb.interface import arguments

BATCH_SIZE = 8
PERCENTILES = (50, 90, 95, 99)


class Cut(NamedTuple):
    """What a maximum length costs."""

    rows: int
    """How many rows are longer."""
    tokens: int
    """How many tokens they lose."""


class Bin(NamedTuple):
    """A bar of the histogram: the rows with at least `start` ids, and fewer than `stop`."""

    start: int
    stop: int
    rows: int


class Lengths(Mapping[int, int]):
    """From a length, in ids, to the number of rows that have it.

    A row with a chosen and a rejected answer has the length of the longer. The shorter still
    counts towards tokens lost and padding.
    """

    def __init__(
        self, rows: Mapping[int, int] | None = None, shorter: Mapping[int, int] | None = None
    ) -> None:
        self._rows = Counter(rows)
        self.shorter = Counter(shorter)
        """The same for the other sequences of each row that has several."""

    def __getitem__(self, length: int) -> int:
        if length not in self._rows:
            raise KeyError(length)
        return self._rows[length]

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(self._rows))

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        marks = ", ".join(f"{percent}%: {self.percentile(percent)}" for percent in PERCENTILES)
        return f"Lengths(shortest: {self.shortest}, {marks}, longest: {self.longest})"

    def add_row(self, sizes: Sequence[int]) -> None:
        """Count a row, given the size of each of its sequences."""
        *others, longest = sorted(sizes)
        self._rows[longest] += 1
        for size in others:
            self.shorter[size] += 1

    def update(self, other: "Lengths") -> None:
        """Count the rows of `other` too."""
        self._rows.update(other._rows)
        self.shorter.update(other.shorter)

    @property
    def rows(self) -> int:
        """How many rows have a length. One that could not be encoded has none."""
        return self._rows.total()

    @property
    def tokens(self) -> int:
        """How many ids the rows have in all."""
        return self.cut(0).tokens

    @property
    def shortest(self) -> int:
        """The least length, or 0 if there are no rows."""
        return min(self._rows, default=0)

    @property
    def longest(self) -> int:
        """The greatest length, or 0 if there are no rows."""
        return max(self._rows, default=0)

    def percentile(self, percent: float) -> int:
        """The least maximum length that leaves at least `percent` of the rows whole."""
        if not 0 <= percent <= 100:
            raise SettingError(f"a percentile is from 0 to 100, not {percent}")
        lengths = list(self)
        so_far = list(accumulate(self._rows[length] for length in lengths))
        # Rounding first keeps 99.9% of 1,000 rows from becoming 999.0000000000001, and so 1,000.
        needed = ceil(round(self.rows * percent / 100, 6))
        return lengths[bisect_left(so_far, needed)] if lengths else 0

    def cut(self, max_length: int) -> Cut:
        """The rows that `max_length` would cut, and the tokens that they would lose."""
        limit = arguments.count("max_length", max_length)
        sizes = (self._rows + self.shorter).items()
        return Cut(
            sum(rows for length, rows in self._rows.items() if length > limit),
            sum((length - limit) * times for length, times in sizes if length > limit),
        )

    def padding_waste(self, batch_size: int, max_length: int | None = None) -> float:
        """The share of a batch that is padding, when each is padded to its longest row.

        This is the exact average over all shuffles of the rows, after a cut at `max_length`.
        """
        if arguments.count("batch_size", batch_size) < 1:
            raise SettingError("batch_size must be at least 1")
        limit = self.longest if max_length is None else max_length
        full_batches, left_over = divmod(self.rows, batch_size)
        slots = full_batches * batch_size * self._expected_longest(batch_size, limit)
        slots += left_over * self._expected_longest(left_over, limit)
        slots *= 1 + self.shorter.total() / max(self.rows, 1)
        return max(1 - (self.tokens - self.cut(limit).tokens) / slots, 0.0) if slots else 0.0

    def histogram(self, bins: int = 20) -> list[Bin]:
        """At most `bins` bars of one round width, from 0.

        A few very long rows would squeeze all the others into one bar, so any beyond twice the
        99th percentile, or eight times the 75th, share a wider bar at the end.
        """
        if not self._rows:
            return []
        # Among a handful of rows, every high percentile is the longest row itself.
        usual = self.percentile(min(75, 100 - 100 / self.rows))
        top = min(self.longest, 2 * self.percentile(99), max(8 * usual, bins))
        top = max(length for length in self._rows if length <= top)
        width = _round_up((top + 1) / max(bins - (top < self.longest), 1))
        last = min(top // width + 1, bins - 1)
        counts: Counter[int] = Counter()
        for length, rows in self._rows.items():
            counts[min(length // width, last)] += rows
        found = [Bin(at * width, (at + 1) * width, counts[at]) for at in range(max(counts) + 1)]
        found[-1] = found[-1]._replace(stop=max(found[-1].stop, self.longest + 1))
        return found

    def _expected_longest(self, batch_size: int, limit: int) -> float:
        """A batch's longest row passes a length unless all of its rows are among those below."""
        rows = self.rows
        if not 0 < batch_size <= rows:
            return 0.0
        expected, below, previous = 0.0, 0, 0
        for length in self:
            all_below = 0.0
            if below >= batch_size:
                all_below = exp(_log_draws(below, batch_size) - _log_draws(rows, batch_size))
            expected += (min(length, limit) - previous) * (1 - all_below)
            below, previous = below + self._rows[length], min(length, limit)
        return expected


def _log_draws(items: int, drawn: int) -> float:
    """The logarithm of the number of ways to draw, in order, `drawn` of `items`."""
    return lgamma(items + 1) - lgamma(items - drawn + 1)


def _round_up(width: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on that is at least `width`."""
    scale = 1
    while 5 * scale < width:
        scale *= 10
    return next(step * scale for step in (1, 2, 5) if step * scale >= width)
