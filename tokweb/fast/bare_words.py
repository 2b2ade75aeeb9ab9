"""Stands in for `Pipeline.segments`, for training, which wants the words and nothing about them.

With no added token to find, a text is one segment throughout. Origins then change no word, unless
a Metaspace `first` asks which piece is at offset 0.
"""

from collections.abc import Callable

from tokweb.pipeline.pipeline import Pipeline
from tokweb.pipeline.pre_tokenizers import Mark
from tokweb.pipeline.stages import PreTokenize


def word_splitter(pipeline: Pipeline, specials_as_text: bool) -> Callable[[str], list[str]]:
    """A function from a text to its words and added tokens."""
    steps = [step for s in pipeline.stages if isinstance(s, PreTokenize) for step in s.steps]

    def plain(text: str) -> list[str]:
        return [word for part in pipeline.segments(text, specials_as_text) for word in part.pieces]

    def bare(text: str) -> list[str]:
        normalized = text and pipeline.normalizer.normalize(text)
        if not normalized:
            return []
        words = [normalized]
        for step in steps:
            words = step.split(words, 1)
        return words

    needs_origins = any(isinstance(step, Mark) and step.prefix == "first" for step in steps)
    return plain if pipeline.added.tokens or needs_origins else bare
