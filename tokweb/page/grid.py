"""The padded grid, and what it says about truncation."""

from typing import TypedDict

from tokweb.display.pieces import Piece
from tokweb.page.batch import EncodedLine, batch_of, line_at, pieces_of
from tokweb.page.chat_marks import layout_of
from tokweb.page.session import Session
from tokweb.page.truncation import TruncatedText, overflow_of, truncated_texts

_EXCERPT = 160


class Loss(TypedDict):
    """What truncation took from one text."""

    sequence: int
    tokens: int
    excerpt: str


class GridShape(TypedDict):
    """The size of the grid, with the chosen row's overflow windows in it."""

    lines: int
    columns: int
    losses: list[Loss]
    """The chosen row's."""
    windows: int | None
    """None when there are too many to make."""


class GridLine(TypedDict):
    """The part in view of a row, or of one of its overflow windows."""

    row: int
    window: int
    """0 for the row itself."""
    lost: int
    pieces: list[Piece]
    attention_mask: list[int]
    type_ids: list[int]
    labels: list[int] | None
    """None in Text mode, and if the mask cannot be told."""


def grid_shape(session: Session, *, row: int) -> GridShape:
    batch, line = batch_of(session), line_at(session, row)
    overflow = overflow_of(session, line)
    return GridShape(
        lines=len(batch) + len(overflow or ()),
        columns=max(batch.width, max(batch.sizes), *map(len, overflow or ())),
        losses=[_loss(session, line, each) for each in truncated_texts(session, line)],
        windows=None if overflow is None else len(overflow),
    )


def grid_lines(
    session: Session, *, row: int, top: int, bottom: int, left: int, right: int
) -> list[GridLine]:
    """Lines `top` to `bottom`, columns `left` to `right`. The overflow of `row` comes after it."""
    batch = batch_of(session)
    chosen = batch.nearest(row)
    overflow = overflow_of(session, batch[chosen]) or []
    drawn = []
    for at in range(top, min(bottom, len(batch) + len(overflow))):
        window = at - chosen if 0 < at - chosen <= len(overflow) else 0
        number = at if at <= chosen else max(chosen, at - len(overflow))
        encoding = overflow[window - 1] if window else batch[number].encoding
        truncated = [] if window else truncated_texts(session, batch[number])
        layout = layout_of(session, encoding, window)
        drawn.append(
            GridLine(
                row=number,
                window=window,
                lost=sum(each.lost for each in truncated),
                pieces=pieces_of(session, encoding, left, right),
                attention_mask=encoding.attention_mask[left:right],
                type_ids=encoding.type_ids[left:right],
                labels=layout.labels[left:right] if layout and layout.labels else None,
            )
        )
    return drawn


def _loss(session: Session, line: EncodedLine, truncated: TruncatedText) -> Loss:
    text, offsets = line.passages[truncated.sequence].text, truncated.whole.offsets
    if session.settings.truncate_side == "right":
        lost = text[offsets[truncated.kept][0] :]
        excerpt = lost[:_EXCERPT] + "…" * (len(lost) > _EXCERPT)
    else:
        lost = text[: offsets[truncated.lost - 1][1]]
        excerpt = "…" * (len(lost) > _EXCERPT) + lost[-_EXCERPT:]
    return Loss(sequence=truncated.sequence, tokens=truncated.lost, excerpt=excerpt)


REQUESTS = (grid_shape, grid_lines)
