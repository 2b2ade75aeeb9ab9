"""The lines whose ids differ, grouped by their causes, each of which is tried on each line."""

from contextlib import suppress
from functools import cached_property
from itertools import chain

from tokweb.analysis.diff_ids.splitting import SPLIT_OTHERWISE
from tokweb.display.pieces import Speller
from tokweb.errors import DecodeError
from tokweb.page.batch import batch_of
from tokweb.page.session import Session
from tokweb.page.tabs.check.difference import IdDifference, first_difference, lines_named
from tokweb.page.tabs.check.runtimes import Explanation, Runtimes
from tokweb.results.words import counted, quoted

MOST_LINES = 300
MOST_SEARCHES = 6
"""A search tries every cause. It is needed only for a line that the causes so far do not fit."""

_MOST_CHARACTERS = 200_000
_MOST_GROUPS = 6
_CONTROL_LINES = 20
_LONGEST_CONTROL_LINE = 5000
_EXCERPT = 40
_OF_THE_TEMPLATE = ("special tokens missing", "special tokens doubled", "special tokens added")


def look_into(
    session: Session, rows: list[list[int]], wrong: list[int]
) -> tuple[list[IdDifference], list[str]]:
    """The differences of the `wrong` ones of the pasted `rows`, and what was not looked into."""
    inquiry, done, characters = _Inquiry(session, rows), 0, 0
    for row in wrong[:MOST_LINES]:
        if characters > _MOST_CHARACTERS or not inquiry.add(row):
            break
        done, characters = done + 1, characters + sum(map(len, inquiry.runtimes.texts(row)))
        session.progress("Trying causes", done / min(len(wrong), MOST_LINES))
    left = wrong[done:]
    rest = [f"No cause was sought for {lines_named(session, left)}."] if left else []
    return inquiry.differences(), rest


class _Inquiry:
    def __init__(self, session: Session, rows: list[list[int]]) -> None:
        self._session, self._rows = session, rows
        self.runtimes = Runtimes(session, rows)
        self._groups: dict[Explanation, list[int]] = {}
        self._explanations: dict[int, list[Explanation]] = {}
        self._known: list[Explanation] = []
        self._searches, self._complete = 0, True

    def add(self, row: int) -> bool:
        """Put `row` in the group of its causes. False if that would pass a limit."""
        tried = [(), *self._known] if self._searches else []
        found = min(
            filter(None, (self.runtimes.act_out(row, known) for known in tried)),
            key=lambda explanations: len(explanations[0]),
            default=[],
        )
        if not found:
            if self._searches == MOST_SEARCHES:
                return False
            found = self._search(row)
            self._known += found[:1]
        best = next((each for each in found if each in self._groups), found[0] if found else ())
        if best not in self._groups and len(self._groups) == _MOST_GROUPS:
            return False
        self._groups.setdefault(best, []).append(row)
        self._explanations[row] = found
        return True

    def differences(self) -> list[IdDifference]:
        return [self._difference(causes, rows) for causes, rows in self._groups.items()]

    def _search(self, row: int) -> list[Explanation]:
        """Causes that other lines speak against are kept only if no others are found."""
        self._searches += 1
        found, complete = self.runtimes.search(row)
        self._complete &= complete
        fitting = [each for each in found if self._line_against(each) is None]
        if found and not fitting:
            others, _ = self.runtimes.search(row, ruled_out=list(chain(*found)))
            fitting = [each for each in others if self._line_against(each) is None]
        return fitting or found

    @cached_property
    def _control_lines(self) -> list[int]:
        """Some lines of a batch whose own tokens are right, whatever stands around them."""
        runtimes = self.runtimes
        return [
            row
            for row in range(min(len(self._rows), _CONTROL_LINES) if len(self._rows) > 1 else 0)
            if sum(map(len, runtimes.texts(row))) <= _LONGEST_CONTROL_LINE
            and runtimes.act_out(row, ())
        ]

    def _line_against(self, causes: Explanation) -> int | None:
        """A line that would have other ids than it has, had the runtime done this to every line."""
        template = {cause.name for cause in causes}.intersection(_OF_THE_TEMPLATE)
        for row in self._control_lines:
            found = self.runtimes.act_out(row, causes)
            if not any(template <= {cause.name for cause in each} for each in found):
                return row
        return None

    def _difference(self, causes: Explanation, rows: list[int]) -> IdDifference:
        session, batch = self._session, batch_of(self._session)
        encoding, speller = batch[rows[0]].encoding, Speller(batch.tokenizer)
        first = first_difference(
            encoding.ids, self._rows[rows[0]], lambda _, id: speller.piece(int(str(id)))
        )
        index, excerpt = first["index"], None
        if encoding.special_tokens_mask[index : index + 1] == [0]:
            text = self.runtimes.texts(rows[0])[encoding.token_to_sequence(index) or 0]
            excerpt = _excerpt(text, *encoding.offsets[index])
        notes = self._confirmation(causes, rows) if causes else self._hints(rows)
        return IdDifference(
            column="ids",
            lines=lines_named(session, rows),
            first=first,
            excerpt=excerpt,
            causes=[(cause.name, cause.detail) for cause in causes],
            notes=[*self._doubled_opener(causes), *notes],
        )

    def _doubled_opener(self, causes: Explanation) -> list[str]:
        """`diff_ids` takes a chat for a text, and so cannot know that its template wrote a BOS."""
        batch, given = batch_of(self._session), self._rows[0]
        is_added = any(cause.name == "special tokens added" for cause in causes)
        if not (self._session.chat and is_added) or given[:1] != given[1:2]:
            return []
        bos = batch.tokenizer.special.get("bos")
        if bos is None or given[0] != bos.id or batch[0].encoding.ids[:2].count(bos.id) != 1:
            return []
        return [
            f"So your ids start with {quoted(bos.content)} twice. The chat template writes it, so "
            "encode the rendered text with add_special_tokens=False."
        ]

    def _confirmation(self, causes: Explanation, rows: list[int]) -> list[str]:
        if SPLIT_OTHERWISE in causes:
            return [
                "This was found by spelling the ids out. No known change of encoding gives them."
            ]
        these = "these together" if len(causes) > 1 else "this"
        lines = lines_named(self._session, rows)
        gives = f"encoding again with {these} gives exactly your ids"
        if (against := self._line_against(causes)) is not None:
            return [f"For {lines}, {gives}. But it was not done to line {against + 1}."]
        notes = [f"Confirmed{lines and f' for {lines} only'}: {gives}."]
        if len(rows) == len(self._rows):
            notes = [f"Confirmed: {gives}."]
        others = [
            " + ".join(cause.name for cause in each)
            for each in self._explanations[rows[0]]
            if each != causes and all(each in self._explanations[row] for row in rows)
        ]
        return [*notes, f"So would: {'; '.join(dict.fromkeys(others))}."] if others else notes

    def _hints(self, rows: list[int]) -> list[str]:
        batch = batch_of(self._session)
        tok, ids = batch.tokenizer, [id for row in rows for id in self._rows[row]]
        if not ids:
            return ["You pasted an empty list."]
        hints = [
            "No change of special tokens, prefix space, case, Unicode form, accents, whitespace, "
            "padding or truncation gives your ids."
        ]
        if not self._complete:
            hints.append("The text is too long to try every combination; try a shorter one.")
        if unknown := sum(tok.pipeline.id_to_token(id) is None for id in ids):
            lacks = f"This vocabulary lacks {counted(unknown, 'id')} of yours"
            return [*hints, f"{lacks}, which suggests another tokenizer."]
        with suppress(DecodeError):
            if all(tok.decode(batch[r].encoding.ids) == tok.decode(self._rows[r]) for r in rows):
                hints.append(
                    "Both decode to the same text, so look at how it is split: the regex or the "
                    "merges."
                )
        return hints


def _excerpt(text: str, start: int, end: int) -> tuple[str, str, str]:
    return (
        "…" * (start > _EXCERPT) + text[max(start - _EXCERPT, 0) : start],
        text[start : min(end, start + _EXCERPT)],
        text[end : end + _EXCERPT] + "…" * (end + _EXCERPT < len(text)),
    )
