"""Stands in for `Unigram.search`: with `unigram_search.py`, or else by trying fewer lengths."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, repeat
from operator import add

from tokweb.fast.models.base import FastModel
from tokweb.fast.models.unigram_search import Search, search_for
from tokweb.pipeline.models.unigram import Unigram


class _ByPosition(Mapping[int, str]):
    """A view of the pieces by id. As a dict, a large vocabulary would take ten megabytes more."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self._pieces = pieces

    def __getitem__(self, id: int) -> str:
        if 0 <= id < len(self._pieces):
            return self._pieces[id]
        raise KeyError(id)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self._pieces)))

    def __len__(self) -> int:
        return len(self._pieces)


class FastUnigram(FastModel, Unigram):
    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        pieces, unk_id = self.matchable, self.spec.unk_id
        # Without `unk_id`, an unknown character can be an error though it is off the best path.
        if not self._search or (unk_id is None and not pieces.keys() >= set("".join(words))):
            return super().ids_of_each(words)
        found = {}
        for word, path in self._search.paths(words):
            try:
                ids = tuple([pieces[piece] for piece in path])
            except KeyError:
                ids = ()
            if not ids or unk_id in ids:
                edges = list(accumulate(map(len, path), initial=0))
                ids = tuple([token.id for token in self.tokens_along(word, edges)])
            found[word] = ids
        return [found[word] for word in words]

    def reaches(self, word: str) -> Iterable[int]:
        openings = map(add, word, [*word[1:], ""])
        return map(self._longest_by_opening.get, openings, repeat(1))

    @cached_property
    def tokens_by_id(self) -> Mapping[int, str]:
        pieces = self.spec.pieces
        return _ByPosition(pieces[: self.size] if self.spec.pieces_without_id else pieces)

    @cached_property
    def _longest_by_opening(self) -> dict[str, int]:
        """The longest piece for each first two characters: a trie takes too long to build."""
        longest: dict[str, int] = {}
        for piece in self.matchable:
            if (opening := piece[:2]) not in longest or len(piece) > longest[opening]:
                longest[opening] = len(piece)
        return longest

    @cached_property
    def _search(self) -> Search | None:
        if self.spec.single_precision or self.spec.pieces_without_id:
            return None
        return search_for(self.matchable, self.spec.scores, self.unknown_score)
