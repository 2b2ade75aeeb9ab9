"""Laying a conversation's outline over its text, with the outlines kept for the next one."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from tokweb.chat.errors import MaskError, TemplateError
from tokweb.chat.framing import Markers
from tokweb.chat.outline import Habits, Outline
from tokweb.chat.placement import Placement
from tokweb.chat.skeleton import StandIn, keyword_pattern
from tokweb.chat.template import BoundTemplate
from tokweb.rows.meaning import Message

if TYPE_CHECKING:
    from tokweb.chat.sandbox import Template

Key = TypeVar("Key")
Value = TypeVar("Value")

# A data set has few shapes of conversation, so most rows need no second rendering.
_REMEMBERED = 256
_LONGEST_REMEMBERED = 20_000


class Locator:
    """Finds the turns in what one template renders, for one vocabulary."""

    def __init__(self, template: "Template", added_tokens: Iterable[str]) -> None:
        self._template = template
        self._added_tokens = added_tokens
        self.keywords = keyword_pattern(template.sought)
        self._habits: dict[str, Habits] = {}
        self._outlines: dict[tuple[Habits, str], Outline] = {}

    @cached_property
    def _written_tokens(self) -> list[str]:
        return [token for token in self._added_tokens if token in self._template.literals]

    def habits(self, bound: BoundTemplate) -> Habits:
        key = repr((bound.variables, bound.times))
        habits = self._habits.get(key)
        if habits is None:
            named = (bound.variables.get(name) for name in ("bos_token", "eos_token"))
            markers = Markers([*self._written_tokens, *(t for t in named if isinstance(t, str))])
            habits = _remember(self._habits, key, Habits(bound, markers))
        return habits

    def place(
        self, bound: BoundTemplate, messages: list[Message], prompted: bool, text: str
    ) -> Placement:
        """Find the messages in `text`, which is what they render to. Exact fits are tried first."""
        habits = self.habits(bound)
        for sparing, altered in ((False, False), (True, False), (False, True)):
            stand_in = StandIn(messages, self.keywords, sparing)
            try:
                outline = self._outline(habits, stand_in, prompted)
            except TemplateError:
                continue
            spans = outline.skeleton.fit(text, stand_in.pieces, altered)
            if spans is not None:
                return Placement(outline, stand_in, spans)
        raise MaskError("what the template writes around a message depends on the message's words")

    def _outline(self, habits: Habits, stand_in: StandIn, prompted: bool) -> Outline:
        shape = repr((stand_in.messages, prompted))
        outline = self._outlines.get((habits, shape))
        if outline is None:
            outline = Outline(habits, stand_in, prompted)
            if len(shape) + len(outline.skeleton.text) <= _LONGEST_REMEMBERED:
                _remember(self._outlines, (habits, shape), outline)
        return outline


def _remember(known: dict[Key, Value], key: Key, value: Value) -> Value:
    if len(known) >= _REMEMBERED:
        known.clear()
    known[key] = value
    return value
