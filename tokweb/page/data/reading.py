"""Files as parts.

The page calls `read_file`, or `read_rows` for each slice of a Parquet file, and then `next_part`
until that gives nothing.
"""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import TypedDict

from tokweb.data import readers
from tokweb.data.errors import DataError, FieldError
from tokweb.data.parts import Part, in_parts
from tokweb.data.readers.arrow import needed_columns
from tokweb.data.readers.records import Record
from tokweb.formats.detect import has_a_tokenizers_name
from tokweb.formats.file_names import TOKENIZER_CONFIG
from tokweb.page.data.parquet_rows import records_of
from tokweb.page.data.state import OpenFile, Purpose, held, state_of
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.page.session import Session
from tokweb.rows import BadRow
from tokweb.runtime.extras import MissingExtraError

# In characters. A keystroke may wait for one part, which takes about a tenth of a second.
_PART_SIZE = 2**17


class DataOpened(TypedDict):
    """The fields of a file's first rows, and why it cannot be read, if it cannot."""

    fields: list[str]
    refusal: str | None


def read_file(session: Session, *, purpose: Purpose, encoding: str | None) -> DataOpened:
    """Go on with the file that came with this request."""
    state, [(name, file)] = state_of(session), session.files.items()
    job = state.job(purpose)
    try:
        source = readers.read_file(file, name, field=job.options.field, encoding=encoding)
    except MissingExtraError as error:
        return _refusal(_without_a_reader(name, error.details["library"]))
    except DataError as error:
        return _refusal(_as_a_tokenizer(name) or error)
    # This may lack Jinja2, which the page installs once that error reaches it.
    try:
        parts = job.parts(name, source.records, _PART_SIZE)
    except DataError as error:
        return _refusal(_as_a_tokenizer(name) or error)
    first = next(parts, None)
    state.files[purpose] = OpenFile(chain([first] if first else [], parts), source)
    rows = map(_fields_of, first.records if first else ())
    return DataOpened(fields=list(dict.fromkeys(chain.from_iterable(rows))), refusal=None)


def columns(session: Session, *, purpose: Purpose, names: list[str]) -> list[str]:
    """Which of a Parquet file's columns the page has to decode. A rejected row is kept whole."""
    if purpose == "download":
        return names
    return needed_columns(names, state_of(session).job(purpose).options.field)


def read_rows(
    session: Session, *, purpose: Purpose, names: list[str], first_row: int
) -> DataOpened:
    """Go on with the slice that came with this request, of a Parquet file with these columns."""
    state, [(name, file)] = state_of(session), session.files.items()
    split = state.job(purpose).parts if first_row == 1 else in_parts
    try:
        parts: Iterator[Part] = split(name, records_of(file, names, first_row), _PART_SIZE)
    except DataError as error:
        return _refusal(error)
    state.files[purpose] = OpenFile(parts)
    return DataOpened(fields=[], refusal=None)


def next_part(session: Session, *, purpose: Purpose) -> bytes:
    """A pickle, or no bytes at the end of the file or the slice."""
    files = state_of(session).files
    if part := next(held(files.get(purpose)).parts, None):
        return pickle.dumps(part)
    del files[purpose]
    return b""


def share_read(session: Session, *, purpose: Purpose) -> float:
    """How much of the file has been read."""
    source = held(state_of(session).files.get(purpose)).source
    return (source.fraction() if source else None) or 0.0


def _without_a_reader(name: str, library: str) -> DataError:
    if library == "pyarrow":
        fact = f"{name} is an Arrow file, or Parquet inside an archive, which the page cannot read"
        return DataError(f"{fact}: save it as plain Parquet or JSON Lines, or use `tokweb audit`")
    return DataError(f"{name} cannot be unpacked in this browser: unpack it, or use gzip")


def _as_a_tokenizer(name: str) -> DataError | None:
    if not (has_a_tokenizers_name(name) or name == TOKENIZER_CONFIG):
        return None
    fact = f"{name} seems to be a tokenizer's file, and no data set"
    return DataError(f"{fact}: drop it on the page, or use Open files")


def _refusal(error: DataError) -> DataOpened:
    fields = error.fields if isinstance(error, FieldError) else []
    return DataOpened(fields=fields, refusal=error.worded(ON_THE_PAGE))


def _fields_of(record: Record) -> list[str]:
    with suppress(BadRow):
        if isinstance(row := record.row(), Mapping):
            return [name for name in row if name]
    return []


REQUESTS = (read_file, columns, read_rows, next_part, share_read)
