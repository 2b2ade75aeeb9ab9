"""Rows that are already Python values: from a DataFrame, an Arrow table, or any iterable."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tokweb.data.readers import arrow
from tokweb.data.readers.records import Record, measured
from tokweb.rows import listed


def read_objects(rows: Any) -> Iterator[Record]:
    """Number the rows of an iterable, a `datasets.Dataset`, a DataFrame or an Arrow table."""
    if isinstance(rows, Mapping):
        raise TypeError(
            f"rows is a mapping, with the keys {listed(rows)}: pass a list of rows, or one "
            "split of a data set, such as rows['train']"
        )
    each_row = _each_row(rows)
    if isinstance(rows, bytes) or not isinstance(each_row, Iterable):
        raise TypeError(f"rows must be a path or an iterable of rows, not {type(rows).__name__}")
    return numbered(each_row)


def numbered(rows: Iterable[Any], first: int = 1) -> Iterator[Record]:
    """A record for each row, counting from `first`."""
    for number, row in enumerate(rows, first):
        yield measured(number, row)


def _each_row(rows: Any) -> Iterable[Any]:
    """Iterating over a table would give its columns."""
    if hasattr(rows, "itertuples"):
        names = list(rows.columns)
        return (dict(zip(names, row, strict=True)) for row in rows.itertuples(False, None))
    if hasattr(rows, "iter_rows"):
        return rows.iter_rows(named=True)  # type: ignore[no-any-return]
    if hasattr(rows, "scanner"):  # A `pyarrow.dataset`, which would read millions of rows ahead.
        batches = rows.to_batches(batch_size=1024, batch_readahead=1, fragment_readahead=1)
        return arrow.rows_of(batches)
    if hasattr(rows, "formatted_as") and rows.format["type"] not in (None, "custom"):
        # A `datasets.Dataset` that is set to give tables would leave its JSON unparsed.
        return arrow.rows_of(rows.with_format("arrow").iter(1024))
    if hasattr(rows, "to_batches"):
        return arrow.rows_of(rows.to_batches())
    if hasattr(rows, "read_next_batch"):
        return arrow.rows_of(rows)
    if hasattr(rows, "to_struct_array"):  # One Arrow batch.
        return arrow.rows_of([rows])
    return rows  # type: ignore[no-any-return]
