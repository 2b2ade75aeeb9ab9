"""What is written for one row: its ids, or the row itself in the shape that TRL takes."""

import json
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

from tokweb.checks.sequences import ChatSequence, SpelledSequence, TextSequence, TrainingSequence
from tokweb.rows import Message
from tokweb.rows.meaning import WEIGHT_KEYS

Columns = dict[str, Any]


class CleanChat(NamedTuple):
    """A conversation, to be written as `messages` or as a `prompt` and a `completion`."""

    messages: list[Message]
    prompt_turns: int
    untrained: frozenset[int]
    """The answers that are left out of the loss."""
    beside: Columns

    def columns(self, with_prompt: bool) -> Columns:
        """As `messages`, or as a `prompt` and a `completion`."""
        if not with_prompt:
            return {"messages": self._weighted(self.untrained), **self.beside}
        start = self._start
        messages = self._weighted(frozenset(at for at in self.untrained if at >= start))
        return {"prompt": messages[:start], "completion": messages[start:], **self.beside}

    def overtrained_turn(self, with_prompt: bool) -> int | None:
        """A turn that TRL would train in that shape, and we do not. It ignores `weight`."""
        if not with_prompt:
            return min(self.untrained, default=None)
        rest = enumerate(self.messages[self._start :], self._start)
        return next(
            (at for at, m in rest if at in self.untrained or m["role"] != "assistant"), None
        )

    @property
    def _start(self) -> int:
        """With no prompt of its own, the completion starts at the first trained answer."""
        answers = (at for at, message in enumerate(self.messages) if message["role"] == "assistant")
        return self.prompt_turns or next((at for at in answers if at not in self.untrained), 1)

    def _weighted(self, untrained: frozenset[int]) -> list[Message]:
        return [{**m, "weight": 0} if at in untrained else m for at, m in enumerate(self.messages)]


def kind_of(sequence: TrainingSequence, as_rows: bool) -> str:
    """What a file holds that starts with this row. A trainer takes only one kind at a time."""
    kind = "preference" if sequence.side else "sequence"
    if not (as_rows or sequence.side):
        return kind
    if isinstance(sequence, TextSequence):
        return f"{kind} of text" + " with a prompt" * (
            _has_a_prompt(sequence) and not sequence.side
        )
    return f"{kind} of {'messages' if isinstance(sequence, ChatSequence) else 'ids'}"


def is_preference(kind: str) -> bool:
    """Whether rows of this kind have a chosen and a rejected answer."""
    return kind.startswith("preference")


def as_ids(sequences: list[TrainingSequence]) -> list[Columns]:
    """Arrays, which take a quarter of the memory of lists while they wait to be written."""
    first = sequences[0]
    ids = [array("q", each.cut(each.ids)) for each in sequences]
    if not first.side:
        labels = (array("q", each.cut(each.aligned_labels)) for each in sequences)
        return [{"input_ids": a, "labels": b} for a, b in zip(ids, labels, strict=True)]
    chosen, rejected = ids
    size = min(first.prompt_size, max(len(chosen) - first.closing_size * first.is_cut, 0))
    own = {
        "prompt_ids": chosen[:size],
        "chosen_ids": chosen[size:],
        "rejected_ids": rejected[size:],
    }
    # TRL's DPOTrainer encodes every row itself, and fails on a file that has only the ids.
    return [own | _clean_preference(sequences)]


def as_rows(sequences: list[TrainingSequence]) -> list[Columns] | list[CleanChat]:
    """Rows are never cut: whoever tokenizes them does that."""
    first = sequences[0]
    if not isinstance(first, SpelledSequence):
        return as_ids(sequences)
    if first.side:
        return [_clean_preference(sequences)]
    if not isinstance(first, TextSequence):
        return [_clean_chat(each) for each in sequences if isinstance(each, ChatSequence)]
    if _has_a_prompt(first):
        return [{"prompt": first.sample.prompt, "completion": first.sample.text}]
    return [{"text": first.words[0]}]


def _clean_preference(sequences: list[TrainingSequence]) -> Columns:
    """Nothing for ready ids, which have no text."""
    match sequences:
        case [TextSequence(sample=chosen), TextSequence(sample=rejected)]:
            return {"prompt": chosen.prompt, "chosen": chosen.text, "rejected": rejected.text}
        case [ChatSequence() as first, ChatSequence() as second]:
            (messages, size, _, beside), others = _clean_chat(first), _clean_chat(second).messages
            answers = {"chosen": messages[size:], "rejected": others[size:]}
            return {"prompt": messages[:size], **answers, **beside}
    return {}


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
