"""One word in, ids out."""

from collections.abc import Callable
from typing import Any

from tokweb import spec
from tokweb.pipeline.models.base import Model
from tokweb.pipeline.models.bpe import Bpe
from tokweb.pipeline.models.scored_bpe import ScoredBpe
from tokweb.pipeline.models.unigram import Unigram
from tokweb.pipeline.models.wordlevel import WordLevel
from tokweb.pipeline.models.wordpiece import WordPiece

_MODELS: dict[type, Callable[[Any], Model]] = {
    spec.Bpe: Bpe,
    spec.ScoredBpe: ScoredBpe,
    spec.WordPiece: WordPiece,
    spec.Unigram: Unigram,
    spec.WordLevel: WordLevel,
}


def build_model(description: spec.Model) -> Model:
    return _MODELS[type(description)](description)
