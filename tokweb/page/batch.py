"""The page's rows, encoded with its settings."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tokweb.display.pieces import Kind, Piece, Speller
from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.page.passages import Passage, passages_of, row_texts
from tokweb.page.session import Session
from tokweb.spec import Padding
from tokweb.tokenizer import Tokenizer

MAX_POSITIONS = 20_000_000

_ROWS_AT_ONCE = 2000
_LINES_KEPT = 16


@dataclass(frozen=True, slots=True)
class EncodedLine:
    """One row of the batch: a line, or the whole text while One text per line is off."""

    passages: tuple[Passage, ...]
    encoding: Encoding


class Batch:
    """Knows how long every row is, and encodes a row again when it is looked at.

    Keeping each encoding would take over a kilobyte for a row, however short.
    """

    def __init__(self, session: Session) -> None:
        self._passages = passages_of(session)
        self._special_tokens = session.settings.special_tokens
        self._kept: dict[int, EncodedLine] = {}
        self.tokenizer = session.configured()
        """Gives each row by itself the very ids that it has in the batch."""
        if len(self) == 1:
            encoding = self[0].encoding
            self.sizes = [encoding.attention_mask.count(1)]
            """How many tokens each row has, without its padding."""
            self.width = len(encoding) if self.tokenizer.padding else 0
            """The length that shorter rows are padded to."""
        else:
            self._measure(session)

    def __len__(self) -> int:
        return len(self._passages[0].texts)

    def __getitem__(self, row: int) -> EncodedLine:
        if row not in self._kept:
            if len(self._kept) == _LINES_KEPT:
                self._kept.clear()
            passages = tuple(each.of_row(row) for each in self._passages)
            texts = [passage.text for passage in passages]
            pair = texts[1] if len(texts) > 1 else None
            encoding = self.tokenizer.encode(
                texts[0], pair, add_special_tokens=self._special_tokens
            )
            self._kept[row] = EncodedLine(passages, encoding)
        return self._kept[row]

    @cached_property
    def positions(self) -> int:
        """How many tokens all the rows have, padding included."""
        return sum(max(size, self.width) for size in self.sizes)

    def nearest(self, row: int) -> int:
        """The page may still ask for a row that an edit has just removed."""
        return min(row, len(self) - 1)

    def _measure(self, session: Session) -> None:
        padding, unpadded = self.tokenizer.spec.padding, session.configured()
        unpadded.no_padding()
        self.sizes, self.width = [], 0
        if padding:
            # The longest row is the likeliest to be refused, so it is tried before the others.
            first = self._passages[0].texts
            self._widen(len(self[first.index(max(first, key=len))].encoding), padding)
        for sizes in measured(session, unpadded, "Encoding"):
            self.sizes += sizes
            if padding:
                self._widen(max(sizes), padding)
        if padding:
            self._kept.clear()
            # The only warning is about a file's own pad id, which the page shows.
            with warnings.catch_warnings(action="ignore"):
                fixed = replace(padding, length=self.width)
                self.tokenizer = self.tokenizer.with_spec(padding=fixed)

    def _widen(self, size: int, padding: Padding) -> None:
        width = size if padding.length is None else padding.length
        self.width = max(self.width, width + -width % (padding.pad_to_multiple_of or 1))
        if len(self) * self.width > MAX_POSITIONS:
            raise SettingError(
                f"{len(self):,} lines padded to {self.width:,} are past the page's limit of "
                f"{MAX_POSITIONS:,} padded positions. Use fewer lines, or make them shorter "
                "with Pad to and Max length."
            )


def batch_of(session: Session) -> Batch:
    return session.remember("batch", lambda: Batch(session))


def line_at(session: Session, row: int) -> EncodedLine:
    batch = batch_of(session)
    return batch[batch.nearest(row)]


def every_line(session: Session, label: str) -> Iterator[EncodedLine]:
    """All the rows in turn, telling the page how far the work called `label` has come."""
    batch = batch_of(session)
    for row in range(len(batch)):
        if row and row % _ROWS_AT_ONCE == 0:
            session.progress(label, row / len(batch))
        yield batch[row]


def measured(session: Session, tokenizer: Tokenizer, label: str) -> Iterator[list[int]]:
    """How many tokens `tokenizer` gives for each row, a few thousand rows at a time."""
    rows = row_texts(session)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        if start:
            session.progress(label, start / len(rows))
        some = rows[start : start + _ROWS_AT_ONCE]
        distinct = list(dict.fromkeys(some))
        encodings = tokenizer.encode_batch(
            distinct, add_special_tokens=session.settings.special_tokens
        )
        size_of = dict(zip(distinct, map(len, encodings), strict=True))
        yield [size_of[texts] for texts in some]


def own_tokens(encoding: Encoding, sequence: int) -> list[int]:
    """The positions of the tokens that one text gave."""
    marks = zip(encoding.sequence_ids, encoding.special_tokens_mask, strict=True)
    return [at for at, (owner, placed) in enumerate(marks) if owner == sequence and not placed]


def pieces_of(session: Session, encoding: Encoding, start: int, end: int) -> list[Piece]:
    """Tokens `start` to `end`, ready to be drawn."""
    speller = session.remember("speller", lambda: Speller(session.tokenizer()))
    columns = (encoding.ids, encoding.attention_mask, encoding.special_tokens_mask)
    return [
        speller.piece(token_id, _placed_kind(attended, special))
        for token_id, attended, special in zip(*(c[start:end] for c in columns), strict=True)
    ]


def _placed_kind(attended: int, special: int) -> Kind | None:
    if not attended:
        return "padding"
    return "special" if special else None
