"""Stands in for `Pipeline.tokenize`, which works out everything about every token.

- Ids, token strings and word numbers need no origins, so only offsets track them.
- The text between two added tokens has the same ids wherever it stands, so those are cached. A
  long stretch is first cut into blocks, where `blocks.py` proves that sound.
- All the new words of a text, or of a batch, reach the model in one call, through `words.py`.
- Training wants only the words. With no added token to find, those need no segments either.
- Decoding looks each distinct id up once.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, count, repeat
from weakref import proxy

from tokweb import spec
from tokweb.fast import blocks
from tokweb.fast.added_tokens import FastMatcher
from tokweb.fast.decoders import build_fast_decoder
from tokweb.fast.memo import Memo
from tokweb.fast.models.base import FastModel
from tokweb.fast.normalizers import build_fast_normalizer
from tokweb.fast.pre_tokenizers import build_fast_steps
from tokweb.fast.words import Words
from tokweb.pipeline.added_tokens import AddedVocabulary, Stretch
from tokweb.pipeline.alignment import Span, span_between
from tokweb.pipeline.pipeline import Pipeline
from tokweb.pipeline.pre_tokenizers import Mark, SpellBytes
from tokweb.pipeline.stages import FindAdded, PreTokenize, Segment, Toolkit, run_steps

# In characters. The words of one batch are all in memory at once.
BATCH_SIZE = 2**20

FAST = Toolkit(FastMatcher, build_fast_normalizer, build_fast_steps, build_fast_decoder)


class FastPipeline(Pipeline):
    model: FastModel

    def __init__(
        self, description: spec.Spec, model: FastModel, added: AddedVocabulary | None = None
    ) -> None:
        super().__init__(description, model, added, FAST)
        self._pre_tokenizer_specs = description.pre_tokenizers
        matchers = [stage.matcher for stage in self.stages if isinstance(stage, FindAdded)]
        self._raw_matcher, self._normalized_matcher = (
            matcher for matcher in matchers if isinstance(matcher, FastMatcher)
        )
        self._normalizing = [s for s in self.stages[1:] if not isinstance(s, PreTokenize)]
        self._steps = [step for s in self.stages if isinstance(s, PreTokenize) for step in s.steps]
        self._all_steps = tuple(self._steps)
        # Spelling a word as bytes can wait until the cache has missed it.
        as_bytes = bool(self._steps) and isinstance(self._steps[-1], SpellBytes)
        if as_bytes:
            self._steps.pop()
        self._words = Words(model, as_bytes)

        # Metaspace `first` asks whether a piece starts at offset 0. While nothing has run before
        # it, that is the opening piece; otherwise only origins can tell.
        self._needs_origins = any(
            isinstance(step, Mark) and step.prefix == "first" and (at or self.normalizer.steps)
            for at, step in enumerate(self._steps)
        )
        self._opening_differs = any(
            isinstance(step, Mark) and step.prefix in ("first", "opening") for step in self._steps
        )
        # The caches refer back to the pipeline weakly. A cycle would keep a dropped tokenizer
        # in memory until the next garbage collection.
        ids_of = partial(FastPipeline._ids_of, proxy(self))
        self._stretch_ids = {flag: Memo(partial(ids_of, flag)) for flag in (False, True)}

    def words(self, text: str, specials_as_text: bool) -> list[str]:
        if self.added.tokens or self._needs_origins:
            return super().words(text, specials_as_text)
        normalized = text and self.normalizer.normalize(text)
        if not normalized:
            return []
        words = [normalized]
        for step in self._all_steps:
            words = step.split(words, 1)
        return words

    def ids_of_each(self, texts: Sequence[str], specials_as_text: bool) -> list[list[int]]:
        # First each text becomes a list of parts: ids that are known, or a stretch to look up.
        parts_of_each = []
        stretches = []
        for text in texts:
            parts: list[str | tuple[int, ...]] = []
            parts_of_each.append(parts)
            for id, start, end in self._stretches(text, specials_as_text, self._needs_origins):
                if id is not None:
                    parts.append((id,))
                elif start or not self._opening_differs:
                    parts.append(stretch := text[start:end])
                    stretches.append(stretch)
                else:
                    origins = range(end) if self._needs_origins else ()
                    opening = Segment(None, [text[:end]], origins, 0)
                    parts += self._segment_ids([self._normalized([opening], specials_as_text)])
        known = self._stretch_ids[specials_as_text].table(stretches)
        results = []
        for parts in parts_of_each:
            ids: list[int] = []
            for part in parts:
                ids += known[part] if isinstance(part, str) else part
            results.append(ids)
        return results

    def tokens(self, text: str, specials_as_text: bool) -> list[str]:
        tokens: list[str] = []
        for segment in self._in_blocks(text, specials_as_text, self._needs_origins):
            if segment.id is None:
                tokens += self._words.tokens(run_steps(self._steps, segment)[0])
            else:
                tokens += segment.pieces
        return tokens

    def offsets(self, text: str, specials_as_text: bool) -> list[Span]:
        offsets: list[Span] = []
        for segment in self._in_blocks(text, specials_as_text, with_origins=True):
            if segment.id is None:
                offsets += self._words.offsets(*run_steps(self._steps, segment))
            else:
                offsets.append(span_between(segment.origins[0], segment.origins[-1]))
        return offsets

    def word_ids(self, text: str, specials_as_text: bool) -> list[int]:
        token_counts: list[int] = []
        for segment in self._in_blocks(text, specials_as_text, self._needs_origins):
            if segment.id is None:
                token_counts += self._words.token_counts(run_steps(self._steps, segment)[0])
            else:
                token_counts.append(1)
        return list(chain.from_iterable(map(repeat, count(), token_counts)))

    def decoder_input(self, ids: Sequence[int], skip_special: bool) -> list[str]:
        tokens = {id: self.token_to_decode(id, skip_special) for id in set(ids)}
        return [token for id in ids if (token := tokens[id]) is not None]

    def _seams_for(self, text: str) -> blocks.Seams:
        if len(text) > BATCH_SIZE and self._seams_of_huge_text[1:] == self._seams[1:]:
            return self._seams_of_huge_text
        return self._seams

    @cached_property
    def _seams(self) -> blocks.Seams:
        return self._seams_after(blocks.STOPS)

    @cached_property
    def _seams_of_huge_text(self) -> blocks.Seams:
        return self._seams_after(blocks.STOPS_AND_LETTERS)

    def _seams_after(self, endings: str) -> blocks.Seams:
        normalized_tokens = {
            text: self.added.tokens[id] for text, id in self._normalized_matcher.ids.items()
        }
        return blocks.seams(
            self.normalizer_specs, normalized_tokens, self._pre_tokenizer_specs, endings
        )

    def _stretches(self, text: str, specials_as_text: bool, with_origins: bool) -> list[Stretch]:
        """The first stage, with the plain stretches cut into blocks where that is sound."""
        stretches = self._raw_matcher.split(text, specials_as_text)
        if len(text) <= blocks.BLOCK_SIZE:
            return stretches
        seams = self._seams_for(text)
        if not (seams.keep_offsets if with_origins else seams.keep_words):
            return stretches
        return [
            (id, *span)
            for id, start, end in stretches
            for span in (
                blocks.blocks(text, start, end, seams.endings) if id is None else [(start, end)]
            )
        ]

    def _normalized(self, segments: Iterable[Segment], specials_as_text: bool) -> Iterable[Segment]:
        for stage in self._normalizing:
            segments = stage.apply(segments, specials_as_text)
        return segments

    def _in_blocks(
        self, text: str, specials_as_text: bool, with_origins: bool
    ) -> Iterator[Segment]:
        """Normalized segments, short where that is sound, so that few words are in memory."""
        raw = (
            Segment(id, [text[start:end]], range(start, end) if with_origins else (), start)
            for id, start, end in self._stretches(text, specials_as_text, with_origins)
        )
        for segment in self._normalized(raw, specials_as_text):
            id, (piece,), origins, start = segment
            is_long = id is None and len(piece) > 2 * blocks.BLOCK_SIZE
            if not (is_long and self._seams.hold_once_normalized):
                yield segment
                continue
            for left, right in blocks.blocks(piece, 0, len(piece)):
                yield Segment(None, [piece[left:right]], origins[left:right], start + left)

    def _ids_of(self, specials_as_text: bool, stretches: list[str]) -> list[tuple[int, ...]]:
        """The ids of stretches that the cache has missed. None of them opens a text."""
        ids = []
        matcher = self._normalized_matcher
        for batch in _batches(stretches):
            texts = batch
            for normalizer in self.normalizer.steps:
                texts = [normalizer.normalize(text) for text in texts]
            if matcher.ids and any(map(matcher.may_match, texts)):
                find = FindAdded(matcher).apply
                found = [find([Segment(None, [t], (), 1)], specials_as_text) for t in texts]
                ids += self._segment_ids(found)
                continue
            # With no added token to find, segments are not needed. Gemma has a stretch for each
            # line, so making them would show.
            words = [[text] if text else [] for text in texts]
            for step in self._steps:
                words = [step.split(pieces, 0) for pieces in words]
            ids += self._words.ids(words)
        return ids

    def _segment_ids(self, normalized: Iterable[Iterable[Segment]]) -> list[tuple[int, ...]]:
        """For each group of normalized segments, their ids end to end."""
        groups = list(map(list, normalized))
        words = [run_steps(self._steps, s)[0] for group in groups for s in group if s.id is None]
        plain = iter(self._words.ids(words))
        return [
            tuple(chain.from_iterable([next(plain) if s.id is None else (s.id,) for s in group]))
            for group in groups
        ]


def _batches(texts: list[str]) -> Iterator[list[str]]:
    start = size = 0
    for end, text in enumerate(texts, start=1):
        size += len(text)
        if size >= BATCH_SIZE or end == len(texts):
            yield texts[start:end]
            start, size = end, 0
