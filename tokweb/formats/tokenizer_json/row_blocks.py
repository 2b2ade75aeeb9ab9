"""A shortcut for a model's long list of rows: its merges, or its pieces with their scores.

Half a million two-item lists, and their text at four bytes a character, are most of a plain
parse's time and memory. So the list is lifted out and read a block at a time.

Where it starts, ends and can be cut are guesses. They are sound because a wrong one leaves JSON
that does not parse, and the caller then reads the file the plain way.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tokweb.formats import json_text

# These spaces never reach the parser, so they must be JSON's own four.
_SPACES = rb"[ \t\n\r]*+"
_OPEN = re.compile(rb'(\[%s)\[%s"' % (_SPACES, _SPACES))
_KEY = re.compile(rb'"(merges|vocab)": ?\Z')
_BETWEEN_ROWS = re.compile(rb'\],%s\[(?=%s")' % (_SPACES, _SPACES))
_CLOSE = re.compile(rb"(?s).*\](%s\])" % _SPACES)
_TYPES = {"merges": "BPE", "vocab": "Unigram"}
_BLOCK_SIZE = 2**16
# The reference writes the rows last but for a flag or two.
_TAIL_SIZE = 200


@dataclass(frozen=True, slots=True)
class Rows:
    """Stands for the list: the file, from its first row to its last."""

    data: bytes
    start: int
    end: int

    def blocks(self) -> Iterator[list[Any]]:
        """The rows, some hundreds at a time. A LoadError here has no useful detail."""
        start = self.start
        while cut := _BETWEEN_ROWS.search(self.data, start + _BLOCK_SIZE, self.end):
            yield json_text.parse_rows(self.data[start : cut.start() + 1], cut[0])
            start = cut.end() - 1
        yield json_text.parse(b"[%s]" % self.data[start : self.end], "")


def parse_around(data: bytes, name: str) -> dict[str, Any] | None:
    """The document with `Rows` in its model; None if the file is laid out in another way."""
    close = _CLOSE.match(data, max(0, len(data) - _TAIL_SIZE))
    if close is None:
        return None
    for opening in _OPEN.finditer(data, 0, close.start(1)):
        if named := _KEY.search(data, max(0, opening.start() - 10), opening.start()):
            break
    else:
        return None
    marker, key = os.urandom(16).hex(), named[1].decode()
    rest = b'%s"%s"%s' % (data[: opening.start()], marker.encode(), data[close.end() :])
    document = json_text.parse(rest, name)
    model = document.get("model") if isinstance(document, dict) else None
    if not isinstance(model, dict) or model.get(key) != marker:
        return None
    # Another kind of model would not read the rows, and so would not check them.
    if model.setdefault("type", "BPE" if "merges" in model else "Unigram") != _TYPES[key]:
        return None
    model[key] = Rows(data, opening.end(1), close.start(1))
    return dict(document)
