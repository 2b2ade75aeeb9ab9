"""A shortcut for a model's long tables: its vocabulary, its merges, or its scored pieces.

The file's bytes, their text at four bytes a character, and half a million two-item lists are most
of a plain parse's time and memory. So the tables are lifted out and read a block at a time. That
also asks for no huge allocation, for which a used WebAssembly heap would have to grow.

Where a table starts, ends and can be cut are guesses. They are sound because a wrong one leaves
JSON that does not parse, and the caller then reads the file the plain way.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import ior
from typing import Any, BinaryIO

from tokweb.errors import LoadError
from tokweb.spec import Merges

Parse = Callable[[bytes], Any]
ParseRows = Callable[[bytes, bytes], list[Any]]
"""Parses a list of lists, given also the bytes that usually stand between two of them."""

# Spaces at a cut never reach the parser, so they must be JSON's own four.
_SPACES = rb"[ \t\n\r]*+"
_ROWS_KEY = re.compile(rb'"(merges|vocab)": ?\Z')
_KEY_SIZE = len('"merges": ')
_ROWS_START = re.compile(rb'\[(?:(?<=":\[)|(?<=": \[))(?=%s(\[%s)?")' % (_SPACES, _SPACES))
_ROWS_END = re.compile(rb'(?s).*["\]]%s\]' % _SPACES)
_VOCAB_START = re.compile(rb'"vocab": ?\{')
_VOCAB_END = re.compile(rb"\},%s\Z" % _SPACES)
# Each finds the last comma between two items, and captures it with the spaces after it.
_BETWEEN_ROWS = re.compile(rb'(?s).*\](,%s)\[%s"' % (_SPACES, _SPACES))
_BETWEEN_STRINGS = re.compile(rb'(?s).*"(?<!\\")(,%s)"' % _SPACES)
_BETWEEN_MEMBERS = re.compile(rb'(?s).*"(?<!\\"): ?\d++(,%s)"' % _SPACES)
_TYPES = {"merges": "BPE", "vocab": "Unigram"}
_BLOCK_SIZE = 2**16
# Joining dictionaries takes time, so a small vocabulary stays in one block.
_VOCAB_BLOCK_SIZE = 2**20
# Room for a key with its indentation, or for the flags that the reference writes after the rows.
_MARGIN = 200


@dataclass(frozen=True, slots=True)
class _Part:
    """Some bytes of a file that stay unread until they are asked for."""

    stream: BinaryIO
    start: int
    end: int

    def read(self, start: int, end: int) -> bytes:
        size = min(end, self.end) - start
        self.stream.seek(start)
        data = self.stream.read(size)
        if len(data) != size:
            raise LoadError("the file changed while it was read")
        return data

    def matches(self, pattern: re.Pattern[bytes]) -> Iterator[tuple[int, re.Match[bytes]]]:
        """Where in the file each short match ends. One at the edge of a block may come twice."""
        window = b""
        for at in range(self.start, self.end, _BLOCK_SIZE):
            margin = window[-_MARGIN:]
            window = margin + self.read(at, at + _BLOCK_SIZE)
            for found in pattern.finditer(window):
                yield at - len(margin) + found.end(), found

    def blocks(self, between: re.Pattern[bytes], least: int) -> Iterator[tuple[bytes, bytes]]:
        """Runs of whole items, each with the comma and spaces that follow it."""
        at, pending = self.start, b""
        while at < self.end:
            # Doubling keeps the time linear when there is nowhere to cut.
            size = max(least, len(pending))
            pending += self.read(at, at + size)
            at += size
            if at < self.end and (cut := between.match(pending)):
                yield pending[: cut.start(1)], cut[1]
                pending = pending[cut.end(1) :]
        yield pending, b","


@dataclass(frozen=True, slots=True)
class Rows:
    """Stands for a list of pairs or of strings, while its file is open."""

    part: _Part
    are_pairs: bool
    parse: Parse
    parse_rows: ParseRows

    def blocks(self) -> Iterator[list[Any]]:
        """The rows, some hundreds at a time. A LoadError here has no useful detail."""
        between = _BETWEEN_ROWS if self.are_pairs else _BETWEEN_STRINGS
        for rows, comma in self.part.blocks(between, _BLOCK_SIZE):
            data, separator = b"[%s]" % rows, b"]%s[" % comma
            yield self.parse_rows(data, separator) if self.are_pairs else self.parse(data)

    def link_pairs(self, vocab: Mapping[str, int]) -> Merges:
        """The ids of merges that are written as pairs, with no list of their strings in between."""
        lefts, rights, results = [], [], []
        try:
            for block in self.blocks():
                # A string or an object of two would unpack like a pair.
                if not set(map(type, block)) <= {list}:
                    raise TypeError
                for left, right in block:
                    lefts.append(vocab[left])
                    rights.append(vocab[right])
                    results.append(vocab[left + right])
        except (KeyError, TypeError, ValueError):
            raise LoadError("a merge is not a pair of tokens") from None
        return Merges(lefts, rights, results)


def parse_around(
    stream: BinaryIO, size_limit: int, parse: Parse, parse_rows: ParseRows
) -> tuple[dict[str, Any], Rows] | None:
    """The document with its model's last table left empty, and the rows of that table.

    None if the file is laid out in another way. The parsers raise LoadError at any fault.
    """
    whole = _Part(stream, 0, stream.seek(0, os.SEEK_END))
    if whole.end > size_limit or not (found := _find_rows(whole)):
        return None
    key, key_start, inside, are_pairs = found
    lifted = {key: inside}
    if key == "merges" and (vocab := _find_vocab(replace(whole, end=key_start))):
        lifted = {"vocab": vocab, **lifted}

    # A string that no file could hold stands for each table, and shows where the table belongs.
    marker, rest, done = os.urandom(16).hex(), b"", 0
    for part in lifted.values():
        rest += b'%s"%s"' % (whole.read(done, part.start - 1), marker.encode())
        done = part.end + 1
    document = parse(rest + whole.read(done, whole.end))
    model = document.get("model") if isinstance(document, dict) else None
    if not isinstance(model, dict) or any(model.get(table) != marker for table in lifted):
        return None
    # Another kind of model would not read the rows, and so would not check them.
    if model.setdefault("type", "BPE" if "merges" in model else "Unigram") != _TYPES[key]:
        return None
    model |= {
        table: [] if table == key else _members(part, parse) for table, part in lifted.items()
    }
    return document, Rows(inside, are_pairs, parse, parse_rows)


def _find_rows(whole: _Part) -> tuple[str, int, _Part, bool] | None:
    """The file's last list: its key, where that starts, its inside, and whether it is of pairs."""
    tail = max(0, whole.end - _MARGIN)
    if not (close := _ROWS_END.match(whole.read(tail, whole.end))):
        return None
    end = tail + close.end() - 1
    for start, opening in replace(whole, end=end).matches(_ROWS_START):
        bracket = opening.start()
        if key := _ROWS_KEY.search(opening.string, max(0, bracket - _KEY_SIZE), bracket):
            inside = replace(whole, start=start, end=end)
            return key[1].decode(), start - 1 - len(key[0]), inside, bool(opening[1])
    return None


def _find_vocab(head: _Part) -> _Part | None:
    """What is in the braces of a vocabulary that ends `head`."""
    start, _ = next(head.matches(_VOCAB_START), (head.end, None))
    tail = max(start, head.end - _MARGIN)
    close = _VOCAB_END.search(head.read(tail, head.end))
    return _Part(head.stream, start, tail + close.start()) if close else None


def _members(part: _Part, parse: Parse) -> dict[str, Any]:
    blocks = part.blocks(_BETWEEN_MEMBERS, _VOCAB_BLOCK_SIZE)
    members: dict[str, Any] = reduce(ior, (_object(block, parse) for block, _ in blocks))
    return members


def _object(members: bytes, parse: Parse) -> dict[str, Any]:
    # Two lists stand for the document and the model, which count towards the limit on depth.
    match parse(b"[[{%s}]]" % members):
        case [[dict() as parsed]]:
            return parsed
    raise LoadError("the vocabulary ends sooner than it seemed to")
