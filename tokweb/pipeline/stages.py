"""The three kinds of stage before the model. Each takes segments and gives segments."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokweb import spec
from tokweb.pipeline.added_tokens import AddedVocabulary, Matcher
from tokweb.pipeline.alignment import Origins, follow
from tokweb.pipeline.decoders import Decoder, build_decoder
from tokweb.pipeline.normalizers import Normalizer, build_normalizer
from tokweb.pipeline.pre_tokenizers import Mark, Step, build_steps


class Segment(NamedTuple):
    """An added token, which has an `id` and is never touched again, or the text between two."""

    id: int | None
    pieces: list[str]
    """One piece, until a pre-tokenizer cuts it into words."""
    origins: Origins
    """For each character of the pieces, its index in the input. Empty if nobody needs to know."""
    start: int
    """How far into the input it begins. Only the segment that opens the input has 0."""

    @staticmethod
    def whole(text: str) -> "Segment":
        return Segment(None, [text], range(len(text)), 0)

    def words(self) -> Iterator[tuple[int | None, str, Origins]]:
        """The segment's id, with each piece and the origins of that piece."""
        end = 0
        for piece in self.pieces:
            start, end = end, end + len(piece)
            yield self.id, piece, self.origins[start:end]


@dataclass(frozen=True, slots=True)
class FindAdded:
    """Cuts the added tokens out of the text."""

    matcher: Matcher

    def apply(self, segments: Iterable[Segment], specials_as_text: bool) -> Iterator[Segment]:
        for segment in segments:
            if segment.id is not None:
                yield segment
                continue
            _, (text,), origins, start = segment
            for id, left, right in self.matcher.split(text, specials_as_text):
                yield Segment(id, [text[left:right]], origins[left:right], start + left)


@dataclass(frozen=True, slots=True)
class Normalize:
    """Rewrites the text between added tokens."""

    component: spec.Normalizer
    normalizer: Normalizer

    def apply(self, segments: Iterable[Segment], specials_as_text: bool) -> Iterator[Segment]:
        for segment in segments:
            if segment.id is not None:
                yield segment
                continue
            _, (text,), origins, start = segment
            if origins or not text:
                origins = follow(origins, self.normalizer.sources(text), start)
            yield Segment(None, [self.normalizer.normalize(text)], origins, start)


@dataclass(frozen=True, slots=True)
class PreTokenize:
    """Cuts the text between added tokens into words. No token will cross from one to the next."""

    component: spec.PreTokenizer
    steps: Sequence[Step]

    def apply(self, segments: Iterable[Segment], specials_as_text: bool) -> Iterator[Segment]:
        for segment in segments:
            if segment.id is None:
                segment = Segment(None, *run_steps(self.steps, segment), segment.start)
            yield segment


TextStage = FindAdded | Normalize | PreTokenize


class Toolkit(NamedTuple):
    """What the stages are built with. `fast/` has a toolkit of quicker stand-ins."""

    matcher: Callable[[AddedVocabulary, bool, bool], Matcher]
    normalizer: Callable[[spec.Normalizer], Normalizer]
    steps: Callable[[spec.PreTokenizer], list[Step]]
    decoder: Callable[[spec.Decoder], Decoder]


PLAIN = Toolkit(Matcher, build_normalizer, build_steps, build_decoder)


def run_steps(steps: Sequence[Step], segment: Segment) -> tuple[list[str], Origins]:
    """The pieces that pre-tokenizing `steps` make of a segment, and their origins."""
    _, pieces, origins, start = segment
    for step in steps:
        lead = 0 if start else 1
        if origins:
            if isinstance(step, Mark) and step.prefix == "first":
                lead = _pieces_at_offset_zero(pieces, origins)
            origins = step.realign(pieces, lead, origins)
        pieces = step.split(pieces, lead)
    return pieces, origins


def _pieces_at_offset_zero(pieces: list[str], origins: Origins) -> int:
    """What the reference takes for the first piece: all that start at the first character."""
    at = 0
    for index, piece in enumerate(pieces):
        if origins[at] not in (0, ~0):
            return index
        at += len(piece)
    return len(pieces)
