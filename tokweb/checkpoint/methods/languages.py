"""The classes for translation, in which a token beside each text names its language."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from tokweb import spec
from tokweb.checkpoint import calling, language_codes, templates
from tokweb.checkpoint.auto_tokenizer import AutoTokenizer, PreTrainedTokenizerFast
from tokweb.checkpoint.base import warn_of_unknown
from tokweb.checkpoint.batch_encoding import BatchEncoding
from tokweb.checkpoint.config import Config, GivenToken
from tokweb.checkpoint.methods.pieces import pieces_of, text_of
from tokweb.checkpoint.methods.python_tokenizer import PythonTokenizer
from tokweb.checkpoint.options import Options
from tokweb.checkpoint.python_stages import M2M100_MODEL, m2m100_language_ids
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import SettingError
from tokweb.formats import sentencepiece
from tokweb.tokenizer import Tokenizer

_CODE_FIRST = ("lang A eos", "lang A B eos")
_CODE_LAST = ("A eos lang", "A B eos lang")


class Languages(AutoTokenizer):
    """The two languages are kept in `init_kwargs`, and so are saved."""

    default_language: str

    @property
    def src_lang(self) -> str:
        """The language of `text`. It can be set."""
        return self.init_kwargs.get("src_lang") or self.default_language

    @src_lang.setter
    def src_lang(self, language: str) -> None:
        self.init_kwargs["src_lang"] = self._checked_language(language)
        self.update_post_processor()

    @property
    def tgt_lang(self) -> str | None:
        """The language of `text_target`. It can be set."""
        return self.init_kwargs.get("tgt_lang")

    @tgt_lang.setter
    def tgt_lang(self, language: str | None) -> None:
        self.init_kwargs["tgt_lang"] = language

    def _checked_language(self, language: Any) -> str:
        if not isinstance(language, str):
            example = self.default_language
            raise SettingError(f"a language is a code such as {example!r}, not {language!r}")
        return language


class FastLanguages(Languages, PreTrainedTokenizerFast):
    """A language is a token like any other, so one that is missing gets the unknown token's id."""

    def _template(self, language: str, layouts: tuple[str, str]) -> spec.Template:
        if (id := self._id_of(self._checked_language(language))) is None:
            raise SettingError(f"the language {language!r} is not in the vocabulary")
        code = self._shown(language, id), id
        return templates.template(
            *layouts, lambda role: code if role == "lang" else self._marker(role)
        )

    def _shown(self, language: str, id: int) -> str:
        return self._token_of(id) or language

    def _warn_if_unknown(self, language: str) -> None:
        if self._backend.token_to_id(language) is None:
            warnings.warn(
                f"the language {language!r} is not in the vocabulary, so the unknown token stands "
                f"for it: use a code such as {self.default_language!r}, or add it as a token",
                stacklevel=5,
            )

    def _encode_with(
        self, template: spec.Template, text: Any, pair: Any, chosen: Options
    ) -> BatchEncoding:
        tok = self._backend.with_spec(post_processors=(template,))
        return calling.call(tok, text, pair, chosen, self._pad(chosen.lengths))


class MBartTokenizer(FastLanguages, stands_for="MBartTokenizer"):
    """The language's code comes last, after the eos."""

    default_language = "en_XX"
    languages: Sequence[str] = language_codes.MBART

    @property
    def _layouts(self) -> tuple[str, str]:
        return _CODE_LAST

    @property
    def lang_code_to_id(self) -> dict[str, int]:
        """The id of each language that the model was published with."""
        return dict(zip(self.languages, self.convert_tokens_to_ids(self.languages), strict=True))

    @property
    def id_to_lang_code(self) -> dict[int, str]:
        """`lang_code_to_id`, the other way round."""
        return {id: language for language, id in self.lang_code_to_id.items()}

    def update_post_processor(self) -> None:
        """Give `backend_tokenizer` the template of `src_lang`."""
        self._change_spec(post_processors=(self._template(self.src_lang, self._layouts),))

    def _add_tokens(self, tokens: list[GivenToken], special: bool) -> int:
        # Fine-tuning often names a new language first, and adds its code after.
        added = super()._add_tokens(tokens, special)
        if self.src_lang in map(str, tokens):
            self.update_post_processor()
        return added

    def _encode(self, text: Any, text_pair: Any, chosen: Options, **unknown: Any) -> BatchEncoding:
        warn_of_unknown(unknown)
        return self._encode_in(self.src_lang, text, text_pair, chosen)

    def _encode_target(self, *arguments: Any, **unknown: Any) -> BatchEncoding:
        warn_of_unknown(unknown)
        # As in transformers, the first target settles a language that was not set.
        self.tgt_lang = self.tgt_lang or self.src_lang
        return self._encode_in(self.tgt_lang, *arguments)

    def _encode_in(self, language: str, text: Any, pair: Any, chosen: Options) -> BatchEncoding:
        if chosen.add_special_tokens:
            self._warn_if_unknown(language)
        return self._encode_with(self._template(language, self._layouts), text, pair, chosen)


class MBart50Tokenizer(MBartTokenizer, stands_for="MBart50Tokenizer"):
    """The language's code comes first."""

    languages = language_codes.MBART_50

    @property
    def _layouts(self) -> tuple[str, str]:
        return _CODE_FIRST

    def _take_tokens(self, backend: Tokenizer, config: Config) -> None:
        super()._take_tokens(backend, config)
        listed = set(map(str, self._extra))
        self._extra += [language for language in self.languages if language not in listed]


class NllbTokenizer(MBartTokenizer, stands_for="NllbTokenizer"):
    """The language's code comes first, or last with `legacy_behaviour`."""

    default_language = "eng_Latn"
    languages = language_codes.NLLB

    @property
    def legacy_behaviour(self) -> bool:
        """Whether the language's code comes after the eos. It can be set."""
        return bool(self.init_kwargs.get("legacy_behaviour"))

    @legacy_behaviour.setter
    def legacy_behaviour(self, value: bool) -> None:
        self.init_kwargs["legacy_behaviour"] = bool(value)
        self.update_post_processor()

    @property
    def _layouts(self) -> tuple[str, str]:
        return _CODE_LAST if self.legacy_behaviour else _CODE_FIRST

    def _shown(self, language: str, id: int) -> str:
        return language


class SeamlessTokenizer(FastLanguages, stands_for="SeamlessM4TTokenizer"):
    """A language is `fra` or `__fra__`, and a call may set both. A target opens with the eos.

    As in transformers, `encode` takes its text for a target after loading and after `tgt_lang` is
    set, and for a source after a call and after `src_lang` is set.
    """

    default_language = "__eng__"

    def _set_up(
        self, class_name: str, backend: Tokenizer, config: Config, vocabulary: StoredVocabulary
    ) -> None:
        codes = {key: _as_token(config.settings[key].text()) for key in ("src_lang", "tgt_lang")}
        super()._set_up(class_name, backend, config.with_values(**codes), vocabulary)
        self._change_spec(post_processors=(self._target_template(),))

    @property
    def tgt_lang(self) -> str | None:
        """The language of `text_target`. It can be set."""
        return self.init_kwargs.get("tgt_lang")

    @tgt_lang.setter
    def tgt_lang(self, language: str | None) -> None:
        self.init_kwargs["tgt_lang"] = self._checked_language(language)
        self._change_spec(post_processors=(self._target_template(),))

    def _checked_language(self, language: Any) -> str:
        return _as_token(super()._checked_language(language))

    def update_post_processor(self) -> None:
        """Give `backend_tokenizer` the template of `src_lang`."""
        self._change_spec(post_processors=(self._template(self.src_lang, _CODE_FIRST),))

    def _target_template(self) -> spec.Template:
        return self._template(str(self.tgt_lang), ("eos lang A eos", "eos lang A B eos"))

    def __call__(self, *arguments: Any, **keywords: Any) -> BatchEncoding:
        """As in the other classes, and `src_lang` and `tgt_lang` set those for good."""
        for key in ("src_lang", "tgt_lang"):
            if (language := keywords.pop(key, None)) is not None:
                setattr(self, key, language)
        self.update_post_processor()
        self._warn_if_unknown(self.src_lang)
        return super().__call__(*arguments, **keywords)

    def _encode_target(self, *arguments: Any, **unknown: Any) -> BatchEncoding:
        warn_of_unknown(unknown)
        self._warn_if_unknown(str(self.tgt_lang))
        return self._encode_with(self._target_template(), *arguments)


def _as_token(language: str) -> str:
    return language if "__" in language else f"__{language}__"


class M2M100Tokenizer(Languages, PythonTokenizer, stands_for="M2M100Tokenizer"):
    """SentencePiece cuts, and vocab.json numbers. The languages' ids follow those of vocab.json."""

    default_language = "en"

    def _set_up(
        self, class_name: str, backend: Tokenizer, config: Config, vocabulary: StoredVocabulary
    ) -> None:
        self.lang_code_to_id = m2m100_language_ids(vocabulary, config)
        self.lang_code_to_token = {code: f"__{code}__" for code in self.lang_code_to_id}
        self.lang_token_to_id = {f"__{code}__": id for code, id in self.lang_code_to_id.items()}
        self.id_to_lang_token = {id: token for token, id in self.lang_token_to_id.items()}
        super()._set_up(class_name, backend, config, vocabulary)

    @cached_property
    def _cutter(self) -> Tokenizer:
        return Tokenizer(sentencepiece.read(self.vocabulary_files[M2M100_MODEL], M2M100_MODEL))

    def get_lang_id(self, lang: str) -> int:
        """The id of a language, as `generate` takes it in `forced_bos_token_id`."""
        return self.lang_code_to_id[self._checked_language(lang)]

    def get_lang_token(self, lang: str) -> str:
        """The token of a language, such as `__en__`."""
        return self.lang_code_to_token[self._checked_language(lang)]

    def _checked_language(self, language: Any) -> str:
        if super()._checked_language(language) not in self.lang_code_to_id:
            known = " ".join(self.lang_code_to_id)
            raise SettingError(f"{language!r} is not one of this model's languages: {known}")
        return str(language)

    def _layout(self, is_pair: bool) -> list[str]:
        return ["lang", "A", *["B:1"] * is_pair, "eos:1" if is_pair else "eos"]

    def _marker(self, role: str) -> templates.Marker:
        if role == "lang":
            return self.get_lang_token(self.src_lang), self.get_lang_id(self.src_lang)
        return super()._marker(role)

    def _id_in_template(self, role: str) -> int:
        return self._marker(role)[1]

    def _encode_target(self, *arguments: Any, **others: Any) -> BatchEncoding:
        if self.tgt_lang is None:
            raise SettingError("text_target needs its language: set tgt_lang")
        settings = {**self.init_kwargs, "src_lang": self.tgt_lang}
        return self._view(init_kwargs=settings, _cutter=self._cutter)._encode(*arguments, **others)

    def _id_of(self, token: str) -> int | None:
        if token in self.lang_token_to_id and token not in self._added_ids:
            return self.lang_token_to_id[token]
        return super()._id_of(token)

    def _token_of(self, id: int) -> str | None:
        if id in self.id_to_lang_token and id not in self._added:
            return self.id_to_lang_token[id]
        return super()._token_of(id)

    def _split(self, text: str) -> list[str]:
        return pieces_of(self._cutter, text)

    def convert_tokens_to_string(self, tokens: Sequence[str], **unknown: Any) -> str:
        """The text that tokens spell."""
        warn_of_unknown(unknown)
        runs = groupby(tokens, set(self.all_special_tokens).__contains__)
        return "".join(
            "".join(run) if are_special else text_of(self._cutter, list(run))
            for are_special, run in runs
        ).strip()
