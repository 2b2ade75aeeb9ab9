"""The rows of a Parquet file, from the lines that site/data/parquet-lines.js makes of them.

A line is JSON. A value that JSON lacks is an object with one key, a NUL and the name of its type.
"""

import json
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import Any, BinaryIO

from tokweb.data.readers.arrow import NOT_READ
from tokweb.data.readers.records import Record, measured, parse_json
from tokweb.rows import BadRow

_TYPES: dict[str, Callable[[str], Any]] = {
    "\0json": parse_json,
    "\0bytes": bytes.fromhex,
    "\0date": date.fromisoformat,
    "\0time": datetime.fromisoformat,
}


def records_of(lines: BinaryIO, names: list[str], first_row: int) -> Iterator[Record]:
    """As pyarrow gives them to the library. `names` are all the file's columns, decoded or not."""
    blank = dict.fromkeys(names, NOT_READ)
    for number, line in enumerate(lines, first_row):
        try:
            row = json.loads(line, object_hook=_typed if b'{"\\u0000' in line else None)
        except BadRow as error:
            yield Record(number, error, 0)
        else:
            yield measured(number, blank | row)


def _typed(value: dict[str, Any]) -> Any:
    key = next(iter(value), "")
    if key not in _TYPES:
        return value
    try:
        return _TYPES[key](value[key])
    except BadRow:
        raise
    except ValueError:  # Python's years end at 9999.
        return value[key]
