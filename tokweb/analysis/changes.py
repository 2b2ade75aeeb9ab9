"""The differences between a text and its decoding, each traced to the stage that made it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tokweb.analysis.resync import shared_ends
from tokweb.analysis.snapshots import Snapshot, snapshots
from tokweb.analysis.trip import Change
from tokweb.tokenizer import Tokenizer
from tokweb.unicode.classes import WHITESPACE

STAGES = (
    "unknown token",
    "dropped by model",
    "dropped by pre-tokenizer",
    "decoder clean-up",
    "decoder",
    "added token",
    "control character removed",
    "replaced",
    "accent stripped",
    "lowercased",
    "unicode normalized",
    "space marker",
    "whitespace collapsed",
    "space removed",
    "space added",
)
"""Where several stages touch one place, the first of these is named."""

# For the rest, changing whitespace is a side effect that the stage's usual name would hide.
_NAMED_FOR_WHITESPACE_TOO = {"unknown token", "dropped by model", "decoder clean-up", "added token"}
_SPACE = re.compile(f"[{WHITESPACE}]")


class _Difference(NamedTuple):
    start: int
    end: int
    left: int
    right: int
    """`start` and `end` are in the text; `left` and `right` are in the decoded text."""
    is_gap: bool


def find_changes(tok: Tokenizer, text: str, decoded: str) -> tuple[Change, ...]:
    taken = snapshots(tok, text, decoded)

    @cache
    def blame(images: tuple[str, ...]) -> tuple[str, str]:
        return _culprit(taken, images)

    runs: list[tuple[int, int, int, int, tuple[str, str]]] = []
    for start, end, left, right, is_gap in _differences(text, taken[-1]):
        was, now = text[start:end], decoded[left:right]
        if was == now:
            continue
        image = Snapshot.gap if is_gap else Snapshot.ink
        culprit = blame(tuple([image(snapshot, start, end) for snapshot in taken]))
        # The "<" of "<unk>" is not the "<" that it stands for.
        is_stand_in = culprit[0] == "unknown token" and not is_gap
        head, tail = (0, 0) if is_stand_in else shared_ends(was, now)
        start, end, left, right = start + head, end - tail, left + head, right - tail
        if runs and runs[-1][1] == start and runs[-1][4] == culprit:
            start, _, left, _, _ = runs.pop()
        runs.append((start, end, left, right, culprit))
    return tuple(
        Change((start, end), text[start:end], decoded[left:right], (left, right), *culprit)
        for start, end, left, right, culprit in runs
        if text[start:end] != decoded[left:right]
    )


def _differences(text: str, final: Snapshot) -> Iterator[_Difference]:
    """Characters that came back as other ink, and the gaps between ink that differ."""
    decoded, places, origins = final.text, final.places, final.origins
    done = decoded_done = at = 0
    size, last = len(places), max(len(text) - 1, 0)
    while at < size:
        origin, left = min(origins[at], last), places[at]
        at += 1
        while at < size and (origins[at] == origin or origin == last):
            at += 1
        right = places[at - 1] + 1
        if text[done : origin + 1] != decoded[decoded_done:right]:
            yield from _gap_parts(text, done, origin, decoded_done, left)
            yield _Difference(origin, min(origin + 1, len(text)), left, right, False)
        done, decoded_done = origin + 1, right
    yield from _gap_parts(text, min(done, len(text)), len(text), decoded_done, len(decoded))


def _gap_parts(text: str, start: int, end: int, left: int, right: int) -> Iterator[_Difference]:
    """Ink that vanished at either side of a gap has its own culprit, apart from the whitespace."""
    gap = text[start:end]
    first, last = _SPACE.search(gap), _SPACE.search(gap[::-1])
    if first and last:
        yield _Difference(start, start + first.start(), left, left, False)
        yield _Difference(start + first.start(), end - last.start(), left, right, True)
        yield _Difference(end - last.start(), end, right, right, False)
    else:
        yield _Difference(start, end, left, right, left < right)


def _culprit(taken: list[Snapshot], images: tuple[str, ...]) -> tuple[str, str]:
    """The stage and component, given what one place looked like in each snapshot."""
    path = [images[0]]
    culprits: list[tuple[str, str]] = []
    for snapshot, image in zip(taken[1:], images[1:], strict=True):
        if image in path:
            # What a later stage undid is nobody's fault.
            del path[path.index(image) + 1 :]
            del culprits[len(path) - 1 :]
        else:
            culprits.append((_stage(snapshot.stage, path[-1], image), snapshot.component))
            path.append(image)
    last = taken[-1].stage, taken[-1].component
    return min(culprits, key=lambda culprit: STAGES.index(culprit[0]), default=last)


def _stage(usual: str, before: str, after: str) -> str:
    if usual in _NAMED_FOR_WHITESPACE_TOO or _SPACE.sub("", before) != _SPACE.sub("", after):
        return usual
    if len(after) > len(before):
        return "space added"
    return "space removed" if usual == "decoder" else "whitespace collapsed"
