"""Records in parts, which are the unit of work in this process and in any other."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from tokweb.checks.encoder import Encoder
from tokweb.data.errors import DataError, FieldError
from tokweb.data.readers.records import Record
from tokweb.results.words import quoted
from tokweb.rows import BadRow, Conversation, can_read, listed, read_row

# In characters. A row is counted as longer than it is, so that empty ones fill a part too.
PART_SIZE = 2**18
_ROW_COST = 100
_OPENING_SIZE = 2**18


class Part(NamedTuple):
    """Rows that follow one another in one file."""

    file: str | None
    records: list[Record]


def in_parts(file: str | None, records: Iterator[Record], size: int = PART_SIZE) -> Iterator[Part]:
    """The records in parts of about `size` characters."""
    while group := list(_first(records, size)):
        yield Part(file, group)


def with_opening_checked(
    name: str, records: Iterator[Record], encoders: Mapping[str, Encoder]
) -> Iterator[Record]:
    """The same records. A fault that every row would have is raised now, as one error."""
    opening = list(_first(records, _OPENING_SIZE))
    field = next(iter(encoders.values())).options.field
    fields: dict[str, None] = {}
    for record in opening:
        try:
            row = record.row()
            if not isinstance(row, Mapping) or can_read(row, field):
                _check_templates(name, row, encoders)
                return chain(opening, records)
            fields |= dict.fromkeys(map(str, row))
        except (BadRow, RecursionError):
            continue
    if fields:
        lacks = "no known field" if field is None else f"no field {quoted(field)}"
        raise FieldError(f"{name} has {lacks}, only {listed(fields)}", list(fields))
    return chain(opening, records)


def _check_templates(name: str, row: object, encoders: Mapping[str, Encoder]) -> None:
    for tokenizer, encoder in encoders.items():
        if isinstance(read_row(row, encoder.reading).samples[0], Conversation):
            if not encoder.renderer.has_template:
                fact = f"{name} holds conversations, and {tokenizer} has no chat template"
                raise DataError(fact, remedy="template")
            encoder.renderer.check()


def _first(records: Iterator[Record], size: int) -> Iterator[Record]:
    """The next records, up to the one that reaches `size` characters."""
    for record in records:
        yield record
        size -= record.size + _ROW_COST
        if size <= 0:
            return
