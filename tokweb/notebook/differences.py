"""Where ids part: against another runtime's, and among several tokenizers."""

from collections.abc import Sequence

from tokweb.analysis.compare import Comparison, Entry, Group
from tokweb.analysis.diff_ids import IdDiff
from tokweb.analysis.result import counted
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chip, strip, token_chips, token_label
from tokweb.notebook.markup import Content, Html

_CONTEXT = 6
_MAX_GROUPS = 60
_MAX_GROUP_TOKENS = 16


def id_diff_view(diff: IdDiff) -> Html:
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


def comparison_view(comparison: Comparison) -> Html:
    entries, groups = comparison.entries, comparison.groups
    rows = [
        [
            m.code(m.visible(entry.name, 80, spaces=False), colour=m.hue(row)),
            f"{entry.count:,}",
            f"{entry.bytes_per_token:.2f}",
            f"{entry.unknowns:,}",
            "exact" if entry.exact else "changed",
        ]
        for row, entry in enumerate(entries)
    ]
    columns = [_column(entries, group) for group in groups[:_MAX_GROUPS]]
    covered = groups[: len(columns)][-1].span[1] if groups else 0
    verdict = m.line(m.badge(m.GOOD, "Same"), "All give the same ids.") if comparison.same else ""
    return m.join(
        [
            verdict,
            m.table(("Tokenizer", "Tokens", "Bytes per token", "Unknown", "Round trip"), rows),
            m.line(m.quiet("Lined up on the text, one row for each tokenizer:")),
            m.tag("div", "", columns),
            m.cut_note(covered, len(comparison.text), "character"),
        ]
    )


def _column(entries: Sequence[Entry], group: Group) -> Html:
    """One stretch of text. Columns wrap as words do, so the rows stay lined up at any width."""
    rows = [
        token_chips(entry.tokens[start:stop], entry.ids[start:stop], _MAX_GROUP_TOKENS, hue=row)
        if start < stop
        else strip([chip(m.quiet("–"), "\xa0", "")])
        for row, (entry, (start, stop)) in enumerate(zip(entries, group.ranges, strict=True))
    ]
    edge = f"border-left:1px solid rgba({m.GREY},0.4);padding-left:4px;margin:0 2px 12px 0"
    return m.tag("div", f"display:inline-block;vertical-align:top;{edge}", rows)
