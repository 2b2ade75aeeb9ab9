"""The differences between a text and its decoding, each traced to the stage that made it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress
from operator import ne

from tokweb.analysis.line_up import shared_ends
from tokweb.analysis.round_trip.history import snapshots
from tokweb.analysis.round_trip.snapshot import Snapshot
from tokweb.pipeline.alignment import Span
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


@dataclass(frozen=True, slots=True)
class Change:
    """`original`, at `span` in the text, came back as `became`, at `decoded_span`."""

    span: Span
    original: str
    became: str
    decoded_span: Span
    stage: str
    """What happened, such as `lowercased`. Where several things did, the one that lost most."""
    component: str
    """The part of the pipeline that did it, such as `BertNormalizer`."""

    def moved(self, in_text: int, in_decoded: int) -> "Change":
        """The same change, where the text and its decoding are parts of longer ones."""
        (start, end), (left, right) = self.span, self.decoded_span
        span, decoded_span = (
            (start + in_text, end + in_text),
            (left + in_decoded, right + in_decoded),
        )
        return Change(span, self.original, self.became, decoded_span, self.stage, self.component)


_Difference = tuple[int, int, int, int, bool]
"""A start and end in the text, the same in the decoded text, and whether it is a gap in the ink."""


def find_changes(tok: Tokenizer, text: str, decoded: str) -> tuple[Change, ...]:
    """Each place where `decoded` differs from `text`, with the stage that is to blame."""
    taken = snapshots(tok, text, decoded)
    if not text:
        return (Change((0, 0), "", decoded, (0, len(decoded)), "decoder", taken[-1].component),)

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
        if was and now and len(was + now) > 2 and not is_stand_in:
            head, tail = shared_ends(was, now)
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
    decoded, origins = final.text, final.origins
    # Each character of the text that has ink is one run of equal origins.
    ends_run = bytes(map(ne, origins, chain(origins[1:], [-1])))
    lefts = compress(final.places, chain([True], ends_run))
    runs = zip(compress(origins, ends_run), lefts, compress(final.places, ends_run), strict=True)
    done = decoded_done = 0
    for origin, left, last in runs:
        if text[done:origin] != decoded[decoded_done:left]:
            yield from _gap_parts(text, done, origin, decoded_done, left)
        done, decoded_done = origin + 1, last + 1
        if text[origin] != decoded[left:decoded_done]:
            yield origin, done, left, decoded_done, False
    yield from _gap_parts(text, done, len(text), decoded_done, len(decoded))


def _gap_parts(text: str, start: int, end: int, left: int, right: int) -> Iterator[_Difference]:
    """Ink that vanished at either side of a gap has its own culprit, apart from the whitespace."""
    gap = text[start:end]
    if not gap.strip(WHITESPACE):
        yield start, end, left, right, True
    elif (first := _SPACE.search(gap)) and (last := _SPACE.search(gap[::-1])):
        yield start, start + first.start(), left, left, False
        yield start + first.start(), end - last.start(), left, right, True
        yield end - last.start(), end, right, right, False
    else:
        yield start, end, left, right, left < right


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
