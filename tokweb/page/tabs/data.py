"""The Data tab: an audit that runs in short steps, so that the page can draw it and stop it.

The page calls `begin`, then `read_file` or `read_rows` for each file or slice, and `step` until
that is used up. `report` and the other requests answer for the rows that have been read so far.
"""

import csv
import io
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, TypedDict
from weakref import WeakKeyDictionary

from tokweb.chat import ChatError
from tokweb.data import readers, shapes
from tokweb.data.audit import Example, Report, SideBySide, printing
from tokweb.data.audit.checks import Auditor
from tokweb.data.audit.job import Job, Part, in_parts
from tokweb.data.audit.lengths import PERCENTILES
from tokweb.data.errors import BadRow, DataError, FieldError
from tokweb.data.readers.lines import read_lines
from tokweb.data.readers.objects import needed_columns
from tokweb.data.readers.records import JsonLine, Record
from tokweb.page.session import Session
from tokweb.tokenizer import Tokenizer

_STEP_SECONDS = 0.1
# In characters: the rows that are audited between two looks at the clock, and those kept to open.
_PART_SIZE = 2**14
_KEPT_SIZE = 2**25
_BARS = 50
_EXCERPT_SIZE = 200
# The library's messages name arguments and options, where the page has controls.
_AS_CONTROLS = {
    " (field=)": ".",
    "(--encoding cp1252, for one)": "under Encoding",
    "(--encoding utf-16, for one)": "under Encoding",
    ", or give one (template=)": ", or choose a Field that holds text.",
}


class DataOpened(TypedDict):
    """`refusal` says why the file cannot be read without a choice among `fields`."""

    fields: list[str]
    refusal: str | None


class DataProgress(TypedDict):
    """How far the current file or slice has been read."""

    fraction: float
    done: bool


class DataBar(TypedDict):
    """A bar of the histogram: the rows with at least `start` ids, and fewer than `stop`."""

    start: int
    stop: int
    rows: int


class DataRow(TypedDict):
    """A row that has a finding."""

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


class DataSample(TypedDict):
    """A row as the first screen can show it."""

    text: str
    has_special_tokens: bool
    """Whether the text already holds all that a template adds."""
    chat: str | None
    """A conversation's messages and tools, as the JSON of a request."""


@dataclass
class _Run:
    tokenizer: Tokenizer
    job: Job
    field_name: str | None
    reports: list[Report]
    source: readers.Source | None = None
    parts: Iterator[Part] = field(default_factory=lambda: iter(()))
    part: Part | None = None
    """Taken from `parts` and not yet counted. A step that fails for want of Jinja2 is run again."""
    kept: dict[tuple[str | None, int], Record] = field(default_factory=dict)
    """The rows that the findings list, as far as there is room."""
    room: int = _KEPT_SIZE

    @property
    def auditor(self) -> Auditor:
        return next(iter(self.job.auditors.values()))

    @property
    def by_name(self) -> SideBySide:
        return SideBySide(dict(zip(self.job.auditors, self.reports, strict=True)))


_RUNS: WeakKeyDictionary[Session, _Run] = WeakKeyDictionary()


def begin(
    session: Session, *, slots: list[tuple[str, str]], max_length: int | None, field: str | None
) -> bool:
    """Start afresh with these tokenizers, each given as its slot and its name."""
    forget(session)
    named: dict[str, Tokenizer] = {}
    for number, (slot, name) in enumerate(slots, 1):
        named[f"{name} ({number})" if name in named else name] = session.bare(slot)
    job = Job(named, max_length=max_length, field=field)
    _RUNS[session] = _Run(next(iter(named.values())), job, field, job.empty_reports())
    return True


def forget(session: Session) -> None:
    """Let go of the files, the rows and the tokenizers."""
    _RUNS.pop(session, None)


def read_file(session: Session, *, encoding: str | None) -> DataOpened:
    """Go on with the file that came with this request."""
    run, [(name, file)] = _run(session), session.files.items()
    try:
        run.source = readers.read_file(file, name, field=run.field_name, encoding=encoding)
        run.parts = run.job.parts(name, run.source.records, _PART_SIZE)
    except DataError as error:
        return _refusal(error)
    run.part = next(run.parts, None)
    rows = map(_fields_of, run.part.records if run.part else ())
    return DataOpened(fields=list(dict.fromkeys(chain.from_iterable(rows))), refusal=None)


def columns(session: Session, *, names: list[str]) -> list[str]:
    """Which of a Parquet file's columns the page has to read."""
    return needed_columns(names, _run(session).field_name)


def read_rows(session: Session, *, first_row: int) -> DataOpened:
    """Go on with some rows of a Parquet file, which came with this request as JSON Lines."""
    run, [(name, file)] = _run(session), session.files.items()
    lines = read_lines("", io.TextIOWrapper(file, "utf-8"), as_json=True)
    records = (line._replace(number=first_row + line.number - 1) for line in lines)
    try:
        run.source = None
        run.parts = (run.job.parts if first_row == 1 else in_parts)(name, records, _PART_SIZE)
    except DataError as error:
        return _refusal(error)
    run.part = next(run.parts, None)
    return DataOpened(fields=[], refusal=None)


def step(session: Session) -> DataProgress:
    """Audit rows for a moment."""
    run, deadline = _run(session), time.monotonic() + _STEP_SECONDS
    while run.part:
        reports = run.job.run(run.part)
        for total, part_report in zip(run.reports, reports, strict=True):
            total.add_part(part_report)
        if reports[0].findings:
            _keep_listed_rows(run, run.part)
        run.part = next(run.parts, None)
        if time.monotonic() >= deadline:
            break
    fraction = run.source.fraction() if run.source else None
    return DataProgress(fraction=fraction or 0.0, done=run.part is None)


def report(session: Session, *, batch_size: int) -> DataReport:
    """The report for the rows that have been read."""
    run = _run(session)
    first, several = run.reports[0], run.by_name if len(run.reports) > 1 else None

    def listed(example: Example) -> DataRow:
        file, row, detail = example
        opens = (file, row) in run.kept
        return DataRow(file=file or "", row=row, detail=_for_the_page(detail), opens=opens)

    return DataReport(
        rows=first.rows,
        tokens=first.tokens,
        headline=printing.headline(first),
        notes=printing.notes(first),
        spread=printing.spread(first.lengths),
        bars=[DataBar(start=a, stop=b, rows=rows) for a, b, rows in first.lengths.histogram(_BARS)],
        scripts=printing.scripts_table(first),
        findings=[
            DataFinding(
                name=name, count=f.count, advice=f.advice, rows=list(map(listed, f.examples))
            )
            for name, f in first.findings.items()
        ],
        comparison=printing.comparison_table(several, batch_size) if several else [],
        warnings=printing.loss_warnings(several) if several else [],
    )


def try_length(session: Session, *, max_length: int | None, batch_size: int) -> list[str]:
    """What a maximum length would cost, and how much of a batch would then be padding."""
    lengths = _run(session).reports[0].lengths
    cut = [] if max_length is None else [printing.cut_sentence(lengths, max_length)]
    return [*cut, printing.padding_sentence(lengths, batch_size, max_length)]


def sample(session: Session, *, file: str, row: int, finding: str) -> DataSample:
    """A listed row. Of a chosen and a rejected answer, it is the one that has the finding."""
    run = _run(session)
    record = run.kept[file, row]
    if finding == "unreadable row":
        return DataSample(text=_source(record), has_special_tokens=False, chat=None)
    found = run.auditor.sample_with(finding, record.row())
    if isinstance(found, shapes.Text):
        return DataSample(text=found.prompt + found.text, has_special_tokens=False, chat=None)
    if isinstance(found, shapes.Ready):
        ids = [id for id in found.ids if 0 <= id < 2**32]
        return DataSample(text=run.tokenizer.decode(ids, False), has_special_tokens=True, chat=None)
    request = {"messages": found.messages} | ({"tools": found.tools} if found.tools else {})
    text = _source(record)
    with suppress(ChatError):
        text = run.auditor.chats.render(found).text
    return DataSample(text=text, has_special_tokens=True, chat=json.dumps(request, default=str))


def download(
    session: Session, *, format: Literal["json", "csv"], batch_size: int, complete: bool
) -> bytes:
    """The report as a file. It says whether every row was read."""
    run = _run(session)
    if format == "json":
        result = run.by_name if len(run.reports) > 1 else run.reports[0]
        document = result.to_dict(batch_size=batch_size) | {"complete": complete}
        return json.dumps(document, indent=2, ensure_ascii=False).encode(errors="backslashreplace")
    out = io.StringIO()
    for cells in _sheet(run, batch_size, complete):
        csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_inert, cells))
    # Without the byte order mark, Excel reads UTF-8 as the machine's old encoding.
    return out.getvalue().encode("utf-8-sig", "backslashreplace")


def _sheet(run: _Run, batch_size: int, complete: bool) -> Iterator[list[str | float]]:
    yield ["tokenizer", "item", "value", "file", "row", "detail", "start of the row"]
    for name, each in run.by_name.items():
        lengths, limit = each.lengths, each.max_length
        figures: dict[str, str | float] = {
            "every row was read": "yes" if complete else "no",
            "rows": each.rows,
            "tokens": each.tokens,
            "trained tokens": each.trained_tokens,
            "unknown or dropped tokens": each.unknown_tokens,
            **{f"{share}% within": lengths.percentile(share) for share in PERCENTILES},
            "longest": lengths.longest,
            f"padding in batches of {batch_size}": round(
                lengths.padding_waste(batch_size, limit), 6
            ),
        }
        if limit is not None:
            rows, tokens = lengths.cut(limit)
            figures |= {"maximum length": limit, "rows cut": rows, "tokens lost": tokens}
        for script, use in each.scripts.items():
            figures[f"bytes per token, {script}"] = round(use.bytes_per_token, 4)
        yield from ([name, item, value, "", "", "", ""] for item, value in figures.items())
        for finding in each.findings.values():
            for file, row, detail in finding.examples:
                record = run.kept.get((file, row))
                excerpt = _source(record)[:_EXCERPT_SIZE] if record else ""
                yield [name, finding.name, finding.count, file or "", row, detail, excerpt]


def _inert(cell: str | float) -> str | float:
    """A spreadsheet runs a cell that starts with one of these signs, unless a ' comes first."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if is_formula else cell


def _run(session: Session) -> _Run:
    if session not in _RUNS:
        raise DataError("Python was restarted, and no longer has these rows. Press Check again.")
    return _RUNS[session]


def _refusal(error: DataError) -> DataOpened:
    fields = error.fields if isinstance(error, FieldError) else []
    return DataOpened(fields=fields, refusal=_for_the_page(str(error)))


def _for_the_page(message: str) -> str:
    for option, control in _AS_CONTROLS.items():
        message = message.replace(option, control)
    return message


def _fields_of(record: Record) -> list[str]:
    with suppress(BadRow):
        if isinstance(row := record.row(), Mapping):
            return [name for name in row if name]
    return []


def _keep_listed_rows(run: _Run, part: Part) -> None:
    findings = run.reports[0].findings.values()
    listed = {(file, row) for finding in findings for file, row, _ in finding.examples}
    for record in part.records:
        has_content = not isinstance(record.value, BadRow)
        if (part.file, record.number) in listed and has_content and record.size <= run.room:
            run.kept[part.file, record.number] = record
            run.room -= record.size


def _source(record: Record) -> str:
    if isinstance(record.value, JsonLine):
        return record.value.source
    value = record.value
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


REQUESTS = (
    begin,
    forget,
    read_file,
    columns,
    read_rows,
    step,
    report,
    try_length,
    sample,
    download,
)
