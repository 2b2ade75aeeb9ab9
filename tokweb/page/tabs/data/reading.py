"""Feeding rows to the audit.

The page calls `begin`, then `read_file` or `read_rows` for each file or slice, and `step` until
that is used up.
"""

import io
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import TypedDict

from tokweb.data import readers
from tokweb.data.errors import DataError, FieldError
from tokweb.data.job import Job
from tokweb.data.options import Options
from tokweb.data.parts import in_parts
from tokweb.data.readers.arrow import needed_columns
from tokweb.data.readers.lines import read_lines
from tokweb.data.readers.records import Record
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.page.session import Session
from tokweb.page.tabs.data.run import RUNS, AuditRun, run_of
from tokweb.rows import BadRow
from tokweb.tokenizer import Tokenizer

_STEP_SECONDS = 0.1
# In characters: the rows that are audited between two looks at the clock.
_PART_SIZE = 2**14


class DataOpened(TypedDict):
    """The fields of a file's first rows, and why it cannot be read, if it cannot."""

    fields: list[str]
    refusal: str | None


class DataProgress(TypedDict):
    """How far the current file or slice has been read."""

    fraction: float
    done: bool


def begin(
    session: Session,
    *,
    slots: list[tuple[str, str]],
    max_length: int | None,
    field: str | None,
    template: str | None,
) -> bool:
    """Start afresh with these tokenizers, each given as its slot and its name."""
    forget(session)
    named: dict[str, Tokenizer] = {}
    for number, (slot, name) in enumerate(slots, 1):
        named[f"{name} ({number})" if name in named else name] = session.tokenizer(slot)
    options = Options(max_length=max_length, field=field, template=template)
    RUNS[session] = AuditRun(Job(named, options, wording=ON_THE_PAGE))
    return True


def forget(session: Session) -> None:
    """Let go of the files, the rows and the tokenizers."""
    RUNS.pop(session, None)


def read_file(session: Session, *, encoding: str | None) -> DataOpened:
    """Go on with the file that came with this request."""
    run, [(name, file)] = run_of(session), session.files.items()
    try:
        source = readers.read_file(file, name, field=run.job.options.field, encoding=encoding)
        run.go_on_with(run.job.parts(name, source.records, _PART_SIZE), source)
    except DataError as error:
        return _refusal(error)
    rows = map(_fields_of, run.part.records if run.part else ())
    return DataOpened(fields=list(dict.fromkeys(chain.from_iterable(rows))), refusal=None)


def columns(session: Session, *, names: list[str]) -> list[str]:
    """Which of a Parquet file's columns the page has to read."""
    return needed_columns(names, run_of(session).job.options.field)


def read_rows(session: Session, *, first_row: int) -> DataOpened:
    """Go on with some rows of a Parquet file, which came with this request as JSON Lines."""
    run, [(name, file)] = run_of(session), session.files.items()
    lines = read_lines("", io.TextIOWrapper(file, "utf-8"), as_json=True)
    records = (line._replace(number=first_row + line.number - 1) for line in lines)
    try:
        run.go_on_with((run.job.parts if first_row == 1 else in_parts)(name, records, _PART_SIZE))
    except DataError as error:
        return _refusal(error)
    return DataOpened(fields=[], refusal=None)


def step(session: Session) -> DataProgress:
    """Audit rows for a moment."""
    run, deadline = run_of(session), time.monotonic() + _STEP_SECONDS
    while run.part:
        run.count(run.part)
        if time.monotonic() >= deadline:
            break
    fraction = run.source.fraction() if run.source else None
    return DataProgress(fraction=fraction or 0.0, done=run.part is None)


def _refusal(error: DataError) -> DataOpened:
    fields = error.fields if isinstance(error, FieldError) else []
    return DataOpened(fields=fields, refusal=error.worded(ON_THE_PAGE))


def _fields_of(record: Record) -> list[str]:
    with suppress(BadRow):
        if isinstance(row := record.row(), Mapping):
            return [name for name in row if name]
    return []


REQUESTS = (begin, forget, read_file, columns, read_rows, step)
