"""Cutting a document into pieces of text that each fit a model's maximum length.

A slice of a document's tokens does not serve: its text, encoded alone, often has more tokens. So
the tokens only suggest how far a chunk can reach, and each chunk is then encoded and counted.
"""

import re
from dataclasses import dataclass

from tokweb.analysis.twins import own_encoding
from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.encoded_text import refuse_surrogates
from tokweb.results import Result
from tokweb.results.words import counted, first_few, quoted
from tokweb.tokenizer import AnyTokenizer, Tokenizer, bare
from tokweb.unicode.graphemes import joined_spans

# A no-break space asks not to be cut at, and a zero-width space is how Thai marks a word's end.
_SPACE = r"(?:[^\S\xa0\u2007\u202f]|\u200b)"
_LINE_END = r"(?>\r\n|[\n\r\x85\u2028])"
_BLANKS = r"[^\S\n\r\x85\u2028\u2029]*+"
_CLOSERS = r"""["'”’»)\]」』）]{0,3}+"""
# Each pattern's group is the gap between two parts of the text. The best kind of cut comes first.
_GAPS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<=\S)({_BLANKS}(?:\u2029|{_LINE_END}(?:{_BLANKS}{_LINE_END})+))",
        rf"(?:[.!?…؟۔।॥։።။។]{_CLOSERS}(?={_SPACE})|[。！？](?![。！？]){_CLOSERS})({_SPACE}*)",
        rf"(?<=\S)({_BLANKS}{_LINE_END})",
        rf"(?:(?<=\S)(?={_SPACE})|[，、；])({_SPACE}*)",
    )
]
# In characters: how much is encoded beyond where a chunk is expected to end.
_MARGIN = 128


@dataclass(frozen=True, slots=True)
class Chunk:
    """A piece of a document."""

    text: str
    span: Span
    """Where it starts and ends in the document, in code points."""
    count: int
    """How many ids it has when encoded alone, the template's included."""


class Chunks(list[Chunk], Result):
    """A list of chunks that prints as a table."""

    def __repr__(self) -> str:
        def line(chunk: Chunk) -> str:
            start, end = chunk.span
            return f"{start}:{end}  {counted(chunk.count, 'token')}  {quoted(chunk.text)}"

        return "\n  ".join([counted(len(self), "chunk"), *first_few(self, line)])


def chunks(tok: AnyTokenizer, text: str, max_length: int, *, overlap: int = 0) -> Chunks:
    """Cut `text` into chunks that each encode, template included, to at most `max_length` ids.

    A cut falls between paragraphs if it can, then sentences, lines, words and graphemes. Each
    chunk repeats up to `overlap` tokens of the one before; with none, they join back to `text`.

    ```python
    for chunk in tokweb.chunks(tok, document, 256, overlap=32):
        print(chunk.span, chunk.count, chunk.text)
    ```
    """
    tokenizer = bare(tok)
    refuse_surrogates(arguments.one_text(text))
    reserved = len(tokenizer.encode(""))
    room = arguments.count("max_length", max_length) - reserved
    if room < 1:
        raise SettingError(
            f"max_length ({max_length}) leaves no room for text: the template alone adds "
            f"{counted(reserved, 'token')}"
        )
    if arguments.count("overlap", overlap) >= room:
        raise SettingError(
            f"the overlap ({overlap}) must be below the {counted(room, 'token')} that max_length "
            "leaves for the text"
        )

    cutter, found = _Cutter(tokenizer, text, room, reserved), Chunks()
    start = done = 0
    while done < len(text):
        end = cutter.end_of_chunk(start, done)
        if end is None and start == done:
            raise SettingError(
                f"{text[start]!r}, at index {start}, needs {cutter.count(start, start + 1)} "
                f"tokens, and max_length leaves {room} for the text: raise max_length"
            )
        if end is None:
            # The repeated text left no room for anything new.
            start = done
            continue
        found.append(Chunk(text[start:end], (start, end), cutter.count(start, end) + reserved))
        start, done = cutter.start_of_overlap(start, end, overlap), end
    return found


class _Cutter:
    """Finds cuts in one text. `room` is how many tokens a chunk has for text of its own."""

    def __init__(self, tok: Tokenizer, text: str, room: int, reserved: int) -> None:
        self._tok, self._text, self._room, self._reserved = tok, text, room, reserved
        self._expected_size = room
        self._inside_grapheme = bytearray(len(text) + 1)
        for start, end in joined_spans(text):
            self._inside_grapheme[start + 1 : end] = b"\1" * (end - start - 1)

    def count(self, start: int, end: int) -> int:
        """How many ids this part has when encoded alone, less those of the template."""
        return len(self._tok.encode(self._text[start:end])) - self._reserved

    def end_of_chunk(self, start: int, done: int) -> int | None:
        """The best end, past `done`, for a chunk that begins at `start`; None if none fits."""
        reach = self._reach(start)
        failures = 0
        while (end := self._best_cut(done, reach)) is not None:
            if self.count(start, end) <= self._room:
                return end
            # Backing off ever faster keeps the number of tries small.
            reach = end - 2 ** max(failures - 3, 0)
            failures += 1
        if start < done:
            return None
        if not self._inside_grapheme[start]:
            end = self._inside_grapheme.index(0, start + 1)
            if self.count(start, end) <= self._room:
                return end
        return self._end_inside_grapheme(start)

    def start_of_overlap(self, start: int, end: int, overlap: int) -> int:
        """Where the chunk after this one begins, so that the two share at most `overlap` tokens."""
        if not overlap:
            return end
        offsets = own_encoding(self._tok, self._text[start:end]).offsets
        earliest = start + max(offsets[-overlap][0] if len(offsets) > overlap else 0, 1)
        words = [gap.end() for gap in _GAPS[-1].finditer(self._text, start, end)]
        places = [at for at in words if earliest <= at < end] or range(earliest, end)
        skipped = 0
        while skipped < len(places):
            at = places[skipped]
            if not self._inside_grapheme[at] and self.count(at, end) <= overlap:
                return at
            skipped += 1 + skipped // 4
        return end

    def _reach(self, start: int) -> int:
        """Where the first token that does not fit begins, or the end of the text if all do."""
        size = self._expected_size * 5 // 4 + _MARGIN
        while True:
            encoded = own_encoding(self._tok, self._text[start : start + size])
            is_all = start + size >= len(self._text)
            if len(encoded.ids) > self._room:
                reach = encoded.offsets[self._room][0]
                # A word that the slice cut short may have more tokens than it has when whole.
                if is_all or reach + _MARGIN <= size:
                    self._expected_size = reach
                    return min(start + reach, len(self._text) - 1)
            elif is_all:
                return len(self._text)
            size *= 2

    def _best_cut(self, done: int, reach: int) -> int | None:
        """The last cut of the best kind that lies past `done` and no further than `reach`."""
        if reach == len(self._text):
            return reach
        for pattern in _GAPS:
            for gap in reversed(list(pattern.finditer(self._text, done, reach + _MARGIN))):
                # The blanks go with the chunk before them if they fit, and else with the next.
                for at in (gap.end(1), gap.start(1)):
                    if done < gap.start(1) and at <= reach and not self._inside_grapheme[at]:
                        return at
        at = self._inside_grapheme.rfind(0, done + 1, max(reach + 1, 0))
        return at if at > done else None

    def _end_inside_grapheme(self, start: int) -> int | None:
        size = max(self._reach(start) - start, 1)
        while size and self.count(start, start + size) > self._room:
            size = size * 7 // 8
        return start + size if size else None
