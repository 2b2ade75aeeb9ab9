"""What `Words` asks of a model. A fast model is a plain one with quicker answers to these."""

from collections.abc import Sequence
from functools import cached_property

from tokweb.fast.models.cuts import Cuts
from tokweb.pipeline.models.base import Model


class FastModel(Model):
    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        """The ids that `tokenize` gives each word, with no work spent on the rest."""
        return [tuple([token.id for token in self.tokenize(word)]) for word in words]

    @cached_property
    def cuts(self) -> Cuts | None:
        """Where no token can cross, so that the parts of a word can be cached alone."""
        return None

    def covered_texts(self, tokens: Sequence[str]) -> Sequence[str]:
        """The text that each of a word's tokens stands for, if none of them is a stand-in."""
        return tokens
