"""From ids back to text: the round trip with its differences, and pasted ids."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tokweb.page.session import Arguments, Session
from tokweb.spec import ID_LIMIT

if TYPE_CHECKING:
    from tokweb.analysis import RoundTrip

BLOCK = 1000

_LOOKAHEAD = 400
_EXCERPT = 60
_UNKNOWN_IDS_NAMED = 20
_WORD_END = re.compile(r"\s+")


def trip_of(session: Session) -> "RoundTrip":
    return session.remember("round trip", lambda: _round_trip(session, session.text))


def verdict(session: Session, args: Arguments) -> dict[str, Any]:
    trip = trip_of(session)
    return {
        "exact": trip.exact,
        "blocks": _block_count(trip.decoded),
        "changes": len(trip.changes),
        "stages": Counter(change.stage for change in trip.changes).most_common(),
        "pair_exact": None if session.pair is None else _round_trip(session, session.pair).exact,
    }


def decoded_blocks(session: Session, args: Arguments) -> list[list[dict[str, Any]]]:
    """Each block is a list of runs: `text`, and for a changed one `was` and `stage` too."""
    trip = trip_of(session)
    return [_runs(trip, *_block(trip.decoded, at)) for at in range(args["start"], args["end"])]


def changes(session: Session, args: Arguments) -> list[dict[str, Any]]:
    return [
        {
            "at": change.span[0],
            "was": _shortened(change.original),
            "text": _shortened(change.became),
            "stage": change.stage,
            "component": change.component,
        }
        for change in trip_of(session).changes[args["start"] : args["end"]]
    ]


def decode(session: Session, args: Arguments) -> dict[str, Any]:
    text, count, unknown = _decode_pasted(session, args)
    return {
        "count": count,
        "blocks": _block_count(text),
        "unknown_count": len(unknown),
        # As strings: JavaScript would round a huge one.
        "unknown": [[at, str(token_id)] for at, token_id in unknown[:_UNKNOWN_IDS_NAMED]],
    }


def decode_blocks(session: Session, args: Arguments) -> list[list[dict[str, Any]]]:
    text = _decode_pasted(session, args)[0]
    return [[{"text": text[slice(*_block(text, at))]}] for at in range(args["start"], args["end"])]


def _round_trip(session: Session, text: str) -> "RoundTrip":
    # Imported here so that the first ids do not wait for it.
    trip: RoundTrip = import_module("tokweb.analysis").round_trip(session.bare(), text)
    return trip


def _decode_pasted(session: Session, args: Arguments) -> tuple[str, int, list[tuple[int, int]]]:
    """The text (a line for each row), the number of ids, and each unknown id with its position."""
    from tokweb.display.pasted_ids import parse_rows

    last: dict[tuple[str, bool], tuple[str, int, list[tuple[int, int]]]]
    last = session.remember("pasted ids", dict)
    key = args["ids"], args["skip_special"]
    if key not in last:
        tokenizer, rows = session.bare(), parse_rows(args["ids"])
        ids = [token_id for row in rows for token_id in row]
        known = {i for i in set(ids) if 0 <= i < ID_LIMIT and tokenizer.id_to_token(i) is not None}
        lines = tokenizer.decode_batch(
            [[i for i in row if i in known] for row in rows], skip_special_tokens=key[1]
        )
        last.clear()
        last[key] = "\n".join(lines), len(ids), [p for p in enumerate(ids) if p[1] not in known]
    return last[key]


def _block_count(text: str) -> int:
    return -(-len(text) // BLOCK)


def _block(text: str, number: int) -> tuple[int, int]:
    return _edge(text, number * BLOCK), _edge(text, (number + 1) * BLOCK)


def _edge(text: str, at: int) -> int:
    """Blocks meet at a line end, or failing that between words."""
    if at == 0 or at >= len(text):
        return min(at, len(text))
    if line_end := text.find("\n", at, at + _LOOKAHEAD) + 1:
        return line_end
    word_end = _WORD_END.search(text, at, at + _LOOKAHEAD)
    return word_end.end() if word_end else at


def _runs(trip: "RoundTrip", start: int, end: int) -> list[dict[str, Any]]:
    decoded, runs, at = trip.decoded, [], start
    for change in _changes_within(trip, start, end):
        left, right = max(at, change.decoded_span[0]), min(end, change.decoded_span[1])
        if at < left:
            runs.append({"text": decoded[at:left]})
        was = _shortened(change.original)
        runs.append({"text": decoded[left:right], "was": was, "stage": change.stage})
        at = max(at, right)
    return [*runs, {"text": decoded[at:end]}] if at < end else runs


def _changes_within(trip: "RoundTrip", start: int, end: int) -> Sequence[Any]:
    """A deletion has no width, and belongs to the block that goes on from it, or to the last."""
    every = trip.changes
    first = bisect_left(every, start, key=lambda change: change.decoded_span[0])
    if first and every[first - 1].decoded_span[1] > start:
        first -= 1
    if end == len(trip.decoded) and (start < end or start == 0):
        return every[first:]
    last = bisect_left(every, end, key=lambda change: change.decoded_span[0])
    return every[first:last] if start < end else ()


def _shortened(text: str) -> str:
    return text if len(text) <= _EXCERPT else text[:_EXCERPT] + "…"
