"""A row's ids and labels, as TRL's preprocessing gives them."""

from contextlib import suppress
from dataclasses import replace

from tokweb.chat import ChatRenderer, MaskError, RenderedChat
from tokweb.checks.landmarks import Landmarks
from tokweb.checks.options import RowOptions
from tokweb.checks.sequences import ChatSequence, TextSequence, TrainingSequence
from tokweb.encoding import IGNORED_LABEL
from tokweb.pipeline.prefixes import shared_length
from tokweb.rows import Conversation, Reading, Ready, Row, Sample, Text
from tokweb.rows.meaning import WEIGHT_KEYS
from tokweb.tokenizer import AnyTokenizer


class Encoder:
    """Encodes rows with one tokenizer, whose own truncation and padding are not used."""

    def __init__(self, tok: AnyTokenizer, options: RowOptions) -> None:
        self.options = options
        self.renderer = ChatRenderer(tok, options.template, variables=options.variables)
        self.tokenizer = self.renderer.tokenizer
        self.landmarks = Landmarks(self.tokenizer, self.renderer.named_tokens)
        has_template = self.renderer.has_template
        as_chat = options.prompt_as_chat
        if as_chat is None:
            as_chat = options.template is not None
        self.reading = Reading(options.field, has_template, as_chat)

    def sequences(self, row: Row) -> list[TrainingSequence]:
        """Raises `ChatError` if the template refuses the row, or `EncodeError`."""
        if row.is_preference:
            return self._preference(row)
        [sample] = row.samples
        samples = self._as_trained(sample) if isinstance(sample, Conversation) else [sample]
        sequences = [self._sequence(row, each) for each in samples]
        for later in sequences[1:]:
            later.is_later_answer = True
        # Ready labels are the row's own data, and TRL keeps them too.
        if self.options.train_on == "all" and not isinstance(sample, Ready):
            sequences[0].labels = sequences[0].ids
        return sequences

    def _as_trained(self, conversation: Conversation) -> list[Conversation]:
        """The conversation, or one for each answer, with only what `train_on` says trained."""
        train_on, messages = self.options.train_on, conversation.messages
        if train_on == "all":
            weighted = [{k: v for k, v in m.items() if k not in WEIGHT_KEYS} for m in messages]
            return [replace(conversation, messages=weighted, prompt_turns=0)]
        if train_on == "assistant" or not (answers := conversation.trained_answers):
            return [conversation]
        if train_on == "last":
            return [replace(conversation, prompt_turns=answers[-1])]
        return [
            replace(conversation, messages=messages[: at + 1], prompt_turns=at) for at in answers
        ]

    def _sequence(self, row: Row, sample: Sample) -> TrainingSequence:
        if isinstance(sample, Text):
            return self._text(row, sample)
        if isinstance(sample, Ready):
            labels = sample.ids if sample.labels is None else sample.labels
            return TrainingSequence(row, self.landmarks, self.options, sample.ids, labels)
        if not sample.messages:
            return TrainingSequence(row, self.landmarks, self.options, [], [])
        chat = RenderedChat(self.renderer.prepare(sample))
        return chat_sequence(row, self.landmarks, self.options, chat, is_for_training=True)

    def _text(self, row: Row, sample: Text) -> TextSequence:
        before, after = self.landmarks.frame
        text, eos = (sample.prompt or "") + sample.text, self._eos_to_add(sample.text)
        if eos is not None and eos in self.landmarks.typable:
            # TRL appends the spelling, so a token that strips spaces before it does so here too.
            text, eos = text + self.landmarks.typable[eos], None
        own_ids = self._ids(text)
        if eos is not None:
            text, own_ids = text + (self.tokenizer.id_to_token(eos) or ""), [*own_ids, eos]
        ids = before + own_ids + after if before or after else own_ids
        labels, prompt_size, merged_at = ids, 0, None
        if sample.prompt is not None:
            prompt_ids = self._ids(sample.prompt)
            shared = shared_length(prompt_ids, own_ids)
            prompt_size = len(before) + shared
            labels = [IGNORED_LABEL] * prompt_size + ids[prompt_size:]
            merged_at = shared if shared < len(prompt_ids) and sample.text else None
        facts = (row, self.landmarks, self.options, ids, labels)
        return TextSequence(*facts, text, own_ids, sample, merged_at, prompt_size=prompt_size)

    def _eos_to_add(self, text: str) -> int | None:
        eos = self.landmarks.eos
        if not self.options.add_eos or eos is None or eos in self.landmarks.frame[1]:
            return None
        return None if text.endswith(self.tokenizer.id_to_token(eos) or "") else eos

    def _preference(self, row: Row) -> list[TrainingSequence]:
        """As in DPO, everything after the prompt that both sides share is trained."""
        pair = [self._sequence(row, sample) for sample in row.samples]
        prompt_size = min(map(self._prompt_size, pair))
        prompt_size = shared_length(pair[0].ids[:prompt_size], pair[1].ids)
        for sequence, side in zip(pair, ("chosen", "rejected"), strict=True):
            sequence.side, sequence.prompt_size = side, prompt_size
            sequence.labels = [IGNORED_LABEL] * prompt_size + sequence.ids[prompt_size:]
        return pair

    def _prompt_size(self, sequence: TrainingSequence) -> int:
        if isinstance(sequence, TextSequence):
            return sequence.prompt_size
        if not isinstance(sequence, ChatSequence):
            return (sequence.labels or []).count(IGNORED_LABEL)
        chat = sequence.chat
        if not (prompt := chat.messages[: chat.conversation.prompt_turns]):
            return 0
        return shared_length(self._ids(chat.bound.render(prompt, True)), sequence.ids)

    def _ids(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids


def chat_sequence(
    row: Row, landmarks: Landmarks, options: RowOptions, chat: RenderedChat, is_for_training: bool
) -> ChatSequence:
    """The sequence of a chat that is rendered already."""
    labels = None
    with suppress(MaskError):
        labels = chat.labels
    facts = (row, landmarks, options, chat.ids, labels)
    return ChatSequence(*facts, chat.text, chat.ids, chat, is_for_training)
