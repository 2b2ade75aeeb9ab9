"""A shortcut for the merges of a large file, laid out as the reference saves them.

Half a million two-item lists, and their text at four bytes a character, are most of a plain
parse's time and memory. So the list is lifted out and read a block at a time, as flat lists.

This is sound because a JSON string cannot hold a raw line break: text that has one is structure.
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats import json_text, merges

_OPEN = re.compile(rb'\n    "merges": (\[\n      \[\n        )"')
_BETWEEN_PAIRS = b"\n      ],\n      [\n        "
_CLOSE = b"\n      ]\n    ]"
_FLAT = b",0,"
_BLOCK_SIZE = 2**17


@dataclass(frozen=True, slots=True)
class Blocks:
    """Stands for `model.merges`: the file, from the first token to the last."""

    data: bytes
    start: int
    end: int

    def link(self, vocab: Mapping[str, int], prefix: str) -> spec.Merges:
        """Raises a LoadError with no detail if the text is anything but good merges."""
        lefts: list[int] = []
        rights: list[int] = []
        results: list[int] = []
        for block in self._blocks():
            flat = block.replace(b'"%s"' % _BETWEEN_PAIRS, b'"%s"' % _FLAT)
            breaks = (len(block) - len(flat)) // (len(_BETWEEN_PAIRS) - len(_FLAT))
            items = json_text.parse(b"[%s]" % flat, "merges")
            # Only the breaks put zeros there, since every other item proves to be a token.
            if len(items) != 3 * breaks + 2 or items[2::3].count(0) != breaks:
                raise LoadError("not pairs")
            try:
                linked = merges.link(vocab, items[::3], items[1::3], prefix=prefix, where="")
            except (TypeError, AttributeError):
                raise LoadError("not tokens") from None
            lefts += linked.lefts
            rights += linked.rights
            results += linked.results
        return spec.Merges(lefts, rights, results)

    def _blocks(self) -> Iterator[bytes]:
        start = self.start
        while (cut := self.data.find(b'"' + _BETWEEN_PAIRS, start + _BLOCK_SIZE, self.end)) >= 0:
            yield self.data[start : cut + 1]
            start = cut + 1 + len(_BETWEEN_PAIRS)
        yield self.data[start : self.end]


def parse_around(data: bytes, name: str) -> dict[str, Any] | None:
    """The document with `Blocks` as its merges; None if the file is laid out in another way."""
    opening = _OPEN.search(data)
    end = data.rfind(_CLOSE)
    if opening is None or end < opening.end():
        return None
    marker = os.urandom(16).hex()
    rest = b'%s"%s"%s' % (data[: opening.start(1)], marker.encode(), data[end + len(_CLOSE) :])
    document = json_text.parse(rest, name)
    model = document.get("model") if isinstance(document, dict) else None
    if isinstance(model, dict) and model.get("merges") == marker:
        model["merges"] = Blocks(data, opening.end(1), end)
        return dict(document) if model.get("type", "BPE") == "BPE" else None
    return None
