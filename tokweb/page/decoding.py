"""Ids that the user pastes, back to text."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from typing import NamedTuple, TypedDict

from tokweb.display.pasted_ids import parse_rows
from tokweb.encoding import IGNORED_LABEL
from tokweb.page.excerpts import DecodedPart, block_count, block_span
from tokweb.page.session import Session
from tokweb.spec import ID_LIMIT

_UNKNOWN_IDS_NAMED = 20


class PastedIds(TypedDict):
    count: int
    ignored: int
    """How many of them are the label -100."""
    blocks: int
    unknown_count: int
    unknown: list[tuple[int, str]]
    """The position and the digits of the first few: JavaScript would round a huge number."""


class _Decoded(NamedTuple):
    text: str
    """A line for each row of ids."""
    id_count: int
    unknown: list[tuple[int, int]]
    gaps: list[tuple[int, int]]
    """Where in the text each run of -100 stands, and how long it is."""


def decode(session: Session, *, ids: str, skip_special: bool) -> PastedIds:
    decoded = _decoded(session, ids, skip_special)
    return PastedIds(
        count=decoded.id_count,
        ignored=sum(count for _, count in decoded.gaps),
        blocks=block_count(decoded.text) or len(decoded.gaps[:1]),
        unknown_count=len(decoded.unknown),
        unknown=[(at, str(token_id)) for at, token_id in decoded.unknown[:_UNKNOWN_IDS_NAMED]],
    )


def decode_blocks(
    session: Session, *, ids: str, skip_special: bool, start: int, end: int
) -> list[list[DecodedPart]]:
    decoded = _decoded(session, ids, skip_special)
    return [_parts(decoded, *block_span(decoded.text, at)) for at in range(start, end)]


def _parts(decoded: _Decoded, start: int, end: int) -> list[DecodedPart]:
    """A gap belongs to the block that goes on from it, or to the last."""
    text, gaps = decoded.text, decoded.gaps
    parts = []
    last = len(gaps) if end == len(text) else bisect_left(gaps, (end,))
    for at, count in gaps[bisect_left(gaps, (start,)) : last]:
        parts += [DecodedPart(text=text[start:at]), DecodedPart(text="", ignored=count)]
        start = at
    return [*parts, DecodedPart(text=text[start:end])]


def _decoded(session: Session, pasted: str, skip_special: bool) -> _Decoded:
    def compute() -> _Decoded:
        tokenizer, rows = session.tokenizer(), parse_rows(pasted)
        ids = [token_id for row in rows for token_id in row]
        known = {i for i in set(ids) if 0 <= i < ID_LIMIT and tokenizer.id_to_token(i) is not None}
        unknown = [(at, i) for at, i in enumerate(ids) if i not in known and i != IGNORED_LABEL]

        def decode_known(some: list[int]) -> str:
            return tokenizer.decode([i for i in some if i in known], skip_special)

        texts: list[str] = []
        gaps: list[tuple[int, int]] = []
        size = 0
        for number, row in enumerate(rows):
            for run in chain(["\n"] if number else [], _runs(row, decode_known)):
                if isinstance(run, int):
                    gaps.append((size, run))
                else:
                    texts.append(run)
                    size += len(run)
        return _Decoded("".join(texts), len(ids), unknown, gaps)

    return session.remember("pasted ids", compute, key=(pasted, skip_special))


def _runs(row: list[int], decode: Callable[[list[int]], str]) -> Iterator[str | int]:
    """In turn the text of each run of ids, and the length of each run of -100."""
    before: list[int] = []
    for is_ignored, group in groupby(row, lambda token_id: token_id == IGNORED_LABEL):
        run = list(group)
        if is_ignored:
            yield len(run)
        else:
            # Many decoders drop the space that starts a text, so a run follows on from the last.
            lead, joined = decode(before), decode(before + run)
            yield joined[len(lead) :] if joined.startswith(lead) else decode(run)
            before = run


REQUESTS = (decode, decode_blocks)
