"""What a test gives, and what the tests of a chat share."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from tokweb.chat import MaskError, RenderedChat, TemplateError
from tokweb.chat.outline import Outline
from tokweb.chat.skeleton import PLACEHOLDER
from tokweb.rows import Message

Fact = TypeVar("Fact")

EXCERPT = 40


class Fault(NamedTuple):
    """One sighting. Turns with the same detail share a finding."""

    detail: str
    """What exactly is so, as a clause that can follow the name of a row or of a turn."""
    turn: int | None = None
    advice: str = ""
    """What to do, where the test knows better than the table."""


Faults = Iterable[Fault]


def excerpt(text: str) -> str:
    """The start of a text or of a skeleton, in quotes."""
    return repr(PLACEHOLDER.sub("…", text[:EXCERPT]) + "…" * (len(text) > EXCERPT))


def once_per_outline(find: Callable[[RenderedChat], Fact]) -> Callable[[RenderedChat], Fact]:
    """For a fact that does not depend on the messages' words, so that many rows share it."""
    known: WeakKeyDictionary[Outline, Fact] = WeakKeyDictionary()

    @wraps(find)
    def remembered(chat: RenderedChat) -> Fact:
        outline = chat.placement.outline
        if outline not in known:
            known[outline] = find(chat)
        return known[outline]

    return remembered


def renders_alike(chat: RenderedChat, messages: list[Message]) -> bool:
    """Whether these other messages give the same text."""
    try:
        return chat.bound.render(messages, chat.add_generation_prompt) == chat.whole_text
    except TemplateError:
        return False


def turn_markers(chat: RenderedChat) -> frozenset[str]:
    """The markers that part one turn from the next, as far as they can be told."""
    try:
        return chat.placement.outline.habits.framing.markers
    except MaskError:
        return frozenset()


def turn_at(chat: RenderedChat, at: int) -> int | None:
    """The turn that holds the skeleton's character `at`, or else the next one."""
    cuts = chat.placement.outline.segments
    ends = [*(start for start, _ in cuts[1:]), at + 1]
    later = (turn for (_, turn), end in zip(cuts, ends, strict=True) if end > at)
    return next((turn for turn in later if turn is not None), len(chat.messages) - 1)
