"""Rows that are already Python values: from Parquet, a DataFrame, or any iterable."""

from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from tokweb.data import shapes
from tokweb.data.errors import BadRow, DataError
from tokweb.data.readers import records
from tokweb.data.readers.records import TOO_LARGE, Record
from tokweb.runtime.extras import require

_ROWS_AT_ONCE = 128


def read_objects(rows: Any) -> Iterator[Record]:
    """Number the rows of an iterable, a `datasets.Dataset`, a DataFrame or an Arrow table."""
    if isinstance(rows, Mapping):
        raise TypeError(
            f"rows is a mapping, with the keys {shapes.listed(rows)}: pass a list of rows, or one "
            "split of a data set, such as rows['train']"
        )
    if isinstance(rows, bytes) or not (isinstance(rows, Iterable) or hasattr(rows, "to_batches")):
        raise TypeError(f"rows must be a path or an iterable of rows, not {type(rows).__name__}")
    return numbered(_each_row(rows))


def numbered(rows: Iterable[Any], first: int = 1) -> Iterator[Record]:
    """A record for each row, counting from `first`."""
    for number, row in enumerate(rows, first):
        size = _size(row)
        is_within_limit = size <= records.MAX_ROW_SIZE
        yield Record(number, row, size) if is_within_limit else Record(number, BadRow(TOO_LARGE), 0)


class ParquetRows:
    """The rows of a Parquet file, with only the columns that are needed."""

    def __init__(self, file: IO[bytes], name: str, field: str | None) -> None:
        self._arrow = require("pyarrow", "Reading Parquet")
        parquet = require("pyarrow.parquet", "Reading Parquet")
        try:
            self._file = parquet.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
        except (self._arrow.ArrowException, OSError) as error:
            raise DataError(f"{name} cannot be read as Parquet: {error}") from None
        self._columns = needed_columns(self._file.schema_arrow.names, field)
        self._done = 0

    @property
    def fraction(self) -> float:
        """The share of the rows that have been given."""
        return self._done / max(int(self._file.metadata.num_rows), 1)

    def __iter__(self) -> Iterator[Any]:
        batches = self._file.iter_batches(_ROWS_AT_ONCE, columns=self._columns, use_threads=False)
        try:
            for batch in batches:
                self._done += len(batch)
                yield from batch.to_pylist()
        except (self._arrow.ArrowException, OSError, UnicodeDecodeError) as error:
            raise BadRow(f"the Parquet file is damaged: {error}") from None


def needed_columns(names: list[str], field: str | None) -> list[str]:
    """The columns to read. If none will do, all are read, so that the error can list them."""
    if not shapes.can_read(names, field):
        return names
    return [name for name in names if shapes.is_read(name, field)]


def _each_row(rows: Any) -> Iterable[Any]:
    """Iterating over a table would give its columns."""
    if hasattr(rows, "itertuples"):
        names = list(rows.columns)
        return (dict(zip(names, row, strict=True)) for row in rows.itertuples(False, None))
    if hasattr(rows, "iter_rows"):
        return rows.iter_rows(named=True)  # type: ignore[no-any-return]
    if hasattr(rows, "to_batches"):
        return (row for batch in rows.to_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
    return rows  # type: ignore[no-any-return]


def _size(value: Any, depth: int = 4) -> int:
    if isinstance(value, str):
        return len(value)
    if depth and isinstance(value, dict):
        return sum([_size(part, depth - 1) for part in value.values()])
    if depth and isinstance(value, list) and value and not isinstance(value[0], int):
        return sum([_size(part, depth - 1) for part in value])
    return len(value) if isinstance(value, list) else 1
