"""The tests of what a conversation's author wrote."""

import re
from contextlib import suppress
from typing import Any

from tokweb.chat import MaskError, RenderedChat
from tokweb.checks.fault import Fault, Faults, renders_alike, turn_markers
from tokweb.checks.landmarks import BARRED
from tokweb.checks.sequences import ChatSequence
from tokweb.results.words import quoted
from tokweb.rows import Message, Repair
from tokweb.rows.fitting import parsed_arguments
from tokweb.rows.meaning import REASONING_KEYS, WEIGHT_KEYS, strings_in
from tokweb.rows.turns import TOOL_ROLES, USUAL_ROLES

_BRACKETED = re.compile(r"<.+>|\[.+\]")
_THINKING_BLOCK = re.compile(r"\A\s*<think>.*</think>", re.DOTALL)
_WRITTEN_KEYS = ("content", "tool_calls", "tool_responses", *REASONING_KEYS)
_FULL_WEIGHTS = ("1", "1.0", "true")
_WHOLE_WEIGHTS = ("0", "0.0", "false", *_FULL_WEIGHTS)
_READ_KEYS = frozenset({"role", *_WRITTEN_KEYS, *WEIGHT_KEYS})


def repaired(sequence: ChatSequence) -> Faults:
    if not sequence.row.is_converted:
        yield from (Fault(each.what, each.turn) for each in _repairs_within(sequence.chat))


def converted(sequence: ChatSequence) -> Faults:
    if sequence.row.is_converted:
        changes = {r.what: None for r in _repairs_within(sequence.chat) if r.is_for_the_template}
        yield Fault("; ".join([f"it is made into messages from {sequence.row.shape}", *changes]))


def _repairs_within(chat: RenderedChat) -> list[Repair]:
    """One of a row's sequences may hold only its first turns."""
    return [r for r in chat.conversation.repairs if (r.turn or 0) < len(chat.messages)]


def malformed_preference(sequence: ChatSequence) -> Faults:
    if not sequence.side:
        return
    start, messages = sequence.chat.conversation.prompt_turns, sequence.chat.messages
    if all(message["role"] == "system" for message in messages[:start]):
        yield Fault("the two conversations share no question")
    elif start == len(messages) or messages[start]["role"] != "assistant":
        yield Fault("what follows the prompt is no answer", min(start, len(messages) - 1))


def empty_question(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    lost = {item.turn for item in chat.conversation.dropped}
    for turn, message in enumerate(chat.messages):
        is_asked = message["role"] == "user" or message["role"] in TOOL_ROLES
        if is_asked and _has_no_text(message) and not (turn in lost or sequence.is_empty):
            yield Fault("it has no text", turn)


def malformed_reasoning(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    for turn in chat.trained_answers:
        message = chat.messages[turn]
        content = message.get("content")
        if not isinstance(content, str) or not content.lstrip().startswith("<think>"):
            continue
        if message.get("reasoning_content"):
            yield Fault("it has reasoning both in a field of its own and in its content", turn)
        elif "</think>" not in content and not (
            chat.is_left_open and turn == len(chat.messages) - 1
        ):
            yield Fault("its <think> is never closed", turn)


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
        if _has_no_text(chat.messages[turn]) and not (is_open or turn in lost or sequence.is_empty):
            yield Fault("it has neither an answer nor a call", turn)


def _has_no_text(message: Message) -> bool:
    content = message.get("content")
    if isinstance(content, str):
        is_answer = message["role"] == "assistant"
        is_blank = not (_THINKING_BLOCK.sub("", content) if is_answer else content).strip()
    elif "content" in message:
        # A tool's result may be any JSON, such as a number or an empty list.
        is_blank = message["role"] not in TOOL_ROLES and not any(
            map(str.strip, strings_in(content))
        )
    else:
        # Words under another key are found as dropped content, if the template does not read them.
        is_blank = message.keys() <= _READ_KEYS | {"name", "tool_call_id"}
    return is_blank and not message.get("tool_calls")


def malformed_call(sequence: ChatSequence) -> Faults:
    for turn, message in enumerate(sequence.chat.messages):
        for function in functions_in([message], "tool_calls") if "tool_calls" in message else ():
            written = function.get("arguments")
            if not function.get("name"):
                yield Fault("a call has no name", turn)
            elif isinstance(written, str) and _is_broken_json(written):
                yield Fault(f"a call's arguments are no JSON object: {quoted(written)}", turn)


def _is_broken_json(arguments: str) -> bool:
    """A tool such as a Python interpreter is rightly given plain text."""
    is_meant_as_json = arguments.lstrip().startswith(("{", '"{', "[{"))
    return is_meant_as_json and parsed_arguments(arguments) is None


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


def unread_in(sequence: ChatSequence) -> list[str]:
    """What its messages hold that has no effect, for the note on fields that were not read."""
    chat = sequence.chat
    weights = [
        (key, m[key]) for m in chat.messages if len(m) > 2 for key in WEIGHT_KEYS if key in m
    ]
    # A turn is trained or it is not, so there is no half weight; and DPO leaves no answer out.
    honoured = _FULL_WEIGHTS if sequence.side and _has_untrained_answer(chat) else _WHOLE_WEIGHTS
    keys = [key for key, weight in weights if str(weight).lower() not in honoured]
    return [f"messages[].{key}" for key in (*ignored_keys(chat), *keys)]


def _has_untrained_answer(chat: RenderedChat) -> bool:
    after_prompt = [at for at in chat.conversation.answers if at >= chat.conversation.prompt_turns]
    return after_prompt != chat.trained_answers


def ignored_keys(chat: RenderedChat) -> list[str]:
    """The keys of its messages that hold something, and without which the text is the same."""
    filled = (key for m in chat.messages if len(m) > 2 or "content" not in m for key in m if m[key])
    keys = [key for key in dict.fromkeys(filled) if key not in _READ_KEYS]

    def is_ignored(key: str) -> bool:
        rest = [{k: v for k, v in message.items() if k != key} for message in chat.messages]
        return renders_alike(chat, rest)

    return list(filter(is_ignored, keys))


def typed_special_token(sequence: ChatSequence) -> Faults:
    chat, landmarks = sequence.chat, sequence.landmarks
    typable = landmarks.typable
    present = sorted(sequence.added_ids & typable.keys())
    # Most rows hold nothing but the text of their turns, and that spells no token.
    if _is_only_text(chat) and not any(typable[id] in w for id in present for w in sequence.words):
        return
    by_turn = ["\0".join(strings_in(list(message.values()), True)) for message in chat.messages]
    read = chat.bound.template.variables_read
    # A variable such as eos_token is there to name a token.
    variables = chat.conversation.variables.items()
    given = [value for name, value in variables if name in read and not name.endswith("_token")]
    beside = {
        "a tool's description": "\0".join(strings_in(chat.conversation.tools, True)),
        "a variable": "\0".join(strings_in(given, True)),
    }
    everything = "\0".join([*by_turn, *beside.values()])
    for id in (id for id in present if typable[id] in everything):
        token = typable[id]
        # DeepSeek's <｜User｜> is not marked special, and forges a turn all the same.
        forges_a_turn = landmarks.added[id].special or token in turn_markers(chat)
        if not (forges_a_turn or _is_marker(chat, token)):
            continue
        said = f"{quoted(token)}, which is read as the token itself"
        for turn, message in enumerate(chat.messages):
            if _is_expected(token, message["role"], forges_a_turn):
                continue
            if token in by_turn[turn] and token in _turn_text(chat, turn):
                yield Fault(f"it holds {said}", turn)
        yield from (
            Fault(f"{owner} holds {said}") for owner, text in beside.items() if token in text
        )


def _is_only_text(chat: RenderedChat) -> bool:
    return not (chat.conversation.tools or chat.conversation.variables) and all(
        len(m) == 2 and isinstance(m.get("content"), str) and m["role"] in USUAL_ROLES
        for m in chat.messages
    )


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
