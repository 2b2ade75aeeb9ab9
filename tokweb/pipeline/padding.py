"""Filling rows up to one length."""

from tokweb import spec
from tokweb.pipeline.rows import FixedRun, Row, shifted


def pad(rows: list[Row], options: spec.Padding | None) -> list[Row]:
    if options is None or not rows:
        return rows
    length = max(row.size for row in rows) if options.length is None else options.length
    if options.pad_to_multiple_of:
        length += -length % options.pad_to_multiple_of
    return [_pad_row(row, length, options) for row in rows]


def _pad_row(row: Row, length: int, options: spec.Padding) -> Row:
    row = row.with_overflow(lambda window: _pad_row(window, length, options))
    missing = length - row.size
    if missing <= 0:
        return row
    ids, tokens = [options.pad_id] * missing, [options.pad_token] * missing
    padding = FixedRun(ids, tokens, options.pad_type_id, attended=False)
    if options.direction == "left":
        return Row((padding, *row.runs), shifted(row.ranges, missing), row.overflow)
    return row._replace(runs=(*row.runs, padding))
