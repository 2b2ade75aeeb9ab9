"""Rows from Arrow's columns: Parquet files, Arrow files, and tables in memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

from tokweb.data.errors import DataError
from tokweb.data.readers.records import parse_json
from tokweb.rows import BadRow, can_read, is_read
from tokweb.runtime.extras import require

NOT_READ = ...
"""Stands in each row for the value of a column that was skipped."""

_ROWS_AT_ONCE = 128
_FILE_MAGIC = b"ARROW1\0"
_STREAM_MAGIC = b"\xff" * 4

Decoder = Callable[[Any], Any]


def format_of(start: bytes, ending: str) -> str | None:
    """Whether a file that starts and ends so is "Parquet" or "Arrow", if it is either."""
    if start.startswith((_FILE_MAGIC, _STREAM_MAGIC)):
        return "Arrow"
    if re.match(b"PAR1[\x00-\x1f]", start) or ending == ".parquet":
        return "Parquet"
    return "Arrow" if ending in (".arrow", ".feather") else None


class FileRows:
    """The rows of a Parquet or an Arrow file. Only the columns that are needed are decoded."""

    def __init__(
        self,
        file: IO[bytes],
        name: str,
        format: str,
        start: bytes,
        field: str | None,
        every_column: bool,
    ) -> None:
        arrow = require("pyarrow", f"Reading {format}")
        self._format = format
        self._needed = list if every_column else partial(needed_columns, field=field)
        self._errors = (arrow.ArrowException, OSError, EOFError, UnicodeDecodeError)
        self._done = 0
        self._total: int | None = None
        if not file.seekable() and not start.startswith(_STREAM_MAGIC):
            raise DataError(f"{name} is {format}, which cannot come through a pipe: name the file")
        try:
            if format == "Parquet":
                self._open_parquet(file)
            else:
                self._open_arrow(arrow.ipc, file, start)
        except self._errors as error:
            raise DataError(f"{name} cannot be read as {format}: {error}") from None

    def _open_parquet(self, file: IO[bytes]) -> None:
        parquet = require("pyarrow.parquet", "Reading Parquet")
        reader = parquet.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
        self._names, self._total = reader.schema_arrow.names, reader.metadata.num_rows
        needed = self._needed(self._names)
        self._batches: Iterable[Any] = (
            reader.iter_batches(_ROWS_AT_ONCE, columns=needed, use_threads=False)
            if self._total
            else ()
        )

    def _open_arrow(self, ipc: Any, file: IO[bytes], start: bytes) -> None:
        options = ipc.IpcReadOptions(use_threads=False)
        if start.startswith(_STREAM_MAGIC):
            batches = reader = ipc.open_stream(file, options=options)
        else:
            reader = ipc.open_file(file, options=options)
            batches = map(reader.get_batch, range(reader.num_record_batches))
        self._names = reader.schema.names
        needed = self._needed(self._names)
        self._batches = (_validated(batch.select(needed)) for batch in batches)

    @property
    def fraction(self) -> float | None:
        """The share of the rows that have been given, if the file says how many it has."""
        return None if self._total is None else self._done / max(self._total, 1)

    def __iter__(self) -> Iterator[Any]:
        blank = dict.fromkeys(self._names, NOT_READ)
        try:
            for row in rows_of(self._batches):
                self._done += 1
                yield row if isinstance(row, BadRow) else blank | row
        except self._errors as error:
            raise BadRow(f"the {self._format} file is damaged: {error}") from None


def needed_columns(names: list[str], field: str | None) -> list[str]:
    """The columns to read. If none will do, all are read, so that the error can list them."""
    if not can_read(names, field):
        return names
    return [name for name in names if is_read(name, field)]


def rows_of(batches: Iterable[Any]) -> Iterator[dict[str, Any] | BadRow]:
    """The rows of Arrow batches or tables, with their JSON parsed."""
    for batch in batches:
        decode = _struct_decoder(batch.schema)
        for at in range(0, len(batch), _ROWS_AT_ONCE):
            for row in batch.slice(at, _ROWS_AT_ONCE).to_pylist():
                try:
                    yield decode(row) if decode else row
                except BadRow as error:
                    yield error


def _validated(batch: Any) -> Any:
    # Arrow trusts the offsets in a file, and damaged ones would crash the process.
    batch.validate(full=True)
    return batch


def _decoder(kind: Any) -> Decoder | None:
    """What turns a value of this Arrow type, not null, into what JSON would give, if it differs."""
    if getattr(kind, "extension_name", None) == "arrow.json":
        return parse_json
    if hasattr(kind, "item_type"):  # A map, which comes as a list of pairs.
        item = _decoder(kind.item_type)
        return lambda pairs: {key: _decoded(item, value) for key, value in pairs}
    if hasattr(kind, "value_field"):  # One of the kinds of list.
        item = _decoder(kind.value_type)
        return item and (lambda values: [_decoded(item, value) for value in values])
    return _struct_decoder(kind) if hasattr(kind, "get_field_index") else None


def _struct_decoder(fields: Iterable[Any]) -> Decoder | None:
    decoders = {field.name: found for field in fields if (found := _decoder(field.type))}
    if not decoders:
        return None
    return lambda row: row | {name: _decoded(how, row[name]) for name, how in decoders.items()}


def _decoded(decode: Decoder | None, value: Any) -> Any:
    return value if decode is None or value is None else decode(value)
