"""One message, with its role and its calls under the names that templates know."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from tokweb.results.words import quoted
from tokweb.rows.fields import folded
from tokweb.rows.meaning import Message
from tokweb.rows.values import BadRow, as_list, deeply_from_frame, kind_of

USUAL_ROLES = frozenset({"system", "developer", "user", "assistant", "tool"})
TOOL_ROLES = ("tool", "observation", "function", "ipython")
"""The names of a tool's turn. Templates differ on it, so `fitted` settles which is used."""

_ROLES = {
    "human": "user",
    **dict.fromkeys(("gpt", "chatgpt", "bing", "bard", "model", "ai", "bot"), "assistant"),
    "chatbot": "assistant",
    "function_response": "tool",
    "tool_response": "tool",
}
# Each is in use both as a role and as a key.
_NAMES_OF_A_CALL = ("function_call", "tool_call")
_KNOWN_KEYS = frozenset(
    {"role", "content", "from", "value", "name", "tool_calls", "function_call", "weight"}
    | {"tool_call_id", "reasoning_content", "thinking", "reasoning"}
)
_THINKING_FIRST = re.compile(r"\s*<think>(.*?)</think>", re.DOTALL)


class ReadTurn(NamedTuple):
    """A message, and what was done to read it."""

    message: Message
    repairs: tuple[str, ...] = ()
    has_parsed_calls: bool = False


def read_turns(name: str, value: Any) -> list[ReadTurn]:
    """A list of messages, which errors call `name`."""
    return [_turn(name, at, item) for at, item in enumerate(as_list(name, value))]


def turn_of(role: str, content: str | list[Any]) -> ReadTurn:
    """A message made from a field that holds only its text."""
    return ReadTurn({"role": role, "content": content})


def calls_in(name: str, written: Any) -> list[dict[str, Any]]:
    """The `tool_calls` for one or more `{"name", "arguments"}`, which may be JSON text."""
    found = written
    if isinstance(written, str):
        try:
            found = json.loads(
                written.strip().removeprefix("<tool_call>").removesuffix("</tool_call>")
            )
        except ValueError:
            raise BadRow(f"{name} is a call, but is not JSON: {quoted(written)}") from None
    calls = found if isinstance(found, list) else [found]
    functions = [call.get("function", call) if isinstance(call, dict) else None for call in calls]
    if not calls or not all(
        isinstance(f, dict) and isinstance(f.get("name"), str) for f in functions
    ):
        raise BadRow(f'{name} is a call with no "name"')
    return list(map(as_function, calls))


def as_function(item: Any) -> Any:
    """A tool or a call in OpenAI's wrapping, which templates expect."""
    is_bare = isinstance(item, dict) and "name" in item and "function" not in item
    return {"type": "function", "function": item} if is_bare else item


def _turn(name: str, at: int, item: Any) -> ReadTurn:
    if type(item) is dict and len(item) == 2 and type(item.get("content")) is str:
        role = item.get("role")
        if type(role) is str and role in USUAL_ROLES:
            return ReadTurn(item)
    place = f"{name}[{at}]"
    if not isinstance(item, Mapping):
        raise BadRow(f"{place} is {kind_of(item)}, not a message")
    repairs: list[str] = []
    given = _with_usual_keys(place, deeply_from_frame(item), repairs)
    message = {key: value for key, value in given.items() if value is not None}
    if not isinstance(message.get("role"), str):
        raise BadRow(f'{place} has no "role"')
    if not isinstance(message.get("content"), str | list | dict | None):
        raise BadRow(f"the content of {place} is {kind_of(message['content'])}, not text")
    has_parsed_calls = _read_calls(place, message, repairs)
    _read_role(message, repairs)
    if message.get("tool_calls") and "content" in given and "content" not in message:
        message["content"] = ""
        repairs.append("the null content beside its call is read as an empty text")
    return ReadTurn(message, tuple(repairs), has_parsed_calls)


def _with_usual_keys(place: str, item: Message, repairs: list[str]) -> Message:
    message: Message = {}
    for key, value in item.items():
        usual = folded(key) if folded(key) in _KNOWN_KEYS else key
        if value is None:
            message.setdefault(usual, None)
            continue
        if message.get(usual) is not None:
            raise BadRow(f"{place} has {quoted(usual)} twice, in different spellings")
        if usual != key:
            repairs.append(f"the key {quoted(key)} is read as {quoted(usual)}")
        message[usual] = value
    if message.get("role") is not None or not isinstance(message.get("from"), str):
        return message
    repairs.append("ShareGPT's 'from' and 'value' are read as 'role' and 'content'")
    message.pop("role", None)
    texts = [text for key in ("value", "content") if (text := message.pop(key, None)) is not None]
    if len(texts) == 2 and texts[0] != texts[1]:
        raise BadRow(f"{place} has one text under 'value', and another under 'content'")
    content = texts[0] if texts else None
    return {"role": message.pop("from"), "content": content, **message}


def _read_calls(place: str, message: Message, repairs: list[str]) -> bool:
    """Put any call under `tool_calls`. True if it was parsed from text."""
    written = message.get("tool_calls")
    if isinstance(written, str | dict):
        message["tool_calls"] = calls_in(place, written) if written not in ("", "[]") else []
        repairs.append("its 'tool_calls' is read as a list of calls")
    for key in _NAMES_OF_A_CALL:
        if call := message.pop(key, None):
            written = call
            message["tool_calls"] = [*message.get("tool_calls", ()), *calls_in(place, call)]
            message.setdefault("content", "")
            repairs.append(f"its {quoted(key)} is read as 'tool_calls'")
    if folded(message["role"]) in _NAMES_OF_A_CALL:
        repairs.append(f"the role {quoted(message['role'])} is read as the assistant's call")
        message["role"] = "assistant"
        if not message.get("tool_calls"):
            written = message.get("content")
            if isinstance(written, str) and (thought := _THINKING_FIRST.match(written)):
                message["reasoning_content"], written = thought[1].strip(), written[thought.end() :]
            message |= {"content": "", "tool_calls": calls_in(place, written)}
    return isinstance(written, str)


def means_assistant(role: str) -> bool:
    """Whether a turn of this role is read as the assistant's."""
    return _ROLES.get(folded(role), folded(role)) in ("assistant", *_NAMES_OF_A_CALL)


def _read_role(message: Message, repairs: list[str]) -> None:
    given = message["role"]
    role = _ROLES.get(folded(given), folded(given))
    # Any other role may be a name that the template prints, so it keeps its letter case.
    if role != given and (role in USUAL_ROLES or role in TOOL_ROLES):
        message["role"] = role
        repairs.append(f"the role {quoted(given)} is read as {quoted(role)}")
