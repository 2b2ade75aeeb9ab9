"""The view of `lint`: what in a tokenizer will surprise its user."""

from tokweb.analysis.lint import Findings
from tokweb.notebook import markup as m
from tokweb.notebook.markup import Html


def view(findings: Findings) -> Html:
    """A row for each finding and each note."""
    every = (*findings, *findings.notes)
    rows = [[each.severity, m.strong(each.name), each.text] for each in every[: m.MAX_ROWS]]
    parts = [] if findings else [m.line(m.badge(m.GOOD, "No findings"))]
    if every:
        parts += [m.table((), rows), m.cut_note(m.MAX_ROWS, len(every), "finding")]
    return m.join(parts)
