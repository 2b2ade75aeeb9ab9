"""What a conversation holds that never reaches the text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tokweb.chat import MaskError, RenderedChat, TemplateError
from tokweb.chat.messages import plain
from tokweb.chat.skeleton import Piece, StandIn, placeholder, render_skeleton
from tokweb.chat.template import BoundTemplate
from tokweb.checks.fault import Fault, Faults, excerpt, renders_alike
from tokweb.checks.of_messages import functions_in, ignored_keys
from tokweb.checks.of_template import rewrites
from tokweb.checks.sequences import ChatSequence
from tokweb.results.words import escaped, examples, quoted
from tokweb.rows import Dropped, Message
from tokweb.rows.meaning import strings_in

_NAMES_FOR_CONTENT = ("content", "contents", "message", "parts", "text", "value")
_NAMES_FOR_TOOLS = ("tools", "functions")


class _Losses(NamedTuple):
    dropped: list[Dropped]
    earlier_reasoning: list[Dropped]
    """What the template would write if its turn were the last."""


_losses_of: WeakKeyDictionary[RenderedChat, _Losses] = WeakKeyDictionary()


def content_dropped(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    if chat.bound.variables.get("tools") and (what := _lost_of_the_tools(chat)):
        advice = "Describe them in the system message, or use a template that writes them."
        yield Fault(f"{what} never reach the text", None, advice)
    for item in _losses(chat).dropped:
        yield Fault(f"{_described(item)} never reaches the text", item.turn, _advice(chat, item))


def trained_reasoning_lost(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    for item in _losses(chat).earlier_reasoning:
        if item.turn in chat.trained_answers and not sequence.is_prompt:
            yield Fault(f"{_described(item)} is left out, since a later turn follows", item.turn)


def history_rewritten(sequence: ChatSequence) -> Faults:
    """Where no trained reasoning is lost, a change to an earlier turn does no harm."""
    chat = sequence.chat
    if any(trained_reasoning_lost(sequence)):
        return
    lost = _losses(chat).earlier_reasoning
    yield from (Fault(f"{_described(item)} is left out", item.turn) for item in lost)
    if not lost:
        yield from rewrites(chat)


def _described(item: Dropped) -> str:
    what = f"{'its' if item.whole else 'part of its'} {escaped(item.field)}"
    return f"{what} ({excerpt(item.text)})" if item.text else what


def _advice(chat: RenderedChat, item: Dropped) -> str:
    message = chat.messages[item.turn]
    if item.field.startswith('"'):
        is_tools = item.field.strip('"') in _NAMES_FOR_TOOLS
        return 'Give it as "tools", beside the messages.' if is_tools else 'Give it as "content".'
    if item.field == "content" and message["role"] == "system":
        return "Move it into the first user message, or use a template that writes it."
    if item.field == "content" and item.whole:
        other = "a list of parts" if isinstance(message["content"], str) else "a string"
        return f"Check that the template knows this role, or give the content as {other}."
    is_last = [item.turn] == chat.trained_answers[-1:]
    if is_last and _is_reasoning(chat, item) and _is_written_when_last(chat, item):
        return "End the conversation with this answer."
    return "Put it into the content as text, or use a template that writes it."


def _losses(chat: RenderedChat) -> _Losses:
    if chat not in _losses_of:
        _losses_of[chat] = _sorted_out(chat, _all_dropped(chat))
    return _losses_of[chat]


def _sorted_out(chat: RenderedChat, lost: list[Dropped]) -> _Losses:
    # In a prompt, every answer is an earlier one.
    last = None if chat.add_generation_prompt else max(chat.trained_answers, default=None)
    earlier = [item for item in lost if item.turn != last and _is_reasoning(chat, item)]
    # One try tells for all the turns. A template that never writes reasoning drops it outright.
    if earlier and not _is_written_when_last(chat, earlier[0]):
        earlier = [item for item in earlier if item.turn not in chat.trained_answers]
    rewritten = set(earlier)
    return _Losses([item for item in lost if item not in rewritten], earlier)


def _is_reasoning(chat: RenderedChat, item: Dropped) -> bool:
    message = chat.messages[item.turn]
    if message["role"] != "assistant":
        return False
    before_the_end = str(message.get("content")).rpartition("</think>")[0]
    return item.field == "reasoning" or (item.field == "content" and item.text in before_the_end)


def _is_written_when_last(chat: RenderedChat, item: Dropped) -> bool:
    try:
        return item.text in chat.bound.render(chat.messages[: item.turn + 1])
    except TemplateError:
        return item.turn < len(chat.messages) - 1


def _all_dropped(chat: RenderedChat) -> list[Dropped]:
    try:
        pieces = chat.placement.stand_in.pieces
        lost = chat.placement.lost_pieces(chat.whole_text)
    except MaskError:
        pieces = StandIn(chat.messages, chat.locator.keywords, sparing=False).pieces
        lost = [
            (p, False) for p in pieces if p.field != "media" and not _occurs(p, chat.whole_text)
        ]
    found: dict[tuple[int, str, bool], Dropped] = {}
    for item in chain(chat.conversation.dropped, _dropped_structure(chat), _misnamed_content(chat)):
        found.setdefault((item.turn, item.field, False), item)
    if lost:
        missing = {id(piece) for piece, wholly in lost if wholly}
        shown = {(piece.turn, piece.field) for piece in pieces if id(piece) not in missing}
        for (turn, field, text, _), _ in lost:
            item = Dropped(turn, field, text, (turn, field) not in shown)
            found.setdefault((turn, field, _is_reasoning(chat, item)), item)
    return sorted(found.values())


def _occurs(piece: Piece, text: str) -> bool:
    """Whether the piece's words are in the text, however it is escaped or cased."""
    folded = text.casefold()
    words = re.findall(r"[^\W_]+", piece.text.casefold())
    return all(word in folded or (not word.isascii() and "\\u" in text) for word in words)


def _dropped_structure(chat: RenderedChat) -> Iterator[Dropped]:
    """What has no text to follow: images and the like, and the names of tool calls."""
    ignored: dict[str, bool] = {}
    for turn, message in enumerate(chat.messages):
        for kind in _other_part_types(message.get("content")):
            if kind not in ignored:
                ignored[kind] = renders_alike(chat, _without_parts(chat.messages, kind))
            if ignored[kind]:
                yield Dropped(turn, kind, "", True)
        for function in functions_in([message], "tool_calls") if "tool_calls" in message else ():
            name = function.get("name")
            if isinstance(name, str) and name not in _answer_text(chat, turn):
                yield Dropped(turn, "tool call", name, True)


def _misnamed_content(chat: RenderedChat) -> Iterator[Dropped]:
    """Words under a key such as `text`. Many templates write a missing `content` as nothing."""
    for key in ignored_keys(chat):
        for turn, message in enumerate(chat.messages):
            is_content = str(key).lower() in _NAMES_FOR_CONTENT and not message.get("content")
            text = " ".join(strings_in(message.get(key)))
            if text and (is_content or key in _NAMES_FOR_TOOLS):
                yield Dropped(turn, f'"{key}"', text, True)


def _answer_text(chat: RenderedChat, turn: int) -> str:
    with suppress(MaskError):
        outline = chat.placement.outline
        if answer := outline.answers.get(turn):
            return outline.skeleton.text[answer.header : answer.end]
    return chat.whole_text


def _other_part_type(part: Any) -> str | None:
    kind = part.get("type") if isinstance(part, dict) else None
    return kind if isinstance(kind, str) and kind not in ("text", "thinking") else None


def _other_part_types(content: Any) -> Iterable[str]:
    return filter(None, map(_other_part_type, content)) if isinstance(content, list) else ()


def _without_parts(messages: list[Message], kind: str) -> list[Message]:
    return [
        {**message, "content": [part for part in content if _other_part_type(part) != kind]}
        if isinstance(content := message.get("content"), list)
        else message
        for message in messages
    ]


def _lost_of_the_tools(chat: RenderedChat) -> str | None:
    """A message may happen to name a tool, so the tools are marked and rendered once more."""
    variables = {**chat.bound.variables, "tools": plain(chat.bound.variables["tools"])}
    functions = functions_in([variables], "tools")
    names = [str(function.get("name")) for function in functions]
    marks: dict[str, dict[int, str]] = {"name": {}, "description": {}}
    for at, function in enumerate(functions):
        for offset, key in enumerate(marks):
            if isinstance(function.get(key), str) and function[key].strip():
                marks[key][at] = placeholder(2 * at + offset)
                function[key] = marks[key][at] + function[key]
    bound = BoundTemplate(chat.bound.template, variables, chat.bound.times)
    try:
        text = render_skeleton(bound, chat.messages, chat.add_generation_prompt)
    except TemplateError:
        # The template looks each call's tool up by its name, so it does read them.
        return None
    if text == chat.whole_text:
        return "the tools"
    for key, what in (("name", "the tools"), ("description", "the descriptions of")):
        if lost := [names[at] for at, mark in marks[key].items() if mark not in text]:
            return f"{what} {examples(lost, quoted)}"
    return None
