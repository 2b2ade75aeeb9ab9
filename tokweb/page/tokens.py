"""The part of a row that is in view, and which token goes with which text."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import Any

from tokweb.display.pieces import Piece
from tokweb.encoding import Encoding
from tokweb.page.positions import Positions
from tokweb.page.result import Row, pieces_of, row_at, rows, summary
from tokweb.page.session import Arguments, Session

_LOOKAHEAD = 60
_LONGEST_TEXT_TO_ALIGN = 100_000


def encode(session: Session, args: Arguments) -> dict[str, Any]:
    """The counts, and the blocks that are `in_view`: asking apart would cost the page a frame."""
    in_view = args.get("in_view")
    shown = in_view and blocks(session, {**in_view, "row": args.get("row", 0)})
    return {**summary(session, args), "in_view": in_view, "blocks": shown}


def ids(session: Session, args: Arguments) -> list[int]:
    return row_at(session, args).encoding.ids[args["start"] : args["end"]]


def blocks(session: Session, args: Arguments) -> list[dict[str, Any]]:
    """Blocks `start` to `end` of about `size` tokens each. A block starts on a new line of the
    view, so its edge moves forward to a line end, or failing that to the start of a word."""
    row, size = row_at(session, args), args["size"]
    first, last = args["start"] * size, args["end"] * size
    pieces = pieces_of(session, row.encoding, first, last + _LOOKAHEAD)
    breaks = _line_ends(session, row, pieces, first)
    edges = [_edge(pieces, breaks, at - first) if at else 0 for at in range(first, last + 1, size)]
    return [
        {
            "start": first + start,
            "pieces": pieces[start:end],
            "breaks": [first + at for at in range(start, end) if breaks[at]],
        }
        for start, end in pairwise(edges)
    ]


def point(session: Session, args: Arguments) -> dict[str, Any] | None:
    """The token at `index` of `row`, or those at UTF-16 `offset` of text number `sequence`."""
    if "offset" in args:
        found = _tokens_at(session, args["sequence"], args["offset"], args.get("row", 0))
        if found is None:
            return None
        number, start, end = found
    else:
        number, start, end = args["row"], args["index"], args["index"] + 1
    row = rows(session)[number]
    if start >= len(row.encoding):
        return None
    return {
        "row": number,
        "start": start,
        "end": end,
        "piece": pieces_of(session, row.encoding, start, start + 1)[0],
        "source": _source(session, row, start),
    }


def own_tokens(encoding: Encoding, sequence: int) -> list[int]:
    """The positions of the tokens that one text gave."""
    marks = zip(encoding.sequence_ids, encoding.special_tokens_mask, strict=True)
    return [at for at, (owner, placed) in enumerate(marks) if owner == sequence and not placed]


def positions(session: Session, sequence: int) -> Positions:
    text = session.pair or "" if sequence else session.text
    return session.remember(f"positions {sequence}", lambda: Positions(text))


def _source(session: Session, row: Row, index: int) -> dict[str, Any] | None:
    sequence = row.encoding.sequence_ids[index]
    if sequence is None or row.encoding.special_tokens_mask[index]:
        return None
    span = [row.passages[sequence].start + edge for edge in row.encoding.offsets[index]]
    units = list(map(positions(session, sequence).to_units, span))
    return {"sequence": sequence, "span": span, "units": units}


def _tokens_at(
    session: Session, sequence: int, unit: int, in_view: int
) -> tuple[int, int, int] | None:
    """A row, and the run of tokens in it that cover one character."""
    every = rows(session)
    at = positions(session, sequence).to_point(unit)
    after = bisect_right(every, at, key=lambda row: row.passages[sequence].start)
    # One second text may serve every row.
    number = after - 1 if every[-1].passages[sequence].start else min(in_view, len(every) - 1)
    encoding = every[number].encoding
    at -= every[number].passages[sequence].start
    offsets = encoding.offsets
    own = session.remember(f"own {number} {sequence}", lambda: own_tokens(encoding, sequence))
    # Ends never go backwards within one text, though neighbours may share a character.
    first = last = bisect_right(own, at, key=lambda index: offsets[index][1])
    while last < len(own) and offsets[own[last]][0] <= at < offsets[own[last]][1]:
        last += 1
    return (number, own[first], own[last - 1] + 1) if last > first else None


def _line_ends(session: Session, row: Row, pieces: list[Piece], first: int) -> list[bool]:
    """Whether each piece ends a line of the text."""
    spelled = [any(isinstance(p, str) and "\n" in p for p in piece["parts"]) for piece in pieces]
    if any(spelled) or sum(len(each.text) for each in row.passages) > _LONGEST_TEXT_TO_ALIGN:
        return spelled
    ends = set(takewhile(lambda at: at < first + len(pieces), _unspelled_line_ends(session, row)))
    return [first + at in ends for at in range(len(pieces))]


def _unspelled_line_ends(session: Session, row: Row) -> Iterator[int]:
    """Some tokenizers drop line ends. Offsets would find them at several times the cost of a
    keystroke, so each line is encoded by itself, for as long as that gives the row's ids."""
    tokenizer, ids = session.bare(), row.encoding.ids
    own = (at for at, placed in enumerate(row.encoding.special_tokens_mask) if not placed)
    for passage in row.passages:
        lines = passage.text.split("\n")
        for number, line in enumerate(lines, 1):
            if number == len(lines) and passage is row.passages[-1]:
                return
            line_ids = tokenizer.encode(line, add_special_tokens=False).ids
            places = list(islice(own, len(line_ids)))
            if [ids[at] for at in places] != line_ids:
                return
            if places and number < len(lines):
                yield places[-1]


def _edge(pieces: list[Piece], breaks: list[bool], at: int) -> int:
    if at >= len(pieces):
        return len(pieces)
    nearby = range(at + 1, min(at + _LOOKAHEAD, len(pieces)))
    line_starts = (index for index in nearby if breaks[index - 1])
    word_starts = (index for index in nearby if str(pieces[index]["parts"][0]).startswith(" "))
    return next(line_starts, 0) or next(word_starts, at)
