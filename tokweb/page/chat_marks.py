"""In Chat mode, whose turn each token of the row belongs to, and whether it is trained."""

from typing import TYPE_CHECKING, TypedDict

from tokweb.encoding import Encoding
from tokweb.errors import SettingError
from tokweb.page.batch import batch_of
from tokweb.page.session import Session

if TYPE_CHECKING:
    from tokweb.chat import ChatLayout


class TurnMark(TypedDict):
    """Where a token, or a stretch of the rendered text, stands in the conversation."""

    turn: int | None
    """None for padding and the template's own text."""
    role: str
    """In place of a role: `template`, `padding`, or nothing if the turns cannot be told."""
    trained: bool


def layout_of(session: Session, encoding: Encoding, window: int = 0) -> "ChatLayout | None":
    """The labels and turns of the row, or of one of its overflow windows. None in Text mode."""
    chat = session.chat
    if chat is None:
        return None
    truncation = batch_of(session).tokenizer.spec.truncation
    return session.remember(
        f"chat layout {window}", lambda: chat.lay_out(encoding, truncation, window)
    )


def labels_of(session: Session) -> list[int]:
    """Those of the ids on screen. Where the mask cannot be told, `MaskError` says why."""
    layout = layout_of(session, batch_of(session)[0].encoding)
    if session.chat is None or layout is None:
        raise SettingError("Only a conversation has labels.")
    return session.chat.labels if layout.labels is None else layout.labels


def trained_count(session: Session, encoding: Encoding) -> int | None:
    """None in Text mode, and where the mask cannot be told."""
    layout = layout_of(session, encoding)
    if layout is None or layout.labels is None:
        return None
    return sum(label >= 0 for label in layout.labels)


def turn_marks(session: Session, encoding: Encoding, start: int, end: int) -> list[TurnMark]:
    """Those of tokens `start` to `end` of the row. Empty in Text mode."""
    chat, layout = session.chat, layout_of(session, encoding)
    if chat is None or layout is None:
        return []
    marks = []
    for at, attended in enumerate(encoding.attention_mask[start:end], start):
        turn = layout.turns[at] if layout.turns else None
        if turn is not None:
            role = chat.messages[turn]["role"]
        else:
            role = "padding" if not attended else "template" if layout.turns else ""
        trained = layout.labels is not None and layout.labels[at] >= 0
        marks.append(TurnMark(turn=turn, role=role, trained=trained))
    return marks
