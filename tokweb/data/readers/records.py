"""What every reader gives: numbered records, which may still have to be parsed."""

import json
import re
from typing import Any, NamedTuple

from tokweb.rows import BadRow

MAX_ROW_SIZE = 64 * 2**20
TOO_LARGE = "it is over the limit of 64 MB for one row"
MAX_DEPTH = 200
"""Python pickles a row for another process by recursion, which ends at some 500 levels."""
TOO_DEEP = "it is nested too deeply"
# The readers decode with "surrogateescape", which turns each byte that it cannot read into these.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class LostRest(BadRow):
    """Damage that hides where the next row starts, so that the rest of the file is not read."""


class JsonLine(NamedTuple):
    """A row that is not parsed yet, so that whichever process audits it does that work too."""

    source: str


class Record(NamedTuple):
    """A row as it was read."""

    number: int
    value: Any
    """The row itself, a `JsonLine`, or the `BadRow` that says why there is none."""
    size: int
    """Roughly how many characters it has."""

    def row(self) -> Any:
        """The row as Python values. Raises `BadRow`."""
        if isinstance(self.value, BadRow):
            raise BadRow(self.value.fact, remedy=self.value.remedy)
        return parse_json(self.value.source) if isinstance(self.value, JsonLine) else self.value


def parse_json(source: str) -> Any:
    """The value of one row's JSON. Raises `BadRow`."""
    try:
        value = json.loads(source)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        raise BadRow(f"it is not JSON: {problem} at character {error.pos + 1}") from None
    except RecursionError:
        raise BadRow(TOO_DEEP) from None
    except ValueError:
        raise BadRow("it holds a number with too many digits") from None
    if _is_too_deep(value, source):
        raise BadRow(TOO_DEEP)
    return value


def measured(number: int, value: Any) -> Record:
    """A record of a row that is Python values already, unless it is too large or too deep."""
    try:
        size = _size(value)
    except RecursionError:
        return Record(number, BadRow(TOO_DEEP), 0)
    if size > MAX_ROW_SIZE:
        return Record(number, BadRow(TOO_LARGE), 0)
    return Record(number, value, size)


def checked(number: int, value: Any, source: str) -> Record:
    """A record of `value`, unless the text that it came from is past a limit or was not decoded."""
    if _is_too_large(source):
        return Record(number, BadRow(TOO_LARGE), 0)
    if not source.isascii() and (found := _UNDECODED_BYTE.search(source)):
        problem = f"the byte 0x{ord(found[0]) - 0xDC00:02X} cannot be decoded"
        return Record(number, BadRow(problem, remedy="encoding"), 0)
    if _is_too_deep(value, source):
        return Record(number, BadRow(TOO_DEEP), 0)
    return Record(number, value, len(source))


def _is_too_large(source: str) -> bool:
    """Whether a row's text takes more than the limit, as UTF-8."""
    return len(source) * 4 > MAX_ROW_SIZE and len(source.encode(errors="replace")) > MAX_ROW_SIZE


def _is_too_deep(value: Any, source: str) -> bool:
    if not isinstance(value, dict | list) or source.count("[") + source.count("{") <= MAX_DEPTH:
        return False
    try:
        _size(value)
    except RecursionError:
        return True
    return False


def _size(value: Any, depth: int = 0) -> int:
    """Roughly how many characters a value has. Raises `RecursionError` past `MAX_DEPTH`."""
    if isinstance(value, dict):
        value = value.values()
    elif not isinstance(value, list | tuple):
        return len(value) if isinstance(value, str) else 1
    elif value and type(value[0]) is int and set(map(type, value)) == {int}:
        return len(value)
    if depth >= MAX_DEPTH:
        raise RecursionError
    size = 0
    for part in value:
        size += len(part) if type(part) is str else _size(part, depth + 1)
    return size
