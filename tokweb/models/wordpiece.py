"""WordPiece: the longest known prefix, again and again."""

from collections.abc import Sequence
from functools import cached_property

from tokweb import spec
from tokweb.models.base import Model, Token


class WordPiece(Model):
    def __init__(self, description: spec.WordPiece) -> None:
        self.spec = description
        self.vocab = description.vocab

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.vocab), default=0)

    @cached_property
    def _continuations(self) -> tuple[dict[str, int], dict[str, int]]:
        """Continuing tokens without their prefix, and the longest one for each first letter."""
        prefix = self.spec.continuing_subword_prefix
        skip = len(prefix)
        ids = {token[skip:]: id for token, id in self.vocab.items() if token.startswith(prefix)}
        return ids, {token[:1]: len(token) for token in sorted(ids, key=len)}

    def ids(self, word: str) -> Sequence[int]:
        return self._match(word)[0]

    def tokenize(self, word: str) -> list[Token]:
        ids, ends = self._match(word)
        if not ends:
            return [Token(ids[0], self.spec.unk_token, 0, len(word))]
        prefix = self.spec.continuing_subword_prefix
        return [
            Token(id, (prefix if start else "") + word[start:end], start, end)
            for id, start, end in zip(ids, [0, *ends], ends, strict=False)
        ]

    def _match(self, word: str) -> tuple[list[int], list[int]]:
        """Each piece's id and end. A word that cannot be spelled has one id and no end."""
        size, limit = len(word), self.spec.max_input_chars_per_word
        ids: list[int] = []
        ends: list[int] = []
        if limit is None or size <= limit:
            table, start, end = self.vocab, 0, min(size, self._longest)
            continuations, longest = self._continuations
            while end > start:
                if word[start:end] not in table:
                    end -= 1
                    continue
                ids.append(table[word[start:end]])
                ends.append(end)
                if end == size:
                    return ids, ends
                table, start = continuations, end
                end = min(size, start + longest.get(word[start], 0))
        return [self.unknown_id(self.spec.unk_token, word)], []
