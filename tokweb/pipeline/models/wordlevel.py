"""WordLevel: a word is one token."""

from tokweb import spec
from tokweb.pipeline.models.base import Model, Token


class WordLevel(Model):
    def __init__(self, description: spec.WordLevel) -> None:
        self.spec = description
        self.vocab = description.vocab

    def tokenize(self, word: str) -> list[Token]:
        if word in self.vocab:
            return [Token(self.vocab[word], word, 0, len(word))]
        unk_token = self.spec.unk_token
        return [Token(self.unknown_id(unk_token, word), unk_token, 0, len(word))]
