"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple, TextIO

from tokweb.data.errors import DataError
from tokweb.data.readers import records
from tokweb.data.readers.lines import LINE_ENDS, pieces_of
from tokweb.data.readers.records import TOO_LARGE, Record, checked
from tokweb.results.words import counted, quoted
from tokweb.rows import BadRow, can_read, is_read

_SEPARATORS = ",;\t|"
# A table of one column has no separator, and its writer may have left any of them unquoted.
_NO_SEPARATOR = "\0"
_ROWS_SEARCHED = 50


class _Header(NamedTuple):
    separator: str
    names: list[str]
    last_line: int
    is_spaced: bool
    """Whether a space follows each separator, as when the file was typed."""


def read_table(head: str, rest: TextIO, name: str, field: str | None) -> Iterator[Record]:
    """Rows are numbered from the first below the header. A blank one is not a row."""
    header = _find_header(head, field)
    if header is None:
        return
    names = header.names
    for column, times in Counter(names).items():
        if times > 1 and is_read(column, field):
            raise DataError(f"{name} has {times} columns named {quoted(column)}: rename the others")
    lines = _Lines(islice(pieces_of(head, rest), header.last_line, None), header)
    reader = csv.reader(
        lines, delimiter=header.separator, skipinitialspace=header.is_spaced, strict=True
    )
    number = 0
    while True:
        first_line = lines.start_row()
        try:
            cells = next(reader, None)
        except (csv.Error, _TooLarge) as error:
            number += 1
            where = _lines(first_line, lines.number)
            problem = f"a quote in {where} is not closed or not doubled"
            if isinstance(error, _TooLarge):
                problem = TOO_LARGE + f", or {problem}" * (lines.number > first_line)
            yield Record(number, BadRow(problem), 0)
            continue
        if cells is None:
            return
        source = "".join(cells)
        # Programs write a lone empty cell as "", to tell it from a blank line.
        is_blank = not source.strip() and not (cells == [""] and len(names) == 1)
        if is_blank or (len(names) > 1 and _names(cells) == names):
            continue
        number += 1
        if len(cells) < len(names) or "".join(cells[len(names) :]).strip():
            problem = (
                f"line {first_line} has {counted(len(cells), 'cell')}, and the header has "
                f"{len(names)}: put quotes around a cell with a separator or a line break in it"
            )
            yield Record(number, BadRow(problem), 0)
        else:
            yield checked(number, dict(zip(names, cells, strict=False)), source)


def is_table_in_text(head: str, field: str | None, *, is_utf16: bool) -> bool:
    """Whether a text file is a table, as Excel's "Unicode Text" is: its header says so."""
    header = _find_header(head, field)
    if header is None or not can_read(header.names, field):
        return False
    if len(header.names) == 1:
        # Plain text may well start with the word "text", but it is seldom saved as UTF-16.
        return header.last_line == 1 and (is_utf16 or field is not None)
    if header.separator == "\t" and header.last_line == 1:
        return True
    # Prose has commas too, so the rows must bear the header out.
    rows = [row for row in _first_rows(head, header.separator) if row.last_line > header.last_line]
    width, share = _usual_width(rows)
    is_on_top = header.last_line <= len(rows)
    return is_on_top and width == len(header.names) and share > 0.8


class _TooLarge(Exception):
    """The row is past the limit, and has been skipped."""


class _Lines:
    """Gives `csv` its lines. It skips a row past the limit, since `csv` would go on inside it."""

    def __init__(self, pieces: Iterator[str], header: _Header) -> None:
        self.number = header.last_line
        """The last line that was read."""
        self._pieces = pieces
        self._header = header
        self._row: list[str] = []
        self._size = 0

    def start_row(self) -> int:
        """Gives the number of the row's first line."""
        self._row, self._size = [], 0
        return self.number + 1

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = next(self._pieces)
        self._row.append(line)
        self._size += len(line)
        if self._size > records.MAX_ROW_SIZE + 1:
            self._skip_row()
            raise _TooLarge
        self.number += 1
        return line

    def _skip_row(self) -> None:
        separator = re.escape(self._header.separator)
        opening = ' *+"' if self._header.is_spaced else '"'
        in_quotes = rf'{opening}(?:[^"]++|"")*+'
        whole_cells = re.compile(
            rf'(?:(?:{in_quotes}"|(?!{opening}))[^{separator}]*+{separator})*+'
        )
        self.number -= len(self._row) - 1
        # A short text that leaves a cell in the same state as the pieces so far do.
        state = ""
        for piece in chain(self._row, self._pieces):
            self.number += piece.endswith(LINE_ENDS)
            last_cell = whole_cells.sub("", state + piece, count=1)
            if re.fullmatch(in_quotes, last_cell):
                state = '"'
            elif piece.endswith(LINE_ENDS):
                return
            elif re.fullmatch(f'{in_quotes}"', last_cell):
                state = '""'
            else:
                state = last_cell.lstrip(" ")[:1] and "x"


def _lines(first: int, last: int) -> str:
    return f"line {first}" if last <= first else f"lines {first} to {last}"


def _names(cells: list[str]) -> list[str]:
    """The cells as a header: trimmed, and without the empty columns after the last."""
    names = [cell.strip().removeprefix("\ufeff") for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _find_header(head: str, field: str | None) -> _Header | None:
    """The first row that names the fields to read, or else the one that looks most like a header.

    `csv.Sniffer` does not serve: it is misled by the punctuation in prose, and by a title.
    """
    csv.field_size_limit(max(csv.field_size_limit(), records.MAX_ROW_SIZE + 2))
    tables = [_first_rows(head, separator) for separator in _NO_SEPARATOR + _SEPARATORS]
    known = []
    for rows in tables:
        for row in rows:
            if can_read(row.names, field):
                known.append(row)
                break
            # A title is narrower than its table. Below a row as wide, "text" would be a value.
            if _filled(row) > 1 and _filled(row) >= _usual_width(rows)[0]:
                break
    if known:
        return min(known, key=lambda row: row.last_line)
    split = [rows for rows in tables if _usual_width(rows)[0] > 1 and _usual_width(rows)[1] > 0.5]
    rows = max(split, key=lambda rows: _usual_width(rows)[::-1], default=tables[0])
    return next((row for row in rows if len(row.names) >= _usual_width(rows)[0]), None)


def _first_rows(head: str, separator: str) -> list[_Header]:
    reader = csv.reader(StringIO(head, newline=""), delimiter=separator)
    rows = (
        _Header(separator, _names(cells), reader.line_num, _is_spaced(cells)) for cells in reader
    )
    return list(islice((row for row in rows if row.names), _ROWS_SEARCHED))


def _is_spaced(cells: list[str]) -> bool:
    return len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])


def _filled(row: _Header) -> int:
    return sum(map(bool, row.names))


def _usual_width(rows: list[_Header]) -> tuple[int, float]:
    """The commonest number of cells, and the share of the rows that have it."""
    widths = Counter(len(row.names) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return width, widths[width] / max(len(rows), 1)
