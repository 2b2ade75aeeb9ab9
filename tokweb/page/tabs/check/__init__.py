"""The Check my ids tab: all that was pasted against all that is on screen.

`lines` looks into the ids of each line that differs, with the causes that `runtimes` can act out.
`columns` checks what came beside the ids. The one verdict on it all is made here.
"""

from typing import Literal, TypedDict

from tokweb.display.pasted_ids import Paste, divide, rows_in
from tokweb.encoding import IGNORED_LABEL
from tokweb.errors import DecodeError
from tokweb.page.batch import batch_of, every_line
from tokweb.page.session import Session
from tokweb.page.tabs.check import port
from tokweb.page.tabs.check.columns import check_columns
from tokweb.page.tabs.check.difference import IdDifference
from tokweb.page.tabs.check.lines import look_into
from tokweb.results.words import counted


class CheckedIds(TypedDict):
    kind: Literal["same", "partly checked", "different"]
    """`same` only if every pasted column was checked, on every line."""
    summary: str
    differences: list[IdDifference]
    unchecked: list[str]
    """A sentence for each part of the paste that the verdict does not cover."""


class Checked(TypedDict):
    verdict: CheckedIds | None
    """None while nothing is pasted."""


def verdict(session: Session, *, ids: str) -> Checked:
    if not ids.strip():
        return Checked(verdict=None)
    paste = divide(ids)
    rows = _one_row_each(session, rows_in(paste.ids) or [[]])
    others = dict(paste.others)
    same: list[str] = []
    wrong: list[int] = []
    if _are_labels(session, paste, rows):
        others["labels"] = paste.ids
    else:
        lines = enumerate(every_line(session, "Checking"))
        wrong = [row for row, line in lines if line.encoding.ids != rows[row]]
        same += [] if wrong else [counted(sum(map(len, rows)), "id")]
    differences, unchecked = look_into(session, rows, wrong)
    columns = check_columns(session, others, set(wrong))
    same += columns.same
    differences += columns.differences
    unchecked += columns.unchecked

    sentences = [f"As on this page: {', '.join(same)}."] if same else []
    if wrong:
        on_lines = f" on {len(wrong):,} of {len(rows):,} lines" if len(rows) > 1 else ""
        sentences.append(f"The ids differ{on_lines}.")
    if columns.differences:
        names = dict.fromkeys(each["column"] for each in columns.differences)
        sentences.append(f"Not as on this page: {', '.join(names)}.")
    return Checked(
        verdict=CheckedIds(
            kind="different" if differences else "partly checked" if unchecked else "same",
            summary=" ".join(sentences),
            differences=differences,
            unchecked=unchecked,
        )
    )


def _one_row_each(session: Session, rows: list[list[int]]) -> list[list[int]]:
    texts = len(batch_of(session))
    if len(rows) == texts:
        return rows
    advice = "Paste a bracketed row for each line"
    if session.chat:
        advice = "Paste one"
    elif not session.settings.batch:
        advice = "Paste one, or turn on “One text per line”"
    sizes = f"{counted(len(rows), 'row')} of ids for {counted(texts, 'text')}"
    raise DecodeError(f"That is {sizes}. {advice}.")


def _are_labels(session: Session, paste: Paste, rows: list[list[int]]) -> bool:
    """In Text mode, labels that come alone are a target's ids, with -100 for padding."""
    unnamed = paste.ids_field is None
    return bool(session.chat) and (
        paste.ids_field == "labels" or (unnamed and IGNORED_LABEL in rows[0])
    )


REQUESTS = (verdict, *port.REQUESTS)
