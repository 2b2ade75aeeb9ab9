"""Post-processors: the tokens around the texts, type ids, and trimmed offsets."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tokweb import spec
from tokweb.errors import EncodeError
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.rows import FixedRun, Row, Run, TextRun, Trim, join
from tokweb.unicode.classes import WHITESPACE

Processors = Sequence[spec.PostProcessor] | None

_SPACES = WHITESPACE + byte_alphabet.spell(" ")


def added_count(processors: Processors, is_pair: bool) -> int:
    """How many tokens the processors put around one text or a pair."""
    count = 0
    for processor in processors or ():
        if isinstance(processor, spec.Template):
            slots = processor.pair if is_pair else processor.single
            count += sum([len(slot.ids) for slot in slots if isinstance(slot, spec.TokenSlot)])
        elif isinstance(processor, spec.BertProcessing):
            count += 3 if is_pair else 2
        elif isinstance(processor, spec.RobertaProcessing):
            count += 4 if is_pair else 2
    return count


def post_process(rows: list[Row], processors: Processors, add_special: bool) -> Row:
    if processors is None:
        return rows[0] if len(rows) == 1 else join(_numbered(rows))
    rows = [
        row.with_overflow(partial(Row.as_sequence, sequence=at))
        for at, row in enumerate(_numbered(rows))
    ]
    for processor in processors:
        rows = _PROCESSORS[type(processor)](processor, rows, add_special)
    return join(rows)


def trimmed(offsets: list[Span], tokens: list[str], trim: Trim) -> list[Span]:
    """Offsets without the spaces at either end of each token."""
    margins = {
        token: (len(token) - len(token.lstrip(_SPACES)), len(token) - len(token.rstrip(_SPACES)))
        for token in set(tokens)
    }
    result: list[Span] = []
    for (start, end), token in zip(offsets, tokens, strict=True):
        leading, trailing = margins[token]
        is_first = start == 0 or (trim.opens_row and not result)
        if not (leading == 1 and trim.keeps_prefix_space and is_first):
            start = min(start + leading, end)
        if end >= trailing > 0:
            end = max(end - trailing, start)
        result.append((start, end))
    return result


def _numbered(rows: list[Row]) -> list[Row]:
    return [row.as_sequence(at) for at, row in enumerate(rows)]


def _template(options: spec.Template, rows: list[Row], add_special: bool) -> list[Row]:
    slots = options.pair if len(rows) == 2 else options.single
    uses_second = any(isinstance(slot, spec.TextSlot) and slot.sequence for slot in slots)
    if len(rows) not in (1, 2) or (uses_second and len(rows) == 1):
        raise EncodeError(
            f"the post-processor's template does not fit the {len(rows)} sequence(s) it is given"
        )
    filled = []
    for slot in slots:
        if isinstance(slot, spec.TextSlot):
            filled.append(rows[slot.sequence].with_type(slot.type_id).as_sequence(slot.sequence))
        elif add_special:
            filled.append(Row((FixedRun(slot.ids, slot.tokens, slot.type_id),)))
    return filled


def _fixed(token: tuple[str, int], type_id: int) -> tuple[Run, ...]:
    return (FixedRun((token[1],), (token[0],), type_id),)


def _wrap(before: tuple[Run, ...], after: tuple[Run, ...], sequence: int, row: Row) -> Row:
    ranges = {sequence: (len(before), len(before) + row.size)}
    # To the reference all that it wraps is text, even padding or an earlier processor's tokens.
    inner = tuple(
        run if isinstance(run, TextRun) else run._replace(special=False, attended=True)
        for run in row.runs
    )
    wrapped = Row(before + inner + after, ranges, row.overflow)
    # The reference drops the windows of a window, which only `post_process` can be given.
    return wrapped.with_overflow(
        lambda window: _wrap(before, after, sequence, window._replace(overflow=None))
    )


def _bert(options: spec.BertProcessing, rows: list[Row], add_special: bool) -> list[Row]:
    if not add_special:
        return rows
    first = partial(_wrap, _fixed(options.cls, 0), _fixed(options.sep, 0), 0)
    later = partial(_wrap, (), _fixed(options.sep, 1), 1)
    return [later(row) if at else first(row) for at, row in enumerate(rows)]


def _roberta(options: spec.RobertaProcessing, rows: list[Row], add_special: bool) -> list[Row]:
    if options.trim_offsets:
        rows = [_trim(options.add_prefix_space, row) for row in rows]
    rows = [row.with_type(0) for row in rows]
    if not add_special:
        return rows
    cls, sep = _fixed(options.cls, 0), _fixed(options.sep, 0)
    rows = [row.with_overflow(partial(Row.with_type, type_id=0)) for row in rows]
    return [_wrap(sep if at else cls, sep, min(at, 1), row) for at, row in enumerate(rows)]


def _byte_level(options: spec.ByteLevelProcessing, rows: list[Row], _: bool) -> list[Row]:
    if options.trim_offsets:
        rows = [_trim(options.add_prefix_space, row) for row in rows]
    return _numbered(rows)


def _trim(keeps_prefix_space: bool, row: Row) -> Row:
    first = next((at for at, run in enumerate(row.runs) if run.size), 0)
    runs = tuple(
        run._replace(trims=(*run.trims, Trim(keeps_prefix_space, opens_row=at == first)))
        if isinstance(run, TextRun)
        else run
        for at, run in enumerate(row.runs)
    )
    return row._replace(runs=runs).with_overflow(partial(_trim, keeps_prefix_space))


_PROCESSORS: dict[type, Callable[[Any, list[Row], bool], list[Row]]] = {
    spec.Template: _template,
    spec.BertProcessing: _bert,
    spec.RobertaProcessing: _roberta,
    spec.ByteLevelProcessing: _byte_level,
}
