"""What a template is given: messages, tools and variables as plain JSON-like data."""

import dataclasses
import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from tokweb.chat.errors import ChatError
from tokweb.rows.meaning import REASONING_KEYS, Message

_SCALARS = frozenset({str, int, float, bool, type(None)})


def plain(value: Any) -> Any:
    """A copy of `value` that holds no object with methods of its own for a template to call."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, (dict, Mapping)):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    # A member of an enum of strings or numbers stands for its value, whatever it prints as.
    for kind, exact in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
        if isinstance(value, kind):
            return exact(value)  # type: ignore[arg-type]
    if any(kind.__name__ == "generic" for kind in type(value).__mro__):  # A NumPy scalar.
        return plain(value.item())
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if callable(getattr(value, "model_dump", None)):  # Pydantic, as in OpenAI's SDK.
        return plain(value.model_dump())
    return f"<{type(value).__name__}>"


def plain_messages(conversation: Any) -> list[Message]:
    """The messages as transformers hands them over."""
    return list(map(_as_handed_over, plain_copies(conversation)))


def _as_handed_over(message: Message) -> Message:
    """No key is None, and reasoning has two names."""
    message = {key: value for key, value in message.items() if value is not None}
    for key in REASONING_KEYS:
        if key in message:
            return {"thinking": message[key], **message, "reasoning_content": message[key]}
    return message


def plain_copies(conversation: Any) -> list[Message]:
    """Each message as a dict of plain data, whatever object it was."""
    conversation = getattr(conversation, "messages", conversation)
    if isinstance(conversation, (str, bytes, dict)) or not isinstance(conversation, Iterable):
        raise TypeError(f"a conversation is a list of messages, not {type(conversation).__name__}")
    messages = []
    for turn, given in enumerate(conversation):
        try:
            message = plain(given)
        except RecursionError:
            raise ChatError(f"turn {turn} is nested too deeply") from None
        if not isinstance(message, dict):
            raise TypeError(
                f"turn {turn} is {type(given).__name__}, but a message is a dict such as "
                '{"role": "user", "content": "Hello"}'
            )
        messages.append(message)
    return messages


def plain_tools(tools: Iterable[Any] | None) -> list[dict[str, Any]] | None:
    """Each tool as a JSON schema. A Python function is described by its hints and docstring."""
    if tools is None:
        return None
    schemas = []
    for tool in tools:
        if inspect.isfunction(tool) or inspect.ismethod(tool):
            from tokweb.chat.tool_schema import tool_schema

            tool = tool_schema(tool)
        elif not isinstance(tool, dict):
            raise ChatError(
                "tools is a list of JSON schemas, or of functions with type hints and a "
                f"docstring, but it holds {type(tool).__name__}"
            )
        schemas.append(plain(tool))
    return schemas
