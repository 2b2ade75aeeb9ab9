"""The view of `round_trip`: the verdict, the changes marked, and their culprits."""

from collections.abc import Iterable

from tokweb.analysis.round_trip import Change, RoundTrip
from tokweb.notebook import markup as m
from tokweb.notebook.markup import Content, Html
from tokweb.results.words import counted

_MAX_EXAMPLES = 5


def view(trip: RoundTrip) -> Html:
    """The verdict and, unless it is exact, both texts and a row for each culprit."""
    if trip.exact:
        verdict = m.line(m.badge(m.GOOD, "Exact"), "The ids decode to the very same text.")
        return m.join([verdict, _passage(trip.text, (), m.GOOD)])
    changes = trip.changes
    summary = f"The ids decode to another text: {counted(len(changes), 'change')}."
    texts = [
        [m.quiet("Text"), _passage(trip.text, (c.span for c in changes), m.BAD)],
        [m.quiet("Decoded"), _passage(trip.decoded, (c.decoded_span for c in changes), m.GOOD)],
    ]
    by_cause: dict[tuple[str, str], list[Change]] = {}
    for change in changes:
        by_cause.setdefault((change.stage, change.component), []).append(change)
    rows = [
        [[stage, m.quiet(f" ({component})")], f"{len(own):,}", _examples(own)]
        for (stage, component), own in by_cause.items()
    ]
    verdict = m.line(m.badge(m.BAD, "Changed"), summary)
    return m.join([verdict, m.table((), texts), m.table(("Why", "Times", "Such as"), rows)])


def _examples(changes: list[Change]) -> Content:
    distinct = list(dict.fromkeys((change.original, change.became) for change in changes))
    pairs = [
        m.tag(
            "span", "margin-right:16px", m.snippet(was, m.BAD), " → ", m.snippet(now, m.GOOD), " "
        )
        for was, now in distinct[:_MAX_EXAMPLES]
    ]
    return [pairs, m.more(_MAX_EXAMPLES, len(distinct))]


def _passage(text: str, spans: Iterable[tuple[int, int]], colour: str) -> Html:
    """The start of `text`, with `spans` marked."""
    shown, at = text[: m.MAX_CHARACTERS], 0
    parts: list[Content] = []
    for start, end in spans:
        if start >= len(shown):
            break
        if start < end:
            parts.append(m.visible(shown[at:start], spaces=False))
            parts.append(m.code(m.visible(shown[start:end]), colour=colour))
            at = end
    parts.append(m.visible(shown[at:], spaces=False))
    return m.join([m.code(parts), m.cut_note(len(shown), len(text), "character")])
