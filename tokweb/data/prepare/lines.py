"""One row of the output, or of the rejects, as its columns and as a line of JSON."""

import json
from array import array
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from tokweb.data.job import Verdict
from tokweb.data.outputs import Columns
from tokweb.data.readers.records import JsonLine, Record
from tokweb.data.totals import Entry
from tokweb.rows import BadRow
from tokweb.rows.values import deeply_from_frame

# A trainer fails on a row in which one of these is null, so they are in every row or in none.
FILLERS: Columns = {"tools": "[]", "chat_template_kwargs": {}}


class Layout:
    """Turns entries into rows that all have the same columns, as a trainer needs."""

    def __init__(self, *, is_packed: bool, names_files: bool) -> None:
        self._is_packed, self._names_files = is_packed, names_files

    def columns(self, group: list[Entry]) -> Columns:
        """The row for a pack, or for a single entry."""
        if self._is_packed:
            columns = _packed(group)
            place: Columns = {"row": [e.row for e in group], "file": [e.file for e in group]}
        else:
            [(file, row, columns)] = group
            place = {"row": row, "file": file}
        return {**columns, "row": place["row"]} | (place if self._names_files else {})


def _packed(group: list[Entry]) -> Columns:
    ids, labels = array("q"), array("q")
    for entry in group:
        ids += entry.output["input_ids"]
        labels += entry.output["labels"]
    sizes = [len(entry.output["input_ids"]) for entry in group]
    return {"input_ids": ids, "labels": labels, "seq_lengths": sizes}


def filled(columns: Columns, used: Collection[str]) -> Columns:
    """The row, with those of the `FILLERS` that other rows use and it lacks."""
    return columns | {k: v for k, v in FILLERS.items() if k in used and k not in columns}


def reject(file: str | None, record: Record, verdict: Verdict) -> Columns:
    """`source` is the row; or its text, if that is no JSON; or null, if there is not even that."""
    source = record.value.source if isinstance(record.value, JsonLine) else None
    with suppress(BadRow):
        row = record.row()
        source = row if isinstance(record.value, JsonLine) else deeply_from_frame(row)
    faults = [finding for finding in verdict.findings if finding.severity != "note"]
    return {
        "row": record.number,
        "file": file,
        "findings": [finding.name for finding in faults],
        "details": [finding.detail for finding in faults],
        "source": source,
    }


def json_line(columns: Any) -> bytes:
    """UTF-8, in which a lone surrogate stays an escape of JSON's."""
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"), default=_as_json)
    return f"{text}\n".encode(errors="backslashreplace")


def _as_json(value: Any) -> Any:
    return value.tolist() if isinstance(value, array) else str(value)
