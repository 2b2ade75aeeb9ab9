"""The view of an audit: its histogram, its tables and its findings."""

from tokweb.data.audit import printing
from tokweb.data.audit.lengths import BATCH_SIZE
from tokweb.data.audit.report import Report, SideBySide
from tokweb.notebook.markup import (
    BAD,
    GOOD,
    Content,
    Html,
    badge,
    finding_badge,
    hue,
    join,
    line,
    more,
    quiet,
    strong,
    table,
    tag,
    tint,
    visible,
)
from tokweb.results import Finding
from tokweb.results.words import counted

_BAR_WIDTH = 320


def view(result: Report | SideBySide) -> Html:
    """One tokenizer's report, or the table of several."""
    return _report(result) if isinstance(result, Report) else _side_by_side(result)


def _report(report: Report) -> Html:
    lengths, limit = report.lengths, report.max_length
    parts: list[Content] = [
        line(strong(printing.headline(report))),
        [line(quiet(_text(note))) for note in printing.scope(report)],
    ]
    if lengths:
        parts += [
            line(printing.spread(lengths)),
            _histogram(report),
            _table(printing.cuts_table(lengths)),
            map(line, printing.limit_sentences(lengths, limit, report.long_rows, BATCH_SIZE)),
        ]
    if report.scripts:
        parts.append(_table(printing.scripts_table(report)))
    return join([parts, findings_view(report), line(printing.output_sentence(report))])


def findings_view(report: Report) -> Content:
    """The findings, and then the notes."""
    findings = list(map(_finding, report.findings.values())) or line(badge(GOOD, "No findings"))
    return [findings, list(map(_finding, report.notes.values()))]


def _side_by_side(reports: SideBySide) -> Html:
    warnings = [line(_text(warning)) for warning in printing.loss_warnings(reports)]
    findings = [
        [line(strong(_text(name))), findings_view(report)]
        for name, report in reports.items()
        if report.findings or report.notes
    ]
    return join([_table(printing.comparison_table(reports)), warnings, findings])


def _histogram(report: Report) -> Html:
    """Bars are boxes, because a saved notebook loses SVG. Those wholly past the limit are red."""
    bars = report.lengths.histogram(12)
    tallest = max(bar.rows for bar in bars)
    rows = []
    for bar in bars:
        is_cut = report.max_length is not None and bar.start > report.max_length
        width = -(-bar.rows * _BAR_WIDTH // tallest)
        box = f"display:inline-block;height:0.9em;margin-right:6px;width:{width}px;"
        label = "display:inline-block;min-width:9em;padding-right:8px;text-align:right"
        drawn = tag("span", box + tint(BAD if is_cut else hue(0), 0.7))
        rows.append(
            tag("div", "", tag("span", label, printing.bin_label(bar)), drawn, f"{bar.rows:,}")
        )
    return line(rows)


def _finding(finding: Finding) -> Html:
    examples = [[_text(printing.place(each)), _text(each.detail)] for each in finding.examples]
    rows = f"{counted(finding.count, 'row')}. " if finding.count else ""
    summary = [finding_badge(finding), rows, quiet(_text(finding.text))]
    return tag(
        "details",
        "margin:4px 0",
        tag("summary", "cursor:pointer;display:list-item", summary),
        table([], examples),
        more(len(examples), finding.count),
    )


def _table(cells: printing.Table) -> Html:
    head, *rows = ([_text(cell) for cell in row] for row in cells)
    return table(head, rows)


def _text(text: str) -> Html:
    return visible(text, spaces=False)
