"""The report for the rows that have been read, as the page draws it."""

from typing import TypedDict

from tokweb.checks.options import TooLong
from tokweb.data.audit import printing
from tokweb.data.options import Options
from tokweb.page.data.state import audit_of
from tokweb.page.session import Session
from tokweb.results import Finding, Severity

_BARS = 50


class DataBar(TypedDict):
    """A bar of the histogram: the rows with at least `start` ids, and fewer than `stop`."""

    start: int
    stop: int
    rows: int


class DataExample(TypedDict):
    """A row that has a finding."""

    file: str
    row: int
    detail: str


class DataFinding(TypedDict):
    """An error, a warning or a note, with the first rows that have it. A note may have none."""

    name: str
    severity: Severity
    count: int
    message: str
    examples: list[DataExample]


class DataReport(TypedDict):
    """The first tokenizer's report. Each table's first row is its header."""

    tokens: int
    written: int
    rejected: int
    headline: str
    scope: list[str]
    output: str
    """What `prepare` would write. Its packs are right only once the audit is finished."""
    spread: str
    bars: list[DataBar]
    scripts: list[list[str]]
    findings: list[DataFinding]
    damaged: list[str]
    """The files that could not be read to their end."""
    comparison: list[list[str]]
    """Empty with one tokenizer."""
    warnings: list[str]


def report(session: Session, *, batch_size: int) -> DataReport:
    """Everything but what depends on the maximum length that is being tried."""
    audit = audit_of(session)
    first, several = audit.report, audit.run.reports if len(audit.run.totals) > 1 else None
    return DataReport(
        tokens=first.tokens,
        written=first.output.written,
        rejected=first.output.rejected,
        headline=printing.headline(first),
        scope=printing.scope(first),
        output=printing.output_sentence(first, "the prepared file gets"),
        spread=printing.spread(first.lengths),
        bars=[DataBar(start=a, stop=b, rows=rows) for a, b, rows in first.lengths.histogram(_BARS)],
        scripts=printing.scripts_table(first),
        findings=list(map(_shown, (*first.findings.values(), *first.notes.values()))),
        damaged=audit.damaged,
        comparison=printing.comparison_table(several, batch_size) if several else [],
        warnings=printing.loss_warnings(several) if several else [],
    )


def _shown(finding: Finding) -> DataFinding:
    return DataFinding(
        name=finding.name,
        severity=finding.severity,
        count=finding.count,
        message=finding.text,
        examples=[
            DataExample(file=file or "", row=row, detail=detail)
            for file, row, detail in finding.examples
        ],
    )


def try_length(
    session: Session, *, max_length: int | None, too_long: TooLong, keep: list[str], batch_size: int
) -> list[str]:
    """What a maximum length would cost, and how much of a batch would then be padding."""
    lengths = audit_of(session).report.lengths
    long_rows = Options(too_long=too_long, keep=keep).long_rows
    return printing.limit_sentences(lengths, max_length, long_rows, batch_size)


REQUESTS = (report, try_length)
