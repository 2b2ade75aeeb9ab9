"""WordLevel: a word is one token."""

import re
from itertools import pairwise

from tokweb import spec
from tokweb.pipeline.models.base import Model, ModelToken


class WordLevel(Model):
    def __init__(self, description: spec.WordLevel) -> None:
        self.spec = description
        self.vocab = description.vocab

    def tokenize(self, word: str) -> list[ModelToken]:
        options = self.spec
        # SentencePiece's word model is given the whole text, and cuts it at the markers itself.
        cuts = re.finditer(re.escape(options.word_marker), word) if options.word_marker else ()
        starts = [found.start() for found in cuts if found.start()]
        tokens: list[ModelToken] = []
        for start, end in pairwise([0, *starts, len(word)]):
            text = word[start:end]
            if text in self.vocab and self.vocab[text] not in options.unmatched_ids:
                tokens.append(ModelToken(self.vocab[text], text, start, end))
            elif options.byte_fallback and (ids := self.byte_ids(text)):
                tokens += [ModelToken(id, self.tokens_by_id[id], start, end) for id in ids]
            else:
                id = self.unknown_id(options.unk_token, text)
                start = tokens.pop().start if tokens and tokens[-1].id == id else start
                tokens.append(ModelToken(id, options.unk_token, start, end))
        return tokens
