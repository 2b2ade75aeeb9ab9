"""One text through added tokens, normalizers, pre-tokenizers and the model; and ids back."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, count, repeat
from typing import NamedTuple
from weakref import proxy

from tokweb import spec
from tokweb.pipeline import blocks, byte_alphabet
from tokweb.pipeline.added_tokens import AddedVocabulary, Stretch
from tokweb.pipeline.alignment import Origins, Span, follow, span_between
from tokweb.pipeline.decoders import build_decoder
from tokweb.pipeline.memo import Memo
from tokweb.pipeline.models.base import Model
from tokweb.pipeline.normalizers import Chain
from tokweb.pipeline.pre_tokenizers import Mark, SpellBytes, Step, build_steps
from tokweb.pipeline.reference_faults import guarded_normalizers, warn_of_ambiguous_tokens
from tokweb.pipeline.words import Words

# In characters. The words of one batch are all in memory at once.
BATCH_SIZE = 2**20


class Segment(NamedTuple):
    """An added token (with its `id`), or the normalized text between two of them."""

    id: int | None
    text: str
    origins: Origins
    """Empty unless asked for."""
    opens_text: bool


class Pipeline:
    """The stages of a spec. It never changes, so results can go back to it later for details."""

    def __init__(self, description: spec.Spec, model: Model) -> None:
        self.model = model
        own_step = (spec.Lowercase(),) if description.lowercase else ()
        self.normalizer_specs = own_step + description.normalizers
        self._pre_tokenizer_specs = description.pre_tokenizers
        self.normalizer = Chain(
            guarded_normalizers(self.normalizer_specs, description.pre_tokenizers)
        )
        normalize_added = self.normalizer.normalize if description.normalize_added_tokens else str
        self.added = AddedVocabulary(
            description.added_tokens,
            model,
            normalize_added,
            rstrip_consumes=description.rstrip_consumes,
        )
        warn_of_ambiguous_tokens(self.added)

        self._steps = [s for stage in description.pre_tokenizers for s in build_steps(stage)]
        as_bytes = bool(self._steps) and isinstance(self._steps[-1], SpellBytes)
        if as_bytes:
            self._steps.pop()
        self._words = Words(model, as_bytes)

        # Metaspace `first` asks whether a piece starts at offset 0. While nothing has run before
        # it, that is the opening piece; otherwise only origins can tell.
        self._lead_needs_origins = any(
            isinstance(step, Mark) and step.prefix == "first" and (at or self.normalizer.steps)
            for at, step in enumerate(self._steps)
        )
        self._opening_differs = any(
            isinstance(step, Mark) and step.prefix in ("first", "opening") for step in self._steps
        )
        # A proxy, so that dropping a tokenizer frees it at once and not at the next collection.
        this = proxy(self)
        self._stretch_ids = {
            skip: Memo(partial(Pipeline._ids_of, this, skip_special=skip)) for skip in (False, True)
        }

        self._skipped = set(self.added.special)
        if description.skips_altered_special:
            tokens = self.added.tokens
            self._skipped |= {self.added.text(id) for id in tokens if tokens[id].special}
        self.decoder_specs = description.decoders
        self.decoders = [build_decoder(stage) for stage in description.decoders or ()]

    def segments(self, text: str, skip_special: bool, aligned: bool) -> Iterator[Segment]:
        """Raw added tokens cut the text first; the rest are found after normalizing."""
        return self._segments(text, self.added.raw.split(text, skip_special), skip_special, aligned)

    def in_blocks(self, segments: Iterable[Segment]) -> Iterator[Segment]:
        """Long segments cut up where that is sound, so that few words are in memory at once."""
        for segment in segments:
            id, text, origins, opens_text = segment
            if id is not None or len(text) <= 2 * blocks.BLOCK_SIZE or not self._cuts_at_seams:
                yield segment
                continue
            for start, end in blocks.blocks(text, 0, len(text)):
                yield Segment(None, text[start:end], origins[start:end], opens_text and not start)

    def ids(self, text: str, skip_special: bool) -> list[int]:
        return self.ids_of_each([text], skip_special)[0]

    def ids_of_each(self, texts: Sequence[str], skip_special: bool) -> list[list[int]]:
        aligned = self._lead_needs_origins
        # Each text as its added tokens and its plain stretches, which may already have their ids.
        layouts = []
        plain = []
        for text in texts:
            layout: list[str | tuple[int, ...]] = []
            layouts.append(layout)
            for id, start, end in self._stretches(text, skip_special, aligned):
                if id is not None:
                    layout.append((id,))
                elif start or not self._opening_differs:
                    # Past offset 0, a stretch has the same ids wherever it stands.
                    layout.append(stretch := text[start:end])
                    plain.append(stretch)
                else:
                    opening = self._normalized(text[:end], 0, skip_special, aligned)
                    layout += self._segment_ids([list(opening)])
        known = self._stretch_ids[skip_special].table(plain)
        results = []
        for layout in layouts:
            ids: list[int] = []
            for part in layout:
                ids += known[part] if isinstance(part, str) else part
            results.append(ids)
        return results

    def tokens(self, text: str, skip_special: bool) -> list[str]:
        tokens: list[str] = []
        for segment in self._block_segments(text, skip_special, self._lead_needs_origins):
            if segment.id is None:
                tokens += self._words.tokens(run_steps(self._steps, segment)[0])
            else:
                tokens.append(segment.text)
        return tokens

    def offsets(self, text: str, skip_special: bool) -> list[Span]:
        offsets: list[Span] = []
        for segment in self._block_segments(text, skip_special, aligned=True):
            if segment.id is None:
                offsets += self._words.offsets(*run_steps(self._steps, segment))
            else:
                offsets.append(span_between(segment.origins[0], segment.origins[-1]))
        return offsets

    def word_ids(self, text: str, skip_special: bool) -> list[int]:
        sizes: list[int] = []
        for segment in self._block_segments(text, skip_special, self._lead_needs_origins):
            if segment.id is None:
                sizes += self._words.sizes(run_steps(self._steps, segment)[0])
            else:
                sizes.append(1)
        return list(chain.from_iterable(map(repeat, count(), sizes)))

    @cached_property
    def _cuts_at_seams(self) -> bool:
        return blocks.cuts_at_seams(self._pre_tokenizer_specs)

    @cached_property
    def _allows_blocks(self) -> bool:
        return blocks.allows_blocks(self.normalizer_specs, self.added, self._pre_tokenizer_specs)

    @cached_property
    def _allows_unaligned_blocks(self) -> bool:
        stages = (self.normalizer_specs, self.added, self._pre_tokenizer_specs)
        return self._allows_blocks or blocks.charsmap_allows_blocks(*stages)

    def _stretches(self, text: str, skip_special: bool, aligned: bool) -> list[Stretch]:
        """Raw added tokens and the text between them, which is in blocks where that is sound."""
        stretches = self.added.raw.split(text, skip_special)
        if len(text) <= blocks.BLOCK_SIZE or not (
            self._allows_blocks if aligned else self._allows_unaligned_blocks
        ):
            return stretches
        return [
            (id, *span)
            for id, start, end in stretches
            for span in (blocks.blocks(text, start, end) if id is None else [(start, end)])
        ]

    def _block_segments(self, text: str, skip_special: bool, aligned: bool) -> Iterator[Segment]:
        stretches = self._stretches(text, skip_special, aligned)
        return self.in_blocks(self._segments(text, stretches, skip_special, aligned))

    def _segments(
        self, text: str, stretches: list[Stretch], skip_special: bool, aligned: bool
    ) -> Iterator[Segment]:
        for id, start, end in stretches:
            if id is None:
                yield from self._normalized(text[start:end], start, skip_special, aligned)
            else:
                yield Segment(id, text[start:end], range(start, end) if aligned else (), not start)

    def _normalized(
        self, stretch: str, start: int, skip_special: bool, aligned: bool
    ) -> Iterator[Segment]:
        origins: Origins = range(start, start + len(stretch)) if aligned else ()
        if aligned and self.normalizer.steps:
            origins = follow(origins, self.normalizer.sources(stretch), start)
        stretch = self.normalizer.normalize(stretch)
        for id, left, right in self.added.normalized.split(stretch, skip_special):
            yield Segment(id, stretch[left:right], origins[left:right], not (start or left))

    def _ids_of(self, stretches: list[str], skip_special: bool) -> list[tuple[int, ...]]:
        ids = []
        for batch in _batches(stretches):
            texts = batch
            for normalizer in self.normalizer.steps:
                texts = [normalizer.normalize(text) for text in texts]
            if self.added.normalized.ids and any(map(self.added.normalized.first_chance, texts)):
                groups = [list(self._normalized(text, 1, skip_special, False)) for text in batch]
                ids += self._segment_ids(groups)
                continue
            # The usual case, and worth its own few lines: Gemma has a stretch for each line.
            words = [[text] if text else [] for text in texts]
            for step in self._steps:
                words = [step.split(pieces, 0) for pieces in words]
            ids += self._words.ids(words)
        return ids

    def _segment_ids(self, groups: list[list[Segment]]) -> list[tuple[int, ...]]:
        words = [run_steps(self._steps, s)[0] for group in groups for s in group if s.id is None]
        plain = iter(self._words.ids(words))
        return [
            tuple(chain.from_iterable([next(plain) if s.id is None else (s.id,) for s in group]))
            for group in groups
        ]

    def id_to_token(self, id: int) -> str | None:
        return self.added.text(id) if id in self.added.tokens else self.model.tokens_by_id.get(id)

    def decoder_input(self, ids: Sequence[int], skip_special: bool) -> list[str]:
        """The token strings that the first decoder sees. Unknown ids are left out."""
        first = self.decoder_specs[0] if self.decoder_specs else None
        spell_added = isinstance(first, spec.ByteLevelDecoder) and first.added_tokens_as_written
        names = {}
        for id in set(ids):
            token = self.id_to_token(id)
            if token is not None and not (skip_special and token in self._skipped):
                is_text = spell_added and id in self.added.tokens
                names[id] = byte_alphabet.spell(token) if is_text else token
        return [names[id] for id in ids if id in names]

    def decode(self, ids: Sequence[int], skip_special: bool) -> str:
        tokens = self.decoder_input(ids, skip_special)
        for decoder in self.decoders:
            tokens = decoder(tokens)
        return (" " if self.decoder_specs is None else "").join(tokens)


def run_steps(steps: Sequence[Step], segment: Segment) -> tuple[list[str], Origins]:
    """The pieces that `steps` make of a plain segment, with their origins if it has any."""
    pieces, origins = [segment.text], segment.origins
    for step in steps:
        lead = int(segment.opens_text)
        if origins:
            if isinstance(step, Mark) and step.prefix == "first":
                lead = _pieces_at_offset_zero(pieces, origins)
            origins = step.realign(pieces, lead, origins)
        pieces = step.split(pieces, lead)
    return pieces, origins


def _batches(texts: list[str]) -> Iterator[list[str]]:
    start = size = 0
    for end, text in enumerate(texts, start=1):
        size += len(text)
        if size >= BATCH_SIZE or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def _pieces_at_offset_zero(pieces: list[str], origins: Origins) -> int:
    at = 0
    for index, piece in enumerate(pieces):
        if origins[at] not in (0, ~0):
            return index
        at += len(piece)
    return len(pieces)
