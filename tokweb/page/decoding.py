"""Ids that the user pastes, back to text."""

from typing import NamedTuple, TypedDict

from tokweb.display.pasted_ids import parse_rows
from tokweb.page.excerpts import DecodedPart, block_count, block_span
from tokweb.page.session import Session
from tokweb.spec import ID_LIMIT

_UNKNOWN_IDS_NAMED = 20


class PastedIds(TypedDict):
    count: int
    blocks: int
    unknown_count: int
    unknown: list[tuple[int, str]]
    """The position and the digits of the first few: JavaScript would round a huge number."""


class _Decoded(NamedTuple):
    text: str
    """A line for each row of ids."""
    id_count: int
    unknown: list[tuple[int, int]]


def decode(session: Session, *, ids: str, skip_special: bool) -> PastedIds:
    decoded = _decoded(session, ids, skip_special)
    return PastedIds(
        count=decoded.id_count,
        blocks=block_count(decoded.text),
        unknown_count=len(decoded.unknown),
        unknown=[(at, str(token_id)) for at, token_id in decoded.unknown[:_UNKNOWN_IDS_NAMED]],
    )


def decode_blocks(
    session: Session, *, ids: str, skip_special: bool, start: int, end: int
) -> list[list[DecodedPart]]:
    text = _decoded(session, ids, skip_special).text
    return [[DecodedPart(text=text[slice(*block_span(text, at))])] for at in range(start, end)]


def _decoded(session: Session, pasted: str, skip_special: bool) -> _Decoded:
    def compute() -> _Decoded:
        tokenizer, rows = session.bare(), parse_rows(pasted)
        ids = [token_id for row in rows for token_id in row]
        known = {i for i in set(ids) if 0 <= i < ID_LIMIT and tokenizer.id_to_token(i) is not None}
        lines = tokenizer.decode_batch(
            [[i for i in row if i in known] for row in rows], skip_special_tokens=skip_special
        )
        unknown = [(at, token_id) for at, token_id in enumerate(ids) if token_id not in known]
        return _Decoded("\n".join(lines), len(ids), unknown)

    return session.remember("pasted ids", compute, key=(pasted, skip_special))


REQUESTS = (decode, decode_blocks)
