"""The one place that imports `fast/`. Where that folder is missing, the plain code runs instead."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol

from tokweb import spec
from tokweb.pipeline import decoders, models
from tokweb.pipeline.models import merging
from tokweb.pipeline.models.base import Model
from tokweb.pipeline.pipeline import Pipeline


class TableRows(Protocol):
    """A model's long table, still in its open file."""

    @property
    def are_pairs(self) -> bool: ...

    def blocks(self) -> Iterator[list[Any]]: ...

    def link_pairs(self, vocab: Mapping[str, int]) -> spec.Merges: ...


build_model: Callable[[spec.Model], Model] = models.build_model
build_pipeline: Callable[..., Pipeline] = Pipeline
"""Takes a spec, a model from `build_model`, and perhaps the added tokens."""
build_decoder: Callable[[spec.Decoder], decoders.Decoder] = decoders.build_decoder
merge = merging.merge
parse_around: Callable[..., tuple[dict[str, Any], TableRows] | None] | None = None
"""Parses a tokenizer.json apart from its long table. The plain way is to parse the whole file."""

try:
    from tokweb.fast import decoders as fast_decoders
except ImportError as error:
    # A fault inside `fast/` must not pass for its absence.
    if error.name != "tokweb.fast":
        raise
else:
    from tokweb.fast import row_blocks
    from tokweb.fast.models import build_fast_model
    from tokweb.fast.models.merging import merge_with_heap
    from tokweb.fast.pipeline import FastPipeline

    build_model, build_pipeline = build_fast_model, FastPipeline
    build_decoder = fast_decoders.build_fast_decoder
    merge, parse_around = merge_with_heap, row_blocks.parse_around


def run_decoders(descriptions: Iterable[spec.Decoder], tokens: list[str]) -> list[str]:
    """For decoders that belong to no pipeline: what they make of `tokens`, one after another."""
    for description in descriptions:
        tokens = build_decoder(description)(tokens)
    return tokens
