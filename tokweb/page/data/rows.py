"""Browsing the rows. One is shown by checking it again, with the audit's own checker."""

import json
from contextlib import suppress
from typing import TypedDict

from tokweb.chat import MaskError
from tokweb.checks import table
from tokweb.checks.checker import CheckedRow
from tokweb.checks.sequences import ChatSequence, TrainingSequence, count_trained
from tokweb.data.readers.arrow import NOT_READ
from tokweb.data.readers.records import JsonLine, Record
from tokweb.display.pieces import Piece, Speller
from tokweb.encoding import IGNORED_LABEL
from tokweb.page.chat_marks import TurnMark
from tokweb.page.data.row_index import RowFilter
from tokweb.page.data.state import audit_of, held
from tokweb.page.data.work import unpickled
from tokweb.page.findings import ShownFinding
from tokweb.page.session import Session
from tokweb.results.words import counted
from tokweb.rows import BadRow

_LONGEST_SOURCE = 20_000
_LISTED_DETAILS = 5


class DataPlace(TypedDict):
    """The row at `position`, from 0, among the `count` rows that pass a filter."""

    count: int
    position: int
    index: int | None
    """Among all the rows. None if no row passes."""
    part: int


class DataSequence(TypedDict):
    title: str
    summary: str
    tokens: int
    cut_at: int | None
    """The position of the first token that the maximum length takes."""


class DataRow(TypedDict):
    file: str
    number: int
    is_rejected: bool
    findings: list[ShownFinding]
    sequences: list[DataSequence]
    first_shown: int
    """The sequence that has the finding by which the rows are filtered."""
    source: str
    """As its file spells it, or else as JSON. A long one ends in an ellipsis."""


class DataToken(TypedDict):
    piece: Piece
    label: int | None
    """None if the trained part cannot be told."""
    mark: TurnMark
    is_cut: bool


def find_row(session: Session, *, filter: RowFilter, position: int) -> DataPlace:
    """A position beyond either end gives the row at that end."""
    index = audit_of(session).index
    if not (matches := index.matching(filter)):
        return DataPlace(count=0, position=0, index=None, part=0)
    position = max(min(position, len(matches) - 1), 0)
    part, _ = index.place(matches[position])
    return DataPlace(count=len(matches), position=position, index=matches[position], part=part)


def open_row(session: Session, *, index: int, filter: RowFilter) -> DataRow:
    """The row of this index, which is in the file `part`."""
    audit, part = audit_of(session), unpickled(session, "part")
    record, outcome = part.records[audit.index.place(index)[1]], audit.index.outcome(index)
    audit.opened = checked = audit.checker.check(record.row)
    firsts = checked.firsts()
    findings = [
        ShownFinding(name=check.name, severity=check.severity, message=_details(checked, check))
        for check, _, _ in firsts
    ]
    # Some findings depend on the rows before, so checking the row alone does not give them.
    alone = {(each["name"], each["severity"]) for each in findings}
    findings += [
        ShownFinding(name=check.name, severity=check.severity, message=check.meaning)
        for check in table.CHECKS
        if (check.name, check.severity) in set(outcome.findings) - alone
    ]
    at_fault = next((s.sequence for s in firsts if s.check.name == filter.get("name")), None)
    sequences, source = checked.sequences, source_of(record)
    return DataRow(
        file=part.file,
        number=record.number,
        is_rejected=outcome.is_rejected,
        findings=findings,
        sequences=[_described(each, at) for at, each in enumerate(sequences)],
        first_shown=next((at for at, each in enumerate(sequences) if each is at_fault), 0),
        source=source[:_LONGEST_SOURCE] + "…" * (len(source) > _LONGEST_SOURCE),
    )


def tokens(session: Session, *, sequence: int, start: int, end: int) -> list[DataToken]:
    """Some tokens of one of the sequences of the row that was opened last."""
    audit = audit_of(session)
    shown = held(audit.opened).sequences[sequence]
    speller, lost = Speller(audit.checker.encoder.tokenizer), _lost(shown)
    labels, turns = shown.aligned_labels, _turns(shown)

    def token(at: int) -> DataToken:
        turn, role = turns[at] if turns else (None, "")
        return DataToken(
            piece=speller.piece(shown.ids[at]),
            label=None if shown.labels is None else labels[at],
            mark=TurnMark(turn=turn, role=role, trained=labels[at] != IGNORED_LABEL),
            is_cut=at in lost,
        )

    return [token(at) for at in range(len(shown.ids))[start:end]]


def source_of(record: Record) -> str:
    """A row as its file spells it, or else as JSON. Empty if the reader could not keep it."""
    value = record.value
    if isinstance(value, JsonLine):
        return value.source
    if isinstance(value, BadRow):
        return ""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=lambda v: "…" if v is NOT_READ else str(v))


def _details(checked: CheckedRow, check: table.Check) -> str:
    """Whoever keeps a row in spite of an error should see each place that has it."""
    details = list(dict.fromkeys(each.detail for each in checked.sightings if each.check == check))
    unlisted = len(details) - _LISTED_DETAILS
    return "; ".join(details[:_LISTED_DETAILS] + [f"and {unlisted:,} more"] * (unlisted > 0))


def _lost(sequence: TrainingSequence) -> range:
    """The positions that the cut takes. Those of a closing token, such as [SEP], come after."""
    size = len(sequence.ids)
    kept = sequence.cut(list(range(size)))
    first = next((at for at, position in enumerate(kept) if position != at), len(kept))
    return range(first, first + size - len(kept))


def _turns(sequence: TrainingSequence) -> list[tuple[int | None, str]]:
    """The turn and the role of each id. Empty unless it is a chat whose turns can be told."""
    if isinstance(sequence, ChatSequence):
        messages = sequence.chat.messages
        with suppress(MaskError):
            turns = sequence.chat.token_turns
            return [(at, "template" if at is None else messages[at]["role"]) for at in turns]
    return []


def _described(sequence: TrainingSequence, place: int) -> DataSequence:
    lost, labels = _lost(sequence), sequence.aligned_labels
    trained = f"{count_trained(labels):,} trained"
    summary = counted(len(sequence.ids), "token")
    summary += (
        ", of which the trained cannot be told." if sequence.labels is None else f", {trained}."
    )
    if lost and sequence.options.too_long == "drop":
        summary += f" That is {len(lost):,} more than the maximum length."
    elif sequence.is_later_answer and sequence.is_all_cut:
        summary += " The cut leaves nothing to train on, so this sequence is left out."
    elif lost:
        trained_lost = count_trained(labels[lost.start : lost.stop])
        summary += f" The cut takes {len(lost):,} ({trained_lost:,} trained)."
    return DataSequence(
        title=sequence.side.capitalize() or f"Answer {place + 1}",
        summary=summary,
        tokens=len(sequence.ids),
        cut_at=lost.start if lost else None,
    )


REQUESTS = (find_row, open_row, tokens)
