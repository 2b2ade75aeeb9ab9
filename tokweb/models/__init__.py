"""One word in, ids out."""

from collections.abc import Callable
from typing import Any

from tokweb import spec
from tokweb.models.base import Model
from tokweb.models.bpe import Bpe
from tokweb.models.scored_bpe import ScoredBpe
from tokweb.models.unigram import Unigram
from tokweb.models.wordlevel import WordLevel
from tokweb.models.wordpiece import WordPiece

_MODELS: dict[type, Callable[[Any], Model]] = {
    spec.Bpe: Bpe,
    spec.ScoredBpe: ScoredBpe,
    spec.WordPiece: WordPiece,
    spec.Unigram: Unigram,
    spec.WordLevel: WordLevel,
}


def build_model(description: spec.Model) -> Model:
    return _MODELS[type(description)](description)
