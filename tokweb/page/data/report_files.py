"""The report as a file: JSON, or CSV for a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Literal

from tokweb.data.audit.lengths import PERCENTILES
from tokweb.data.audit.report import Report
from tokweb.page.data.state import Audit, audit_of
from tokweb.page.session import Session

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")

Cell = str | float


def report_file(
    session: Session, *, format: Literal["json", "csv"], batch_size: int, complete: bool
) -> bytes:
    """The file says whether every row was read."""
    audit = audit_of(session)
    reports, complete = audit.run.reports, complete and not audit.damaged
    if format == "json":
        result = reports if len(reports) > 1 else audit.report
        document = result.to_dict(batch_size=batch_size) | {"complete": complete}
        return json.dumps(document, indent=2, ensure_ascii=False).encode(errors="backslashreplace")
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_kept_as_text, cells) for cells in _sheet(audit, batch_size, complete))
    # Without the byte order mark, Excel reads UTF-8 as the machine's old encoding.
    return out.getvalue().encode("utf-8-sig", "backslashreplace")


def _sheet(audit: Audit, batch_size: int, complete: bool) -> Iterator[list[Cell]]:
    """For each tokenizer, a line for each figure and then one for each listed row."""
    yield ["tokenizer", "item", "value", "file", "row", "detail", "start of the row"]
    for name, report in audit.run.reports.items():
        yield [name, "every row was read", "yes" if complete else "no", "", "", "", ""]
        for item, value in _figures(report, batch_size).items():
            yield [name, item, value, "", "", "", ""]
        for finding in report.findings.values():
            for file, row, detail in finding.examples:
                excerpt = audit.excerpts.get((file, row), "")
                yield [name, finding.name, finding.count, file or "", row, detail, excerpt]


def _figures(report: Report, batch_size: int) -> dict[str, float]:
    lengths, limit = report.lengths, report.max_length
    figures = {
        "rows": report.rows,
        "tokens": report.tokens,
        "trained tokens": report.trained_tokens,
        "unknown or dropped tokens": report.unknown_tokens,
        **{f"{share}% within": lengths.percentile(share) for share in PERCENTILES},
        "longest": lengths.longest,
        f"padding in batches of {batch_size}": round(lengths.padding_waste(batch_size, limit), 6),
    }
    if limit is not None:
        rows, tokens = lengths.cut(limit)
        figures |= {"maximum length": limit, "longer rows": rows, "tokens beyond it": tokens}
    for script, use in report.scripts.items():
        figures[f"bytes per token, {script}"] = round(use.bytes_per_token, 4)
    return figures


def _kept_as_text(cell: Cell) -> Cell:
    """A spreadsheet runs "=1+1" and makes a date of "1/2", quoted or not, unless a ' is first."""
    if not isinstance(cell, str) or not cell:
        return cell
    is_formula = cell[0] in "\t\r" or cell.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{cell}" if is_formula or not any(map(str.isalpha, cell)) else cell


REQUESTS = (report_file,)
