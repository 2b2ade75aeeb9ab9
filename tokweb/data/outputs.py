"""What is written for one row: its ids, or the row itself in the shape that TRL takes."""

import json
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

from tokweb.checks.sequences import ChatSequence, TextSequence, TrainingSequence
from tokweb.rows import Message
from tokweb.rows.meaning import WEIGHT_KEYS

Columns = dict[str, Any]

PREFERENCE = "preference"


class CleanChat(NamedTuple):
    """A conversation, to be written as `messages` or as a `prompt` and a `completion`."""

    messages: list[Message]
    prompt_turns: int
    untrained: frozenset[int]
    """The answers that are left out of the loss."""
    beside: Columns

    def as_messages(self) -> Columns:
        """TRL itself ignores `weight`, but other trainers do not."""
        return {"messages": self._weighted(self.untrained), **self.beside}

    def as_completion(self) -> Columns:
        """With no prompt of its own, the completion starts at the first trained answer."""
        answers = (at for at, message in enumerate(self.messages) if message["role"] == "assistant")
        start = self.prompt_turns or next((at for at in answers if at not in self.untrained), 1)
        messages = self._weighted(frozenset(at for at in self.untrained if at >= start))
        return {"prompt": messages[:start], "completion": messages[start:], **self.beside}

    def _weighted(self, untrained: frozenset[int]) -> list[Message]:
        return [{**m, "weight": 0} if at in untrained else m for at, m in enumerate(self.messages)]


def kind_of(sequence: TrainingSequence, as_rows: bool) -> str:
    """What a file holds that starts with this row. A trainer takes only one kind at a time."""
    kind = PREFERENCE if sequence.side else "sequence"
    if not as_rows:
        return kind
    if isinstance(sequence, TextSequence):
        return f"{kind} of text" + " with a prompt" * _has_a_prompt(sequence)
    return f"{kind} of {'messages' if isinstance(sequence, ChatSequence) else 'ids'}"


def as_ids(sequences: list[TrainingSequence]) -> list[Columns]:
    """Arrays, which take a quarter of the memory of lists while they wait to be written."""
    if sequences[0].side:
        size = sequences[0].prompt_size
        chosen, rejected = (array("q", each.cut(each.ids)) for each in sequences)
        size = min(size, len(chosen) - sequences[0].closing_size) if sequences[0].is_cut else size
        return [
            {
                "prompt_ids": chosen[:size],
                "chosen_ids": chosen[size:],
                "rejected_ids": rejected[size:],
            }
        ]
    return [
        {
            "input_ids": array("q", each.cut(each.ids)),
            "labels": array("q", each.cut(each.aligned_labels)),
        }
        for each in sequences
    ]


def as_rows(sequences: list[TrainingSequence]) -> list[Columns | CleanChat]:
    """Rows are never cut: whoever tokenizes them does that."""
    first = sequences[0]
    if isinstance(first, TextSequence):
        prompt, texts = (
            first.sample.prompt,
            [s.sample.text for s in sequences if isinstance(s, TextSequence)],
        )
        if first.side:
            return [{"prompt": prompt, "chosen": texts[0], "rejected": texts[1]}]
        return [
            {"prompt": prompt, "completion": texts[0]}
            if _has_a_prompt(first)
            else {"text": first.words[0]}
        ]
    chats = [_clean_chat(sequence) for sequence in sequences if isinstance(sequence, ChatSequence)]
    if not chats:
        return [*as_ids(sequences)]
    if not first.side:
        return [*chats]
    size = chats[0].prompt_turns
    chosen, rejected = (chat.messages[size:] for chat in chats)
    return [
        {
            "prompt": chats[0].messages[:size],
            "chosen": chosen,
            "rejected": rejected,
            **chats[0].beside,
        }
    ]


MAKERS: dict[str, Callable[[list[TrainingSequence]], list[Any]]] = {"ids": as_ids, "rows": as_rows}


def _has_a_prompt(sequence: TextSequence) -> bool:
    return sequence.sample.prompt is not None and sequence.options.train_on != "all"


def _clean_chat(sequence: ChatSequence) -> CleanChat:
    conversation = sequence.chat.conversation
    beside: Columns = {}
    if conversation.tools:
        # As text, since Arrow would give each tool the parameters of all the others.
        beside["tools"] = json.dumps(sequence.chat.bound.variables["tools"], ensure_ascii=False)
    prompted = {"add_generation_prompt": True} if conversation.add_generation_prompt else {}
    if variables := {**conversation.variables, **prompted}:
        beside["chat_template_kwargs"] = variables
    messages = [{k: v for k, v in m.items() if k not in WEIGHT_KEYS} for m in conversation.messages]
    untrained = frozenset(conversation.answers) - set(conversation.trained_answers)
    return CleanChat(messages, conversation.prompt_turns, untrained, beside)
