"""Reading a data set as a stream of numbered rows, whatever its format."""

import io
import json
import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, TextIO, cast

from tokweb.data.errors import DataError
from tokweb.data.readers import arrow, compression, wrapper
from tokweb.data.readers.json_array import read_values
from tokweb.data.readers.lines import read_lines
from tokweb.data.readers.objects import numbered, read_objects
from tokweb.data.readers.records import LostRest, Record
from tokweb.data.readers.tables import is_table_in_text, read_table
from tokweb.errors import LoadError, Remedy, SettingError
from tokweb.formats.text import encoding_of, refuse_impostor
from tokweb.rows import BadRow

# In characters: how much of a file's start is looked at to tell its layout.
_HEAD_SIZE = 2**16
# How much of a first JSON object is looked at to tell a row from a wrapper around the rows.
_WRAPPER_HEAD_SIZE = 2**20
_JSON_LINES_ENDINGS = (".jsonl", ".ndjson")
_JSON_ENDINGS = (".json", *_JSON_LINES_ENDINGS)
_TABLE_ENDINGS = (".csv", ".tsv", ".tab")


class Source(NamedTuple):
    """An open data set."""

    name: str | None
    """The file's name, or None for rows that came from no file."""
    records: Iterator[Record]
    fraction: Callable[[], float | None]
    """The share of it that has been read, if that can be known."""


@contextmanager
def opened(
    rows: Any, *, field: str | None = None, encoding: str | None = None, every_column: bool = False
) -> Iterator[Source]:
    """Open a path, or any iterable of rows."""
    if isinstance(rows, str | os.PathLike):
        with open(rows, "rb") as file:
            yield read_file(
                file, os.fsdecode(rows), field=field, encoding=encoding, every_column=every_column
            )
    elif isinstance(rows, io.IOBase):
        # Iterating over an open file would give its lines, and JSON would be counted as text.
        binary = getattr(rows, "buffer", rows)
        if not isinstance(binary, io.BufferedIOBase):
            raise TypeError("pass a path, a file opened in binary mode, or a list of rows")
        name, encoding = str(getattr(rows, "name", "")), encoding or getattr(rows, "encoding", None)
        yield read_file(
            cast(IO[bytes], binary),
            name or "the file",
            field=field,
            encoding=encoding,
            every_column=every_column,
        )
    else:
        if isinstance(rows, list | tuple) and rows and all(map(_names_a_file, rows)):
            warnings.warn(
                "the rows are names of files, and the files are not read: give them as a list "
                "of pathlib.Path",
                stacklevel=4,
            )
        yield Source(None, read_objects(rows), lambda: None)


def _names_a_file(row: Any) -> bool:
    return isinstance(row, str | os.PathLike) and os.path.isfile(row)


def read_file(
    file: IO[bytes],
    name: str,
    *,
    field: str | None = None,
    encoding: str | None = None,
    every_column: bool = False,
) -> Source:
    """Compression, Parquet and Arrow are told by the first bytes, and the rest by `name`.

    Of Parquet, only the columns that are needed are read, unless `every_column` is asked for.
    """
    size, ending = _size(file), _ending(name)

    def share_read() -> float | None:
        return min(file.tell() / size, 1.0) if size else None

    try:
        data = compression.unpacked(file)
        start = data.peek(512)[:512]
        if start and ending != ".txt":
            _refuse_pickle(start, name)
            refuse_impostor(start, name)
        if start and (format := arrow.format_of(start, ending)):
            rows = arrow.FileRows(data, name, format, start, field, every_column)
            return Source(
                name, _to_the_damage(numbered(rows)), lambda: rows.fraction or share_read()
            )
        text = _as_text(data, encoding or encoding_of(start))
        records = _read_text(text, name, ending, field)
    except compression.Damage as error:
        raise DataError(f"{name} is a damaged {error.kind} file: {error.cause}") from None
    except LoadError as error:
        raise DataError(str(error)) from None
    return Source(name, _to_the_damage(records), share_read)


def _ending(name: str) -> str:
    """The ending that tells the format, which stands before that of any compression."""
    stem, ending = os.path.splitext(name.lower())
    return os.path.splitext(stem)[1] if ending in compression.ENDINGS else ending


def _refuse_pickle(start: bytes, name: str) -> None:
    if re.match(b"\x80[\2-\5]", start):
        raise DataError(
            f"{name} is a pickle: save it as Parquet or JSON Lines, or load it in Python and "
            "pass its rows to tokweb.audit"
        )


def _read_text(text: TextIO, name: str, ending: str, field: str | None) -> Iterator[Record]:
    head = _head(text, name)
    if ending in _TABLE_ENDINGS:
        return read_table(head, text, name, field)
    if ending in _JSON_ENDINGS or (re.match(r'\s*(\[\s*){0,2}\{\s*"', head) and ending != ".txt"):
        return _read_json(head, text, name, ending, field)
    # With a field to pick, a file of no known kind can only be a table.
    is_table = field is not None and ending != ".txt"
    if is_table or is_table_in_text(head, field, is_utf16=text.encoding.startswith("utf-16")):
        return read_table(head, text, name, field)
    return read_lines(head, text, as_json=False)


def _read_json(
    head: str, rest: TextIO, name: str, ending: str, field: str | None
) -> Iterator[Record]:
    if outside := wrapper.look_at(head, field):
        head += _read_on(rest, name, _WRAPPER_HEAD_SIZE)
        outside = wrapper.look_at(head, field)
    # In JSON Lines, an object whose end is not in sight is a long row or a broken one.
    if outside and (outside.is_closed or ending not in _JSON_LINES_ENDINGS):
        key = wrapper.key_of_rows(outside, name, field)
        if key is not None:
            return wrapper.read_wrapped(head, rest, key, field)
    if _is_json_lines(head):
        return read_lines(head, rest, as_json=True)
    return read_values(head, rest)


def _is_json_lines(head: str) -> bool:
    """People give both layouts both endings, so the first line decides."""
    first, second, *_ = [*re.split(r"[\r\n]+", head.strip(), maxsplit=2), ""]
    if first.startswith("["):
        return bool(second) and _is_json(first)
    # A first row that was cut off after a bracket is followed by a whole one, with no indent.
    is_open = first.rstrip().endswith(("[", "{"))
    return not is_open or (second.startswith("{") and _is_json(second))


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _as_text(data: IO[bytes], encoding: str) -> TextIO:
    try:
        return io.TextIOWrapper(data, encoding, "surrogateescape", newline="")
    except LookupError:
        raise SettingError(
            f"there is no text encoding named {encoding!r}: try cp1252, utf-16 or shift_jis"
        ) from None


def _head(text: TextIO, name: str) -> str:
    head = _read_on(text, name, _HEAD_SIZE)
    if head.startswith("PK\3\4"):
        raise DataError(f"{name} is a workbook or a zip archive: save it as CSV, or unpack it")
    if "\0" in head[:16] or head.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise _not_text(text, name)
    return head.removeprefix("\ufeff")


def _read_on(text: TextIO, name: str, size: int) -> str:
    """The next `size` characters, and the rest of their last line unless that is as long again."""
    try:
        part = text.read(size) + text.readline(size)
        # The two halves of a CRLF must stay together, or they would count as two lines.
        while part.endswith("\r") and (more := text.read(1)):
            part += more
    except UnicodeError:
        raise _not_text(text, name) from None
    return part


def _not_text(text: TextIO, name: str) -> DataError:
    return DataError(f"{name} is not {text.encoding} text", remedy="encoding")


def _to_the_damage(records: Iterator[Record]) -> Iterator[Record]:
    """Damage that ends the reading is the last bad row, so what came before it still counts."""
    number = 0
    try:
        for record in records:
            number = record.number
            yield record
    except (BadRow, UnicodeError) as error:
        problem = f"{error}; nothing from here on was read"
        remedy: Remedy | None = "encoding" if isinstance(error, UnicodeError) else None
        yield Record(number + 1, LostRest(problem, remedy=remedy), 0)


def _size(file: IO[bytes]) -> int:
    if not file.seekable():
        return 0
    place, size = file.tell(), file.seek(0, io.SEEK_END)
    file.seek(place)
    return size
