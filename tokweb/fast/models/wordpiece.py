"""Stands in for `WordPiece.tokenize`.

Most words are one token, and are looked up whole. For the rest, a table without the `##` saves
building a string for each try, and a match is no longer than the longest token that has its
first two letters.
"""

from collections.abc import Sequence
from functools import cached_property

from tokweb.fast.models.base import FastModel
from tokweb.pipeline.models.wordpiece import WordPiece


class FastWordPiece(FastModel, WordPiece):
    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        vocab, match, unk_token = self.vocab, self._match, self.spec.unk_token
        limit = self.spec.max_input_chars_per_word
        return [
            (vocab[word],)
            if word in vocab and (limit is None or len(word) <= limit)
            else tuple(match(word) or [self.unknown_id(unk_token, word)])
            for word in words
        ]

    def covered_texts(self, tokens: Sequence[str]) -> Sequence[str]:
        skip = len(self.spec.continuing_subword_prefix)
        return tokens if len(tokens) < 2 else (tokens[0], *[token[skip:] for token in tokens[1:]])

    @cached_property
    def _continuations(self) -> tuple[dict[str, int], dict[str, int]]:
        """Continuing tokens without their prefix, and the longest for each two first letters."""
        prefix = self.spec.continuing_subword_prefix
        skip = len(prefix)
        ids = {token[skip:]: id for token, id in self.vocab.items() if token.startswith(prefix)}
        return ids, {token[:2]: len(token) for token in sorted(ids, key=len)}

    def _match(self, word: str) -> list[int] | None:
        """The pieces' ids, or None if the word cannot be spelled."""
        size, limit, table = len(word), self.spec.max_input_chars_per_word, self.vocab
        if limit is not None and size > limit:
            return None
        continuations, longest = self._continuations
        ids: list[int] = []
        end, piece = 0, word[: self.longest_token]
        while piece:
            if piece not in table:
                piece = piece[:-1]
                continue
            ids.append(table[piece])
            end += len(piece)
            if end == size:
                return ids
            table, opening = continuations, word[end : end + 2]
            piece = word[end : end + longest[opening]] if opening in longest else opening[0]
        return None
