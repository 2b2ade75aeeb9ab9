"""Reading a conversation as people paste it: a list of messages, or a whole OpenAI request."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tokweb.chat.errors import ChatError
from tokweb.chat.messages import SHAREGPT_ROLES, Message

_EXAMPLE = '[{"role": "user", "content": "Hello"}]'
_MESSAGE_LISTS = ("messages", "conversations", "conversation", "input")
_ROLES = {
    **{role: role for role in ("system", "developer", "user", "assistant", "tool")},
    "human": "user",
    "gpt": "assistant",  # ShareGPT's names.
}


@dataclass(frozen=True)
class Conversation:
    """The arguments of `render_chat` that a request can carry."""

    messages: list[Message]
    tools: list[dict[str, Any]] | None = None
    variables: dict[str, Any] = field(default_factory=dict)
    add_generation_prompt: bool | None = None
    """None unless the request says."""

    def to_json(self) -> str:
        """A text that `read_conversation` reads back as this."""
        others = {
            "tools": self.tools,
            "chat_template_kwargs": self.variables or None,
            "add_generation_prompt": self.add_generation_prompt,
        }
        given = {key: value for key, value in others.items() if value is not None}
        request = {"messages": self.messages, **given} if given else self.messages
        return json.dumps(request, ensure_ascii=False, indent=2)


def read_conversation(text: str) -> Conversation:
    """Read JSON: messages, one message, a row of a data set, or a request with its tools.

    Settings that do not change the prompt, such as `temperature`, are passed over. A template in
    the request is never used.

    ```python
    read_conversation('{"model": "m", "messages": [{"role": "user", "content": "Hi"}]}').messages
    ```
    """
    request = _parsed(text.removeprefix("\ufeff"))
    if isinstance(request, list):
        request = {"messages": request}
    elif isinstance(request, dict) and "role" in request:
        request = {"messages": [request]}
    key = next((k for k in _MESSAGE_LISTS if isinstance(request, dict) and k in request), None)
    if key is None:
        raise ChatError(f'the JSON has no "messages": a conversation is like {_EXAMPLE}')
    listed = request[key]
    if key == "input" and isinstance(listed, str):
        listed = [{"role": "user", "content": listed}]
    if not isinstance(listed, list) or not listed:
        raise ChatError(f'"{key}" must be a list of one message or more, like {_EXAMPLE}')
    messages = [_message(turn, message) for turn, message in enumerate(listed)]
    if system := request.get("system") or request.get("instructions"):
        messages.insert(0, {"role": "system", "content": system})
    if request.get("continue_final_message"):
        raise ChatError("continue_final_message is only for AutoTokenizer.apply_chat_template")

    tools = _field(request, "tools", list)
    if functions := _field(request, "functions", list):
        tools = [*(tools or ()), *({"type": "function", "function": f} for f in functions)]
    variables = {k: request[k] for k in ("documents", "reasoning_effort") if request.get(k)}
    variables |= _field(request, "chat_template_kwargs", dict) or {}
    return Conversation(messages, tools, variables, _field(request, "add_generation_prompt", bool))


def _parsed(text: str) -> Any:
    if not text.strip():
        raise ChatError(f"there is no conversation: give JSON such as {_EXAMPLE}")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        advice = f"A conversation is like {_EXAMPLE}"
        if error.msg == "Extra data":
            advice = "Give one conversation; a data set of many is for audit"
        elif re.match(r"['“”]|None|True|False", text[error.pos :]):
            advice = "JSON takes straight double quotes, null, true and false: use json.dumps"
        place = f"line {error.lineno}, column {error.colno}"
        raise ChatError(f"the conversation is not JSON ({place}: {error.msg}). {advice}") from None
    except (RecursionError, ValueError):
        raise ChatError("the conversation is nested too deeply, or has an endless number") from None


def _field(request: dict[str, Any], key: str, kind: type) -> Any:
    value = request.get(key)
    if kind is list and isinstance(value, str):
        # Data sets keep tools as a string of JSON, so that every row has the same columns.
        with suppress(ValueError, RecursionError):
            value = json.loads(value or "null")
    if value is not None and not isinstance(value, kind):
        expected = {list: "a list", dict: "an object", bool: "true or false"}[kind]
        raise ChatError(f'"{key}" must be {expected}')
    return value


def _message(turn: int, given: Any) -> Message:
    if isinstance(given, list):
        raise ChatError("this is a list of conversations: give one of them")
    message = dict(given) if isinstance(given, dict) else {}
    if "role" not in message and {"from", "value"} <= message.keys():
        speaker = message.pop("from")
        speaker = SHAREGPT_ROLES.get(str(speaker).strip().lower(), speaker)
        message = {"role": speaker, "content": message.pop("value"), **message}
    role = message.get("role")
    if not isinstance(role, str):
        raise ChatError(f'turn {turn} has no "role": a conversation is like {_EXAMPLE}')
    message["role"] = _ROLES.get(role.strip().lower(), role)
    if isinstance(message.get("tool_calls"), list):
        message["tool_calls"] = list(map(_with_parsed_arguments, message["tool_calls"]))
    return message


def _with_parsed_arguments(call: Any) -> Any:
    """OpenAI sends a call's arguments as a string of JSON, and templates expect the object."""
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        arguments = json.loads(call["function"]["arguments"])
        if isinstance(arguments, dict):
            return {**call, "function": {**call["function"], "arguments": arguments}}
    return call
