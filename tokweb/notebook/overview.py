"""What a tokenizer's file holds, and what in it will surprise its user."""

from tokweb.analysis.lint import Findings
from tokweb.analysis.summary import Component, Summary
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chip, strip, token_label
from tokweb.notebook.markup import Content, Html


def summary_view(summary: Summary) -> Html:
    special = summary.special_tokens
    chips = [
        chip(token_label(token.content), " ".join([str(token.id), *token.roles]), m.tint(m.GREY))
        for token in special[: m.MAX_ROWS]
    ]
    rows: list[tuple[str, Content]] = [*summary.facts()]
    rows.append(
        ("special tokens", strip([chips, m.more(m.MAX_ROWS, len(special))]) if chips else "none")
    )
    stages = [
        [m.tag("span", "white-space:nowrap", m.quiet(part.kind)), part.name, _settings(part)]
        for part in summary.pipeline
    ]
    return m.join(
        [
            m.table((), ([m.quiet(label), value] for label, value in rows)),
            m.table(("Stage", "Component", "Settings"), stages),
        ]
    )


def _settings(part: Component) -> Content:
    return [
        [m.quiet(f"{name}="), m.code(m.visible(_written(value), 300, spaces=False)), "  "]
        for name, value in part.settings.items()
    ]


def _written(value: object) -> str:
    return f'"{value}"' if isinstance(value, str) else str(value)


def findings_view(findings: Findings) -> Html:
    if not findings:
        return m.line(m.badge(m.GOOD, "No findings"))
    rows = [[m.strong(each.name), each.message] for each in findings.findings[: m.MAX_ROWS]]
    return m.join([m.table((), rows), m.cut_note(m.MAX_ROWS, len(findings), "finding")])
