"""A text at one stage, tied to the original by position.

Stages drop spaces and put them back at will, so only the other characters, the "ink", are
tied to the original. Whitespace is whatever lies between two of those.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from itertools import compress, count, islice
from operator import gt
from typing import NamedTuple

from tokweb.analysis.line_up import resync
from tokweb.pipeline.alignment import ink_mask
from tokweb.unicode.classes import WHITESPACE


class Snapshot(NamedTuple):
    """The text as one stage leaves it, lined up with the original."""

    stage: str
    component: str
    text: str
    places: "array[int]"
    """Where in `text` each character of ink is."""
    origins: "array[int]"
    """Where in the original each of them came from; never decreasing."""

    def ink(self, start: int, end: int) -> str:
        """What a span of the original is now, without the whitespace around it."""
        _, _, text, places, origins = self
        first = bisect_left(origins, start)
        stop = bisect_left(origins, end, first)
        return text[places[first] : places[stop - 1] + 1] if first < stop else ""

    def gap(self, start: int, end: int) -> str:
        """What now lies between the ink before a span of the original and the ink after it."""
        _, _, text, places, origins = self
        first = stop = bisect_left(origins, start)
        if first < len(origins) and origins[first] < end:
            stop = bisect_left(origins, end, first)
        right = places[stop] if stop < len(places) else len(text)
        return text[places[first - 1] + 1 if first else 0 : right]


def traced(
    stage: str, component: str, text: str, origins: Iterable[int], before: Snapshot | None = None
) -> Snapshot:
    """From a stage that says where each character came from."""
    is_ink = ink_mask(text)
    places = _places(is_ink)
    if origins == range(len(text)):
        return Snapshot(stage, component, text, places, places)
    kept = array("i", compress(origins, is_ink))
    if before and kept == before.origins:
        # Most stages move only whitespace, and a long text's copy would be megabytes.
        kept = before.origins
    elif (kept and kept[0] < 0) or any(map(gt, kept, islice(kept, 1, None))):
        kept = array("i", sorted(origin if origin >= 0 else ~origin for origin in kept))
    return Snapshot(stage, component, text, places, kept)


def matched(stage: str, component: str, text: str, before: Snapshot) -> Snapshot:
    """From a stage that does not, by lining its ink up with that of the stage before."""
    old, new = _without_spaces(before.text), _without_spaces(text)
    origins = before.origins
    if old != new:
        origins = array("i", map((origins or [0]).__getitem__, resync(old, new)))
    return Snapshot(stage, component, text, _places(ink_mask(text)), origins)


def _without_spaces(text: str) -> str:
    for space in WHITESPACE:
        text = text.replace(space, "")
    return text


def _places(is_ink: bytes) -> "array[int]":
    return array("i", compress(count(), is_ink))
