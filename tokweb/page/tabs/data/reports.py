"""The report for the rows that have been read, as the tab draws it."""

from typing import TypedDict

from tokweb.data.audit import printing
from tokweb.page.session import Session
from tokweb.page.tabs.data.run import run_of
from tokweb.results import Example

_BARS = 50


class DataBar(TypedDict):
    """A bar of the histogram: the rows with at least `start` ids, and fewer than `stop`."""

    start: int
    stop: int
    rows: int


class DataRow(TypedDict):
    """A row that has a finding. One that was not kept does not open."""

    file: str
    row: int
    detail: str
    opens: bool


class DataFinding(TypedDict):
    """One kind of fault, with the first rows that have it."""

    name: str
    count: int
    advice: str
    rows: list[DataRow]


class DataReport(TypedDict):
    """The first tokenizer's report. Each table's first row is its header."""

    rows: int
    tokens: int
    headline: str
    notes: list[str]
    spread: str
    bars: list[DataBar]
    scripts: list[list[str]]
    findings: list[DataFinding]
    comparison: list[list[str]]
    """Empty with one tokenizer."""
    warnings: list[str]


def report(session: Session, *, batch_size: int) -> DataReport:
    """Everything but what depends on the maximum length that is being tried."""
    run = run_of(session)
    first, several = run.reports[0], run.by_name if len(run.reports) > 1 else None

    def listed(example: Example) -> DataRow:
        file, row, detail = example
        opens = (file, row) in run.kept
        return DataRow(file=file or "", row=row, detail=detail, opens=opens)

    return DataReport(
        rows=first.rows,
        tokens=first.tokens,
        headline=printing.headline(first),
        notes=[*printing.scope(first), *(note.text for note in first.notes.values())],
        spread=printing.spread(first.lengths),
        bars=[DataBar(start=a, stop=b, rows=rows) for a, b, rows in first.lengths.histogram(_BARS)],
        scripts=printing.scripts_table(first),
        findings=[
            DataFinding(name=name, count=f.count, advice=f.text, rows=list(map(listed, f.examples)))
            for name, f in first.findings.items()
        ],
        comparison=printing.comparison_table(several, batch_size) if several else [],
        warnings=printing.loss_warnings(several) if several else [],
    )


def try_length(session: Session, *, max_length: int | None, batch_size: int) -> list[str]:
    """What a maximum length would cost, and how much of a batch would then be padding."""
    lengths = run_of(session).reports[0].lengths
    cut = [] if max_length is None else [printing.cut_sentence(lengths, max_length)]
    return [*cut, printing.padding_sentence(lengths, batch_size, max_length)]


REQUESTS = (report, try_length)
