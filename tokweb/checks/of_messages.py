"""The tests of what a conversation's author wrote."""

import re
from contextlib import suppress
from typing import Any

from tokweb.chat import MaskError, RenderedChat
from tokweb.checks.fault import Fault, Faults, turn_markers
from tokweb.checks.landmarks import BARRED
from tokweb.checks.sequences import ChatSequence
from tokweb.results.words import quoted
from tokweb.rows import Message
from tokweb.rows.fitting import parsed_arguments
from tokweb.rows.meaning import REASONING_KEYS, WEIGHT_KEYS, strings_in
from tokweb.rows.turns import TOOL_ROLES, USUAL_ROLES

_BRACKETED = re.compile(r"<.+>|\[.+\]")
_THINKING_BLOCK = re.compile(r"\A\s*<think>.*</think>", re.DOTALL)
_WRITTEN_KEYS = ("content", "tool_calls", "tool_responses", *REASONING_KEYS)
_WHOLE_WEIGHTS = ("0", "0.0", "false", "1", "1.0", "true")
_READ_KEYS = frozenset({"role", *_WRITTEN_KEYS, *WEIGHT_KEYS})


def repaired(sequence: ChatSequence) -> Faults:
    if not sequence.row.is_converted:
        yield from _repairs(sequence.chat)


def converted(sequence: ChatSequence) -> Faults:
    if sequence.row.is_converted:
        yield Fault(f"it is read from {sequence.row.shape}, and made into messages")


def _repairs(chat: RenderedChat) -> Faults:
    # Each sequence of a row may hold only its first turns.
    within = (
        repair for repair in chat.conversation.repairs if (repair.turn or 0) < len(chat.messages)
    )
    return (Fault(what, turn) for turn, what in within)


def unknown_role(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    for turn, message in enumerate(chat.messages):
        role = message["role"]
        if role not in USUAL_ROLES and role not in chat.bound.template.sought:
            yield Fault(
                "neither tokweb nor the template knows this role, so it is not trained", turn
            )


def empty_answer(sequence: ChatSequence) -> Faults:
    if sequence.side != "rejected":
        yield from _empty_answers(sequence)


def empty_rejected_answer(sequence: ChatSequence) -> Faults:
    if sequence.side == "rejected":
        yield from _empty_answers(sequence)


def _empty_answers(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    lost = {item.turn for item in chat.conversation.dropped}
    for turn in chat.trained_answers:
        is_open = sequence.is_prompt and chat.is_left_open and turn == len(chat.messages) - 1
        if _has_no_answer(chat.messages[turn]) and not (
            is_open or turn in lost or sequence.is_empty
        ):
            yield Fault("it has neither an answer nor a call", turn)


def _has_no_answer(message: Message) -> bool:
    content = message.get("content")
    if isinstance(content, str):
        is_blank = not _THINKING_BLOCK.sub("", content).strip()
    elif "content" in message:
        is_blank = not any(map(str.strip, strings_in(content)))
    else:
        # Words under another key are found as dropped content, if the template does not read them.
        is_blank = message.keys() <= _READ_KEYS | {"name"}
    return is_blank and not message.get("tool_calls")


def malformed_call(sequence: ChatSequence) -> Faults:
    for turn in sorted(sequence.chat.conversation.parsed_calls):
        for function in functions_in(sequence.chat.messages[turn : turn + 1], "tool_calls"):
            written = function.get("arguments")
            # A tool such as a Python interpreter is rightly given plain text.
            if not isinstance(written, str) or not written.lstrip().startswith(("{", '"{')):
                continue
            if parsed_arguments(written) is None:
                yield Fault(f"a call's arguments are no JSON object: {quoted(written)}", turn)


def functions_in(holders: list[Message], key: str) -> list[dict[str, Any]]:
    """The functions of the tools or the calls that are listed under `key`, wrapped or not."""
    lists = (holder.get(key) for holder in holders)
    items = (item for found in lists if isinstance(found, list) for item in found)
    functions = (item.get("function", item) for item in items if isinstance(item, dict))
    return [function for function in functions if isinstance(function, dict)]


def unused_variable(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    for name, value in chat.conversation.variables.items():
        is_unset = value is None or name == "continue_final_message"
        if not is_unset and name not in chat.bound.template.variables_read:
            yield Fault(f"the template never reads {quoted(str(name))}")


def unread_keys(chat: RenderedChat) -> list[str]:
    """The keys of its messages that hold something, and that nothing looks at."""
    source = chat.bound.template.source
    keys = {key: None for m in chat.messages if len(m) > 2 for key in m if m[key] not in ("", [])}
    unread = [key for key in keys if key not in _READ_KEYS and str(key) not in source]
    weights = (
        (key, m[key]) for m in chat.messages if len(m) > 2 for key in WEIGHT_KEYS if key in m
    )
    # A turn is trained or it is not: there is no half weight.
    unread += {key: None for key, weight in weights if str(weight).lower() not in _WHOLE_WEIGHTS}
    return [f"messages[].{key}" for key in unread]


def typed_special_token(sequence: ChatSequence) -> Faults:
    chat, landmarks = sequence.chat, sequence.landmarks
    tools = list(strings_in(chat.conversation.tools))
    everything = "\0".join([*sequence.words, *tools])
    typable = landmarks.typable
    for id in sorted(
        id for id in sequence.added_ids if id in typable and typable[id] in everything
    ):
        token = typable[id]
        # DeepSeek's <｜User｜> is not marked special, and forges a turn all the same.
        forges_a_turn = landmarks.added[id].special or token in turn_markers(chat)
        if not (forges_a_turn or _is_marker(chat, token)):
            continue
        said = f"{quoted(token)}, which is read as the token itself"
        for turn, message in enumerate(chat.messages):
            if _is_expected(token, message["role"], forges_a_turn):
                continue
            written = strings_in([message.get(key) for key in _WRITTEN_KEYS])
            if any(token in words for words in written) and token in _turn_text(chat, turn):
                yield Fault(f"it holds {said}", turn)
        if any(token in words for words in tools):
            yield Fault(f"a tool's description holds {said}")


def _is_marker(chat: RenderedChat, token: str) -> bool:
    """Gemma has HTML's tags as added tokens, and people may add words: neither marks anything."""
    is_written = _BRACKETED.fullmatch(token) and token in chat.bound.template.literals
    return bool(is_written or BARRED.fullmatch(token))


def _is_expected(token: str, role: str, forges_a_turn: bool) -> bool:
    """An answer may hold its own reasoning and calls, and a system prompt may explain them."""
    if role == "user" or role in TOOL_ROLES:
        return False
    return not forges_a_turn or (role == "assistant" and "think" in token.lower())


def _turn_text(chat: RenderedChat, turn: int) -> str:
    with suppress(MaskError):
        return chat.turns[turn].text
    return chat.text
