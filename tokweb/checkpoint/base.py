"""A `Tokenizer` behind the interface of a transformers tokenizer."""

import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

from tokweb import spec
from tokweb.checkpoint import calling, options, templates
from tokweb.checkpoint.batch_encoding import BatchEncoding, as_lists
from tokweb.checkpoint.chat import ChatTemplates
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.options import NO_LIMIT, Lengths, Options
from tokweb.checkpoint.padding import Examples, columns_of, pad_columns
from tokweb.checkpoint.tokens import Tokens
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import SettingError, TokwebWarning
from tokweb.formats import chat_templates
from tokweb.formats.node import Node
from tokweb.speedups import run_decoders
from tokweb.tokenizer import Tokenizer

# `clean_up_tokenization` strips the spaces from each of these, in this order.
_SPACED = (" .", " ?", " !", " ,", " ' ", " n't", " 'm", " 's", " 've", " 're")
_CLEAN_UP_BPE = "clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output"


class PreTrainedTokenizerBase(Tokens, ChatTemplates):
    """Encodes, pads and decodes. `AutoTokenizer` adds loading, saving and training."""

    is_fast = True
    """False for the classes that transformers runs in Python, which give no offsets."""
    pad_token_type_id = 0

    def _set_up(
        self, class_name: str, backend: Tokenizer, config: Config, vocabulary: StoredVocabulary
    ) -> None:
        """Take over a backend that the row of `class_name` has built."""
        self.class_name = class_name
        """The class that transformers uses, such as `T5Tokenizer`."""
        self.init_kwargs = config.other_values()
        """The settings that it was made with, other than its tokens."""
        self._take_tokens(backend, config)
        self.name_or_path: str = self.init_kwargs.pop("name_or_path", "")
        self.model_max_length = _limit(config.node("model_max_length") or config.node("max_len"))
        self.padding_side: str = _side(config.node("padding_side"))
        self.truncation_side: str = _side(config.node("truncation_side"))
        self.model_input_names = config.texts("model_input_names")
        self.clean_up_tokenization_spaces = config.flag("clean_up_tokenization_spaces")
        self.split_special_tokens = config.flag("split_special_tokens")
        backend.encode_special_tokens = self.split_special_tokens
        self._add_bos_token = config.flag("add_bos_token")
        self._add_eos_token = config.flag("add_eos_token")
        asked = "add_bos_token" in config or "add_eos_token" in config
        self._had_no_template = asked or backend.spec.post_processors is None
        if self.is_fast and self._had_no_template:
            self.update_post_processor()

    def __repr__(self) -> str:
        return (
            f"AutoTokenizer({self.class_name}, name_or_path={self.name_or_path!r}, "
            f"vocab_size={self.vocab_size}, model_max_length={self.model_max_length}, "
            f"padding_side={self.padding_side!r}, special_tokens={self.special_tokens_map})"
        )

    def __copy__(self) -> Self:
        """A tokenizer with settings and added tokens of its own, which shares the large tables."""
        other = object.__new__(type(self))
        other.__dict__.update({name: copy(value) for name, value in self.__dict__.items()})
        return other

    @property
    def chat_template(self) -> str | dict[str, str] | None:
        """The Jinja source, or several by name. It can be set."""
        named = dict(self._backend.spec.chat_templates)
        return named["default"] if list(named) == ["default"] else named or None

    @chat_template.setter
    def chat_template(self, value: str | Mapping[str, str] | Sequence[Any] | None) -> None:
        self._change_spec(chat_templates=named_templates(value))

    @property
    def add_bos_token(self) -> bool:
        """Setting it replaces the template. It is False at first, whatever tokenizer.json adds."""
        return self._add_bos_token

    @add_bos_token.setter
    def add_bos_token(self, value: bool) -> None:
        self._add_bos_token = bool(value)
        self.update_post_processor()

    @property
    def add_eos_token(self) -> bool:
        """Like `add_bos_token`, for the end of each text."""
        return self._add_eos_token

    @add_eos_token.setter
    def add_eos_token(self, value: bool) -> None:
        self._add_eos_token = bool(value)
        self.update_post_processor()

    def update_post_processor(self) -> None:
        """Replace the template by the one that `add_bos_token` and `add_eos_token` describe."""
        self._add_bos_token &= self.bos_token is not None
        self._add_eos_token &= self.eos_token is not None
        template = templates.bos_and_eos(self._add_bos_token, self._add_eos_token, self._marker)
        self._change_spec(post_processors=(template,))

    def num_special_tokens_to_add(self, pair: bool = False) -> int:
        """How many tokens the template puts around one text, or a pair."""
        return self._backend.num_special_tokens_to_add(pair)

    @property
    def max_len_single_sentence(self) -> int:
        """The room that `model_max_length` leaves for one text."""
        return self.model_max_length - self.num_special_tokens_to_add()

    @property
    def max_len_sentences_pair(self) -> int:
        """The room that `model_max_length` leaves for a pair."""
        return self.model_max_length - self.num_special_tokens_to_add(pair=True)

    def __call__(
        self,
        text: Any = None,
        text_pair: Any = None,
        text_target: Any = None,
        text_pair_target: Any = None,
        add_special_tokens: bool = True,
        padding: bool | str = False,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        stride: int = 0,
        is_split_into_words: bool = False,
        pad_to_multiple_of: int | None = None,
        padding_side: str | None = None,
        return_tensors: str | None = None,
        return_token_type_ids: bool | None = None,
        return_attention_mask: bool | None = None,
        return_overflowing_tokens: bool = False,
        return_special_tokens_mask: bool = False,
        return_offsets_mapping: bool = False,
        return_length: bool = False,
        verbose: bool = True,
        *,
        split_special_tokens: bool | None = None,
        max_target_length: int | None = None,
        **others: Any,
    ) -> BatchEncoding:
        """Encode a text, a pair or a batch as the inputs of a model.

        `padding` is True (to the longest row) or `"max_length"`. `truncation` is True,
        `"only_first"` or `"only_second"`; it cuts to `max_length`, or else to `model_max_length`.
        The ids of `text_target` come back as `labels`.
        """
        if text is None and text_target is None:
            raise SettingError("there is nothing to encode: pass text or text_target")
        if split_special_tokens is None:
            split_special_tokens = self.split_special_tokens
        chosen = Options(
            options.lengths(
                padding, truncation, max_length, pad_to_multiple_of, self.model_max_length
            ),
            add_special_tokens,
            stride,
            is_split_into_words,
            split_special_tokens,
            options.side("padding_side", padding_side or self.padding_side),
            options.side("truncation_side", self.truncation_side),
            return_tensors,
            self._returns("token_type_ids", return_token_type_ids),
            self._returns("attention_mask", return_attention_mask),
            return_overflowing_tokens,
            return_special_tokens_mask,
            return_offsets_mapping,
            return_length,
        )
        result = None if text is None else self._encode(text, text_pair, chosen, **others)
        if text_target is not None:
            if max_target_length is not None:
                chosen.lengths = chosen.lengths._replace(max_length=max_target_length)
            target = self._encode_target(text_target, text_pair_target, chosen, **others)
            if result is None:
                result = target
            else:
                result["labels"] = target["input_ids"]
        assert result is not None
        if verbose and chosen.lengths.max_length is None:
            self._warn_if_too_long(result["input_ids"])
        return result.convert_to_tensors(return_tensors)

    # As in transformers, `encode` and `tokenize` do not go through a subclass's own `__call__`.
    _call = __call__

    def _returns(self, column: str, asked: bool | None) -> bool:
        return column in self.model_input_names if asked is None else asked

    def _encode(self, text: Any, text_pair: Any, chosen: Options, **unknown: Any) -> BatchEncoding:
        warn_of_unknown(unknown)
        return calling.call(self._backend, text, text_pair, chosen, self._pad(chosen.lengths))

    def _encode_target(self, *arguments: Any, **others: Any) -> BatchEncoding:
        return self._encode(*arguments, **others)

    def _pad(self, lengths: Lengths) -> templates.Marker | None:
        return self._marker("pad") if lengths.padding else None

    def _warn_if_too_long(self, ids: list[Any]) -> None:
        rows = ids if ids and isinstance(ids[0], list) else [ids]
        if 0 < self.model_max_length < max(map(len, rows)):
            fact = (
                f"a text has more tokens than model_max_length ({self.model_max_length}), so the "
                "model may fail on it"
            )
            warnings.warn(TokwebWarning(fact, remedy="truncation"), stacklevel=3)

    def encode(
        self,
        text: Any,
        text_pair: Any = None,
        add_special_tokens: bool = True,
        padding: bool | str = False,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        stride: int = 0,
        padding_side: str | None = None,
        return_tensors: str | None = None,
        **others: Any,
    ) -> Any:
        """The `input_ids` of a call with the same arguments."""
        others |= {"stride": stride, "padding_side": padding_side, "return_tensors": return_tensors}
        return self._call(
            text,
            text_pair,
            None,
            None,
            add_special_tokens,
            padding,
            truncation,
            max_length,
            **others,
        )["input_ids"]

    def tokenize(
        self, text: Any, pair: Any = None, add_special_tokens: bool = False, **others: Any
    ) -> list[str]:
        """The tokens of a text. As in transformers, they are never padded or cut."""
        others |= {"padding": False, "truncation": False, "verbose": False}
        return self._call(text, pair, add_special_tokens=add_special_tokens, **others).tokens()

    def pad(
        self,
        encoded_inputs: Examples,
        padding: bool | str = True,
        max_length: int | None = None,
        pad_to_multiple_of: int | None = None,
        padding_side: str | None = None,
        return_attention_mask: bool | None = None,
        return_tensors: str | None = None,
        verbose: bool = True,
    ) -> BatchEncoding:
        """Pad examples that are already encoded: one, a list of them, or a dict of columns."""
        lengths = options.lengths(
            padding, False, max_length, pad_to_multiple_of, self.model_max_length
        )
        side = options.side("padding_side", padding_side or self.padding_side)
        columns, tensor_type = columns_of(encoded_inputs, self.model_input_names[0])
        with_mask = self._returns("attention_mask", return_attention_mask)
        padded = BatchEncoding(self._padded(columns, lengths, side, with_mask))
        return padded.convert_to_tensors(return_tensors or tensor_type)

    def _padded(
        self, columns: dict[str, Any], lengths: Lengths, side: spec.Side, with_mask: bool
    ) -> dict[str, Any]:
        pad = self._pad(lengths)
        return pad_columns(
            columns,
            lengths,
            side,
            ids_name=self.model_input_names[0],
            pad_id=pad[1] if pad else None,
            with_mask=with_mask,
        )

    def decode(
        self,
        token_ids: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
        **others: Any,
    ) -> Any:
        """The text of an id or a row of ids, or a list of texts for several rows."""
        ids = as_lists(token_ids["input_ids"] if isinstance(token_ids, Mapping) else token_ids)
        if clean_up_tokenization_spaces is None:
            clean_up_tokenization_spaces = self.clean_up_tokenization_spaces
        clean_up = clean_up_tokenization_spaces and self._allows_clean_up

        def decode_row(row: Any) -> str:
            text = self._decode(row, skip_special_tokens, **others)
            return self.clean_up_tokenization(text) if clean_up else text

        if isinstance(ids, list) and ids and isinstance(ids[0], list):
            return list(map(decode_row, ids))
        return decode_row([ids] if isinstance(ids, int) else ids)

    def batch_decode(
        self,
        sequences: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
        **others: Any,
    ) -> Any:
        """The text of each row of ids."""
        if not len(sequences):
            return []
        texts = self.decode(sequences, skip_special_tokens, clean_up_tokenization_spaces, **others)
        return [texts] if isinstance(texts, str) else texts

    def _decode(self, ids: list[int], skip_special_tokens: bool, **unknown: Any) -> str:
        warn_of_unknown(unknown)
        return self._backend.decode(ids, skip_special_tokens)

    @property
    def _allows_clean_up(self) -> bool:
        # A BPE tokenizer keeps its spaces, so any that stand before punctuation were typed there.
        is_bpe = isinstance(self._backend.spec.model, spec.Bpe)
        return not is_bpe or bool(self.init_kwargs.get(_CLEAN_UP_BPE))

    def clean_up_tokenization(self, text: str) -> str:
        """`text` without the spaces before punctuation and English contractions."""
        for spaced in _SPACED:
            text = text.replace(spaced, spaced.strip())
        return text

    def convert_tokens_to_string(self, tokens: Sequence[str]) -> Any:
        """The text that tokens spell."""
        return joined(tokens, self._backend.spec.decoders)


def named_templates(value: str | Mapping[str, str] | Sequence[Any] | None) -> Mapping[str, str]:
    """The templates by name, from any value that `chat_template` may be set to."""
    if isinstance(value, Mapping):
        value = [{"name": name, "template": source} for name, source in value.items()]
    return chat_templates.in_config(Node({"chat_template": value}, "AutoTokenizer"))


def joined(tokens: Sequence[str], decoders: Sequence[spec.Decoder] | None) -> str:
    """`tokens` through `decoders`; with None for those, joined by spaces."""
    parts = run_decoders(decoders or (), list(tokens))
    return (" " if decoders is None else "").join(parts)


def warn_of_unknown(keywords: Mapping[str, Any]) -> None:
    """transformers ignores a keyword that it does not know, which hides a misspelt one."""
    if given := [name for name, value in keywords.items() if value]:
        warnings.warn(f"AutoTokenizer ignores {', '.join(given)}", stacklevel=4)


def _limit(node: Node | None) -> int:
    if node is None:
        return NO_LIMIT
    if isinstance(node.value, bool) or not isinstance(node.value, int | float):
        raise node.expected("a number")
    return int(node.value) if abs(node.value) < float("inf") else NO_LIMIT


def _side(node: Node | None) -> str:
    return node.choice({"left": "left", "right": "right"}, "side") if node else "right"
