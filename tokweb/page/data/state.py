"""What a worker remembers of a data set between requests."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from typing import Literal, TypeVar
from weakref import WeakKeyDictionary

from tokweb.checks.checker import CheckedRow, Checker
from tokweb.data.audit.report import Report
from tokweb.data.errors import DataError
from tokweb.data.job import Job
from tokweb.data.parts import Part
from tokweb.data.prepare.lines import Layout
from tokweb.data.readers import Source
from tokweb.data.run import Run
from tokweb.data.totals import Entry, Totals
from tokweb.page.data.row_index import RowIndex
from tokweb.page.session import Session

Purpose = Literal["audit", "download", "browse"]
"""What files are read for. The three may be under way at once."""

T = TypeVar("T")


@dataclass
class Audit:
    """The reports for the rows so far, and what it takes to find any of those rows again."""

    run: Run
    index: RowIndex = field(default_factory=RowIndex)
    excerpts: dict[tuple[str | None, int], str] = field(default_factory=dict)
    """The start of each row that a finding lists, by its file and its number."""
    damaged: list[str] = field(default_factory=list)
    """The files that could not be read to their end."""
    opened: CheckedRow | None = None
    """The row that is on screen."""

    @property
    def checker(self) -> Checker:
        """That of the main tokenizer."""
        return next(iter(self.run.job.checkers.values()))

    @property
    def report(self) -> Report:
        """That of the main tokenizer."""
        return self.run.totals[0].report


@dataclass
class Download:
    """A training file that is being written."""

    job: Job
    totals: Totals
    layout: Layout
    rejects: BytesIO = field(default_factory=BytesIO)
    """The lines that the page has not fetched yet."""
    used_fillers: set[str] = field(default_factory=set)
    json_columns: set[str] = field(default_factory=set)

    @cached_property
    def open_packs(self) -> Iterator[list[Entry]]:
        """Those that are left after the last part, which the page fetches a few at a time."""
        return self.totals.finish()


@dataclass
class OpenFile:
    """A file, or a slice of a Parquet file, that is being read."""

    parts: Iterator[Part]
    source: Source | None = None


@dataclass
class State:
    audit: Audit | None = None
    download: Download | None = None
    files: dict[Purpose, OpenFile] = field(default_factory=dict)
    given_job: Job | None = None
    """All that a worker of the pool has."""

    def job(self, purpose: Purpose) -> Job:
        if self.given_job:
            return self.given_job
        return held(self.download).job if purpose == "download" else held(self.audit).run.job


STATES: WeakKeyDictionary[Session, State] = WeakKeyDictionary()


def state_of(session: Session) -> State:
    return STATES.setdefault(session, State())


def audit_of(session: Session) -> Audit:
    return held(state_of(session).audit)


def held(value: T | None) -> T:
    """Only a worker that has replaced another lacks what the page asks about."""
    if value is None:
        raise DataError("Python was restarted, and no longer has these rows. Press Check again.")
    return value
