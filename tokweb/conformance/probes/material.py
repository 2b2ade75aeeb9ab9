"""What the probes of one tokenizer are made from: its stages, its tokens as text, its classes."""

from functools import cached_property

from tokweb import spec
from tokweb.analysis.diff_tokenizers.token_texts import text_reader
from tokweb.conformance.probes import characters, patterns
from tokweb.conformance.probes.probe import spread
from tokweb.pipeline.spelling import spelling_reader
from tokweb.tokenizer import Tokenizer
from tokweb.unicode.regex import charset

_MOST_PATTERNS = 12
_MOST_CLASSES = 200
_LONGEST_TOKEN = 2_000


class Material:
    def __init__(self, tok: Tokenizer) -> None:
        self.tok = tok
        self.spec = tok.spec
        self.texts_of = text_reader(tok)
        """From a token to its text, or to some whole characters that hold its bytes."""

    @cached_property
    def tokens(self) -> list[str]:
        """The model's tokens, in the order of their ids."""
        vocab = self.tok.pipeline.model.vocab
        return sorted(vocab, key=vocab.__getitem__)

    @cached_property
    def words(self) -> list[str]:
        """The text of each token that holds whole characters and is not an added token."""
        return self._whole_and_partial[0] or ["a"]

    @property
    def partial_tokens(self) -> list[str]:
        """The tokens that start or end inside a character."""
        return self._whole_and_partial[1]

    @cached_property
    def _whole_and_partial(self) -> tuple[list[str], list[str]]:
        read, added = spelling_reader(self.spec), self.tok.pipeline.added.ids
        words, partial = [], []
        for token in self.tokens:
            if token not in added and 0 < len(token) <= _LONGEST_TOKEN:
                try:
                    words.append(read(token).decode())
                except UnicodeDecodeError:
                    partial.append(token)
        return words, partial

    @cached_property
    def known_characters(self) -> list[str]:
        """Those that are a token by themselves."""
        return list(dict.fromkeys(word for word in self.words if len(word) == 1))

    def text_of(self, token: str) -> str:
        return "".join(self.texts_of(token)[:1])

    def patterns_of(self, stages: tuple[object, ...]) -> list[spec.Pattern]:
        found = dict.fromkeys(filter(None, map(patterns.of_stage, stages)))
        return spread(list(found), _MOST_PATTERNS)

    @cached_property
    def pattern_classes(self) -> list[charset.CharSet]:
        """The character classes of the normalizers' and pre-tokenizers' patterns."""
        found = (
            chars
            for stages in (self.spec.normalizers, self.spec.pre_tokenizers)
            for pattern in self.patterns_of(stages)
            for chars in patterns.classes_in(pattern)
        )
        return spread(list(dict.fromkeys(found)), _MOST_CLASSES)

    @cached_property
    def kinds(self) -> characters.Kinds:
        return characters.Kinds(self.pattern_classes)
