"""The Check my ids tab: pasted ids against those on screen."""

from contextlib import suppress
from dataclasses import replace
from typing import TypedDict

from tokweb.analysis.diff_ids import IdDiff, diff_ids
from tokweb.display.pasted_ids import parse_rows
from tokweb.display.pieces import Piece, Speller
from tokweb.encoding import IGNORED_LABEL
from tokweb.errors import DecodeError, EncodeError
from tokweb.page.batch import batch_of, every_line
from tokweb.page.chat_causes import mask_cause, rendering_causes
from tokweb.page.chat_marks import labels_of
from tokweb.page.session import Session
from tokweb.results.words import counted

_BEFORE = 4
_AFTER = 8
_EXCERPT = 40
_FILE_PIPELINE = (
    "the file’s pipeline",
    "It does as the file says, and this page is set to do as transformers does.",
)


class IdsAround(TypedDict):
    """One side's tokens around the first difference, and how many it has in all."""

    pieces: list[Piece]
    count: int


class IdDifference(TypedDict):
    """Where the pasted ids first part from the page's, and why."""

    line: int | None
    """Counted from 1; None outside a batch."""
    wrong_lines: int
    index: int
    start: int
    """The position of the first token in `here` and in `pasted`."""
    here: IdsAround
    pasted: IdsAround
    excerpt: tuple[str, str, str] | None
    """The text before, at and after the difference."""
    causes: list[tuple[str, str]]
    """The name and the detail of each."""
    alternatives: list[list[str]]
    complete: bool
    same_text: bool
    unknown_ids: int


class CheckedIds(TypedDict):
    count: int
    are_labels: bool
    """In Chat mode, ids with a -100 among them are held against the labels."""
    difference: IdDifference | None


def verdict(session: Session, *, ids: str) -> CheckedIds:
    """In a batch, the first line that differs is looked into."""
    pasted, batch = parse_rows(ids), batch_of(session)
    if not pasted:
        return CheckedIds(count=0, are_labels=False, difference=None)
    if len(pasted) != len(batch):
        advice = "Paste a bracketed row for each line"
        if session.chat:
            advice = "Paste one"
        elif not session.settings.batch:
            advice = "Paste one, or turn on “One text per line”"
        sizes = f"{counted(len(pasted), 'row')} of ids for {counted(len(batch), 'text')}"
        raise DecodeError(f"That is {sizes}. {advice}.")
    if session.chat and IGNORED_LABEL in pasted[0]:
        difference = _label_difference(session, pasted[0])
        return CheckedIds(count=len(pasted[0]), are_labels=True, difference=difference)
    lines = enumerate(every_line(session, "Checking"))
    wrong = [row for row, line in lines if line.encoding.ids != pasted[row]]
    difference = _difference(session, wrong, pasted[wrong[0]]) if wrong else None
    return CheckedIds(count=sum(map(len, pasted)), are_labels=False, difference=difference)


def _difference(session: Session, wrong_rows: list[int], given: list[int]) -> IdDifference:
    batch = batch_of(session)
    tok, templated = batch.tokenizer, session.settings.special_tokens
    text, *second = (passage.text for passage in batch[wrong_rows[0]].passages)
    pair = second[0] if second else None
    diff = diff_ids(
        tok,
        text,
        given,
        pair=pair,
        add_special_tokens=templated,
        on_progress=lambda done: session.progress("Trying causes", done),
    )
    causes: list[tuple[str, str]] = [(cause.name, cause.detail) for cause in diff.causes]
    if _is_as_the_file_says(session, diff, pair):
        diff, causes = replace(diff, alternatives=()), [_FILE_PIPELINE]
    elif session.chat and (of_chat := rendering_causes(session, session.chat, given)):
        diff, causes = replace(diff, alternatives=()), of_chat
    index, speller = diff.index or 0, Speller(tok)
    shown = slice(max(index - _BEFORE, 0), index + _AFTER)
    here, pasted = (
        IdsAround(pieces=list(map(speller.piece, side[shown])), count=len(side))
        for side in (diff.expected, diff.given)
    )
    return IdDifference(
        line=wrong_rows[0] + 1 if len(batch) > 1 else None,
        wrong_lines=len(wrong_rows),
        index=index,
        start=shown.start,
        here=here,
        pasted=pasted,
        excerpt=_excerpt(diff),
        causes=causes,
        alternatives=[[cause.name for cause in causes] for causes in diff.alternatives],
        complete=diff.complete,
        same_text=diff.same_text,
        unknown_ids=diff.given_tokens.count(None),
    )


def _label_difference(session: Session, given: list[int]) -> IdDifference | None:
    ids, labels = batch_of(session)[0].encoding.ids, labels_of(session)
    if given == labels:
        return None
    cause = mask_cause(ids, labels, given)
    index = next(at for at, label in enumerate(labels) if label != given[at])
    shown, speller = slice(max(index - _BEFORE, 0), index + _AFTER), Speller(session.tokenizer())

    def around(side: list[int]) -> IdsAround:
        # A token that is left out is drawn as faintly as padding, above its label.
        pieces = list(map(speller.piece, ids[shown]))
        for piece, label in zip(pieces, side[shown], strict=True):
            if label == IGNORED_LABEL:
                piece["id"], piece["kind"] = label, "padding"
        return IdsAround(pieces=pieces, count=len(side))

    return IdDifference(
        line=None,
        wrong_lines=1,
        index=index,
        start=shown.start,
        here=around(labels),
        pasted=around(given),
        excerpt=None,
        causes=[cause],
        alternatives=[],
        complete=True,
        same_text=True,
        unknown_ids=0,
    )


def _is_as_the_file_says(session: Session, diff: IdDiff, pair: str | None) -> bool:
    """`diff_ids` cannot find this cause, since transformers' view does not remember the file."""
    if session.settings.reader == "file" or session.in_transformers()[0] is None:
        return False
    templated = session.settings.special_tokens
    with suppress(EncodeError):
        encoding = session.configured("file").encode(diff.text, pair, add_special_tokens=templated)
        return tuple(encoding.ids) == diff.given
    return False


def _excerpt(diff: IdDiff) -> tuple[str, str, str] | None:
    if not diff.span:
        return None
    (start, end), text = diff.span, diff.text
    return (
        "…" * (start > _EXCERPT) + text[max(start - _EXCERPT, 0) : start],
        text[start : min(end, start + _EXCERPT)],
        text[end : end + _EXCERPT] + "…" * (end + _EXCERPT < len(text)),
    )


REQUESTS = (verdict,)
