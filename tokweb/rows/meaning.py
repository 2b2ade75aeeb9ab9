"""What a row means: a text, a conversation or ready ids, or a pair of which one is preferred."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Message = dict[str, Any]

REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")
"""The names under which a message may carry its reasoning; the first that is present counts."""
WEIGHT_KEYS = ("weight", "loss_weight", "loss", "train", "training")
"""The keys with which OpenAI, LLaMA-Factory, ms-swift and Axolotl leave a turn out of the loss."""


class Repair(NamedTuple):
    """Something that was changed, so that a template reads what the row's author meant."""

    turn: int | None
    what: str
    is_for_the_template: bool = False
    """False if it was made in reading the row, whatever the template."""


class Dropped(NamedTuple):
    """Something in a message that the model never sees."""

    turn: int
    field: str
    """`content`, `reasoning`, `tool call`, `tool response`, a part's type such as `image`, or the
    quoted key that stands where `content` should."""
    text: str
    whole: bool
    """False if some of this field of the message does reach the text."""


class Text(NamedTuple):
    """Plain text. A model is trained on `text`, and not on a `prompt` that goes before it."""

    text: str
    prompt: str | None = None
    is_prompt_implicit: bool = False
    """Whether the prompt is only what a chosen and a rejected text both start with."""


@dataclass(frozen=True)
class Conversation:
    """Messages as transformers takes them, with all else that a template is given."""

    messages: list[Message]
    tools: list[dict[str, Any]] | None = None
    variables: dict[str, Any] = field(default_factory=dict)
    add_generation_prompt: bool | None = None
    """None unless the row says."""
    prompt_turns: int = 0
    """How many of the messages are a prompt, in which no answer is trained."""
    repairs: tuple[Repair, ...] = field(default=(), compare=False)
    dropped: tuple[Dropped, ...] = field(default=(), compare=False)
    """What had to be left out to suit a template, such as an image."""
    parsed_calls: frozenset[int] = field(default=frozenset(), compare=False)
    """The turns whose calls were written as JSON text, in which every null is the author's."""

    @property
    def answers(self) -> list[int]:
        """The assistant's turns."""
        return [at for at, message in enumerate(self.messages) if message["role"] == "assistant"]

    @property
    def trained_answers(self) -> list[int]:
        """Those that are neither in the prompt nor of weight 0."""
        after_prompt = (at for at in self.answers if at >= self.prompt_turns)
        return [at for at in after_prompt if not has_no_weight(self.messages[at])]

    def to_json(self) -> str:
        """A text that reads back as the same messages, with the same ones trained."""
        in_prompt = {at for at in self.answers if at < self.prompt_turns}
        messages = [
            {**message, "weight": 0} if at in in_prompt else message
            for at, message in enumerate(self.messages)
        ]
        others = {
            "tools": self.tools,
            "chat_template_kwargs": self.variables or None,
            "add_generation_prompt": self.add_generation_prompt,
        }
        given = {key: value for key, value in others.items() if value is not None}
        request = {"messages": messages, **given} if given else messages
        return json.dumps(request, ensure_ascii=False, indent=2)


class Ready(NamedTuple):
    """Ids that are already encoded, and their labels if the row has any."""

    ids: list[int]
    labels: list[int] | None = None
    attention: list[int] | None = None
    """0 for each id that is padding."""
    leading_padding: int = 0
    """How many ids of padding were taken off its start."""


Sample = Text | Conversation | Ready
"""What a model reads at once."""


class Row(NamedTuple):
    """One row of a data set, as its author meant it."""

    shape: str
    """The fields that it was told by, such as `prompt and completion`."""
    samples: list[Sample]
    """One, or the chosen and then the rejected."""
    unread: tuple[str, ...] = ()
    """The fields that hold something and were not read."""
    is_converted: bool = False
    """Whether it had to be rewritten before any trainer could take it, as ShareGPT's rows must."""
    is_undesirable: bool = False
    """Whether it has KTO's `label: false`."""

    @property
    def is_preference(self) -> bool:
        """Whether it has a chosen and a rejected answer."""
        return len(self.samples) == 2


def has_no_weight(message: Message) -> bool:
    """Whether the message asks to be left out of the loss."""
    return len(message) > 2 and any(
        str(message.get(key)).strip().lower() in ("0", "0.0", "false") for key in WEIGHT_KEYS
    )


def words_of(message: Message) -> list[str]:
    """What the message's author wrote in it, as opposed to its role, its ids and its types."""
    if len(message) == 2 and isinstance(message.get("content"), str):
        return [message["content"]]
    unwritten = ("role", *WEIGHT_KEYS)
    return list(strings_in([value for key, value in message.items() if key not in unwritten]))


def strings_in(value: Any, with_keys: bool = False) -> Iterator[str]:
    """Every string at any depth, but for the name of a part's type."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if with_keys:
                yield str(key)
            if (key, item) != ("type", "text"):
                yield from strings_in(item, with_keys)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item, with_keys)
