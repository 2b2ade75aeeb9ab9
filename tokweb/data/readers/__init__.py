"""Reading a data set as a stream of numbered rows, whatever its format."""

import gzip
import io
import json
import os
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, TextIO, cast

from tokweb.data.errors import BadRow, DataError
from tokweb.data.readers.json_array import read_values
from tokweb.data.readers.lines import read_lines
from tokweb.data.readers.objects import ParquetRows, numbered, read_objects
from tokweb.data.readers.records import Record
from tokweb.data.readers.tables import read_table
from tokweb.errors import LoadError, SettingError
from tokweb.formats.text import refuse_impostor

# In characters: how much of a file's start is looked at to tell its layout.
_HEAD_SIZE = 2**16
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_TABLE_ENDINGS = (".csv", ".tsv", ".tab")
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)


class Source(NamedTuple):
    """An open data set."""

    name: str | None
    """The file's name, or None for rows that came from no file."""
    records: Iterator[Record]
    fraction: Callable[[], float | None]
    """The share of it that has been read, if that can be known."""


@contextmanager
def opened(rows: Any, *, field: str | None = None, encoding: str | None = None) -> Iterator[Source]:
    """Open a path, or any iterable of rows."""
    if isinstance(rows, str | os.PathLike):
        with open(rows, "rb") as file:
            yield read_file(file, os.fsdecode(rows), field=field, encoding=encoding)
    elif isinstance(rows, io.IOBase):
        # Iterating over an open file would give its lines, and JSON would be counted as text.
        binary = getattr(rows, "buffer", rows)
        if not isinstance(binary, io.BufferedIOBase):
            raise TypeError("pass a path, a file opened in binary mode, or a list of rows")
        name, encoding = str(getattr(rows, "name", "")), encoding or getattr(rows, "encoding", None)
        yield read_file(cast(IO[bytes], binary), name or "the file", field=field, encoding=encoding)
    else:
        if isinstance(rows, list | tuple) and rows and all(map(_names_a_file, rows)):
            warnings.warn(
                "the rows are names of files, and the files are not read: audit each, and add up "
                "the reports with sum",
                stacklevel=4,
            )
        yield Source(None, read_objects(rows), lambda: None)


def _names_a_file(row: Any) -> bool:
    return isinstance(row, str | os.PathLike) and os.path.isfile(row)


def read_file(
    file: IO[bytes], name: str, *, field: str | None = None, encoding: str | None = None
) -> Source:
    """Gzip and Parquet are told by their first bytes, and the other formats by `name`."""
    size = _size(file)
    data = io.BufferedReader(_Borrowed(file))
    try:
        if data.peek(2).startswith(b"\x1f\x8b"):
            data = io.BufferedReader(_Borrowed(cast(IO[bytes], gzip.GzipFile(fileobj=data))))
        start = data.peek(512)[:512]
        ending = os.path.splitext(name.lower().removesuffix(".gz"))[1]
        if start and ending != ".txt":
            _refuse_other_tables(start, name)
            refuse_impostor(start, name)
        if re.match(b"PAR1[\x00-\x1f]", start) or ending == ".parquet":
            rows = ParquetRows(data, name, field)
            return Source(name, _to_the_damage(numbered(rows)), lambda: rows.fraction)
        text = _as_text(data, encoding)
        head = _head(text, name, encoding)
    except _DAMAGE as error:
        raise DataError(f"{name} is a damaged gzip file: {error}") from None
    except LoadError as error:
        raise DataError(str(error)) from None
    records = _to_the_damage(_read_text(head, text, name, ending, field))
    return Source(name, records, lambda: min(file.tell() / size, 1.0) if size else None)


def _refuse_other_tables(start: bytes, name: str) -> None:
    for magic, kind in ((b"ARROW1\0|\xff{4}", "an Arrow file"), (b"\x80[\2-\5]", "a pickle")):
        if re.match(magic, start):
            raise DataError(
                f"{name} is {kind}: save it as Parquet or JSON Lines, or load it in Python and "
                "pass its rows to tokweb.audit"
            )


def _read_text(
    head: str, rest: TextIO, name: str, ending: str, field: str | None
) -> Iterator[Record]:
    if ending in _TABLE_ENDINGS:
        return read_table(head, rest, name, field)
    looks_like_json = re.match(r'\s*(\[\s*)?\{\s*"', head) and ending != ".txt"
    if ending not in _JSON_ENDINGS and not looks_like_json:
        # With a field to pick, a file of no known kind can only be a table.
        if field is not None and ending != ".txt":
            return read_table(head, rest, name, field)
        return read_lines(head, rest, as_json=False)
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


def _as_text(data: IO[bytes], encoding: str | None) -> TextIO:
    try:
        return io.TextIOWrapper(data, encoding or "utf-8", "surrogateescape", newline="")
    except LookupError:
        raise SettingError(
            f"there is no text encoding named {encoding!r}: try cp1252, utf-16 or shift_jis"
        ) from None


def _head(text: TextIO, name: str, encoding: str | None) -> str:
    try:
        head = text.read(_HEAD_SIZE)
        head += text.readline(_HEAD_SIZE)
        # The two halves of a CRLF must stay together, or they would count as two lines.
        while head.endswith("\r") and (more := text.read(1)):
            head += more
    except UnicodeError:
        raise DataError(f"{name} is not {encoding} text: name another encoding") from None
    if head.startswith("PK\3\4"):
        raise DataError(f"{name} is a workbook or a zip archive: save it as CSV, or unpack it")
    if "\0" in head[:16] or head.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise DataError(
            f"{name} is not {encoding or 'UTF-8'} text: if it is text, save it as UTF-8 or name "
            "its encoding (--encoding utf-16, for one)"
        )
    return head.removeprefix("\ufeff")


def _to_the_damage(records: Iterator[Record]) -> Iterator[Record]:
    """Damage that ends the reading is the last bad row, so what came before it still counts."""
    number = 0
    try:
        for record in records:
            number = record.number
            yield record
    except (BadRow, UnicodeError, *_DAMAGE) as error:
        cause = f"the gzip file is damaged ({error})" if isinstance(error, _DAMAGE) else error
        yield Record(number + 1, BadRow(f"{cause}; nothing from here on was read"), 0)


def _size(file: IO[bytes]) -> int:
    if not file.seekable():
        return 0
    place, size = file.tell(), file.seek(0, io.SEEK_END)
    file.seek(place)
    return size


class _Borrowed(io.RawIOBase):
    """A file that stays open when the readers around it are dropped: it belongs to the caller."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
