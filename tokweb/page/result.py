"""The text encoded with the page's settings: one row, or one for each line."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Any

from tokweb.display.pieces import Kind, Piece, Speller
from tokweb.display.settings import pad_id_of
from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.page.session import Arguments, Session

EXPORT_VERSION = 1
MAX_PADDED_BATCH = 20_000_000

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|[\r\n]|\Z)")


@dataclass(frozen=True, slots=True)
class Passage:
    """A row's share of one text box."""

    text: str
    start: int


@dataclass(frozen=True, slots=True)
class Row:
    passages: tuple[Passage, ...]
    encoding: Encoding


def rows(session: Session) -> list[Row]:
    return session.remember("rows", lambda: _encode_rows(session))


def row_at(session: Session, args: Arguments) -> Row:
    every = rows(session)
    row: Row = every[min(args.get("row", 0), len(every) - 1)]
    return row


def pieces_of(session: Session, encoding: Encoding, start: int, end: int) -> list[Piece]:
    speller = session.remember("speller", lambda: Speller(session.bare()))
    columns = (encoding.ids, encoding.attention_mask, encoding.special_tokens_mask)
    return [
        speller.piece(token_id, _placed_kind(attended, special))
        for token_id, attended, special in zip(*(c[start:end] for c in columns), strict=True)
    ]


def summary(session: Session, args: Arguments) -> dict[str, Any]:
    every, row = rows(session), row_at(session, args)
    texts = [passage.text for passage in row.passages]
    mask = row.encoding.attention_mask
    return {
        "rows": len(every),
        "row": min(args.get("row", 0), len(every) - 1),
        "tokens": len(mask),
        "padding": mask.count(0),
        "characters": sum(map(len, texts)),
        "bytes": sum(len(text.encode()) for text in texts),
        "all_tokens": sum(len(each.encoding) for each in every),
        "pad_id": pad_id_of(session.settings.pad_token, session.bare(), session.spec()),
    }


def export(session: Session, args: Arguments) -> bytes:
    """The ids alone (a list, or in a batch a list of lists), or the whole result."""
    every = rows(session)
    if args["what"] == "ids":
        ids = [row.encoding.ids for row in every]
        return json.dumps(ids if session.settings.batch else ids[0]).encode()
    from tokweb.page.decoding import trip_of
    from tokweb.page.grid import overflow_of

    trip = trip_of(session)
    document = {
        "version": EXPORT_VERSION,
        "tokenizer": args.get("tokenizer"),
        "settings": asdict(session.settings),
        "rows": [_exported_row(row, overflow_of(session, row)) for row in every],
        "round_trip": {"exact": trip.exact, "decoded": trip.decoded},
    }
    return json.dumps(document, ensure_ascii=False).encode()


def _exported_row(row: Row, overflow: list[Encoding] | None) -> dict[str, Any]:
    return {
        "text": row.passages[0].text,
        "pair": row.passages[1].text if len(row.passages) > 1 else None,
        **_exported_encoding(row.encoding),
        "overflowing": None if overflow is None else list(map(_exported_encoding, overflow)),
    }


def _exported_encoding(encoding: Encoding) -> dict[str, Any]:
    names = ("ids", "tokens", "offsets", "attention_mask", "type_ids", "special_tokens_mask")
    return {name: getattr(encoding, name) for name in names}


def _placed_kind(attended: int, special: int) -> Kind | None:
    if not attended:
        return "padding"
    return "special" if special else None


def _encode_rows(session: Session) -> list[Row]:
    settings = session.settings
    tokenizer = session.configured()
    inputs = _passages(session)
    least_length = max(settings.pad_to or 0, settings.pad_multiple or 0)
    if tokenizer.padding and len(inputs) * least_length > MAX_PADDED_BATCH:
        raise SettingError(
            f"{len(inputs):,} lines padded to {least_length:,} are past the page's limit of "
            f"{MAX_PADDED_BATCH:,} padded positions."
        )
    texts = [(each[0].text, each[1].text) if len(each) > 1 else each[0].text for each in inputs]
    encodings = tokenizer.encode_batch(texts, add_special_tokens=settings.special_tokens)
    return [Row(*row) for row in zip(inputs, encodings, strict=True)]


def _passages(session: Session) -> list[tuple[Passage, ...]]:
    split = _lines if session.settings.batch else lambda text: [Passage(text, 0)]
    firsts = split(session.text)
    if session.pair is None:
        return [(first,) for first in firsts]
    seconds = split(session.pair)
    if len(seconds) == 1:
        seconds *= len(firsts)
    if len(seconds) != len(firsts):
        raise SettingError(
            f"The second text has {len(seconds):,} lines and the first has {len(firsts):,}. "
            "Give one line for each, or a single line to pair with all."
        )
    return list(zip(firsts, seconds, strict=True))


def _lines(text: str) -> list[Passage]:
    """A final line end starts no further row. An empty text is one empty row."""
    lines = [Passage(match[1], match.start()) for match in _LINE.finditer(text) if match[0]]
    return lines or [Passage("", 0)]
