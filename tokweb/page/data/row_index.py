"""Which rows have a finding, or a length, in eight bytes a row. It holds none of their content."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple, NotRequired, TypedDict

from tokweb.data.job import Verdict
from tokweb.results import Severity

_NO_LENGTH = -1


class RowFilter(TypedDict):
    """The rows to browse. A `finding` and a `note` have a `name`, and `lengths` has a range."""

    kind: Literal["all", "written", "rejected", "finding", "note", "lengths"]
    name: NotRequired[str]
    start: NotRequired[int]
    stop: NotRequired[int]


class Outcome(NamedTuple):
    """What many rows have in common."""

    findings: tuple[tuple[str, Severity], ...]
    is_rejected: bool

    def passes(self, wanted: RowFilter) -> bool:
        if wanted["kind"] in ("written", "rejected"):
            return self.is_rejected == (wanted["kind"] == "rejected")
        sought = wanted["name"], wanted["kind"] == "note"
        return any((name, severity == "note") == sought for name, severity in self.findings)


class RowIndex:
    """A row's `index` counts from 0 through all the files, unreadable rows included."""

    def __init__(self) -> None:
        self._lengths = array("i")
        self._outcome_numbers = array("I")
        self._outcomes: dict[Outcome, int] = {}
        self._part_starts = array("q")
        # The last filter's rows, among the first `_searched`.
        self._filter: RowFilter | None = None
        self._matches = array("I")
        self._searched = 0

    def add_part(self, verdicts: Iterable[Verdict]) -> None:
        self._part_starts.append(len(self._lengths))
        for verdict in verdicts:
            findings = tuple((finding.name, finding.severity) for finding in verdict.findings)
            outcome = Outcome(findings, verdict.is_rejected)
            self._outcome_numbers.append(self._outcomes.setdefault(outcome, len(self._outcomes)))
            self._lengths.append(_NO_LENGTH if verdict.length is None else verdict.length)

    def outcome(self, index: int) -> Outcome:
        return list(self._outcomes)[self._outcome_numbers[index]]

    def place(self, index: int) -> tuple[int, int]:
        """The number of the row's part, and its place in that."""
        part = bisect_right(self._part_starts, index) - 1
        return part, index - self._part_starts[part]

    def matching(self, wanted: RowFilter) -> "range | array[int]":
        """The indexes of the rows that pass, in order."""
        if wanted["kind"] == "all":
            return range(len(self._lengths))
        if wanted != self._filter:
            self._filter, self._matches, self._searched = wanted, array("I"), 0
        passing: range | set[int]
        if wanted["kind"] == "lengths":
            values, passing = self._lengths, range(wanted["start"], wanted["stop"])
        else:
            values = self._outcome_numbers
            passing = {number for each, number in self._outcomes.items() if each.passes(wanted)}
        unseen = range(self._searched, len(values))
        self._matches.extend(index for index in unseen if values[index] in passing)
        self._searched = len(values)
        return self._matches
