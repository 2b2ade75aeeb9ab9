"""Why these ids: the text after each stage, and how each word became its tokens."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from tokweb.analysis.explain.derivation import Match, Merge, PathStep, derive
from tokweb.analysis.twins import own_encoding, twin
from tokweb.interface import arguments
from tokweb.pipeline.alignment import Span, span_between
from tokweb.pipeline.stages import FindAdded, Normalize, Segment
from tokweb.results import Result
from tokweb.results.words import counted, first_few, quoted
from tokweb.spec.components import name_of
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend, bare

_OTHER_STAGES = 7


@dataclass(frozen=True, slots=True)
class StageOutput:
    """The text as one stage leaves it."""

    kind: str
    name: str
    pieces: tuple[str, ...]
    ids: tuple[int | None, ...]
    """For each piece its id, or None while it is still text."""
    changed: bool


@dataclass(frozen=True, slots=True)
class WordToken:
    """One of a word's tokens."""

    id: int
    text: str
    span: Span
    """In the original text."""
    steps: Span
    """The range of its word's `symbols`, `matches` or `path` that led to it."""


@dataclass(frozen=True, slots=True)
class Word:
    """What the model was given at one time, or an added token."""

    text: str
    span: Span
    method: str
    tokens: tuple[WordToken, ...]
    symbols: tuple[str, ...] = ()
    merges: tuple[Merge, ...] = ()
    """In the order in which they were made."""
    matches: tuple[Match, ...] = ()
    path: tuple[PathStep, ...] = ()


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """What `explain` gives: the text after each stage, and each word's way to its tokens."""

    text: str
    stages: tuple[StageOutput, ...]
    words: tuple[Word, ...]

    @property
    def ids(self) -> list[int]:
        """Where the last stage ends: the ids of `encode(text)`."""
        return [id for id in self.stages[-1].ids if id is not None]

    def __repr__(self) -> str:
        labels = [f"{stage.kind} {stage.name}".strip() for stage in self.stages]
        width = max(map(len, labels))
        lines = [f"Explanation: {counted(len(self.ids), 'token')}"]
        for label, stage in zip(labels, self.stages, strict=True):
            pieces = " ".join(first_few(stage.pieces, quoted)) if stage.changed else "(no change)"
            lines.append(f"{label:<{width}}  {pieces}")
        lines.append(f"{'ids':<{width}}  {' '.join(first_few(self.ids, str))}")
        return "\n  ".join([*lines, *first_few(self.words, _word_line)])


def explain(tok: AnyTokenizer, text: str) -> Explanation:
    """Follow `tok.encode(text)` through each stage, with the tokenizer's present settings.

    ```python
    print(explain(tok, "Unbelievable!"))
    ```
    """
    return explain_span(
        backend(tok), text, (0, len(arguments.one_text(text))), lambda fraction: None
    )


def explain_span(
    tok: Tokenizer, text: str, span: Span, on_progress: Callable[[float], object]
) -> Explanation:
    """The whole text is encoded, but only what comes from `span` of it is kept."""
    own_encoding(tok, text)
    # A span that reaches the end of the text is widened, to take in empty tokens there.
    start, end = span[0], span[1] + (span[1] >= len(text))
    stages: list[StageOutput] = []
    most_stages = len(tok.pipeline.normalizer_specs) + len(tok.spec.pre_tokenizers) + _OTHER_STAGES

    def add(kind: str, name: str, items: Iterable[tuple[str, int | None]]) -> None:
        listed = list(items)
        pieces, ids = tuple(p for p, _ in listed), tuple(id for _, id in listed)
        changed = not stages or (pieces, ids) != (stages[-1].pieces, stages[-1].ids)
        if changed or kind != "added tokens":
            stages.append(StageOutput(kind, name, pieces, ids, changed))
        on_progress(len(stages) / most_stages)

    segments: list[Segment] = []
    for kind, name, segments in _text_stages(tok, text):
        add(kind, name, _clipped(segments, start, end))
    words = tuple(_words(tok, segments, start, end))
    tokens = [token for word in words for token in word.tokens]
    add("model", name_of(tok.spec.model), ((token.text, token.id) for token in tokens))
    for kind, name, stage in _layout_stages(tok):
        add(kind, name, _laid_out(stage, text, start, end))
    return Explanation(text, tuple(stages), words)


def _text_stages(tok: Tokenizer, text: str) -> Iterator[tuple[str, str, list[Segment]]]:
    yield "input", "", [Segment.whole(text)]
    for stage, segments in tok.pipeline.trace(text, tok.encode_special_tokens):
        if isinstance(stage, FindAdded):
            yield "added tokens", "", segments
        else:
            kind = "normalizer" if isinstance(stage, Normalize) else "pre-tokenizer"
            yield kind, name_of(stage.component), segments


def _position(origin: int) -> int:
    return origin if origin >= 0 else ~origin


def _within(segment: Segment, start: int, end: int) -> Iterator[tuple[str, int, int, int]]:
    """Each piece that reaches into a span: its place in the segment, and the span's place in it."""
    first, stop = (bisect_left(segment.origins, edge, key=_position) for edge in (start, end))
    base = 0
    for piece in segment.pieces if first < stop else ():
        if base >= stop:
            return
        if base + len(piece) > first:
            yield piece, base, max(first - base, 0), stop - base
        base += len(piece)


def _clipped(segments: list[Segment], start: int, end: int) -> Iterator[tuple[str, int | None]]:
    for segment in segments:
        for piece, _, first, stop in _within(segment, start, end):
            yield piece[first:stop], segment.id


def _words(tok: Tokenizer, segments: list[Segment], start: int, end: int) -> Iterator[Word]:
    model = tok.pipeline.model
    derived = cache(partial(derive, model))
    for segment in segments:
        origins = segment.origins
        for piece, base, first, stop in _within(segment, start, end):
            if segment.id is not None:
                span = span_between(origins[0], origins[-1])
                if not first:
                    yield Word(
                        piece, span, "added token", (WordToken(segment.id, piece, span, (0, 0)),)
                    )
                continue
            at = 0
            # Where the whole text is one word, the parts that no token crosses read better.
            for part in model.parts(piece):
                if first < at + len(part) and at < stop:
                    own = origins[base + at : base + at + len(part)]
                    method, found, steps, symbols, merges, matches, path = derived(part)
                    tokens = tuple(
                        WordToken(t.id, t.text, span_between(own[t.start], own[t.end - 1]), step)
                        for t, step in zip(found, steps, strict=True)
                        if first <= at + t.start < stop
                    )
                    span = span_between(own[0], own[-1])
                    yield Word(part, span, method, tokens, symbols, merges, matches, path)
                at += len(part)


def _layout_stages(tok: Tokenizer) -> Iterator[tuple[str, str, Tokenizer]]:
    """Truncation leaves room for the template, so it is shown with the template in place."""
    spec = tok.spec
    if spec.post_processors:
        name = " + ".join(map(name_of, spec.post_processors))
        yield "post-processor", name, bare(tok)
    if spec.truncation:
        yield "truncation", "", twin(tok, padding=None)
    if spec.padding:
        yield "padding", "", tok


def _laid_out(tok: Tokenizer, text: str, start: int, end: int) -> Iterator[tuple[str, int]]:
    encoding = tok.encode(text)
    pairs = zip(encoding.tokens, encoding.ids, strict=True)
    if start == 0 and end > len(text):
        yield from pairs
        return
    # The template's tokens go with the text that they follow, or else with its start.
    position = 0
    places = zip(encoding.offsets, encoding.special_tokens_mask, strict=True)
    for pair, ((left, _), is_fixed) in zip(pairs, places, strict=True):
        position = position if is_fixed else left
        if start <= position < end:
            yield pair


def _word_line(word: Word) -> str:
    if word.merges:
        steps = first_few(word.merges, lambda m: f"{quoted(m.left)}+{quoted(m.right)} #{m.rank}")
    elif word.path:
        steps = first_few(word.path, lambda step: f"{quoted(step.piece)} {step.score:.2f}")
    else:
        steps = first_few(word.matches, lambda m: quoted(m.token) if m.token else "no match")
    tokens = " ".join(first_few(word.tokens, lambda token: quoted(token.text))) or "nothing"
    how = f"{word.method}: {', '.join(steps)}" if steps else word.method
    return f"{quoted(word.text)} -> {tokens} ({'no merge applies' if how == 'merges' else how})"


# Stored pickles of an `Explanation` name these classes so.
Stage, Token = StageOutput, WordToken
