"""Nulls that Arrow put in, and that a template writes.

Arrow gives every object in a column the keys of all the others. So after `load_dataset`, a call to
one tool has the arguments of every other tool, set to null.
"""

from collections.abc import Iterator
from typing import Any

from tokweb.chat import RenderedChat, TemplateError
from tokweb.chat.template import BoundTemplate
from tokweb.checks.fault import Fault, Faults
from tokweb.checks.of_messages import functions_in
from tokweb.checks.sequences import ChatSequence
from tokweb.results.words import examples, quoted
from tokweb.rows import Message

# In a JSON schema, null is a value that these keywords may really have.
_MAY_BE_NULL = ("default", "const", "example")
_DATA_KEYWORDS = (*_MAY_BE_NULL, "examples", "enum")


def null_keys(sequence: ChatSequence) -> Faults:
    chat = sequence.chat
    tools = chat.bound.variables.get("tools")
    cleaned = list(chat.messages)
    found: dict[int | None, list[str]] = {}
    for turn, message in enumerate(chat.messages):
        if "tool_calls" in message or isinstance(message.get("content"), list):
            cleaned[turn] = _clean_message(chat, turn, found.setdefault(turn, []))
    if any(found.values()) and not _renders_alike(chat, chat.bound, cleaned):
        yield from (_fault("it has", keys, turn) for turn, keys in found.items() if keys)
    keys: list[str] = []
    clean_tools = _clean_schema(tools, keys)
    if keys:
        variables = {**chat.bound.variables, "tools": clean_tools}
        bound = BoundTemplate(chat.bound.template, variables, chat.bound.times)
        if not _renders_alike(chat, bound, chat.messages):
            yield _fault("its tools have", keys, None)


def _fault(owner: str, keys: list[str], turn: int | None) -> Fault:
    named = examples(list(dict.fromkeys(keys)), lambda key: quoted(str(key), 30))
    return Fault(f"{owner} null for {named}, which changes the text", turn)


def _renders_alike(chat: RenderedChat, bound: BoundTemplate, messages: list[Message]) -> bool:
    try:
        return bound.render(messages, chat.add_generation_prompt) == chat.whole_text
    except TemplateError:
        return True  # It needs the keys to be there, so they are not to blame.


def _clean_message(chat: RenderedChat, turn: int, removed: list[str]) -> Message:
    message = dict(chat.messages[turn])
    if isinstance(parts := message.get("content"), list):
        is_part = (isinstance(part, dict) and "type" in part for part in parts)
        if all(is_part):
            message["content"] = [_without_nulls(part, removed) for part in parts]
    if isinstance(calls := message.get("tool_calls"), list):
        is_typed = turn in chat.conversation.parsed_calls
        message["tool_calls"] = [_clean_call(chat, call, is_typed, removed) for call in calls]
    return message


def _without_nulls(item: dict[str, Any], removed: list[str]) -> dict[str, Any]:
    removed += [key for key, value in item.items() if value is None]
    return {key: value for key, value in item.items() if value is not None}


def _clean_call(chat: RenderedChat, call: Any, is_typed: bool, removed: list[str]) -> Any:
    if not isinstance(call, dict):
        return call
    call = _without_nulls(call, removed)
    if "function" in call:
        return {**call, "function": _clean_call(chat, call["function"], is_typed, removed)}
    if is_typed or "arguments" not in call:
        return call
    tools = functions_in([dict(chat.bound.variables)], "tools")
    schema = next((t.get("parameters") for t in tools if t.get("name") == call.get("name")), None)
    return {**call, "arguments": _clean_arguments(call["arguments"], schema, removed)}


def _clean_arguments(value: Any, schema: Any, removed: list[str]) -> Any:
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, list):
        return [_clean_arguments(item, schema.get("items"), removed) for item in value]
    if not isinstance(value, dict):
        return value
    properties = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
    filled = [
        k for k, item in value.items() if item is None and not _allows_null(properties.get(k))
    ]
    removed += filled
    kept = (key for key in value if key not in filled)
    return {key: _clean_arguments(value[key], properties.get(key), removed) for key in kept}


def _allows_null(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    return bool(schema.get("nullable")) or "null" in _types(schema)


def _types(schema: dict[str, Any]) -> Iterator[Any]:
    named = schema.get("type")
    yield from named if isinstance(named, list) else [named]
    for key in ("anyOf", "oneOf"):
        for choice in schema[key] if isinstance(schema.get(key), list) else ():
            yield from _types(choice) if isinstance(choice, dict) else ()


def _clean_schema(value: Any, removed: list[str], is_properties: bool = False) -> Any:
    """Under `properties`, a key is an argument's name, whatever it is called."""
    if isinstance(value, list):
        return [_clean_schema(item, removed) for item in value]
    if not isinstance(value, dict):
        return value
    cleaned = {}
    for key, item in value.items():
        if (
            not is_properties
            and key in _DATA_KEYWORDS
            and (item is not None or key in _MAY_BE_NULL)
        ):
            cleaned[key] = item
        elif item is not None:
            cleaned[key] = _clean_schema(item, removed, key == "properties" and not is_properties)
        elif is_properties or key in ("description", "enum", "items", "properties", "type"):
            removed.append(key)
        else:
            # Exporters write "required": null and the like, in rows that Arrow never touched.
            cleaned[key] = item
    return cleaned
