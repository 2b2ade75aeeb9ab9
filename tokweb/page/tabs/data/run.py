"""The audit that a session has under way."""

import json
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from tokweb.data.audit import SideBySide
from tokweb.data.audit.checks import Auditor
from tokweb.data.audit.job import Job, Part
from tokweb.data.errors import BadRow, DataError
from tokweb.data.readers import Source
from tokweb.data.readers.records import JsonLine, Record
from tokweb.page.session import Session

# In characters, for all the kept rows together.
_KEPT_SIZE = 2**25
# The library's messages name arguments and options, where the page has controls.
_AS_CONTROLS = {
    " (field=)": ".",
    ', as in encoding="cp1252"': " under Encoding",
    "give one (template=)": "drop a .jinja file on the page.",
}


class AuditRun:
    """A job, the file that it is reading, and its reports so far."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.reports = job.empty_reports()
        self.source: Source | None = None
        self.part: Part | None = None
        """The next rows to count. A step that fails for want of Jinja2 finds them here again."""
        self.kept: dict[tuple[str | None, int], Record] = {}
        """The rows that the findings list, by file and number, as far as there is room."""
        self._parts: Iterator[Part] = iter(())
        self._room = _KEPT_SIZE

    @property
    def auditor(self) -> Auditor:
        """That of the main tokenizer."""
        return next(iter(self.job.auditors.values()))

    @property
    def by_name(self) -> SideBySide:
        """Each tokenizer's report."""
        return SideBySide(dict(zip(self.job.auditors, self.reports, strict=True)))

    def go_on_with(self, parts: Iterator[Part], source: Source | None = None) -> None:
        """Take these rows next."""
        self.source, self._parts, self.part = source, parts, next(parts, None)

    def count(self, part: Part) -> None:
        """Add `part` to the reports, and fetch the one after it."""
        reports = self.job.run(part)
        for total, report in zip(self.reports, reports, strict=True):
            total.add_part(report)
        if any(report.findings for report in reports):
            self._keep_listed_rows(part)
        self.part = next(self._parts, None)

    def _keep_listed_rows(self, part: Part) -> None:
        findings = [finding for report in self.reports for finding in report.findings.values()]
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


def for_the_page(message: str) -> str:
    """One of the library's messages, naming the page's controls."""
    for option, control in _AS_CONTROLS.items():
        message = message.replace(option, control)
    return message
