"""The padded grid, and what truncation cut from it."""

from dataclasses import dataclass
from math import ceil
from typing import Any

from tokweb.encoding import Encoding
from tokweb.page.result import Row, pieces_of, row_at, rows
from tokweb.page.session import Arguments, Session
from tokweb.page.tokens import own_tokens

MAX_OVERFLOW_CELLS = 500_000

_EXCERPT = 160


@dataclass(frozen=True, slots=True)
class _Cut:
    sequence: int
    whole: Encoding
    kept: int

    @property
    def lost(self) -> int:
        return len(self.whole) - self.kept


def cut(session: Session, args: Arguments) -> dict[str, Any]:
    """What one row lost, and the size of the grid with that row's overflow windows in it."""
    row = row_at(session, args)
    overflow = overflow_of(session, row)
    encodings = [*(each.encoding for each in rows(session)), *(overflow or ())]
    return {
        "cuts": [_describe(session, row, each) for each in _cuts(session, row)],
        "windows": None if overflow is None else len(overflow),
        "rows": len(encodings),
        "columns": max(map(len, encodings)),
    }


def cells(session: Session, args: Arguments) -> list[dict[str, Any]]:
    """Rows `top` to `bottom`, columns `left` to `right`. The overflow of `row` comes after it."""
    every, chosen = rows(session), args["row"]
    overflow = overflow_of(session, every[chosen]) or []
    left, right = args["left"], args["right"]
    drawn = []
    for line in range(args["top"], min(args["bottom"], len(every) + len(overflow))):
        window = line - chosen if 0 < line - chosen <= len(overflow) else 0
        number = line if line <= chosen else max(chosen, line - len(overflow))
        encoding = overflow[window - 1] if window else every[number].encoding
        drawn.append(
            {
                "row": number,
                "window": window,
                "lost": 0 if window else sum(each.lost for each in _cuts(session, every[number])),
                "pieces": pieces_of(session, encoding, left, right),
                "attention_mask": encoding.attention_mask[left:right],
                "type_ids": encoding.type_ids[left:right],
            }
        )
    return drawn


def overflow_of(session: Session, row: Row) -> list[Encoding] | None:
    """None where the windows are too many to make: a pair's multiply."""
    cuts = _cuts(session, row)
    if not cuts:
        return []
    windows = 1
    for each in cuts:
        windows *= 1 + ceil(each.lost / max(1, each.kept - (session.settings.stride or 0)))
    if windows * max(1, len(row.encoding)) > MAX_OVERFLOW_CELLS:
        return None
    return row.encoding.overflowing


def _cuts(session: Session, row: Row) -> list[_Cut]:
    limit = session.settings.max_length
    if limit is None or row.encoding.attention_mask.count(1) < limit:
        return []

    def measure() -> list[_Cut]:
        tokenizer = session.bare()
        cuts = [
            _Cut(
                sequence,
                tokenizer.encode(passage.text, add_special_tokens=False),
                len(own_tokens(row.encoding, sequence)),
            )
            for sequence, passage in enumerate(row.passages)
        ]
        return [each for each in cuts if each.lost > 0]

    return session.remember(f"cuts {row.passages[0].start}", measure)


def _describe(session: Session, row: Row, cut: _Cut) -> dict[str, Any]:
    text, offsets = row.passages[cut.sequence].text, cut.whole.offsets
    if session.settings.truncate_side == "right":
        lost = text[offsets[cut.kept][0] :]
        excerpt = lost[:_EXCERPT] + "…" * (len(lost) > _EXCERPT)
    else:
        lost = text[: offsets[cut.lost - 1][1]]
        excerpt = "…" * (len(lost) > _EXCERPT) + lost[-_EXCERPT:]
    return {"sequence": cut.sequence, "tokens": cut.lost, "excerpt": excerpt}
