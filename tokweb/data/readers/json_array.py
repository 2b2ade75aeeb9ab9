"""A JSON array, or objects that each span several lines, read one value at a time.

The `json` module parses each value. This only finds where a broken one ends, so that the rows
after it are still read.
"""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, TextIO

from tokweb.data.readers import records
from tokweb.data.readers.records import TOO_LARGE, JsonLine, Record, checked
from tokweb.rows import BadRow

_READ_SIZE = 2**18
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
# A string cannot hold a line end, so one that lacks its closing quote ends with its line.
_STRING_OR_SIGN = re.compile(r'"(?:[^"\\\n]++|\\.?)*+"?|[\[\]{},]')
_DECODER = json.JSONDecoder()


def read_values(head: str, rest: TextIO) -> Iterator[Record]:
    """Rows are numbered by their place. Raises `BadRow` where the rest cannot be read."""
    window = Window(head, rest)
    in_array = False
    numbers = count(1)
    while sign := window.next_sign():
        if sign == ("]" if in_array else "["):
            in_array = not in_array
            window.at += 1
        else:
            yield checked(next(numbers), *window.take_value())
    if in_array:
        raise BadRow("the file is cut off, with the array still open")


class Window:
    """The part of the file that is in memory, and a place in it."""

    def __init__(self, head: str, rest: TextIO) -> None:
        self.at = 0
        self._text = head
        self._rest = rest

    def next_sign(self) -> str:
        """The next character that is not a blank or a comma, or nothing at the file's end."""
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self.at)
            self.at = gap.end() if gap else self.at
            if self.at < len(self._text) or not self._read_more():
                return self._text[self.at : self.at + 1]

    def take_value(self) -> tuple[Any, str]:
        """The next value, left unparsed if it is broken, and its source."""
        while True:
            text, start = self._text, self.at
            try:
                value, end = _DECODER.raw_decode(text, start)
                # A number may go on in the part that is not read yet.
                if isinstance(value, dict | list | str):
                    self.at = end
                    return value, text[start:end]
            except (ValueError, RecursionError):
                pass
            if stop := _end_of_value(text, start):
                self.at = stop
                return JsonLine(text[start:stop]), text[start:stop]
            if len(text) - start > records.MAX_ROW_SIZE:
                raise BadRow(TOO_LARGE)
            if not self._read_more():
                raise BadRow("the file is cut off, or a bracket or a quote here is never closed")

    def first_item(self, default: Any) -> Any:
        """The first item of the list that starts here, which is left to be taken."""
        self.at += 1
        item, source = (default, "") if self.next_sign() == "]" else self.take_value()
        self._text, self.at = f"[{source}{self._text[self.at :]}", 0
        return item

    def _read_more(self) -> bool:
        # Doubling keeps the time linear when one value takes many reads.
        more = self._rest.read(max(_READ_SIZE, len(self._text) - self.at))
        self._text, self.at = self._text[self.at :] + more, 0
        return bool(more)


def _end_of_value(text: str, start: int) -> int | None:
    depth = 0
    for found in _STRING_OR_SIGN.finditer(text, start):
        sign = found[0]
        if sign in ("[", "{"):
            depth += 1
        elif sign in ("]", "}", ",") and not depth:
            return max(found.start(), start + 1)
        elif sign in ("]", "}"):
            depth -= 1
            if not depth:
                return found.end()
    return None
