"""The round trip of the page's texts: the verdict, the decoded text and its changes.

Finding every change in a long text takes many times as long as encoding it. So the verdict comes
with the first changes only, and the page then has the rest counted, a little at a time.
"""

import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TypedDict

from tokweb.analysis import RoundTrip, round_trip
from tokweb.analysis.round_trip import Change
from tokweb.page.excerpts import DecodedPart, block_count, block_span, shortened
from tokweb.page.passages import Passages, passages_of
from tokweb.page.positions import TextSpan, text_span
from tokweb.page.session import Progress, Session
from tokweb.page.truncation import tokens_lost
from tokweb.tokenizer import Tokenizer

FIRST_CHANGES = 20
SHORT_TEXT = 20_000
"""A text of up to this many characters has all its changes counted at once."""

_COUNTING_SECONDS = 0.1
_LINES_BETWEEN_REPORTS = 2000
_EXCERPT = 60


class ChangeCounts(TypedDict):
    stages: list[tuple[str, int]]
    """The changes found so far, by stage, commonest first."""
    complete: bool


class RoundTripVerdict(TypedDict):
    exact: list[bool]
    """For each text, whether all of its own ids decode to it, before any truncation."""
    blocks: list[int]
    """Of each text, decoded."""
    counts: ChangeCounts
    tokens_cut: int
    rows_cut: int


class ListedChange(TypedDict):
    place: TextSpan
    was: str
    text: str
    stage: str
    component: str


class TextTrip:
    """The round trip of one text box. Each row goes by itself, and the line ends between stay."""

    def __init__(self, tok: Tokenizer, text: str, passages: Passages, progress: Progress) -> None:
        trips: dict[str, RoundTrip] = {}
        parts: list[str] = []
        done = 0
        for line, start in _reporting(passages, progress):
            if line not in trips:
                trips[line] = round_trip(tok, line)
            parts += text[done:start], trips[line].decoded
            done = start + len(line)
        self.decoded = "".join(parts) + text[done:]
        self.exact = all(trip.exact for trip in trips.values())
        self.changes: list[Change] = []
        """Those found so far, placed in the whole text and the whole decoded text."""
        self.by_stage: dict[str, list[Change]] = defaultdict(list)
        self.complete = self.exact
        self._remaining = _placed_changes(passages, trips, progress)

    def find_next(self) -> None:
        """Add one change, or learn that there are no more."""
        change = next(self._remaining, None)
        if change is None:
            self.complete = True
        else:
            self.changes.append(change)
            self.by_stage[change.stage].append(change)


def trips_of(session: Session) -> list[TextTrip]:
    """One for the text, and one for the second text if there is one."""

    def compute() -> list[TextTrip]:
        texts = zip(session.texts, passages_of(session), strict=True)
        return [TextTrip(session.tokenizer(), *each, session.progress) for each in texts]

    return session.remember("round trips", compute)


def verdict(session: Session) -> RoundTripVerdict:
    trips, lost = trips_of(session), tokens_lost(session)
    for trip, text in zip(trips, session.texts, strict=True):
        while not trip.complete and (len(text) <= SHORT_TEXT or len(trip.changes) < FIRST_CHANGES):
            trip.find_next()
    return RoundTripVerdict(
        exact=[trip.exact for trip in trips],
        blocks=[block_count(trip.decoded) for trip in trips],
        counts=_counts(trips),
        tokens_cut=sum(lost),
        rows_cut=len(lost),
    )


def count_more(session: Session) -> ChangeCounts:
    """Count for a moment only: the worker cannot be interrupted, and a keystroke may be waiting."""
    trips, deadline = trips_of(session), time.monotonic() + _COUNTING_SECONDS
    for trip in trips:
        while not trip.complete and time.monotonic() < deadline:
            trip.find_next()
    return _counts(trips)


def changes(session: Session, *, start: int, end: int, stage: str = "") -> list[ListedChange]:
    """Changes `start` to `end` of those counted so far; with `stage`, of that stage's alone."""
    listed = []
    for sequence, trip in enumerate(trips_of(session)):
        found = trip.by_stage.get(stage, []) if stage else trip.changes
        listed += [_listed(session, sequence, change) for change in found[start:end]]
        start, end = max(0, start - len(found)), max(0, end - len(found))
    return listed


def decoded_blocks(
    session: Session, *, start: int, end: int, sequence: int = 0
) -> list[list[DecodedPart]]:
    """The page may still ask for the second text just after Pair was turned off."""
    if sequence >= len(session.texts):
        return []
    trip = trips_of(session)[sequence]
    spans = [block_span(trip.decoded, at) for at in range(start, end)]
    reach = max((stop for _, stop in spans), default=0)
    while not trip.complete and (not trip.changes or trip.changes[-1].decoded_span[0] <= reach):
        trip.find_next()
    return [_parts(trip, *span) for span in spans]


def _reporting(passages: Passages, progress: Progress) -> Iterator[tuple[str, int]]:
    """Each passage's text and start, with a word to the page now and then."""
    for row, passage in enumerate(zip(passages.texts, passages.starts, strict=True), 1):
        if row % _LINES_BETWEEN_REPORTS == 0:
            progress("Decoding", row / len(passages.texts))
        yield passage


def _placed_changes(
    passages: Passages, trips: dict[str, RoundTrip], progress: Progress
) -> Iterator[Change]:
    grown = 0  # How much longer the decoded text is than the text, up to this row.
    for line, start in _reporting(passages, progress):
        trip = trips[line]
        for change in trip.iter_changes():
            yield change.moved(start, start + grown) if start else change
        grown += len(trip.decoded) - len(line)


def _counts(trips: list[TextTrip]) -> ChangeCounts:
    stages: Counter[str] = Counter()
    for trip in trips:
        stages.update({stage: len(found) for stage, found in trip.by_stage.items()})
    return ChangeCounts(stages=stages.most_common(), complete=all(t.complete for t in trips))


def _listed(session: Session, sequence: int, change: Change) -> ListedChange:
    return ListedChange(
        place=text_span(session, sequence, *change.span),
        was=shortened(change.original, _EXCERPT),
        text=shortened(change.became, _EXCERPT),
        stage=change.stage,
        component=change.component,
    )


def _parts(trip: TextTrip, start: int, end: int) -> list[DecodedPart]:
    decoded, parts, at = trip.decoded, [], start
    for change in _changes_within(trip, start, end):
        left, right = max(at, change.decoded_span[0]), min(end, change.decoded_span[1])
        if at < left:
            parts.append(DecodedPart(text=decoded[at:left]))
        was = shortened(change.original, _EXCERPT)
        parts.append(DecodedPart(text=decoded[left:right], was=was, stage=change.stage))
        at = max(at, right)
    return [*parts, DecodedPart(text=decoded[at:end])] if at < end else parts


def _changes_within(trip: TextTrip, start: int, end: int) -> list[Change]:
    """A deletion has no width, and belongs to the block that goes on from it, or to the last."""
    every = trip.changes
    first = bisect_left(every, start, key=lambda change: change.decoded_span[0])
    if first and every[first - 1].decoded_span[1] > start:
        first -= 1
    if end == len(trip.decoded) and (start < end or start == 0):
        return every[first:]
    last = bisect_left(every, end, key=lambda change: change.decoded_span[0])
    return every[first:last] if start < end else []


REQUESTS = (verdict, count_more, changes, decoded_blocks)
