"""The Compare tab in Chat mode: the conversation through several templates, turn by turn."""

from contextlib import suppress
from typing import Literal, NamedTuple, TypedDict

from tokweb.chat import ChatError, MaskError
from tokweb.checks.render_chat import CheckedChat
from tokweb.errors import EncodeError
from tokweb.page.chat import MarkedText, marked_segments
from tokweb.page.conversation import rendered
from tokweb.page.excerpts import shortened
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.page.session import MAIN, Session
from tokweb.pipeline.prefixes import shared_length

_LONGEST_STRETCH = 2000


class TemplateChoice(TypedDict):
    slot: str
    template: str | None
    """None for the slot's own."""


class TemplateVerdict(TypedDict):
    """The first way in which a rendering differs from the page's own."""

    kind: Literal["same", "text", "ids", "mask", "mask unknown"]
    at: int
    """A character for `text`, and otherwise a token."""


class ComparedTemplate(TypedDict):
    problem: str
    """Why there is no rendering; empty if there is one."""
    tokens: int
    trained: int | None
    findings: list[str]
    """Their names."""
    verdict: TemplateVerdict | None
    """None for the first, and if this or the first has a problem."""


class ComparedTemplates(TypedDict):
    columns: list[ComparedTemplate]
    rows: int


class TurnRow(TypedDict):
    """One turn, or the template's own text before or after the turns, in each rendering."""

    cells: list[list[MarkedText]]
    differs: bool


class _Compared(NamedTuple):
    chats: list[CheckedChat | str]
    """A string is the reason why there is none."""
    rows: list[TurnRow]


def verdicts(session: Session, *, others: list[TemplateChoice]) -> ComparedTemplates:
    """The page's own rendering, then each of `others` against it."""
    chats, rows = _compared(session, others)
    return ComparedTemplates(columns=[_column(chat, chats[0]) for chat in chats], rows=len(rows))


def rows(session: Session, *, others: list[TemplateChoice], start: int, end: int) -> list[TurnRow]:
    return _compared(session, others).rows[start:end]


def _compared(session: Session, others: list[TemplateChoice]) -> _Compared:
    def attempt(choice: TemplateChoice) -> CheckedChat | str:
        try:
            chat = rendered(session.tokenizer(choice["slot"]), session.inputs, choice["template"])
            _ = chat.ids
        except (ChatError, EncodeError) as error:
            return error.worded(ON_THE_PAGE)
        return chat

    def compute() -> _Compared:
        own = TemplateChoice(slot=MAIN, template=session.inputs.template)
        chats = list(map(attempt, [own, *others]))
        return _Compared(chats, _rows(chats))

    key = tuple((each["slot"], each["template"]) for each in others)
    return session.remember("templates", compute, key=key)


def _rows(chats: list[CheckedChat | str]) -> list[TurnRow]:
    columns = [None if isinstance(chat, str) else _by_turn(chat) for chat in chats]
    rows = []
    for place in sorted({place for column in columns for place in column or ()}):
        cells = [column.get(place, []) if column else [] for column in columns]
        readings = {
            tuple((stretch["text"], stretch["mark"]["trained"]) for stretch in cell)
            for cell, column in zip(cells, columns, strict=True)
            if column is not None
        }
        for stretch in (stretch for cell in cells for stretch in cell):
            stretch["text"] = shortened(stretch["text"], _LONGEST_STRETCH)
        rows.append(TurnRow(cells=cells, differs=len(readings) > 1))
    return rows


def _by_turn(chat: CheckedChat) -> dict[tuple[int, bool], list[MarkedText]]:
    """Keyed by the latest turn, and whether this is the template's own text after it."""
    places: dict[tuple[int, bool], list[MarkedText]] = {}
    latest = -1
    for ((start, end), turn, _), mark in marked_segments(chat):
        # A template may move a turn, and the column must still read in the order of its text.
        latest = latest if turn is None else max(latest, turn)
        stretch = MarkedText(text=chat.text[start:end], start=0, mark=mark)
        after = turn is None or (latest, True) in places
        places.setdefault((latest, after), []).append(stretch)
    return places


def _column(chat: CheckedChat | str, first: CheckedChat | str) -> ComparedTemplate:
    if isinstance(chat, str):
        return ComparedTemplate(problem=chat, tokens=0, trained=None, findings=[], verdict=None)
    trained = None
    with suppress(MaskError):
        trained = sum(chat.trained)
    return ComparedTemplate(
        problem="",
        tokens=len(chat.ids),
        trained=trained,
        findings=list(dict.fromkeys(finding.name for finding in chat.findings)),
        verdict=None if chat is first or isinstance(first, str) else _verdict(first, chat),
    )


def _verdict(first: CheckedChat, other: CheckedChat) -> TemplateVerdict:
    if first.text != other.text:
        return TemplateVerdict(kind="text", at=shared_length(first.text, other.text))
    if first.ids != other.ids:
        return TemplateVerdict(kind="ids", at=shared_length(first.ids, other.ids))
    try:
        if first.trained != other.trained:
            return TemplateVerdict(kind="mask", at=shared_length(first.trained, other.trained))
    except MaskError:
        return TemplateVerdict(kind="mask unknown", at=0)
    return TemplateVerdict(kind="same", at=0)


REQUESTS = (verdicts, rows)
