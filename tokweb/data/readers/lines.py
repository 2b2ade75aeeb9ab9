"""Files with a row on each line: JSON Lines and plain text."""

from collections.abc import Iterator
from io import StringIO
from typing import TextIO

from tokweb.data.readers import records
from tokweb.data.readers.records import JsonLine, Record, checked


def read_lines(head: str, rest: TextIO, *, as_json: bool) -> Iterator[Record]:
    """A row's number is its line's. A blank line is not a row."""
    for number, line in enumerate(lines_of(head, rest), 1):
        # Files that were joined end to end have a byte order mark wherever one began.
        line = line.rstrip("\r\n").removeprefix("\ufeff")
        if line and not line.isspace():
            yield checked(number, JsonLine(line) if as_json else line, line)


def lines_of(head: str, rest: TextIO) -> Iterator[str]:
    """The lines of `head` and `rest`, with their ends. One past the limit keeps only its start."""
    limit = records.MAX_ROW_SIZE + 2
    *whole, last = [*StringIO(head, newline="")] or [""]
    yield from whole
    line = last if last.endswith(("\n", "\r")) else last + rest.readline(limit)
    while line:
        skipped = line
        while len(skipped) >= limit and not skipped.endswith(("\n", "\r")):
            skipped = rest.readline(limit)
        yield line
        line = rest.readline(limit)
