"""One way in which a paste differs from the page, ready to be drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

from tokweb.analysis.line_up import shared_ends
from tokweb.display.pieces import Piece
from tokweb.page.batch import batch_of
from tokweb.page.session import Session
from tokweb.results.words import examples

_BEFORE = 4
_AFTER = 8


class Reason(NamedTuple):
    """One thing that the other runtime did."""

    name: str
    detail: str


class ValuesAround(TypedDict):
    """One side's values around the first difference, and how many it has in all."""

    values: list[str]
    pieces: list[Piece | None]
    """The token that each value belongs to, if there is one."""
    count: int


class FirstDifference(TypedDict):
    index: int
    start: int
    """The position of the first value in `here` and in `pasted`."""
    here: ValuesAround
    pasted: ValuesAround


class IdDifference(TypedDict):
    """The lines on which one column differs for the same causes."""

    column: str
    lines: str
    """Such as "lines 1, 3"; empty outside a batch."""
    first: FirstDifference
    """On the first of those lines."""
    excerpt: tuple[str, str, str] | None
    """The text before, at and after that difference."""
    causes: list[tuple[str, str]]
    """The name and the detail of each."""
    notes: list[str]
    """How far the causes were confirmed, or where to look if there are none."""


def first_difference(
    here: Sequence[object], pasted: Sequence[object], piece: Callable[[int, object], Piece | None]
) -> FirstDifference:
    """`piece` gives the token to draw for a position and its value."""
    index = shared_ends(here, pasted)[0]
    start = max(index - _BEFORE, 0)

    def around(side: Sequence[object]) -> ValuesAround:
        values = side[start : index + _AFTER]
        pieces = [piece(at, value) for at, value in enumerate(values, start)]
        return ValuesAround(values=list(map(str, values)), pieces=pieces, count=len(side))

    return FirstDifference(index=index, start=start, here=around(here), pasted=around(pasted))


def lines_named(session: Session, rows: Sequence[int]) -> str:
    """Such as "line 2" or "lines 1, 3"; empty if the page has one row."""
    if len(batch_of(session)) == 1:
        return ""
    return f"line{'s' * (len(rows) > 1)} {examples(rows, lambda row: str(row + 1))}"
