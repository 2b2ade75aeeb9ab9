"""The views of `vectors` and `verify`: what the cases test, and each failure with both sides."""

from tokweb.conformance.cases import Vectors
from tokweb.conformance.ports.port import Answer
from tokweb.conformance.verification import Failure, Verification
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chips_around
from tokweb.notebook.markup import Content, Html

_CONTEXT = 30


def view(result: Vectors | Verification) -> Html:
    """A row for each thing that the cases test; or the verdict and each failure."""
    return _vectors(result) if isinstance(result, Vectors) else _verification(result)


def _vectors(vectors: Vectors) -> Html:
    examples = {case.probes: case.text for case in reversed(vectors)}
    rows = (
        [probes, f"{count:,}", m.snippet(examples[probes])]
        for probes, count in vectors.counts.items()
    )
    return m.join([m.line(vectors.headline, "."), m.table(("Probes", "Cases", "The first"), rows)])


def _verification(result: Verification) -> Html:
    badge = m.badge(m.GOOD, "Passed") if result.ok else m.badge(m.BAD, "Failed")
    return m.join(
        [
            m.line(badge, result.headline),
            map(_failure, result.failures[: m.MAX_ROWS]),
            m.cut_note(m.MAX_ROWS, len(result.failures), "failure"),
            (m.line(m.quiet(note)) for note in result.notes),
        ]
    )


def _failure(failure: Failure) -> Html:
    def side(answer: Answer, tokens: tuple[str | None, ...], colour: str) -> Html:
        if isinstance(answer, list):
            return chips_around(answer, tokens, failure.index, colour)
        start = max(failure.index - _CONTEXT, 0)
        return m.join([m.quiet("…") if start else "", m.snippet(answer[start:], colour)])

    rows: list[list[Content]] = []
    if failure.expected is not None:
        rows.append(["Text", m.snippet(failure.text, m.GREY)])
        if failure.pair is not None:
            rows.append(["Pair", m.snippet(failure.pair, m.GREY)])
        rows.append(["Expected", side(failure.expected, failure.expected_tokens, m.GOOD)])
    if failure.got is not None:
        rows.append(["Got", side(failure.got, failure.got_tokens, m.BAD)])
    return m.join([m.line(m.strong(failure.title), " ", failure.detail), m.table((), rows)])
