"""Files with a row on each line: JSON Lines and plain text."""

from collections.abc import Iterator
from functools import partial
from io import StringIO
from typing import TextIO

from tokweb.data.readers import records
from tokweb.data.readers.records import JsonLine, Record, checked

LINE_ENDS = ("\n", "\r")


def read_lines(head: str, rest: TextIO, *, as_json: bool) -> Iterator[Record]:
    """A row's number is its line's. A blank line is not a row."""
    for number, line in enumerate(_lines_of(head, rest), 1):
        # Files that were joined end to end have a byte order mark wherever one began.
        line = line.rstrip("\r\n").removeprefix("\ufeff")
        if line and not line.isspace():
            yield checked(number, JsonLine(line) if as_json else line, line)


def pieces_of(head: str, rest: TextIO) -> Iterator[str]:
    """The lines of `head` and `rest`, with their ends. One past the limit comes in pieces."""
    limit = records.MAX_ROW_SIZE + 2
    *whole, last = [*StringIO(head, newline="")] or [""]
    yield from whole
    if last:
        yield last if last.endswith(LINE_ENDS) else last + rest.readline(limit)
    yield from iter(partial(rest.readline, limit), "")


def _lines_of(head: str, rest: TextIO) -> Iterator[str]:
    """A line past the limit keeps only its start."""
    pieces = pieces_of(head, rest)
    for line in pieces:
        if not line.endswith(LINE_ENDS):
            for skipped in pieces:
                if skipped.endswith(LINE_ENDS):
                    break
        yield line
