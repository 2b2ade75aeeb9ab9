"""The pipeline's stages run one at a time, so that the text between them can be seen."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokweb import spec
from tokweb.pipeline.alignment import Origins, follow
from tokweb.pipeline.normalizers import Normalizer
from tokweb.pipeline.pipeline import Segment, run_steps
from tokweb.pipeline.pre_tokenizers import Step, build_steps
from tokweb.tokenizer import Tokenizer


class Stretch(NamedTuple):
    """An added token (with its `id`), or the pieces between two; and where each character began."""

    id: int | None
    pieces: list[str]
    origins: Origins


def raw_stretches(tok: Tokenizer, text: str) -> list[Stretch]:
    """The text, cut at the added tokens that are found before normalizing."""
    found = tok.pipeline.added.raw.split(text, tok.encode_special_tokens)
    return [Stretch(id, [text[start:end]], range(start, end)) for id, start, end in found]


def normalized(raw: list[Stretch], steps: Sequence[Normalizer]) -> Iterator[list[Stretch]]:
    """The stretches after each of `steps`."""
    starts = [stretch.origins[0] for stretch in raw]
    for step in steps:
        raw = [_normalize(step, stretch, start) for stretch, start in zip(raw, starts, strict=True)]
        yield raw


def segments(tok: Tokenizer, text: str) -> list[Segment]:
    """What the pre-tokenizers start from."""
    found = tok.pipeline.segments(text, tok.encode_special_tokens, aligned=True)
    return [segment._replace(origins=_packed(segment.origins)) for segment in found]


def pre_tokenized(parts: list[Segment], stages: Sequence[spec.PreTokenizer]) -> Iterator[Stretch]:
    steps: list[Step] = [step for stage in stages for step in build_steps(stage)]
    for part in parts:
        pieces, origins = run_steps(steps if part.id is None else (), part)
        yield Stretch(part.id, pieces, _packed(origins))


def _normalize(step: Normalizer, stretch: Stretch, start: int) -> Stretch:
    if stretch.id is not None:
        return stretch
    (text,) = stretch.pieces
    origins = _packed(follow(stretch.origins, step.sources(text), start))
    return Stretch(None, [step.normalize(text)], origins)


def _packed(origins: Origins) -> Origins:
    """A list takes six times the memory, and each stage of a long text has one."""
    return array("i", origins) if isinstance(origins, list) else origins
