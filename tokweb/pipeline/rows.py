"""The layout of a result: which runs of tokens stand where, and what overflowed.

Truncation, templates and padding only rearrange runs, so they cost the same for any length of
text and never make the pipeline compute a detail.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from types import MappingProxyType
from typing import NamedTuple

from tokweb.pipeline.alignment import Span


class Trim(NamedTuple):
    """A request to take spaces off the offsets of a run."""

    keeps_prefix_space: bool
    opens_row: bool


class Shift(NamedTuple):
    """A request to move the offsets of a run, which `Encoding.merge` makes."""

    distance: int


class TextRun(NamedTuple):
    """Tokens `start` to `stop` of the first text (`source` 0) or the second (1)."""

    source: int
    start: int
    stop: int
    type_id: int
    trims: tuple[Trim | Shift, ...] = ()

    @property
    def size(self) -> int:
        return self.stop - self.start


class FixedRun(NamedTuple):
    """Tokens that come from a template, or padding."""

    ids: Sequence[int]
    tokens: Sequence[str]
    type_id: int
    attended: bool = True
    special: bool = True
    position: int = 0
    """Where its empty offsets lie."""

    @property
    def size(self) -> int:
        return len(self.ids)


Run = TextRun | FixedRun


class Row(NamedTuple):
    runs: tuple[Run, ...]
    ranges: Mapping[int, Span] = MappingProxyType({})
    """Where the reference says each text stands, which is not always where its run is."""
    overflow: "Callable[[], list[Row]] | None" = None
    """Lazy, since a pair's windows multiply."""

    @property
    def size(self) -> int:
        return sum([run.size for run in self.runs])

    def overflowing(self) -> "list[Row]":
        return self.overflow() if self.overflow else []

    def as_sequence(self, sequence: int) -> "Row":
        return Row(self.runs, {**self.ranges, sequence: (0, self.size)}, self.overflow)

    def with_type(self, type_id: int) -> "Row":
        """Like the reference, this leaves the overflow's type ids alone."""
        if all(run.type_id == type_id for run in self.runs):
            return self
        return self._replace(runs=tuple(run._replace(type_id=type_id) for run in self.runs))

    def with_overflow(self, change: "Callable[[Row], Row]") -> "Row":
        """This row, with `change` applied to each row of its overflow."""
        if not self.overflow:
            return self
        return self._replace(overflow=lambda: list(map(change, self.overflowing())))


def join(rows: Sequence[Row]) -> Row:
    return reduce(join_two, rows) if rows else Row(())


def join_two(first: Row, second: Row, place: Callable[[Row, Row], Row] | None = None) -> Row:
    """`place` adjusts a row to the one that it follows."""

    def overflow() -> list[Row]:
        later = second.overflowing()
        rows = [join_two(a, b, place) for a in first.overflowing() for b in (second, *later)]
        return rows + [join_two(first, b, place) for b in later]

    ranges = first.ranges
    if second.ranges:
        ranges = {**ranges, **shifted(second.ranges, first.size)}
    overflows = first.overflow or second.overflow
    following = place(first, second) if place else second
    return Row(first.runs + following.runs, ranges, overflow if overflows else None)


def shifted(ranges: Mapping[int, Span], by: int) -> dict[int, Span]:
    return {sequence: (start + by, stop + by) for sequence, (start, stop) in ranges.items()}
