"""The view of `summary`: what a tokenizer holds."""

from tokweb.analysis.summary import Component, Summary
from tokweb.notebook import markup as m
from tokweb.notebook.chips import chip, strip, token_label
from tokweb.notebook.markup import Content, Html
from tokweb.results.words import written


def view(summary: Summary) -> Html:
    """A table of facts, and one of the stages."""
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
        [m.quiet(f"{name}="), m.code(m.visible(written(value), 300, spaces=False)), "  "]
        for name, value in part.settings.items()
    ]
