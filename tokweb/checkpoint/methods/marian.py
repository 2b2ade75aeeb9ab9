"""Marian, for translation: a SentencePiece model for each language cuts, and vocab.json numbers."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from tokweb.checkpoint.base import warn_of_unknown
from tokweb.checkpoint.batch_encoding import BatchEncoding
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.methods.pieces import pieces_of, text_of
from tokweb.checkpoint.methods.python_tokenizer import Ids, PythonTokenizer
from tokweb.checkpoint.python_stages import LANGUAGE_CODE, TARGET_VOCAB
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError
from tokweb.formats import sentencepiece, vocab_files
from tokweb.formats.sources.files import in_memory
from tokweb.tokenizer import Tokenizer


class MarianTokenizer(PythonTokenizer, stands_for="MarianTokenizer"):
    """`text` is cut by source.spm and `text_target` by target.spm. A `>>fr<<` may open either."""

    layouts = ("A eos", "A B:1 eos:1")

    def _set_up(
        self, class_name: str, backend: Tokenizer, config: Config, vocabulary: StoredVocabulary
    ) -> None:
        super()._set_up(class_name, backend, config, vocabulary)
        self._cutters: dict[str, Tokenizer] = {}
        self._cutter_name = "source.spm"
        self._target_ids: Mapping[str, int] = self._ids
        self.separate_vocabs = config.flag("separate_vocabs")
        if self.separate_vocabs:
            if TARGET_VOCAB not in vocabulary.files:
                raise LoadError(f"separate_vocabs is set, but there is no {TARGET_VOCAB}")
            file = in_memory(TARGET_VOCAB, vocabulary.files[TARGET_VOCAB])
            self._target_ids = vocab_files.read_vocab_json(file)
            self._tokens = {id: token for token, id in self._target_ids.items()}

    @property
    def supported_language_codes(self) -> list[str]:
        """The tokens, such as `>>fr<<`, that choose the language to translate into."""
        return [] if self.separate_vocabs else list(filter(LANGUAGE_CODE.fullmatch, self._ids))

    def _cutter(self, name: str) -> Tokenizer:
        """A SentencePiece model as it is, read when it is first needed."""
        if name not in self._cutters:
            self._cutters[name] = Tokenizer(sentencepiece.read(self.vocabulary_files[name], name))
        return self._cutters[name]

    def _split(self, text: str) -> list[str]:
        if code := LANGUAGE_CODE.match(text):
            return [code[0], *self._pieces(text[code.end() :])]
        return self._pieces(text)

    def _pieces(self, text: str) -> list[str]:
        return pieces_of(self._cutter(self._cutter_name), text)

    def _encode_target(self, *arguments: Any, **others: Any) -> BatchEncoding:
        target = self._view(_cutter_name="target.spm", _ids=self._target_ids)
        return target._encode(*arguments, **others)

    def _marks_in(self, ids: Ids) -> list[int]:
        special = set(self.all_special_ids) - {self.unk_token_id}
        return [int(id in special) for id in ids]

    def convert_tokens_to_string(
        self, tokens: Sequence[str], use_source_tokenizer: bool | None = None, **unknown: Any
    ) -> str:
        """The text that tokens spell, with a space after each special one."""
        warn_of_unknown(unknown)
        if use_source_tokenizer is None:
            use_source_tokenizer = not self.separate_vocabs
        cutter = self._cutter("source.spm" if use_source_tokenizer else "target.spm")
        text = ""
        for are_special, run in groupby(tokens, set(self.all_special_tokens).__contains__):
            if are_special:
                text += "".join(f"{token} " for token in run)
            else:
                text += text_of(cutter, list(run))
        return text.replace("▁", " ").strip()
