"""Each textbook model with its shortcuts."""

from collections.abc import Callable
from typing import Any

from tokweb import spec
from tokweb.fast.models.base import FastModel
from tokweb.fast.models.bpe import FastBpe, FastScoredBpe
from tokweb.fast.models.unigram import FastUnigram
from tokweb.fast.models.wordpiece import FastWordPiece
from tokweb.pipeline.models.wordlevel import WordLevel


class FastWordLevel(FastModel, WordLevel):
    """One look-up for each word leaves nothing to shorten."""


_MODELS: dict[type, Callable[[Any], FastModel]] = {
    spec.Bpe: FastBpe,
    spec.ScoredBpe: FastScoredBpe,
    spec.WordPiece: FastWordPiece,
    spec.Unigram: FastUnigram,
    spec.WordLevel: FastWordLevel,
}


def build_fast_model(description: spec.Model) -> FastModel:
    return _MODELS[type(description)](description)
