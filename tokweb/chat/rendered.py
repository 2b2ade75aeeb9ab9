"""The result of `render_chat`. The text is ready at once; the rest is worked out when read."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

from tokweb.chat import findings as checks
from tokweb.chat.errors import MaskError
from tokweb.chat.findings import Dropped, Finding
from tokweb.chat.locator import Locator
from tokweb.chat.messages import Message
from tokweb.chat.placement import Placement
from tokweb.chat.skeleton import placeholder
from tokweb.chat.template import BoundTemplate, compile_template
from tokweb.encoding import IGNORED_LABEL, Encoding
from tokweb.pipeline.alignment import Span
from tokweb.results import Result
from tokweb.spec import Truncation
from tokweb.tokenizer import Tokenizer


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


class RenderedChat(Result):
    """What the model reads, and which of it is trained.

    Where the turns cannot be told, `text`, `ids` and `findings` still work, and whatever needs the
    turns raises `MaskError`.
    """

    def __init__(
        self,
        tok: Tokenizer,
        bound: BoundTemplate,
        locator: Locator,
        messages: list[Message],
        add_generation_prompt: bool,
    ) -> None:
        self.bound = bound
        self.locator = locator
        self.messages = messages
        self.add_generation_prompt = add_generation_prompt
        context = bound.context(messages, add_generation_prompt)
        self.text, self._tagged = bound.template.render_tagged(context)
        # Taken now, so that later settings of the tokenizer never change this result.
        spec = tok.spec
        self.tokenizer = copy(tok)
        if spec.padding or spec.truncation:
            self.tokenizer.spec = replace(spec, padding=None, truncation=None)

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
        spans = self.trained_spans
        if not spans:
            return [0] * len(self.ids)
        mask = self._mask_by_counting(spans)
        if mask is None:
            mask = overlapping(self._offsets, spans)
            if not self.has_generation_tags:
                foreign = overlapping(self._offsets, self.placement.foreign_spans())
                mask = [int(own > other) for own, other in zip(mask, foreign, strict=True)]
        return mask

    @property
    def labels(self) -> list[int]:
        """The ids, with -100 for those that are not trained. They are not shifted."""
        pairs = zip(self.ids, self.trained, strict=True)
        return [id if trained else IGNORED_LABEL for id, trained in pairs]

    @property
    def has_generation_tags(self) -> bool:
        """Whether the template's own `{% generation %}` tags decide what is trained."""
        return self.bound.template.has_generation_tags

    @cached_property
    def trained_spans(self) -> list[Span]:
        """The characters that are trained."""
        if self.has_generation_tags:
            return _merged(self._tagged_spans())
        try:
            return self.placement.trained_spans()
        except MaskError as error:
            if not any(message["role"] == "assistant" for message in self.messages):
                return []
            raise _explained(error) from None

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
    def dropped(self) -> list[Dropped]:
        """The messages, and parts of messages, that never reach the text."""
        return checks.dropped(self)

    @cached_property
    def findings(self) -> list[Finding]:
        """What is likely to go wrong in training or in generation, and what to do about it."""
        return checks.findings(self)

    @cached_property
    def placement(self) -> Placement:
        return self.locator.place(self.bound, self.messages, self.add_generation_prompt, self.text)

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

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON values. What cannot be told is None."""
        result = {"text": self.text, "ids": self.ids, "trained": None, "labels": None}
        with suppress(MaskError):
            result |= {"trained": self.trained, "labels": self.labels}
        turns = None
        with suppress(MaskError):
            turns = list(map(asdict, self.turns))
        findings = [{**asdict(finding), "turn": finding.turn} for finding in self.findings]
        return {**result, "turns": turns, "findings": findings}

    def marked_text(self) -> str:
        """The text, with each trained stretch between ⟦ and ⟧."""
        edges = [0, *chain.from_iterable(self.trained_spans), len(self.text)]
        parts = [self.text[start:end] for start, end in pairwise(edges)]
        parts[1::2] = [f"⟦{part}⟧" for part in parts[1::2]]
        return "".join(parts)

    def summary(self) -> str:
        turns, tokens = len(self.messages), len(self.ids)
        counts = f"{turns:,} turn{'s' * (turns != 1)}, {tokens:,} token{'s' * (tokens != 1)}"
        try:
            return f"{counts}, {sum(self.trained):,} trained"
        except MaskError:
            return f"{counts}, mask unknown"

    def __repr__(self) -> str:
        text = self.text
        with suppress(MaskError):
            text = self.marked_text()
        return "\n".join([f"Chat: {self.summary()}", text, *map(str, self.findings)])

    def __reduce__(self) -> tuple[Any, ...]:
        # A compiled template does not pickle, so the text is rendered again, with the same clock.
        bound = self.bound
        template = (bound.template.source, bound.variables, bound.times)
        return _restored, (self.tokenizer, *template, self.messages, self.add_generation_prompt)

    @cached_property
    def _offsets(self) -> list[Span]:
        # Without the post-processors, which may trim spaces off the offsets.
        bare = self.tokenizer.with_spec(post_processors=None)
        return bare.encode(self.text, add_special_tokens=False).offsets

    @cached_property
    def _turn_cuts(self) -> tuple[list[int], list[int | None]]:
        try:
            cuts = self.placement.outline.segments or [(0, None)]
        except MaskError as error:
            raise MaskError(f"the turns cannot be told apart: {error}") from None
        return [self.placement.position(at) for at, _ in cuts], [turn for _, turn in cuts]

    def _mask_by_counting(self, spans: list[Span]) -> list[int] | None:
        """The mask without offsets, which are slow. None if a token lies across a span's edge."""
        edges = [0, *chain.from_iterable(spans), len(self.text)]
        parts = [self.text[start:end] for start, end in pairwise(edges)]
        encoded = self.tokenizer.encode_batch(parts, add_special_tokens=False)
        ids: list[int] = []
        mask: list[int] = []
        for at, encoding in enumerate(encoded):
            ids += encoding.ids
            mask += [at % 2] * (len(ids) - len(mask))
        return mask if ids == self.ids else None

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
            or re.sub(f"[{opening}{closing}]", "", text) != self.text
        ):
            raise MaskError(
                "the mask cannot be told: the template changes the text of a generation block "
                "after writing it. Move the tags outside the filter or the macro"
            )
        return spans


def _restored(
    tok: Tokenizer,
    source: str,
    variables: dict[str, Any],
    times: dict[str, str],
    messages: list[Message],
    prompted: bool,
) -> RenderedChat:
    bound = BoundTemplate(compile_template(source), variables)
    bound.times.update(times)
    locator = Locator(bound.template, tok.pipeline.added.ids)
    return RenderedChat(tok, bound, locator, messages, prompted)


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
