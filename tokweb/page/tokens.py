"""The part of a row that is in view, and which token goes with which text."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import TypedDict

from tokweb.display.pieces import Piece
from tokweb.display.settings import pad_id_of
from tokweb.page.batch import EncodedLine, batch_of, line_at, own_tokens, pieces_of
from tokweb.page.chat_marks import TurnMark, trained_count, turn_marks
from tokweb.page.passages import passages_of
from tokweb.page.positions import TextSpan, positions_of, text_span
from tokweb.page.session import Session

_LOOKAHEAD = 60
_LONGEST_TEXT_TO_ALIGN = 100_000


class BlockRange(TypedDict):
    """Blocks `start` to `end`, of about `size` tokens each."""

    size: int
    start: int
    end: int


class TokenBlock(TypedDict):
    start: int
    """The position of its first token."""
    pieces: list[Piece]
    breaks: list[int]
    """The positions of the tokens that end a line of the text."""
    marks: list[TurnMark]
    """One for each piece in Chat mode, and otherwise none."""


class Overview(TypedDict):
    """The counts of the row in view, which is number `row` of `rows`."""

    rows: int
    row: int
    tokens: int
    padding: int
    trained: int | None
    """None in Text mode, and if the mask cannot be told."""
    characters: int
    bytes: int
    all_tokens: int
    """In all the rows."""
    pad_id: int | None
    in_view: BlockRange | None
    blocks: list[TokenBlock] | None
    """Those that are `in_view`."""


class Pointed(TypedDict):
    """Tokens `start` to `end` of a row."""

    row: int
    start: int
    end: int
    piece: Piece
    """The first of them."""
    source: TextSpan | None
    """The text that gave it; None for padding and a template's tokens."""


def encode(session: Session, *, row: int = 0, in_view: BlockRange | None = None) -> Overview:
    """The counts, and the blocks that are `in_view`: asking apart would cost the page a frame."""
    batch, line = batch_of(session), line_at(session, row)
    texts = [passage.text for passage in line.passages]
    mask = line.encoding.attention_mask
    return Overview(
        rows=len(batch),
        row=batch.nearest(row),
        tokens=len(mask),
        padding=mask.count(0),
        trained=trained_count(session, line.encoding),
        characters=sum(map(len, texts)),
        bytes=sum(len(text.encode()) for text in texts),
        all_tokens=batch.positions,
        pad_id=pad_id_of(session.settings.pad_token, session.tokenizer(), session.spec()),
        in_view=in_view,
        blocks=token_blocks(session, row=row, **in_view) if in_view else None,
    )


def ids(session: Session, *, row: int, start: int, end: int) -> list[int]:
    return line_at(session, row).encoding.ids[start:end]


def token_blocks(
    session: Session, *, size: int, start: int, end: int, row: int = 0
) -> list[TokenBlock]:
    """Blocks `start` to `end` of about `size` tokens each. A block starts on a new line of the
    view, so its edge moves forward to a line end, or failing that to the start of a word."""
    line = line_at(session, row)
    first, last = start * size, end * size
    pieces = pieces_of(session, line.encoding, first, last + _LOOKAHEAD)
    breaks = _line_ends(session, line, pieces, first)
    edges = [_edge(pieces, breaks, at - first) if at else 0 for at in range(first, last + 1, size)]
    return [
        TokenBlock(
            start=first + left,
            pieces=pieces[left:right],
            breaks=[first + at for at in range(left, right) if breaks[at]],
            marks=turn_marks(session, line.encoding, first + left, first + right),
        )
        for left, right in pairwise(edges)
    ]


def point_at_token(session: Session, *, row: int, index: int) -> Pointed | None:
    return _pointed(session, batch_of(session).nearest(row), index, index + 1)


def point_at_text(session: Session, *, sequence: int, offset: int, row: int = 0) -> Pointed | None:
    """The tokens that cover the character at UTF-16 `offset`. `row` is the one in view."""
    batch, at = batch_of(session), positions_of(session, sequence).to_point(offset)
    holder = passages_of(session)[sequence].row_at(at)
    row = batch.nearest(row) if holder is None else holder
    encoding = batch[row].encoding
    at -= batch[row].passages[sequence].start
    offsets = encoding.offsets
    own = session.remember("own tokens", lambda: own_tokens(encoding, sequence), (row, sequence))
    # Ends never go backwards within one text, though neighbours may share a character.
    first = last = bisect_right(own, at, key=lambda index: offsets[index][1])
    while last < len(own) and offsets[own[last]][0] <= at < offsets[own[last]][1]:
        last += 1
    return _pointed(session, row, own[first], own[last - 1] + 1) if last > first else None


def _pointed(session: Session, row: int, start: int, end: int) -> Pointed | None:
    line = batch_of(session)[row]
    encoding = line.encoding
    if start >= len(encoding):
        return None
    source, sequence = None, encoding.sequence_ids[start]
    if sequence is not None and not encoding.special_tokens_mask[start]:
        left, right = (line.passages[sequence].start + edge for edge in encoding.offsets[start])
        source = text_span(session, sequence, left, right)
    piece = pieces_of(session, encoding, start, start + 1)[0]
    return Pointed(row=row, start=start, end=end, piece=piece, source=source)


def _line_ends(
    session: Session, encoded: EncodedLine, pieces: list[Piece], first: int
) -> list[bool]:
    """Whether each piece ends a line of the text."""
    spelled = [any(isinstance(p, str) and "\n" in p for p in piece["parts"]) for piece in pieces]
    if any(spelled) or sum(len(each.text) for each in encoded.passages) > _LONGEST_TEXT_TO_ALIGN:
        return spelled
    ends = set(
        takewhile(lambda at: at < first + len(pieces), _unspelled_line_ends(session, encoded))
    )
    return [first + at in ends for at in range(len(pieces))]


def _unspelled_line_ends(session: Session, encoded: EncodedLine) -> Iterator[int]:
    """Some tokenizers drop line ends. Offsets would find them at several times the cost of a
    keystroke, so each line is encoded by itself, for as long as that gives the row's ids."""
    tokenizer, ids = session.tokenizer(), encoded.encoding.ids
    own = (at for at, placed in enumerate(encoded.encoding.special_tokens_mask) if not placed)
    for passage in encoded.passages:
        lines = passage.text.split("\n")
        for number, line in enumerate(lines, 1):
            if number == len(lines) and passage is encoded.passages[-1]:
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


REQUESTS = (encode, ids, token_blocks, point_at_token, point_at_text)
