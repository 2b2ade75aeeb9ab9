"""The view of `lint`: what in a tokenizer will surprise its user."""

from tokweb.analysis.lint import Findings
from tokweb.notebook import markup as m
from tokweb.notebook.markup import Html


def view(findings: Findings) -> Html:
    """A row for each finding."""
    if not findings:
        return m.line(m.badge(m.GOOD, "No findings"))
    rows = [[m.strong(each.name), each.text] for each in findings.findings[: m.MAX_ROWS]]
    return m.join([m.table((), rows), m.cut_note(m.MAX_ROWS, len(findings), "finding")])
