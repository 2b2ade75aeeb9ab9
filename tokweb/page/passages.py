"""The page's texts, divided into rows: the whole of each text, or with `batch` each line."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from tokweb.errors import SettingError
from tokweb.page.session import Session

MAX_TEXT_BYTES = 32 * 2**20
MAX_ROWS = 1_000_000

_LINE_END = re.compile(r"(\r\n|[\r\n])")


@dataclass(frozen=True, slots=True)
class Passage:
    """A row's share of one text box."""

    text: str
    start: int


@dataclass(frozen=True, slots=True)
class Passages:
    """All the passages of one text box, as two lists: a million objects would be slow to make."""

    texts: list[str]
    starts: list[int]

    def of_row(self, row: int) -> Passage:
        """A lone passage serves every row."""
        at = row if len(self.texts) > 1 else 0
        return Passage(self.texts[at], self.starts[at])

    def row_at(self, position: int) -> int | None:
        """The row that holds a position in the text box; None if a lone passage serves all."""
        return bisect_right(self.starts, position) - 1 if len(self.starts) > 1 else None


def passages_of(session: Session) -> list[Passages]:
    """Those of the text, and of the second text if there is one."""
    return session.remember("passages", lambda: _divide(session))


def row_texts(session: Session) -> list[str] | list[tuple[str, str]]:
    """For each row its text or its pair of texts, as `encode_batch` takes them."""
    first, *others = passages_of(session)
    if not others:
        return first.texts
    seconds = others[0].texts
    if len(seconds) == 1:
        seconds = seconds * len(first.texts)
    return list(zip(first.texts, seconds, strict=True))


def _divide(session: Session) -> list[Passages]:
    for text in session.texts:
        if len(text) * 4 > MAX_TEXT_BYTES and len(text.encode()) > MAX_TEXT_BYTES:
            raise SettingError("The text is over the page's limit of 32 MB.")
    if not session.settings.batch:
        return [Passages([text], [0]) for text in session.texts]
    divided = list(map(_lines, session.texts))
    firsts, seconds = len(divided[0].texts), len(divided[-1].texts)
    if seconds not in (1, firsts):
        raise SettingError(
            f"The second text has {seconds:,} lines and the first has {firsts:,}. "
            "Give one line for each, or a single line to pair with all."
        )
    return divided


def _lines(text: str) -> Passages:
    """A final line end starts no further row. An empty text is one empty row."""
    count = text.count("\n") + text.count("\r") - text.count("\r\n")
    count += not text.endswith(("\n", "\r"))
    if count > MAX_ROWS:
        raise SettingError(
            f"{count:,} lines are past the page's limit of {MAX_ROWS:,} rows. "
            "Use fewer lines, or turn off “One text per line”."
        )
    # Lines and line ends take turns in this list.
    parts = _LINE_END.split(text)
    starts = list(accumulate(map(len, parts), initial=0))
    return Passages(parts[: 2 * count : 2], starts[: 2 * count : 2])
