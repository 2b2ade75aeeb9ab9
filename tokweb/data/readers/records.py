"""What every reader gives: numbered records, which may still have to be parsed."""

import json
import re
from typing import Any, NamedTuple

from tokweb.data.errors import BadRow

MAX_ROW_SIZE = 64 * 2**20
TOO_LARGE = "it is over the limit of 64 MB for one row"
TOO_DEEP = "it is nested too deeply"
# The readers decode with "surrogateescape", which turns each byte that it cannot read into these.
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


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
            raise BadRow(*self.value.args)
        return parse_json(self.value.source) if isinstance(self.value, JsonLine) else self.value


def parse_json(source: str) -> Any:
    """The value of one row's JSON. Raises `BadRow`."""
    try:
        return json.loads(source)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        raise BadRow(f"it is not JSON: {problem} at character {error.pos + 1}") from None
    except RecursionError:
        raise BadRow(TOO_DEEP) from None
    except ValueError:
        raise BadRow("it holds a number with too many digits") from None


def checked(number: int, value: Any, source: str) -> Record:
    """A record of `value`, unless the text that it came from is too large or was not decoded."""
    if is_too_large(source):
        return Record(number, BadRow(TOO_LARGE), 0)
    if not source.isascii() and (found := _UNDECODED_BYTE.search(source)):
        problem = BadRow(
            f"the byte 0x{ord(found[0]) - 0xDC00:02X} cannot be decoded: save the file as UTF-8, "
            "or name its encoding (--encoding cp1252, for one)"
        )
        return Record(number, problem, 0)
    return Record(number, value, len(source))


def is_too_large(source: str) -> bool:
    """Whether a row's text takes more than the limit, as UTF-8."""
    return len(source) * 4 > MAX_ROW_SIZE and len(source.encode(errors="replace")) > MAX_ROW_SIZE
