"""What a row holds, told by its fields: a text, a conversation or ready ids."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from tokweb.chat.messages import SHAREGPT_ROLES
from tokweb.data.errors import BadRow
from tokweb.encoding import IGNORED_LABEL
from tokweb.results.words import quoted

Message = dict[str, Any]
Fields = Mapping[str, Any]


class Text(NamedTuple):
    """Plain text. A model is trained on `text`, and not on the `prompt` that goes before it."""

    text: str
    prompt: str = ""


class Chat(NamedTuple):
    """A conversation, with messages as transformers takes them."""

    messages: list[Message]
    tools: list[Any] | None = None
    prompt_turns: int = 0
    """How many of the messages are a prompt, whose assistant's turns are not trained."""


class Ready(NamedTuple):
    """Ids that are already encoded, and their labels if the row has any."""

    ids: list[int]
    labels: list[int] | None = None


Sample = Text | Chat | Ready
"""What a model reads at once. A row has one, or two if it has a chosen and a rejected answer."""


class Reading(NamedTuple):
    """How rows are to be understood."""

    field: str | None = None
    """The one field to read, in place of those that are known."""
    has_template: bool = False
    """Alpaca's rows become conversations if there is a chat template to render them."""
    prompts_are_chats: bool = False
    """A prompt and its answer, both strings, become a conversation and are not simply joined."""


def samples_of(row: Any, reading: Reading) -> tuple[str, list[Sample]]:
    """The name of a row's shape, and its samples. Raises `BadRow`."""
    if not isinstance(row, Mapping):
        sample = _by_value("the row", row)
        return {Text: "text", Chat: "messages", Ready: "input_ids"}[type(sample)], [sample]
    keys = tuple(row)
    if reading.field is not None:
        if (key := find_field(keys, reading.field)) is None:
            raise BadRow(f"it has no field {quoted(reading.field)}")
        return reading.field, [_by_value(quoted(reading.field), row[key], row.get("tools"))]
    shapes, spellings = _shapes_among(keys)
    if not shapes:
        raise BadRow(f"it has no known field, only {listed(keys)}" if keys else "it has no field")
    fields = {name: _plain(row[key]) for name, key in spellings.items()}
    # In a table of mixed rows, every row has every column, and those of other shapes are null.
    filled = (shape for shape in shapes if any(fields[name] not in (None, "") for name in shape))
    shape = next(filled, shapes[-1])
    return " and ".join(shape), _SHAPES[shape](fields, reading)


def can_read(keys: Iterable[Any], field: str | None) -> bool:
    """Whether a row with these fields has a known shape, or has `field` if that is given."""
    if field is not None:
        return find_field(keys, field) is not None
    return bool(_shapes_among(tuple(keys))[0])


def is_read(key: Any, field: str | None) -> bool:
    """Whether a column of this name may be needed."""
    return _folded(key) in (_KNOWN_FIELDS if field is None else (_folded(field), "tools"))


def find_field(keys: Iterable[Any], field: str) -> Any:
    """The key that spells `field`, in any letter case, or None."""
    matches = [key for key in keys if _folded(key) == _folded(field)]
    return field if field in matches else next(iter(matches), None)


def listed(keys: Iterable[Any]) -> str:
    """Names of fields, for a message."""
    names = [quoted(str(key), 40) for key in keys]
    return ", ".join(names[:20]) + ", ..." * (len(names) > 20)


def contents_of(sample: Text | Chat) -> list[str]:
    """Every string that the row's author wrote, as opposed to what a template adds."""
    if isinstance(sample, Text):
        return [sample.prompt + sample.text]
    found: list[str] = []
    for message in sample.messages:
        content = message.get("content")
        if isinstance(content, str) and len(message) == 2:
            found.append(content)
            continue
        pending = [value for key, value in message.items() if key != "role"]
        while pending:
            value = pending.pop()
            if isinstance(value, str):
                found.append(value)
            elif isinstance(value, dict):
                pending += [part for key, part in value.items() if (key, part) != ("type", "text")]
            elif isinstance(value, list):
                pending += value
    return found


def _folded(key: Any) -> str:
    return str(key).strip().casefold()


@lru_cache(maxsize=64)
def _shapes_among(keys: tuple[Any, ...]) -> tuple[list[tuple[str, ...]], dict[str, Any]]:
    """The shapes that these keys allow, and the key that spells each known field."""
    spellings = {name: key for name in _KNOWN_FIELDS if (key := find_field(keys, name)) is not None}
    return [shape for shape in _SHAPES if all(name in spellings for name in shape)], spellings


def _plain(value: Any) -> Any:
    """A DataFrame holds arrays where JSON has lists, and NaN or NA where it has null."""
    if value is None or isinstance(value, str | list):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, tuple):
        return list(value)
    return None if str(value) in ("nan", "<NA>") else value


def _deeply_plain(value: Any) -> Any:
    value = _plain(value)
    if isinstance(value, list):
        return list(map(_deeply_plain, value))
    if isinstance(value, Mapping):
        return {key: _deeply_plain(part) for key, part in value.items()}
    return value


def _kind(value: Any) -> str:
    kinds = {str: "text", list: "a list", dict: "an object", bool: "true or false"}
    kinds |= {int: "a number", float: "a number", type(None): "null"}
    return kinds.get(type(value), f"of type {type(value).__name__}")


def _refuse_column(name: str, value: Any) -> None:
    if isinstance(value, dict) and "0" in value:
        raise BadRow(f'{name} holds a whole column: in pandas, save with orient="records"')


def _string(name: str, value: Any) -> str:
    _refuse_column(name, value)
    if value is not None and not isinstance(value, str):
        raise BadRow(f"{name} is {_kind(value)}, not text")
    return value or ""


def _list(name: str, value: Any) -> list[Any]:
    """A list, or one written in a cell: as JSON, or as pandas writes it, in Python's notation."""
    if value is None or value == "":
        return []
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            try:
                with warnings.catch_warnings(action="ignore"):
                    value = ast.literal_eval(value.strip())
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                problem = f"is not a list, in JSON or Python: {quoted(value)}"
                if re.search(r"\}\n \{'|\A\[ *-?\d+ +-?\d", value):
                    problem = "is a printed NumPy array: in pandas, save as Parquet or JSON Lines"
                raise BadRow(f"{name} {problem}") from None
    _refuse_column(name, value)
    if not isinstance(value, list):
        raise BadRow(f"{name} is {_kind(value)}, not a list")
    return value


def _messages(name: str, value: Any) -> list[Message]:
    return [_message(name, at, item) for at, item in enumerate(_list(name, value))]


def _message(name: str, at: int, item: Any) -> Message:
    if not isinstance(item, dict):
        raise BadRow(f"{name}[{at}] is {_kind(item)}, not a message")
    if len(item) == 2 and type(item.get("role")) is str and type(item.get("content")) is str:
        return item
    message = {_folded(key): _deeply_plain(value) for key, value in item.items()}
    if message.get("role") is None and isinstance(message.get("from"), str):
        speaker = _folded(message["from"])
        content = message.get("value", message.get("content"))
        message = {"role": SHAREGPT_ROLES.get(speaker, speaker), "content": content}
    if not isinstance(message.get("role"), str):
        raise BadRow(f'{name}[{at}] has no "role"')
    if not isinstance(message.get("content"), str | list | dict | None):
        raise BadRow(f"the content of {name}[{at}] is {_kind(message['content'])}, not text")
    return {key: value for key, value in message.items() if value is not None}


def _numbers(name: str, value: Any) -> list[int]:
    numbers = _list(name, value)
    if set(map(type, numbers)) - {int}:
        odd = next(number for number in numbers if type(number) is not int)
        raise BadRow(f"{name} holds {quoted(str(odd), 20)}, which is not an integer")
    return numbers


def _text_or_messages(name: str, value: Any) -> str | list[Message]:
    if isinstance(value, list | dict):
        return _messages(name, [value] if isinstance(value, dict) else value)
    if isinstance(value, str) and value.startswith("[{"):
        try:
            return _messages(name, value)
        except BadRow:
            pass  # It is text that only starts as a conversation would.
    return _string(name, value)


def _by_value(name: str, value: Any, tools: Any = None) -> Sample:
    value = _plain(value)
    if isinstance(value, list) and value and isinstance(value[0], int):
        return Ready(_numbers(name, value))
    found = _text_or_messages(name, value)
    return Text(found) if isinstance(found, str) else _chat(found, {"tools": tools})


def _chat(messages: list[Message], fields: Fields) -> Chat:
    system, tools = fields.get("system"), fields.get("tools")
    if system and messages and messages[0]["role"] != "system":
        messages = [{"role": "system", "content": _string("system", system)}, *messages]
    return Chat(messages, None if tools is None else _list("tools", _deeply_plain(tools)) or None)


def _turns(role: str, value: str | list[Message]) -> list[Message]:
    return [{"role": role, "content": value}] if isinstance(value, str) else value


def _prompt(fields: Fields) -> str | list[Message]:
    return _text_or_messages("prompt", fields.get("prompt"))


def _instruction(fields: Fields) -> str:
    return "\n\n".join(filter(None, (_string(n, fields.get(n)) for n in ("instruction", "input"))))


def _answered(fields: Fields, prompt: str | list[Message], name: str, reading: Reading) -> Sample:
    """The prompt, which may be empty, with the answer in the field `name`."""
    answer = _text_or_messages(name, fields[name])
    if isinstance(prompt, str) and isinstance(answer, str) and not reading.prompts_are_chats:
        return Text(answer, prompt)
    asked, replied = _turns("user", prompt) if prompt else [], _turns("assistant", answer)
    # Many preference sets repeat the prompt at the start of each answer.
    is_whole = bool(replied) and replied[0]["role"] in ("system", "user")
    if not is_whole:
        replied = asked + replied
    chat = _chat(replied, fields)
    answer_turns = len(replied) - _shared_turns(asked, replied)
    return chat._replace(prompt_turns=len(chat.messages) - answer_turns)


def _shared_turns(first: list[Message], second: list[Message]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))


def _preference(fields: Fields, reading: Reading) -> list[Sample]:
    prompt = _prompt(fields) or _prompt_by_another_name(fields)
    pair = [_answered(fields, prompt, name, reading) for name in ("chosen", "rejected")]
    chosen, rejected = pair
    if not (isinstance(chosen, Chat) and isinstance(rejected, Chat)):
        return pair
    # The turns that both answers start with are their prompt, whether a field says so or not.
    shared = _shared_turns(chosen.messages[:-1], rejected.messages[:-1])
    return [c._replace(prompt_turns=max(c.prompt_turns, shared)) for c in (chosen, rejected)]


def _prompt_by_another_name(fields: Fields) -> str | list[Message]:
    for name in ("messages", "conversations"):
        turns = _messages(name, fields.get(name))
        # One that ends with an answer is a copy of the chosen conversation.
        if turns and turns[-1]["role"] != "assistant":
            return turns
    return _instruction(fields) or _text_or_messages("question", fields.get("question"))


def _alpaca(fields: Fields, reading: Reading) -> list[Sample]:
    asked = _instruction(fields)
    output = _string("output", fields["output"])
    if not reading.has_template:
        return [Text(output, asked and asked + "\n\n")]
    return [_chat(_turns("user", asked) + _turns("assistant", output), fields)]


def _ready(fields: Fields, _: Reading) -> list[Sample]:
    labels = fields.get("labels")
    # One number is a class, as in a classifier's data, and not a label for each id.
    is_class = isinstance(labels, int | float) or (isinstance(labels, str) and labels.isdigit())
    ids = _numbers("input_ids", fields["input_ids"])
    if labels is not None and not is_class:
        return [Ready(ids, _numbers("labels", labels))]
    if (mask := fields.get("attention_mask")) is None:
        return [Ready(ids)]
    # With no labels, all but the padding is trained.
    padding = {at for at, flag in enumerate(_numbers("attention_mask", mask)) if not flag}
    return [Ready(ids, [IGNORED_LABEL if at in padding else id for at, id in enumerate(ids)])]


def _conversation(name: str) -> Callable[[Fields, Reading], list[Sample]]:
    return lambda fields, _: [_chat(_messages(name, fields[name]), fields)]


# The fields that tell each shape. A row that fits several is read as the first of them.
_SHAPES: dict[tuple[str, ...], Callable[[Fields, Reading], list[Sample]]] = {
    ("input_ids",): _ready,
    ("chosen", "rejected"): _preference,
    ("messages",): _conversation("messages"),
    ("conversations",): _conversation("conversations"),
    ("prompt", "completion"): lambda fields, reading: [
        _answered(fields, _prompt(fields), "completion", reading)
    ],
    ("instruction", "output"): _alpaca,
    ("text",): lambda fields, _: [Text(_string("text", fields["text"]))],
}
_KNOWN_FIELDS = {name for shape in _SHAPES for name in shape} | {
    "attention_mask",
    "input",
    "labels",
    "question",
    "system",
    "tools",
}
