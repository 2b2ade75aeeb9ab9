"""The view of `diff_ids`: where another runtime's ids part from the right ones, and why."""

from tokweb.analysis.diff_ids import IdDiff
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chips_around
from tokweb.notebook.markup import Html
from tokweb.results.words import counted


def view(diff: IdDiff) -> Html:
    """Both sides around the first difference, and the causes."""
    if diff.index is None:
        return m.line(m.badge(m.GOOD, "Same"), f"Both sides have {counted(len(diff.given), 'id')}.")
    sides = (
        ("Expected", diff.expected, diff.expected_tokens, m.GOOD),
        ("Given", diff.given, diff.given_tokens, m.BAD),
    )
    rows = [
        [
            [name, m.quiet(f" ({counted(len(ids), 'id')})")],
            chips_around(ids, tokens, diff.index, colour),
        ]
        for name, ids, tokens, colour in sides
    ]
    causes = [m.line(m.strong(cause.name), ": ", cause.detail) for cause in diff.causes]
    for others in diff.alternatives[: m.MAX_ROWS]:
        causes.append(m.line(m.quiet("Or: ", " + ".join(cause.name for cause in others))))
    if not diff.causes:
        tried = "" if diff.complete else " The text is too long to try every combination."
        causes.append(m.line(f"No known cause gives these ids.{tried}"))
    verdict = m.line(
        m.badge(m.BAD, "Different"), f"The first difference is at index {diff.index:,}."
    )
    return m.join([verdict, m.table((), rows), causes])
