"""Telling a row's shape by its fields, and reading it as that."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from tokweb.results.words import quoted
from tokweb.rows import answers, ready
from tokweb.rows.conversations import FIELDS_BESIDE, conversation_of, text_or_turns, turns_in
from tokweb.rows.fields import Fields, find_field, folded, listed, spellings_of
from tokweb.rows.meaning import Conversation, Ready, Row, Sample, Text
from tokweb.rows.values import BadRow, as_integers, as_text


class Reading(NamedTuple):
    """How rows are to be understood."""

    field: str | None = None
    """The one field to read, in place of those that are known."""
    has_template: bool = False
    """Alpaca's rows become conversations if there is a chat template to render them."""
    prompts_are_chats: bool = False
    """A prompt and its answer, both strings, become a conversation and are not simply joined."""


Shape = tuple[str, ...]


def _messages(name: str) -> Callable[[Fields, Reading], list[Sample]]:
    def read(fields: Fields, _: Reading) -> list[Sample]:
        fields.is_converted = name != "messages"
        return [conversation_of(fields, turns_in(fields, name))]

    return read


def _preference(chosen: str, rejected: str) -> Callable[[Fields, Reading], list[Sample]]:
    def read(fields: Fields, reading: Reading) -> list[Sample]:
        fields.is_converted = chosen != "chosen"
        return answers.preference(
            fields, (chosen, rejected), reading.prompts_are_chats, reading.has_template
        )

    return read


# The fields that tell each shape. A row that fits several is read as the first of them.
_SHAPES: dict[Shape, Callable[[Fields, Reading], list[Sample]]] = {
    ("input_ids",): lambda fields, _: ready.ready_ids(fields),
    ("chosen", "rejected"): _preference("chosen", "rejected"),
    ("chosen_messages", "rejected_messages"): _preference("chosen_messages", "rejected_messages"),
    ("preferred_output", "non_preferred_output"): lambda f, _: answers.openai_preference(f),
    ("chosen_ids", "rejected_ids"): lambda fields, _: ready.ready_preference(fields),
    ("messages",): _messages("messages"),
    ("conversations",): _messages("conversations"),
    ("prompt", "completion"): lambda f, reading: answers.completion(f, reading.prompts_are_chats),
    ("instruction", "output"): lambda f, reading: answers.alpaca(f, reading.has_template),
    ("text",): lambda fields, _: [Text(as_text("text", fields.take("text")))],
    ("conversation",): _messages("conversation"),
    ("user", "assistant"): lambda fields, _: answers.columns(fields),
}
_KNOWN_FIELDS = {
    *(name for shape in _SHAPES for name in shape),
    *FIELDS_BESIDE,
    *ready.MASKS,
    *("history", "input", "label", "labels", "prompt_ids", "question"),
}


def read_row(row: Any, reading: Reading) -> Row:
    """What a row means. Raises `BadRow`.

    A bare string is a text, and a bare list is messages or ids.
    """
    if not isinstance(row, Mapping):
        fields = Fields({"the row": row})
        sample = _by_value(fields, "the row")
        shape = {Text: "text", Conversation: "messages", Ready: "input_ids"}[type(sample)]
        return Row(shape, [sample], is_converted=fields.is_converted)
    if reading.field is not None:
        return _read_one_field(row, reading.field)
    shapes = _shapes_among(tuple(row))
    if not shapes:
        raise BadRow(f"it has no known field, only {listed(row)}" if row else "it has no field")
    fields = Fields(row)
    # In a table of mixed rows, every row has every column, and those of other shapes are null.
    names = next((shape for shape in shapes if any(map(fields.has, shape))), shapes[-1])
    samples = _SHAPES[names](fields, reading)
    is_undesirable = fields.peek("label") is False
    return Row(" and ".join(names), samples, fields.unread(), fields.is_converted, is_undesirable)


def can_read(keys: Iterable[Any], field: str | None) -> bool:
    """Whether a row with these fields has a known shape, or has `field` if that is given."""
    if field is not None:
        return find_field(keys, field) is not None
    return bool(_shapes_among(tuple(keys)))


def is_read(key: Any, field: str | None) -> bool:
    """Whether a column of this name may be needed."""
    name = folded(key)
    return (
        name in _KNOWN_FIELDS if field is None else name == folded(field) or name in FIELDS_BESIDE
    )


@lru_cache(maxsize=64)
def _shapes_among(keys: tuple[Any, ...]) -> list[Shape]:
    return [shape for shape in _SHAPES if all(name in spellings_of(keys) for name in shape)]


def _read_one_field(row: Mapping[Any, Any], field: str) -> Row:
    if (key := find_field(row, field)) is None:
        raise BadRow(f"it has no field {quoted(field)}")
    fields, name = Fields(row), folded(field)
    fields.spellings = {**fields.spellings, name: key}
    # Its owner may give the field to a trainer as it is, but only if it is called `messages`.
    sample = _by_value(fields, name, is_converted=name != "messages")
    return Row(field, [sample], fields.unread(), fields.is_converted)


def _by_value(fields: Fields, name: str, is_converted: bool = False) -> Sample:
    value = fields.take(name)
    if isinstance(value, list) and value and isinstance(value[0], int):
        return Ready(as_integers(name, value))
    found = text_or_turns(fields, name)
    if isinstance(found, str):
        return Text(found)
    fields.is_converted |= is_converted
    return conversation_of(fields, found)
