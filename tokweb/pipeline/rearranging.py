"""Cutting and joining rows that are finished already, for the methods that edit an `Encoding`."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from tokweb import spec
from tokweb.pipeline import truncation
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.padding import pad
from tokweb.pipeline.pipeline import reserved_tokens
from tokweb.pipeline.rows import FixedRun, Row, Run, Shift, TextRun, Trim, join_two, shifted
from tokweb.pipeline.templates import post_process


def truncate(row: Row, options: spec.Truncation) -> Row:
    (kept,) = truncation.truncate([row.size], options, reserved=0)
    return _cut_like(kept, row)


def lay_out_again(description: spec.Spec, rows: list[Row], add_special_tokens: bool) -> Row:
    """`pipeline.lay_out`, for one or two rows in place of plain texts."""
    reserved = reserved_tokens(description, len(rows), add_special_tokens)
    kept = truncation.truncate([row.size for row in rows], description.truncation, reserved)
    rows = list(map(_cut_like, kept, rows))
    if description.post_processors is not None:
        rows = [row.with_type(at) for at, row in enumerate(rows)]
    row = post_process(rows, description.post_processors, add_special_tokens)
    return pad([row], description.padding)[0]


def _cut_like(kept: Row, row: Row) -> Row:
    """Truncation has cut a plain text of this row's size into `kept`. Cut the row likewise."""

    def same_part(window: Row) -> Row:
        (run,) = window.runs
        assert isinstance(run, TextRun)
        return row if run.size == row.size else _part(row, run.start, run.stop)

    if kept.size == row.size:
        return row
    return same_part(kept)._replace(overflow=lambda: list(map(same_part, kept.overflowing())))


def _part(row: Row, start: int, stop: int) -> Row:
    """Tokens `start` to `stop`. As in the reference, it forgets which text each one is from."""
    runs = []
    for run in row.runs:
        if max(start, 0) < min(stop, run.size):
            runs.append(_part_of_run(run, max(start, 0), min(stop, run.size)))
        start, stop = start - run.size, stop - run.size
    return Row(tuple(runs))


def _part_of_run(run: Run, start: int, stop: int) -> Run:
    if isinstance(run, FixedRun):
        return run._replace(ids=run.ids[start:stop], tokens=run.tokens[start:stop])
    trims = tuple(
        trim._replace(opens_row=False) if start and isinstance(trim, Trim) else trim
        for trim in run.trims
    )
    return run._replace(start=run.start + start, stop=run.start + stop, trims=trims)


def renumbered(row: Row, first_source: int) -> Row:
    """The row, once its texts have been put after `first_source` others."""
    runs = tuple(
        run._replace(source=run.source + first_source) if isinstance(run, TextRun) else run
        for run in row.runs
    )
    return row._replace(runs=runs).with_overflow(partial(renumbered, first_source=first_source))


def merge(rows: Sequence[Row], end_of: Callable[[Row], int] | None) -> Row:
    """Rows end to end. With `end_of`, each row's offsets go on from where the last token ended."""

    def following(first: Row, second: Row) -> Row:
        return _moved(second, end_of(first)) if end_of else second

    runs: list[Run] = []
    ranges: dict[int, Span] = {}
    size, last = 0, Row(())
    for row in rows:
        placed = following(last, row)
        runs += placed.runs
        ranges |= shifted(row.ranges, size)
        size, last = size + row.size, placed if row.size else last
    if not any(row.overflow for row in rows):
        return Row(tuple(runs), ranges)
    # The windows of the rows multiply, so they are only joined if someone asks for them.
    join = partial(join_two, place=following)
    return Row(tuple(runs), ranges, lambda: reduce(join, rows).overflowing())


def _moved(row: Row, distance: int) -> Row:
    runs = tuple(
        run._replace(trims=(*run.trims, Shift(distance)))
        if isinstance(run, TextRun)
        else run._replace(position=run.position + distance)
        for run in row.runs
    )
    return row._replace(runs=runs)
