"""The audit that a session has under way."""

import json
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from tokweb.checks.checker import Checker
from tokweb.data.audit.report import Report, SideBySide
from tokweb.data.errors import DataError
from tokweb.data.job import Job
from tokweb.data.parts import Part
from tokweb.data.readers import Source
from tokweb.data.readers.records import JsonLine, Record
from tokweb.data.run import Run
from tokweb.page.session import Session
from tokweb.results import Finding
from tokweb.rows import BadRow

# In characters, for all the kept rows together.
_KEPT_SIZE = 2**25


class AuditRun:
    """A job, the file that it is reading, and its reports so far."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._run = Run(job)
        self.source: Source | None = None
        self.part: Part | None = None
        """The next rows to count. A step that fails for want of Jinja2 finds them here again."""
        self.kept: dict[tuple[str | None, int], Record] = {}
        """The rows that the findings list, by file and number, as far as there is room."""
        self._parts: Iterator[Part] = iter(())
        self._room = _KEPT_SIZE

    @property
    def checker(self) -> Checker:
        """That of the main tokenizer."""
        return next(iter(self.job.checkers.values()))

    @property
    def reports(self) -> list[Report]:
        """The main tokenizer's comes first."""
        return list(self.by_name.values())

    @property
    def by_name(self) -> SideBySide:
        """Each tokenizer's report."""
        return self._run.reports

    def go_on_with(self, parts: Iterator[Part], source: Source | None = None) -> None:
        """Take these rows next."""
        self.source, self._parts, self.part = source, parts, next(parts, None)

    def count(self, part: Part) -> None:
        """Add `part` to the reports, and fetch the one after it."""
        self._run.over([part])
        self._keep_listed_rows(part)
        self.part = next(self._parts, None)

    def _keep_listed_rows(self, part: Part) -> None:
        findings = [finding for report in self.reports for finding in listed_findings(report)]
        listed = {(file, row) for finding in findings for file, row, _ in finding.examples}
        for record in part.records:
            has_content = not isinstance(record.value, BadRow)
            if (part.file, record.number) in listed and has_content and record.size <= self._room:
                self.kept[part.file, record.number] = record
                self._room -= record.size


RUNS: WeakKeyDictionary[Session, AuditRun] = WeakKeyDictionary()


def run_of(session: Session) -> AuditRun:
    """The session's run. Only a worker that has replaced another has none."""
    if session not in RUNS:
        raise DataError("Python was restarted, and no longer has these rows. Press Check again.")
    return RUNS[session]


def source_of(record: Record) -> str:
    """A row as its file spells it, or else as JSON."""
    value = record.value
    if isinstance(value, JsonLine):
        return value.source
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def listed_findings(report: Report) -> list[Finding]:
    """The findings, and then the notes."""
    return [*report.findings.values(), *report.notes.values()]
