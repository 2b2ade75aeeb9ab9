"""The result as JSON, for Copy ids and Download JSON."""

import json
from dataclasses import asdict

from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.page.batch import MAX_POSITIONS, EncodedLine, batch_of, every_line
from tokweb.page.chat_marks import layout_of
from tokweb.page.round_trip import trips_of
from tokweb.page.session import Session
from tokweb.page.truncation import (
    MAX_OVERFLOW_POSITIONS,
    overflow_of,
    overflow_positions,
    tokens_lost,
)

EXPORT_VERSION = 1

_COLUMNS = ("ids", "tokens", "offsets", "attention_mask", "type_ids", "special_tokens_mask")


def ids(session: Session) -> bytes:
    """A list of ids, or in a batch a list of lists."""
    rows = ", ".join(json.dumps(line.encoding.ids) for line in every_line(session, "Exporting"))
    return (f"[{rows}]" if session.settings.batch else rows).encode()


def result(session: Session, *, tokenizer: str | None = None) -> bytes:
    """Every column of every row. `tokenizer` is the name to write into the file."""
    _check_overflow(session)
    trips = trips_of(session)
    document: dict[str, object] = {
        "version": EXPORT_VERSION,
        "tokenizer": tokenizer,
        "settings": asdict(session.settings),
        "rows": [_row(session, line) for line in every_line(session, "Exporting")],
        "round_trip": {
            "exact": all(trip.exact for trip in trips),
            "decoded": trips[0].decoded,
            "decoded_pair": trips[1].decoded if len(trips) > 1 else None,
            "tokens_cut": sum(tokens_lost(session)),
        },
    }
    if chat := session.chat:
        document["chat"] = {
            "messages": chat.messages,
            "tools": chat.bound.variables.get("tools"),
            "add_generation_prompt": chat.add_generation_prompt,
            "template": chat.bound.template.source,
            "findings": list(map(asdict, chat.findings)),
        }
    return json.dumps(document, ensure_ascii=False).encode()


def _check_overflow(session: Session) -> None:
    """Overflow windows are padded too, so they can multiply a batch that is within the limit."""
    if session.settings.max_length is None:
        return
    batch = batch_of(session)
    positions = len(batch) * batch.width
    for line in every_line(session, "Exporting"):
        overflow = overflow_positions(session, line)
        positions += overflow if overflow <= MAX_OVERFLOW_POSITIONS else 0
        if positions > MAX_POSITIONS:
            raise SettingError(
                "With their overflow windows, these lines are past the page's limit of "
                f"{MAX_POSITIONS:,} positions. Use fewer lines, or raise Max length."
            )


def _row(session: Session, line: EncodedLine) -> dict[str, object]:
    overflow = overflow_of(session, line)
    windows = [_columns(session, each, at) for at, each in enumerate(overflow or (), 1)]
    return {
        "text": line.passages[0].text,
        "pair": line.passages[1].text if len(line.passages) > 1 else None,
        **_columns(session, line.encoding, 0),
        "overflowing": None if overflow is None else windows,
    }


def _columns(session: Session, encoding: Encoding, window: int) -> dict[str, object]:
    columns = {name: getattr(encoding, name) for name in _COLUMNS}
    layout = layout_of(session, encoding, window)
    return {**columns, "labels": layout.labels} if layout else columns


REQUESTS = (ids, result)
