"""The view of `compare`: several tokenizers lined up on one text."""

from collections.abc import Sequence

from tokweb.analysis.compare import Comparison, Entry, Group
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chip, strip, token_chips
from tokweb.notebook.markup import Html

_MAX_GROUPS = 60
_MAX_GROUP_TOKENS = 16


def view(comparison: Comparison) -> Html:
    """A table of counts, and a row of tokens for each tokenizer."""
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
