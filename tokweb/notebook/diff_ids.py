"""The view of `diff_ids`: where another runtime's ids part from the right ones, and why."""

from collections.abc import Sequence

from tokweb.analysis.diff_ids import IdDiff
from tokweb.analysis.result import counted
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chip, strip, token_label
from tokweb.notebook.markup import Content, Html

_CONTEXT = 6


def view(diff: IdDiff) -> Html:
    """Both sides around the first difference, and the causes."""
    if diff.index is None:
        return m.line(m.badge(m.GOOD, "Same"), f"Both sides have {counted(len(diff.given), 'id')}.")
    sides = (
        ("Expected", diff.expected, diff.expected_tokens, m.GOOD),
        ("Given", diff.given, diff.given_tokens, m.BAD),
    )
    rows = [
        [[name, m.quiet(f" ({counted(len(ids), 'id')})")], _around(ids, tokens, diff.index, colour)]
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


def _around(ids: Sequence[int], tokens: Sequence[str | None], index: int, colour: str) -> Html:
    start, stop = max(index - _CONTEXT, 0), min(index + _CONTEXT + 1, len(ids))
    marked = m.tint(colour, 0.4) + "font-weight:600;"
    chips: list[Content] = [m.quiet(f"{start:,} before … ") if start else ""]
    for at, token in enumerate(tokens[start:stop], start):
        label = m.quiet("no such id") if token is None else token_label(token)
        chips.append(chip(label, str(ids[at]), marked if at == index else m.tint(m.GREY, 0.15)))
    if index >= len(ids):
        chips.append(chip(m.quiet("end"), "", marked))
    return strip([chips, m.more(stop, len(ids))])
