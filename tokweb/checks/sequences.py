"""What a model is trained on at once: the ids and labels of a text, a chat or ready ids."""

from dataclasses import dataclass, field
from functools import cached_property

from tokweb.chat import RenderedChat
from tokweb.checks.landmarks import Landmarks
from tokweb.checks.options import RowOptions
from tokweb.encoding import IGNORED_LABEL
from tokweb.rows import Row, Text
from tokweb.rows.meaning import words_of


@dataclass
class TrainingSequence:
    """Ids and their labels, before any cut. One of a row of ready ids is of this class itself."""

    row: Row
    landmarks: Landmarks
    options: RowOptions
    ids: list[int]
    labels: list[int] | None
    """None if the trained part cannot be told."""
    side: str = field(default="", kw_only=True)
    """In a preference, `chosen` or `rejected`."""
    prompt_size: int = field(default=0, kw_only=True)
    """In a preference, how many of the ids are the prompt that both sides share."""
    is_later_answer: bool = field(default=False, kw_only=True)
    """Whether its row has a sequence for each answer, and this is not the first."""

    @property
    def closing_size(self) -> int:
        """How many ids at the end survive a cut, as a post-processor's do under truncation."""
        return 0

    @property
    def aligned_labels(self) -> list[int]:
        """One label for each id, even where the row has too many or too few, or none are known."""
        labels, size = self.labels or [], len(self.ids)
        return labels if len(labels) == size else (labels + [IGNORED_LABEL] * size)[:size]

    @cached_property
    def added_ids(self) -> set[int]:
        """The added tokens that occur."""
        return self.landmarks.added.keys() & set(self.ids)

    @property
    def is_too_long(self) -> bool:
        return self.options.is_past_the_limit(len(self.ids))

    @property
    def is_cut(self) -> bool:
        """Whether it loses its end, or would if it were not dropped."""
        return self.is_too_long and self.options.long_rows != "keep"

    @property
    def is_all_cut(self) -> bool:
        """Whether the cut leaves nothing to train on."""
        if not self.is_cut:
            return False
        kept = self.cut(self.aligned_labels)
        return not count_trained(kept[: max(len(kept) - self.closing_size, 0)])

    @cached_property
    def words(self) -> list[str]:
        """Every string that the row's author wrote, as opposed to what a template adds."""
        return []

    @property
    def is_empty(self) -> bool:
        return not self.ids

    @cached_property
    def unknown_count(self) -> int:
        """The unknown tokens, and the ids that have no token."""
        strangers = self.strangers
        return sum(map(strangers.__contains__, self.ids)) if strangers else 0

    @cached_property
    def strangers(self) -> set[int]:
        """The ids that spell nothing."""
        present = set(self.ids)
        return (present - self.landmarks.all_ids) | (present & {self.landmarks.unknowns.id})

    def cut(self, values: list[int]) -> list[int]:
        """The ids or the labels, no longer than `max_length`."""
        limit = self.options.max_length
        if limit is None or not self.is_cut:
            return values
        closing = min(self.closing_size, limit)
        return values[: limit - closing] + values[len(values) - closing :]


@dataclass
class SpelledSequence(TrainingSequence):
    """A sequence that was encoded from a text."""

    text: str
    own_ids: list[int]
    """The ids of `text` alone, with none added around it."""

    @property
    def is_empty(self) -> bool:
        return all(not words or words.isspace() for words in self.words)

    @cached_property
    def unknown_count(self) -> int:
        """The unknown tokens, and the characters or bytes that are dropped for want of one."""
        return self.landmarks.unknowns.count(self.text, self.own_ids)

    def ordinary_text(self) -> tuple[int, int]:
        """Its bytes of UTF-8 and its tokens, with the special tokens left out."""
        sizes = self.landmarks.special_sizes
        counts = {id: self.own_ids.count(id) for id in self.added_ids if id in sizes}
        size = len(self.text) if self.text.isascii() else len(self.text.encode())
        special_size = sum(sizes[id] * count for id, count in counts.items())
        return max(size - special_size, 0), len(self.own_ids) - sum(counts.values())


@dataclass
class TextSequence(SpelledSequence):
    """Plain text. `text` ends with the eos if that was added."""

    sample: Text
    merged_at: int | None
    """The place in `own_ids` of a token that holds both the prompt's end and the answer's start."""

    @property
    def closing_size(self) -> int:
        return len(self.landmarks.frame[1])

    @cached_property
    def words(self) -> list[str]:
        return [(self.sample.prompt or "") + self.sample.text]


@dataclass
class ChatSequence(SpelledSequence):
    """A conversation, as its template renders it."""

    chat: RenderedChat
    is_for_training: bool
    """False in `render_chat`, where a text may well be a prompt."""

    @cached_property
    def words(self) -> list[str]:
        return [words for message in self.chat.conversation.messages for words in words_of(message)]

    @property
    def is_prompt(self) -> bool:
        """Whether the model is to go on from this text, and not to be trained on it."""
        chat = self.chat
        return not self.is_for_training and (chat.add_generation_prompt or chat.is_left_open)


def count_trained(labels: list[int]) -> int:
    """How many labels the loss is taken on."""
    return len(labels) - labels.count(IGNORED_LABEL)
