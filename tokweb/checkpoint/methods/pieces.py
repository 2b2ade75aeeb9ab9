"""The classes that call the `sentencepiece` library from Python, and what they ask of it."""

import string
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from tokweb.checkpoint import python_stages
from tokweb.checkpoint.base import joined, warn_of_unknown
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.methods.python_tokenizer import PythonTokenizer
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.interface import arguments
from tokweb.tokenizer import Tokenizer

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def pieces_of(cutter: Tokenizer, text: str) -> list[str]:
    """SentencePiece's pieces, with an unknown one as its text."""
    pieces = cutter.encode(text).tokens
    if (unknown := cutter.spec.roles.get("unk")) not in pieces:
        return pieces
    normalized = cutter.pipeline.normalizer.normalize(text)
    tokens = cutter.pipeline.model.tokenize(normalized)
    return [normalized[t.start : t.end] if t.text == unknown else t.text for t in tokens]


def text_of(cutter: Tokenizer, pieces: Sequence[str]) -> str:
    """What SentencePiece decodes pieces to. One that it does not know stays as it is."""
    controls = {token.content for token in cutter.spec.added_tokens if token.special}
    text = ""
    for are_unknown, run in groupby(pieces, lambda piece: cutter.token_to_id(piece) is None):
        if are_unknown:
            text += "".join(run)
            continue
        # Only the start of the whole text loses its marker, so a later run gets a letter first.
        lead = "x" if text else ""
        spelled = [*lead, *(piece for piece in run if piece not in controls)]
        text += joined(spelled, cutter.spec.decoders).removeprefix(lead)
    return text


class SentencePieceTokenizer(PythonTokenizer, stands_for="BertGenerationTokenizer"):
    """One SentencePiece model both cuts the text and numbers the pieces."""

    def _set_up(
        self, class_name: str, backend: Tokenizer, config: Config, vocabulary: StoredVocabulary
    ) -> None:
        self._cutter = backend.with_spec(python_stages.sentencepiece_as_it_is(vocabulary, config))
        super()._set_up(class_name, backend, config, vocabulary)

    def _id_of(self, token: str) -> int | None:
        unknown = self._ids.get(self._cutter.spec.roles.get("unk", ""))
        return self._added_ids.get(token, self._ids.get(token, unknown))

    def _split(self, text: str) -> list[str]:
        if self.init_kwargs.get("legacy", True) or not text.startswith(("▁", " ")):
            return pieces_of(self._cutter, text)
        return self._pieces_midway(text)

    def _pieces_midway(self, text: str) -> list[str]:
        """The pieces that `text` has after the unknown token, where it is given no marker."""
        lead = len(pieces_of(self._cutter, self.unk_token))
        pieces = pieces_of(self._cutter, self.unk_token + text)
        return pieces[lead:] if len(pieces) >= lead else pieces

    def convert_tokens_to_string(self, tokens: Sequence[str], **unknown: Any) -> str:
        """The text that tokens spell."""
        warn_of_unknown(unknown)
        return "".join(tokens).replace("▁", " ").strip()


class SpeechT5Tokenizer(SentencePieceTokenizer, stands_for="SpeechT5Tokenizer"):
    """Its model has a piece for each character."""

    layouts = ("A eos", "A B eos")
    counts_types = False


class SiglipTokenizer(SentencePieceTokenizer, stands_for="SiglipTokenizer"):
    """A text loses its punctuation and its capitals."""

    layouts = ("A eos", "A eos B eos")
    doubles_eos = counts_types = False
    do_lower_case: bool

    def tokenize(self, text: str, add_special_tokens: bool = False, **others: Any) -> list[str]:  # type: ignore[override]
        """The tokens of a text. As in transformers, `add_special_tokens` has no effect."""
        tokens = super().tokenize("▁" + arguments.one_text(text).replace("▁", " "), **others)
        opens_with_special = (
            tokens[1:] and tokens[0] == "▁" and tokens[1] in self.all_special_tokens
        )
        return tokens[1:] if opens_with_special else tokens

    def _split(self, text: str) -> list[str]:
        cased = text.lower() if self.do_lower_case else text
        return self._pieces_midway(" ".join(cased.translate(_NO_PUNCTUATION).split()))

    def convert_tokens_to_string(self, tokens: Sequence[str], **unknown: Any) -> str:
        """The text that tokens spell, with a space before each stretch that a special one ends."""
        warn_of_unknown(unknown)
        special = set(self.all_special_tokens)
        text = stretch = ""
        for are_special, run in groupby(tokens, special.__contains__):
            if are_special:
                text, stretch = f"{text} {stretch}{''.join(run)}", ""
            else:
                stretch = text_of(self._cutter, list(run))
        return (text + stretch).strip()
