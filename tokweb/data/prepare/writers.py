"""Writing rows to an open file, as JSON Lines or as Parquet."""

import json
import pickle
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import IO, Any, Protocol

from tokweb.data.outputs import Columns
from tokweb.data.prepare.lines import FILLERS, filled, json_line
from tokweb.runtime.extras import require

METADATA_KEY = "tokweb"
# In values: ids, or characters of text.
_GROUP_SIZE = 2**20


class Writer(Protocol):
    def write(self, columns: Columns) -> None: ...

    def close(self) -> None: ...


class JsonLinesWriter:
    """One object on each line."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, columns: Columns) -> None:
        self._file.write(json_line(columns))

    def close(self) -> None:
        self._file.flush()


class ParquetWriter:
    """The columns are those of the first row, or else those of `if_empty`."""

    def __init__(self, file: IO[bytes], metadata: dict[str, Any], if_empty: Columns) -> None:
        self._arrow = require("pyarrow", "Writing Parquet")
        self._parquet = require("pyarrow.parquet", "Writing Parquet")
        self._file, self._metadata, self._if_empty = file, metadata, if_empty
        self._writer: Any = None
        self._rows: list[Columns] = []
        self._size = 0

    def write(self, columns: Columns) -> None:
        columns = as_stored(columns)
        self._rows.append(columns)
        self._size += sum(map(_size, columns.values()))
        if self._size >= _GROUP_SIZE:
            self._flush()

    def close(self) -> None:
        if self._rows or self._writer is None:
            self._flush()
        self._writer.close()

    def abandon(self) -> None:
        """Left open, Arrow's writer would write to the closed file once it is collected."""
        with suppress(Exception):
            self._writer.close()

    def _flush(self) -> None:
        rows = self._rows or [self._if_empty]
        columns = {name: self._column(name, [row[name] for row in rows]) for name in rows[0]}
        table = self._arrow.table(columns, metadata={METADATA_KEY: json.dumps(self._metadata)})
        if self._writer is None:
            self._writer = self._parquet.ParquetWriter(self._file, table.schema)
        self._writer.write_table(table.slice(0, len(self._rows)))
        self._rows, self._size = [], 0

    def _column(self, name: str, values: list[Any]) -> Any:
        arrow = self._arrow
        if isinstance(values[0], array):
            joined = arrow.py_buffer(b"".join(values))
            ends = arrow.array([0, *accumulate(map(len, values))], arrow.int32())
            ids = arrow.Array.from_buffers(arrow.int64(), joined.size // 8, [None, joined])
            return arrow.ListArray.from_arrays(ends, ids)
        if name == "chat_template_kwargs":
            return arrow.array(values, arrow.json_())
        if name in _MAY_HOLD_MESSAGES and isinstance(values[0], list):
            ends = arrow.array([0, *accumulate(map(len, values))], arrow.int32())
            messages = arrow.array([each for value in values for each in value], arrow.json_())
            return arrow.ListArray.from_arrays(ends, messages)
        return arrow.array(values)


_MAY_HOLD_MESSAGES = ("messages", "prompt", "completion", "chosen", "rejected")


def json_columns(columns: Columns) -> list[str]:
    """As a struct, each message would get the keys of all the others, so Parquet has it as JSON."""
    return [
        name
        for name, value in columns.items()
        if name == "chat_template_kwargs"
        or (name in _MAY_HOLD_MESSAGES and isinstance(value, list))
    ]


def as_stored(columns: Columns) -> Columns:
    """The row, with the values of its `json_columns` as text."""
    return columns | {name: _as_text(columns[name]) for name in json_columns(columns)}


def _as_text(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_text, value))
    return json_line(value).decode().rstrip()


def _size(value: Any) -> int:
    if isinstance(value, list):
        return sum(map(_size, value))
    return len(value) if isinstance(value, str | array) else 1


class FillingWriter:
    """Holds chats in `spool` until it is known which of the `FILLERS` any of them has."""

    def __init__(self, writer: Writer, spool: IO[bytes]) -> None:
        self._writer, self._spool = writer, spool
        self._used: set[str] = set()
        self._count = 0

    def write(self, columns: Columns) -> None:
        if not any(isinstance(columns.get(name), list) for name in _MAY_HOLD_MESSAGES):
            self._writer.write(columns)
            return
        self._used |= FILLERS.keys() & columns.keys()
        self._spool.write(pickle.dumps(columns))
        self._count += 1

    def close(self) -> None:
        for columns in self._spooled():
            self._writer.write(filled(columns, self._used))
        self._writer.close()

    def _spooled(self) -> Iterator[Columns]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._count))
