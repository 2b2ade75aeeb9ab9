"""The labels, masks and other columns that were pasted beside the ids."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from tokweb.chat import MaskError
from tokweb.display.pasted_ids import rows_in
from tokweb.display.pieces import Piece, Speller
from tokweb.encoding import IGNORED_LABEL, Encoding
from tokweb.errors import DecodeError
from tokweb.page.batch import batch_of, every_line
from tokweb.page.chat_marks import labels_of
from tokweb.page.session import Session
from tokweb.page.tabs.check.difference import IdDifference, Reason, first_difference, lines_named
from tokweb.page.tabs.check.labels import label_cause, lines_up, mask_cause
from tokweb.results.words import counted

Row = Sequence[object]

# The name that a column is pasted under, and the attribute of an encoding that holds it.
_OF_AN_ENCODING = {
    "attention_mask": "attention_mask",
    "token_type_ids": "type_ids",
    "type_ids": "type_ids",
    "segment_ids": "type_ids",
    "special_tokens_mask": "special_tokens_mask",
    "offset_mapping": "offsets",
    "offsets": "offsets",
}
_TRAINING_MASKS = ("assistant_masks", "assistant_mask", "completion_mask", "loss_mask")
_TRUTH = re.compile(r"\b(?:([Tt]rue)|[Ff]alse)\b")
# A list or a tuple, unlike `int64(3)`. That of word_ids starts with None.
_HOLDS_NUMBERS = re.compile(
    r"""(?!["'])(?:.*?\[|\()(?:[\s\[(,]|None|null)*+(?:-?[0-9]|[Tt]rue|[Ff]alse)""", re.DOTALL
)
_NO_MASK = "only Chat mode knows which tokens are trained"


class _UncheckableError(Exception):
    """Its message says why a column cannot be held against the page."""


@dataclass(slots=True)
class CheckedColumns:
    same: list[str] = field(default_factory=list)
    differences: list[IdDifference] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)


def check_columns(
    session: Session, columns: dict[str, list[str]], wrong_rows: set[int]
) -> CheckedColumns:
    """A row whose ids are wrong is passed over: its other columns are those of other tokens."""
    checked, unknown = CheckedColumns(), []
    for name, values in columns.items():
        if name not in (*_OF_AN_ENCODING, *_TRAINING_MASKS, "labels"):
            # A text or a count beside the ids is no column.
            if any(map(_HOLDS_NUMBERS.match, values)):
                unknown.append(name)
            continue
        try:
            differences = _differences(session, name, values, wrong_rows)
        except (_UncheckableError, DecodeError, MaskError) as error:
            checked.unchecked.append(f"Not checked: {name}. {_as_sentence(str(error))}")
            continue
        checked.differences += differences
        if wrong_rows:
            checked.unchecked.append(f"Not checked where the ids differ: {name}.")
        elif not differences:
            checked.same.append(name)
    if unknown:
        checked.unchecked.append(f"Not checked: {', '.join(unknown)}. The page has no such column.")
    return checked


def _differences(
    session: Session, name: str, values: list[str], wrong_rows: set[int]
) -> list[IdDifference]:
    """One for each kind of cause, shown on the first line that has it."""
    if len(wrong_rows) == len(batch_of(session)):
        return []
    pasted = _rows(session, name, values)
    groups: dict[str, tuple[Row, Reason, list[int]]] = {}
    unjudged = None
    for row, line in enumerate(every_line(session, "Checking")):
        if row in wrong_rows or (own := _own(session, name, line.encoding)) == pasted[row]:
            continue
        try:
            cause = _cause(session, name, line.encoding, own, pasted[row])
        except _UncheckableError as error:
            unjudged = error
        else:
            groups.setdefault(cause.name, (own, cause, []))[2].append(row)
    if unjudged and not groups:
        raise unjudged
    return [
        IdDifference(
            column=name,
            lines=lines_named(session, rows),
            first=first_difference(own, pasted[rows[0]], _drawing(session, name, rows[0])),
            excerpt=None,
            causes=[cause],
            notes=[f"The counts are those of line {rows[0] + 1}."] * (len(rows) > 1),
        )
        for own, cause, rows in groups.values()
    ]


def _rows(session: Session, name: str, values: list[str]) -> Sequence[Row]:
    batch = batch_of(session)
    rows = rows_in([_TRUTH.sub(lambda found: "1" if found[1] else "0", text) for text in values])
    if _OF_AN_ENCODING.get(name) == "offsets":
        # A pair may be bracketed like a row, so the page's rows say where each row ends.
        numbers = [number for row in rows for number in row]
        pairs = zip(numbers[::2], numbers[1::2], strict=False)
        sizes = [max(size, batch.width) for size in batch.sizes]
        if len(batch) > 1 and len(numbers) != 2 * sum(sizes):
            raise _UncheckableError("it does not have one pair for each of the page’s tokens")
        return [list(islice(pairs, size)) for size in sizes[:-1]] + [list(pairs)]
    if len(rows) != len(batch):
        raise _UncheckableError(f"it has {counted(len(rows), 'row')} for {len(batch):,} of ids")
    return rows


def _own(session: Session, name: str, encoding: Encoding) -> Row:
    """The page's values of the column."""
    if name in _OF_AN_ENCODING:
        return list(getattr(encoding, _OF_AN_ENCODING[name]))
    if name == "labels" and not session.chat:
        # A language model that is trained on plain text learns every token but the padding.
        columns = zip(encoding.ids, encoding.attention_mask, strict=True)
        return [id if attended else IGNORED_LABEL for id, attended in columns]
    if not session.chat:
        raise _UncheckableError(_NO_MASK)
    labels = labels_of(session)
    return labels if name == "labels" else [int(label != IGNORED_LABEL) for label in labels]


def _cause(session: Session, name: str, encoding: Encoding, own: Row, given: Row) -> Reason:
    if name == "labels":
        cause = label_cause(encoding.ids, own, given)
        if session.chat or cause.name == "shifted labels":
            return cause
        if not lines_up(encoding.ids, given):
            raise _UncheckableError("they are not these ids, so they may be classes or a target")
        if padding := sum(a == IGNORED_LABEL != b for a, b in zip(own, given, strict=True)):
            return Reason("padding is trained", f"It trains on {counted(padding, 'pad token')}.")
        left_out = counted(given.count(IGNORED_LABEL) - own.count(IGNORED_LABEL), "token")
        raise _UncheckableError(f"they are these ids with {left_out} left out, and {_NO_MASK}")
    if len(own) != len(given):
        sizes = f"{counted(len(given), 'value')} for {counted(len(own), 'token')}"
        return Reason("another length", f"It has {sizes}.")
    if name in _TRAINING_MASKS:
        return mask_cause(list(map(bool, own)), list(map(bool, given)))
    places = counted(sum(a != b for a, b in zip(own, given, strict=True)), "token")
    return Reason("other values", f"It has another value for {places}.")


def _drawing(session: Session, name: str, row: int) -> Callable[[int, object], Piece | None]:
    batch = batch_of(session)
    return partial(_piece, Speller(batch.tokenizer), batch[row].encoding.ids, name == "labels")


def _piece(
    speller: Speller, ids: list[int], is_label: bool, at: int, value: object
) -> Piece | None:
    """A label is drawn as its own token. One that is left out is drawn as faintly as padding."""
    if is_label and isinstance(value, int) and value != IGNORED_LABEL:
        return speller.piece(value)
    if at >= len(ids):
        return None
    piece = speller.piece(ids[at])
    return piece | {"kind": "padding"} if is_label else piece


def _as_sentence(reason: str) -> str:
    return reason[:1].upper() + reason[1:].removesuffix(".") + "."
