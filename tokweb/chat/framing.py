"""How a template frames an assistant's turn, learned from a conversation of three placeholders."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tokweb.chat.errors import MaskError, TemplateError
from tokweb.chat.skeleton import placeholder, render_skeleton
from tokweb.chat.template import BoundTemplate
from tokweb.pipeline.prefixes import shared_length
from tokweb.rows.meaning import Message

_MARKER_SHAPE = r"<<?[^<>\s]{1,60}>>?|\[/?[A-Z_]{2,60}\]"
_THINKING = re.compile(r"[<\[][^<>\[\]\s]*think", re.IGNORECASE)


class Markers:
    """Finds a template's markers: the added tokens that it uses, and what looks like one."""

    def __init__(self, tokens: Iterable[str]) -> None:
        known = sorted({token for token in tokens if token.strip()}, key=len, reverse=True)
        marker = "|".join([*map(re.escape, known), _MARKER_SHAPE])
        self.pattern = re.compile(marker)
        self._units = re.compile(rf"{marker}|\w+|(?s:.)")

    def units(self, text: str) -> list[str]:
        """`text` as markers, words and single characters."""
        return self._units.findall(text)

    def shared(self, a: str, b: str) -> str:
        """The start that both have, in whole units: `<|user|>` and `<|tool|>` share nothing."""
        units = self.units(a)
        return "".join(units[: shared_length(units, self.units(b))])


class Framing(NamedTuple):
    """Any of these may be empty."""

    prompt: str
    """What `add_generation_prompt` adds, such as `<|assistant|><think>`."""
    header: str
    """What every assistant turn starts with, such as `<|assistant|>`."""
    end_markers: tuple[str, ...]
    """The end-of-turn token of the last turn, and that of earlier ones if it is another."""
    trailer: str
    """What follows the last turn's end-of-turn token."""
    markers: frozenset[str]
    """All those that part one turn from the next."""
    epilogue: str = ""
    """What the template writes after any last turn and before the prompt, such as instructions."""


def before_thinking(text: str) -> str:
    return _THINKING.split(text, maxsplit=1)[0]


def learn_framing(bound: BoundTemplate, markers: Markers) -> Framing:
    # Some templates read only content parts, and some insist on a system message.
    for system in (False, True):
        for parts in (False, True):
            try:
                return _learn(bound, markers, _sample(system, parts))
            except (TemplateError, _NotShown):
                continue
    raise MaskError("the template does not render a plain question and its answer")


class _NotShown(Exception):
    """The template left out a message of the sample."""


def _sample(system: bool, parts: bool) -> list[Message]:
    texts = [("user", placeholder(0)), ("assistant", placeholder(1)), ("user", placeholder(2))]
    return [
        {"role": role, "content": [{"type": "text", "text": text}] if parts else text}
        for role, text in [("system", "Be brief.")] * system + texts
    ]


def _learn(bound: BoundTemplate, markers: Markers, sample: list[Message]) -> Framing:
    def after(number: int, messages: list[Message], prompted: bool = False) -> str:
        """The template's text between one placeholder and the next."""
        text = render_skeleton(bound, messages, prompted).partition(placeholder(number + 1))[0]
        _, found, rest = text.rpartition(placeholder(number))
        if not found:
            raise _NotShown
        return rest

    question_end = after(0, sample[:-2])
    prompted = after(0, sample[:-2], prompted=True)
    last_end = after(1, sample[:-1])
    try:
        opening, earlier_end = after(0, sample), after(1, sample)
    except (TemplateError, _NotShown):  # The template shows one exchange at most.
        opening, earlier_end = after(0, sample[:-1]), last_end

    epilogue = _epilogue(question_end, prompted, opening, last_end)
    question_end, prompted, last_end = (
        without_last(epilogue, text) for text in (question_end, prompted, last_end)
    )

    own = markers.pattern.findall(markers.shared(last_end, earlier_end))
    if prompted == question_end == last_end and own[1:] and prompted == opening != earlier_end:
        # The template ends every text with the generation prompt, asked for or not.
        own = own[:1]
        question_end = "".join(prompted.partition(own[0])[:2])
    if not own and markers.pattern.search(last_end):
        # The last turn ends in its own way: gpt-oss has <|return|> there, and <|end|> elsewhere.
        own = markers.pattern.findall(last_end)[:1]
        end_markers = (*own, *markers.pattern.findall(earlier_end)[:1])
    else:
        end_markers = tuple(own[-1:])

    prompt = prompted[len(markers.shared(question_end, prompted)) :].lstrip()
    opening_own = opening[len(markers.shared(question_end, opening)) :].lstrip()
    return Framing(
        prompt=prompt,
        header=before_thinking(markers.shared(prompt, opening_own) if prompt else opening_own),
        end_markers=end_markers,
        trailer=last_end.partition(end_markers[0])[2] if end_markers else "",
        markers=frozenset(
            markers.pattern.findall(before_thinking(opening) + last_end + earlier_end)
        ),
        epilogue=epilogue,
    )


def _epilogue(question_end: str, prompted: str, opening: str, last_end: str) -> str:
    """What stands between a question and the prompt, but not between it and its answer."""
    header = before_thinking(prompted.removeprefix(question_end)).strip()
    if not (header and prompted.startswith(question_end) and header in opening):
        return ""
    closing = opening[: opening.rindex(header)]
    rest = question_end[len(closing) :] if question_end.startswith(closing) else ""
    return rest if rest.strip() and last_end.endswith(rest) else ""


def without_last(part: str, text: str) -> str:
    """`text` without the last occurrence of `part`, if it has one."""
    return "".join(text.rsplit(part, 1)) if part else text
