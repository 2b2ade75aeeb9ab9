"""A conversation as the model reads it. All but its text is worked out when first read."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import chain, pairwise
from typing import Any, NamedTuple

from tokweb.chat.blame import blame_a_turn
from tokweb.chat.coarse_offsets import LONG_TEXT, coarse_offsets
from tokweb.chat.continuation import left_open
from tokweb.chat.errors import MaskError, TemplateError
from tokweb.chat.messages import plain_messages
from tokweb.chat.placement import Placement
from tokweb.chat.renderer import PreparedChat
from tokweb.chat.skeleton import placeholder
from tokweb.chat.token_edges import token_edges
from tokweb.encoding import IGNORED_LABEL, Encoding
from tokweb.pipeline.alignment import Span
from tokweb.spec import Truncation


@dataclass(frozen=True)
class Turn:
    """One message's share of the text. Spans count characters, and their ends are exclusive."""

    index: int
    """Its place in the messages, from 0."""
    role: str
    span: Span | None
    """From its header to its end; None if nothing of it reaches the text."""
    tokens: Span | None
    """The same stretch in `ids`."""
    trained: tuple[Span, ...]
    text: str


class ChatSegment(NamedTuple):
    """A stretch of the text with one turn, which is None for the template's own text."""

    span: Span
    turn: int | None
    trained: bool


class ChatLayout(NamedTuple):
    """A chat after truncation and padding, with one entry for each position."""

    labels: list[int] | None
    """None if the mask cannot be told."""
    turns: list[int | None] | None
    """None if the turns cannot be told."""


class RenderedChat:
    """What the model reads, and which of it is trained.

    Where the turns cannot be told, `text` and `ids` still work, and whatever needs the turns raises
    `MaskError`.
    """

    def __init__(self, prepared: PreparedChat) -> None:
        self.tokenizer, self.bound, self.locator, self.conversation = prepared
        self.messages = plain_messages(self.conversation.messages)
        self.add_generation_prompt = bool(self.conversation.add_generation_prompt)
        self.trained_answers = self.conversation.trained_answers
        """The assistant's turns that are neither in a prompt nor of weight 0."""
        context = self.bound.context(self.messages, self.add_generation_prompt)
        try:
            self.whole_text, self._tagged = self.bound.template.render_tagged(context)
        except TemplateError as error:
            blame_a_turn(error, self.bound, self.messages)
            raise
        self.text = self.whole_text
        if field := self.bound.variables.get("continue_final_message"):
            self.text = left_open(self.bound, self.messages, field)

    @property
    def is_left_open(self) -> bool:
        """Whether the text stops inside the last message, for the model to go on from there."""
        return bool(self.bound.variables.get("continue_final_message"))

    @cached_property
    def encoding(self) -> Encoding:
        """The text's tokens, with none added, cut or padded: the template writes its own BOS."""
        return self.tokenizer.encode(self.text, add_special_tokens=False)

    @cached_property
    def ids(self) -> list[int]:
        return self.encoding.ids

    @cached_property
    def trained(self) -> list[int]:
        """1 for each id that the loss is taken on, and 0 for the others."""
        if self._trained_runs is not None:
            mask = [0] * len(self.ids)
            for start, end in self._trained_runs:
                mask[start:end] = [1] * (end - start)
            return mask
        mask = overlapping(self._offsets, self.trained_spans)
        if self.has_generation_tags:
            return mask
        foreign = overlapping(self._offsets, self.placement.foreign_spans())
        return [int(own > other) for own, other in zip(mask, foreign, strict=True)]

    @property
    def has_clean_edges(self) -> bool:
        """Whether a token ends wherever a trained stretch starts or ends."""
        return self._trained_runs is not None

    @property
    def labels(self) -> list[int]:
        """The ids, with -100 for those that are not trained. They are not shifted."""
        ids = self.ids
        if self._trained_runs is None:
            return [id if bit else IGNORED_LABEL for id, bit in zip(ids, self.trained, strict=True)]
        labels = [IGNORED_LABEL] * len(ids)
        for start, end in self._trained_runs:
            labels[start:end] = ids[start:end]
        return labels

    @property
    def has_generation_tags(self) -> bool:
        """Whether the template's own `{% generation %}` tags decide what is trained."""
        return self.bound.template.has_generation_tags

    @cached_property
    def trained_spans(self) -> list[Span]:
        """The characters that are trained."""
        trained = set(self.trained_answers)
        if self.has_generation_tags:
            spans = _merged(self._tagged_spans())
            if untrained := set(self.conversation.answers) - trained:
                spans = self._outside(untrained, spans)
        else:
            try:
                spans = self.placement.trained_spans(trained) if trained else []
            except MaskError as error:
                raise _explained(error) from None
        return self._within_the_text(spans) if self.is_left_open else spans

    @cached_property
    def segments(self) -> list[ChatSegment]:
        """The whole text, cut wherever the turn or the mask changes."""
        trained = self.trained_spans
        starts, turns = self._turn_cuts
        edges = [*chain.from_iterable(trained)]
        return [
            ChatSegment(
                (start, end),
                turns[bisect_right(starts, start) - 1],
                bisect_right(edges, start) % 2 == 1,
            )
            for start, end in pairwise(sorted({0, *starts, *edges, len(self.text)}))
        ]

    @cached_property
    def token_turns(self) -> list[int | None]:
        """The turn of each id; None for the template's own, such as the BOS and the prompt."""
        starts, turns = self._turn_cuts
        # A token that starts with the space before a turn belongs to that turn.
        return [turns[bisect_right(starts, max(a, b - 1)) - 1] for a, b in self._offsets]

    @cached_property
    def turns(self) -> list[Turn]:
        """One for each message."""
        spans = _extents((segment.turn, segment.span) for segment in self.segments)
        tokens = _extents((turn, (at, at + 1)) for at, turn in enumerate(self.token_turns))
        trained: dict[int | None, list[Span]] = {}
        for segment in self.segments:
            if segment.trained:
                trained.setdefault(segment.turn, []).append(segment.span)
        return [
            Turn(
                index,
                message["role"],
                spans.get(index),
                tokens.get(index),
                tuple(trained.get(index, ())),
                self.text[slice(*spans.get(index, (0, 0)))],
            )
            for index, message in enumerate(self.messages)
        ]

    @cached_property
    def placement(self) -> Placement:
        """The turns' places in `whole_text`, which is `text` unless that is left open."""
        prompted = self.add_generation_prompt
        return self.locator.place(self.bound, self.messages, prompted, self.whole_text)

    def lay_out(
        self, encoding: Encoding, truncation: Truncation | None, window: int = 0
    ) -> ChatLayout:
        """The labels and turns of `encoding`: this text, cut by `truncation` and perhaps padded.

        `window` counts from 1 among the overflowing encodings.
        """
        attended = encoding.attention_mask
        kept = sum(attended)
        first = window * max(truncation.max_length - truncation.stride, 0) if truncation else 0
        if truncation and truncation.direction == "left":
            first = len(self.ids) - first - kept
        padding_before = attended.index(1) if kept else 0

        def column(name: str, filler: int | None) -> list[Any] | None:
            try:
                values = [filler] * padding_before + getattr(self, name)[first : first + kept]
            except MaskError:
                return None
            return values + [filler] * (len(attended) - len(values))  # type: ignore[no-any-return]

        return ChatLayout(column("labels", IGNORED_LABEL), column("token_turns", None))

    def marked_text(self) -> str:
        """The text, with each trained stretch between ⟦ and ⟧."""
        edges = [0, *chain.from_iterable(self.trained_spans), len(self.text)]
        parts = [self.text[start:end] for start, end in pairwise(edges)]
        parts[1::2] = [f"⟦{part}⟧" for part in parts[1::2]]
        return "".join(parts)

    @cached_property
    def _offsets(self) -> list[Span]:
        # Without the post-processors, which may trim spaces off the offsets.
        bare = self.tokenizer.with_spec(post_processors=None)
        if len(self.text) <= LONG_TEXT:
            return bare.encode(self.text, add_special_tokens=False).offsets
        edges: list[int] = []
        with suppress(MaskError):
            edges += chain.from_iterable(self.trained_spans)
        with suppress(MaskError):
            edges += chain.from_iterable(self.placement.foreign_spans())
            edges += self._turn_cuts[0]
        return coarse_offsets(bare, self.text, self.ids, edges)

    @cached_property
    def _turn_cuts(self) -> tuple[list[int], list[int | None]]:
        try:
            cuts = self.placement.outline.segments or [(0, None)]
        except MaskError as error:
            raise MaskError(f"the turns cannot be told apart: {error}") from None
        starts = [self.placement.position(at) for at, _ in cuts]
        if self.is_left_open:
            starts = [start for start in starts if start < len(self.text)] or [0]
        return starts, [turn for _, turn in cuts]

    def _outside(self, turns: set[int], spans: list[Span]) -> list[Span]:
        """The spans, without what lies in these turns."""
        starts, owners = self._turn_cuts
        edges = [*chain.from_iterable(spans)]
        return _merged(
            (start, end)
            for start, end in pairwise(sorted({*starts, *edges}))
            if bisect_right(edges, start) % 2
            and owners[bisect_right(starts, start) - 1] not in turns
        )

    def _within_the_text(self, spans: list[Span]) -> list[Span]:
        if not self.whole_text.startswith(self.text):
            raise MaskError("the mask cannot be told: the template rewrites the open message")
        return _merged((start, min(end, len(self.text))) for start, end in spans)

    @cached_property
    def _trained_runs(self) -> list[Span] | None:
        """The trained stretches of `ids`. None if a token lies across the edge of one."""
        places = [*chain.from_iterable(self.trained_spans)]
        edges = token_edges(self.tokenizer, self.text, self.ids, places)
        return None if edges is None else list(zip(edges[::2], edges[1::2], strict=True))

    def _tagged_spans(self) -> list[Span]:
        if not self.bound.template.buffers_generation:
            return self._tagged
        # A block inside a macro is written later than it runs, so it is followed by its brackets.
        opening, closing = placeholder(0), placeholder(1)
        context = self.bound.context(self.messages, self.add_generation_prompt)
        text, _ = self.bound.template.render_tagged(context, (opening, closing))
        spans, starts = [], []
        brackets = list(re.finditer(f"[{opening}{closing}]", text))
        for passed, bracket in enumerate(brackets):
            if bracket[0] == opening:
                starts.append(bracket.start() - passed)
            elif starts:
                spans.append((starts.pop(), bracket.start() - passed))
        if (
            len(brackets) != 2 * len(spans)
            or re.sub(f"[{opening}{closing}]", "", text) != self.whole_text
        ):
            raise MaskError(
                "the mask cannot be told: the template changes the text of a generation block "
                "after writing it. Move the tags outside the filter or the macro"
            )
        return spans


def _restored(*state: Any) -> Any:
    """Stored pickles name this function. They hold `render_chat`'s result, from a layer above."""
    return import_module("tokweb.checks.render_chat").from_first_pickle(*state)


def overlapping(offsets: Iterable[Span], spans: Sequence[Span]) -> list[int]:
    """1 for each token that has a character in one of `spans`. Both are in order."""
    mask = []
    at = 0
    for start, end in offsets:
        while at < len(spans) and spans[at][1] <= start:
            at += 1
        mask.append(int(at < len(spans) and spans[at][0] < end))
    return mask


def _explained(error: MaskError) -> MaskError:
    return MaskError(
        f"the mask cannot be told: {error}. Put {{% generation %}} and {{% endgeneration %}} "
        "around what the assistant writes in the template"
    )


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def _extents(stretches: Iterable[tuple[int | None, Span]]) -> dict[int | None, Span]:
    """For each turn, from the start of its first stretch to the end of its last."""
    extents: dict[int | None, Span] = {}
    for turn, (start, end) in stretches:
        extents[turn] = (extents[turn][0] if turn in extents else start, end)
    return extents
