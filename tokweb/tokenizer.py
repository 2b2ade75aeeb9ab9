"""The `Tokenizer`: a spec wired into stages, behind the interface of `tokenizers`."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import asdict
from functools import partial
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol, Self, cast, get_args

from tokweb import added_token
from tokweb.added_token import AddedToken
from tokweb.encoding import Encoding, post_processed
from tokweb.errors import EncodeError, LoadError, SettingError
from tokweb.formats import (
    atomic,
    read_spec,
    read_tokenizer_json,
    read_tokenizer_json_path,
    tokenizer_json,
)
from tokweb.interface import arguments
from tokweb.interface.wiring import Wiring
from tokweb.pipeline.encoded_text import EncodedText, draw, encode_each
from tokweb.pipeline.padding import pad
from tokweb.pipeline.pipeline import Pipeline, lay_out
from tokweb.pipeline.templates import added_count
from tokweb.roles import Roles, RoleToken
from tokweb.runtime.collector import collector_paused
from tokweb.spec import ID_LIMIT, Side, Spec, Strategy, Truncation
from tokweb.spec.components import name_of

if TYPE_CHECKING:
    from tokweb.decoders import Decoder
    from tokweb.handles.slots import Slot
    from tokweb.models import Model
    from tokweb.normalizers import Normalizer
    from tokweb.pre_tokenizers import PreTokenizer
    from tokweb.processors import PostProcessor
    from tokweb.trainers import Trainer

Text = str | Sequence[str]

# For each stage: its field in the spec, then the module and the base class of its handles.
_STAGES = {
    "normalizer": ("normalizers", "normalizers", "Normalizer"),
    "pre_tokenizer": ("pre_tokenizers", "pre_tokenizers", "PreTokenizer"),
    "model": ("model", "models", "Model"),
    "post_processor": ("post_processors", "processors", "PostProcessor"),
    "decoder": ("decoders", "decoders", "Decoder"),
}


class Tokenizer:
    """Turns text into ids and back. Threads may share one, and it pickles.

    Read one with `from_file`, `from_pretrained` or `tokweb.load`, or build one around a model:

    ```python
    tok = Tokenizer(models.WordLevel({"hi": 0, "?": 1}, unk_token="?"))
    tok.normalizer = normalizers.Lowercase()
    tok.pre_tokenizer = pre_tokenizers.Whitespace()
    ```
    """

    encode_special_tokens = False
    """Treat special tokens typed in the text as plain text."""
    applies_dropout = True
    """Whether `encode` skips merges at random, if the model is a BPE with a `dropout`."""

    def __init__(self, model: "Model | Spec | None" = None, *, spec: Spec | None = None) -> None:
        if isinstance(model, Spec):
            model, spec = None, model
        if isinstance(model, str | os.PathLike) or (model is None) == (spec is None):
            raise TypeError(
                "Tokenizer takes one model, such as models.BPE(); "
                "to read a file, use Tokenizer.from_file or tokweb.load"
            )
        self._slots: dict[str, Slot] = {}
        try:
            self._wiring = Wiring(spec or Spec(_handles_of("model")._checked(model).spec))
        except EncodeError as error:
            raise error.recast(LoadError, "an added token cannot be normalized") from None
        if model is not None:
            self.model = model

    def __setattr__(self, name: str, value: object) -> None:
        # A subclass may have attributes of its own.
        if type(self) is Tokenizer and not (name.startswith("_") or hasattr(self, name)):
            _check_new_attribute(name)
        super().__setattr__(name, value)

    @property
    def normalizer(self) -> "Normalizer | None":
        """What rewrites the text first. Assign it or set its fields, as with every stage."""
        return cast("Normalizer | None", self._slot("normalizer").get())

    @normalizer.setter
    def normalizer(self, value: "Normalizer | None") -> None:
        self._slot("normalizer").set(value)

    @property
    def pre_tokenizer(self) -> "PreTokenizer | None":
        """What cuts the normalized text into words. With None, the whole text is one word."""
        return cast("PreTokenizer | None", self._slot("pre_tokenizer").get())

    @pre_tokenizer.setter
    def pre_tokenizer(self, value: "PreTokenizer | None") -> None:
        self._slot("pre_tokenizer").set(value)

    @property
    def model(self) -> "Model":
        """What turns each word into tokens."""
        return cast("Model", self._slot("model").get())

    @model.setter
    def model(self, value: "Model") -> None:
        self._slot("model").set(value)

    @property
    def post_processor(self) -> "PostProcessor | None":
        """What puts special tokens around the texts."""
        return cast("PostProcessor | None", self._slot("post_processor").get())

    @post_processor.setter
    def post_processor(self, value: "PostProcessor | None") -> None:
        self._slot("post_processor").set(value)

    @property
    def decoder(self) -> "Decoder | None":
        """What turns tokens back into text. With None, they are joined with spaces."""
        return cast("Decoder | None", self._slot("decoder").get())

    @decoder.setter
    def decoder(self, value: "Decoder | None") -> None:
        self._slot("decoder").set(value)

    def _slot(self, stage: str) -> "Slot":
        from tokweb.handles.slots import Slot

        if stage not in self._slots:
            self._slots[stage] = Slot(self._wiring, _STAGES[stage][0], _handles_of(stage))
        return self._slots[stage]

    @property
    def spec(self) -> Spec:
        """The whole tokenizer as frozen data. Its shape may change between releases."""
        return self._wiring.current()[0]

    @spec.setter
    def spec(self, spec: Spec) -> None:
        self._wiring.change(spec)

    @property
    def pipeline(self) -> Pipeline:
        """The stages that run the spec. Their shape may change between releases."""
        return self._wiring.running()[1]

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """Read a tokenizer.json. For folders and other formats, see `tokweb.load`."""
        return cls(read_tokenizer_json_path(path))

    @classmethod
    def from_str(cls, json: str) -> Self:
        """Read the text of a tokenizer.json."""
        return cls(read_tokenizer_json(json))

    @classmethod
    def from_buffer(cls, buffer: bytes) -> Self:
        """Read the bytes of a tokenizer.json."""
        return cls(read_tokenizer_json(bytes(memoryview(buffer))))

    @classmethod
    def from_pretrained(
        cls, identifier: str, revision: str = "main", token: str | bool | None = None
    ) -> Self:
        """Download a tokenizer by its name on huggingface.co."""
        from tokweb.formats.sources import hub  # Networking modules are slow to import.

        return cls(read_spec(hub.download(identifier, revision, token)))

    def to_str(self, pretty: bool = False, *, lossy: bool = False) -> str:
        """The tokenizer.json (format 1.0). `lossy` allows the nearest thing that it can hold."""
        return tokenizer_json.write(self.spec, pretty=pretty, lossy=lossy)

    def save(
        self, path: str | os.PathLike[str], pretty: bool = True, *, lossy: bool = False
    ) -> None:
        """Write `to_str` to a file. A failed write leaves any file that was there whole."""
        atomic.write_bytes(path, self.to_str(pretty, lossy=lossy).encode())

    def __reduce__(self) -> tuple[Any, ...]:
        flags = {name: getattr(self, name) for name in ("encode_special_tokens", "applies_dropout")}
        return type(self), (self.spec,), flags

    def __copy__(self) -> Self:
        """A tokenizer with settings of its own, which shares this one's tables and caches."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _wiring=self._wiring.copy(), _slots={})
        return twin

    def with_spec(self, spec: Spec | None = None, /, **changes: Any) -> Self:
        """A new tokenizer from `spec`, or from this one's, with `changes` to its fields.

        What has not changed is shared, so this is quick even with a large vocabulary.

        ```python
        unnormalized = tok.with_spec(normalizers=())
        ```
        """
        other = copy(self)
        other._wiring.change(spec, **changes)
        return other

    def change_spec(self, **changes: Any) -> None:
        """Like `with_spec`, but in place. Changes that other threads make meanwhile are kept."""
        self._wiring.change(**changes)

    def __repr__(self) -> str:
        model = name_of(self.spec.model)
        return f"Tokenizer(model={model}, vocab_size={self.get_vocab_size()})"

    def encode(
        self,
        sequence: Text,
        pair: Text | None = None,
        is_pretokenized: bool = False,
        add_special_tokens: bool = True,
    ) -> Encoding:
        """Turn a text, or a pair of texts, into ids.

        With `is_pretokenized`, each text is a list of words. `add_special_tokens=False` leaves out
        the template's tokens, such as `[CLS]`. Truncation and padding apply if they are enabled.

        ```python
        encoding = tok.encode("Hello, world!")
        encoding.ids, encoding.tokens, encoding.offsets
        ```
        """
        texts = [sequence] if pair is None else [sequence, pair]
        spec, pipeline = self._wiring.running()
        sources = self._encode_each(pipeline, texts, is_pretokenized)
        return Encoding(sources, lay_out(spec, [len(s.ids) for s in sources], add_special_tokens))

    def encode_batch(
        self,
        input: Iterable[Text | Sequence[Text]],
        is_pretokenized: bool = False,
        add_special_tokens: bool = True,
    ) -> list[Encoding]:
        """Encode texts or pairs; padding without a length makes all as long as the longest."""
        if isinstance(input, str):
            raise TypeError("encode_batch takes a list of texts; for one text, use encode")
        spec, pipeline = self._wiring.running()
        items = [arguments.batch_item(item, is_pretokenized) for item in input]
        texts = [text for item in items for text in item]
        found = iter(self._encode_each(pipeline, texts, is_pretokenized))
        with collector_paused():
            groups = [list(islice(found, len(item))) for item in items]
            rows = [
                lay_out(spec, [len(s.ids) for s in group], add_special_tokens) for group in groups
            ]
            return list(map(Encoding, groups, pad(rows, spec.padding)))

    def encode_batch_fast(
        self,
        input: Iterable[Text | Sequence[Text]],
        is_pretokenized: bool = False,
        add_special_tokens: bool = True,
    ) -> list[Encoding]:
        """The same as `encode_batch`, which already leaves offsets until they are read."""
        return self.encode_batch(input, is_pretokenized, add_special_tokens)

    def post_process(
        self, encoding: Encoding, pair: Encoding | None = None, add_special_tokens: bool = True
    ) -> Encoding:
        """Truncate, apply the template and pad, as `encode` does last. Gives a new encoding."""
        return post_processed(self.spec, encoding, pair, add_special_tokens)

    def _encode_each(
        self, pipeline: Pipeline, texts: list[Text], is_pretokenized: bool
    ) -> list[EncodedText]:
        checked = [arguments.text(text, is_pretokenized) for text in texts]
        if pipeline.model.dropout and self.applies_dropout:
            return [draw(pipeline, text, self.encode_special_tokens) for text in checked]
        return encode_each(pipeline, checked, self.encode_special_tokens)

    def decode(self, ids: Iterable[Any], skip_special_tokens: bool = True) -> str:
        """Text from a list, array or tensor of ids. Ids with no token are left out."""
        return self.pipeline.decode(arguments.token_ids(ids), skip_special_tokens)

    def decode_batch(
        self, sequences: Iterable[Iterable[Any]], skip_special_tokens: bool = True
    ) -> list[str]:
        """`decode` for each row of ids."""
        return [self.decode(ids, skip_special_tokens) for ids in sequences]

    def num_special_tokens_to_add(self, is_pair: bool) -> int:
        """How many tokens the template puts around one text, or around a pair."""
        return added_count(self._wiring.running()[0].post_processors, is_pair)

    def enable_padding(
        self,
        direction: str = "right",
        pad_id: int = 0,
        pad_type_id: int = 0,
        pad_token: str = "[PAD]",
        length: int | None = None,
        pad_to_multiple_of: int | None = None,
    ) -> None:
        """Pad to `length`, or to the longest text of a batch. Padding never shortens."""
        padding = arguments.padding(
            direction, pad_id, pad_type_id, pad_token, length, pad_to_multiple_of
        )
        if self.token_to_id(pad_token) != padding.pad_id:
            actual = self.id_to_token(padding.pad_id)
            warnings.warn(
                f"pad_token is {pad_token!r}, but id {pad_id} is "
                f"{'no token' if actual is None else repr(actual)}, and the ids are padded with "
                "that: pass a pad_id and a pad_token that belong together",
                stacklevel=2,
            )
        self._wiring.change(padding=padding)

    def no_padding(self) -> None:
        """Turn padding off, even if the file had it on."""
        self._wiring.change(padding=None)

    @property
    def padding(self) -> dict[str, Any] | None:
        """The arguments of `enable_padding` that are in force, or None."""
        padding = self._wiring.running()[0].padding
        return asdict(padding) if padding else None

    def enable_truncation(
        self,
        max_length: int,
        stride: int = 0,
        strategy: str = "longest_first",
        direction: str = "right",
    ) -> None:
        """Cut to `max_length` tokens, the template's included. The rest goes to `overflowing`."""
        truncation = Truncation(
            arguments.count("max_length", max_length),
            arguments.count("stride", stride),
            arguments.choice("strategy", strategy, get_args(Strategy)),
            arguments.choice("direction", direction, get_args(Side)),
        )
        room = max_length - self.num_special_tokens_to_add(False)
        if 0 <= room < stride:
            raise SettingError(
                f"the stride ({stride}) must be below the {room} tokens that max_length leaves "
                "for the text"
            )
        self._wiring.change(truncation=truncation)

    def no_truncation(self) -> None:
        """Turn truncation off, even if the file had it on."""
        self._wiring.change(truncation=None)

    @property
    def truncation(self) -> dict[str, Any] | None:
        """The arguments of `enable_truncation` that are in force, or None."""
        truncation = self._wiring.running()[0].truncation
        return asdict(truncation) if truncation else None

    @property
    def lowercase(self) -> bool:
        """Whether a Lowercase step runs ahead of the file's own normalizer."""
        return self.spec.lowercase

    @lowercase.setter
    def lowercase(self, value: bool) -> None:
        if bool(value) != self.spec.lowercase:
            self._wiring.change(lowercase=bool(value))

    @property
    def special(self) -> Mapping[str, RoleToken]:
        """The token, with `.id` and `.content`, for bos, eos, unk, pad, cls, sep and mask."""
        return Roles(self.spec, self.pipeline.added)

    def token_to_id(self, token: str) -> int | None:
        """The id of a token as the vocabulary spells it, such as `Ġworld`; None if it has none."""
        return self._wiring.added.id_of(token)

    def id_to_token(self, id: int) -> str | None:
        """The vocabulary's spelling of an id; None if no token has it."""
        return self._wiring.added.token_of(arguments.count("id", id, ID_LIMIT))

    def token_bytes(self, id: int) -> bytes | None:
        """The bytes of text that a token stands for; None if no token has this id.

        `Ġcat` and `▁cat` give `b" cat"`, `##s` gives `b"s"` and `<0xE2>` gives `b"\\xe2"`.
        """
        from tokweb.pipeline.spelling import token_bytes

        if (token := self.id_to_token(id)) is None:
            return None
        added = self._wiring.added.tokens.get(id)
        return token_bytes(self.spec, added.content if added else token, is_added=bool(added))

    def get_vocab(self, with_added_tokens: bool = True) -> dict[str, int]:
        """A new dict from every token to its id."""
        added = self.pipeline.added.ids if with_added_tokens else {}
        return {**self.pipeline.model.vocab, **added}

    def get_vocab_size(self, with_added_tokens: bool = True) -> int:
        """The number of tokens. Where ids have gaps, the highest id is larger."""
        return self._wiring.added.vocab_size if with_added_tokens else self.pipeline.model.size

    def get_added_tokens_decoder(self) -> dict[int, AddedToken]:
        """The added tokens with their flags, by id."""
        tokens = self.pipeline.added.tokens
        return {id: added_token.from_spec(tokens[id]) for id in sorted(tokens)}

    def add_tokens(self, tokens: Iterable[str | AddedToken]) -> int:
        """Add tokens that are matched whole. Returns how many were new, or had other flags."""
        return self._add(tokens, make_special=False)

    def add_special_tokens(self, tokens: Iterable[str | AddedToken]) -> int:
        """Like `add_tokens`, for tokens that `decode` skips by default."""
        return self._add(tokens, make_special=True)

    def _add(self, tokens: Iterable[str | AddedToken], make_special: bool) -> int:
        if isinstance(tokens, str):
            raise TypeError("pass a list of tokens, not one str")
        given = [added_token.to_spec(token, make_special=make_special) for token in tokens]
        return self._wiring.add_tokens(given)

    def train(
        self, files: Iterable[str | os.PathLike[str]], trainer: "Trainer | None" = None
    ) -> None:
        """Learn the model's vocabulary from UTF-8 text files, each line of which is a text."""
        from tokweb.training import corpus

        self._train(partial(corpus.lines_of, files), trainer)

    def train_from_iterator(
        self, iterator: Iterable[Any], trainer: "Trainer | None" = None, length: int | None = None
    ) -> None:
        """Like `train`, from texts or batches of texts. `length` only sizes the progress bar."""
        from tokweb.training import corpus

        self._train(partial(corpus.texts_in, iterator, length), trainer)

    def _train(self, read: Callable[..., Iterator[str]], trainer: "Trainer | None") -> None:
        from tokweb.trainers import train_model, warn_of_stale_ids, with_trained

        before, pipeline = self._wiring.current()
        as_text = self.encode_special_tokens
        model, specials = train_model(before.model, pipeline, as_text, read, trainer)
        # The program may still hold the model's handle, and expects that to be trained too.
        self.model.spec = model
        # Another thread may have changed a setting while training ran.
        self._wiring.update(lambda now: with_trained(now, model, specials))
        warn_of_stale_ids(self.spec, self.token_to_id)


def _handles_of(stage: str) -> Any:
    """The base class of a stage's handles. It is imported late, as encoding does not need it."""
    _, module, name = _STAGES[stage]
    return getattr(import_module(f"tokweb.{module}"), name)


def _check_new_attribute(name: str) -> None:
    """Refuse a misspelt stage. Any other new attribute is allowed, with a warning."""
    from difflib import get_close_matches

    if meant := get_close_matches(name, _STAGES, n=1, cutoff=0.8):
        raise AttributeError(f"a Tokenizer has no {name!r}: the stage is called {meant[0]!r}")
    warnings.warn(
        f"{name!r} is not a setting of a Tokenizer, so it changes no result. See enable_padding "
        "and enable_truncation, or AutoTokenizer for the settings of transformers",
        stacklevel=3,
    )


class HasBackend(Protocol):
    """An `AutoTokenizer`, as the layers below it know it."""

    @property
    def backend_tokenizer(self) -> Tokenizer: ...


AnyTokenizer = Tokenizer | HasBackend


def unwrapped(tok: AnyTokenizer, name: str = "tok") -> Tokenizer:
    """The `Tokenizer` itself, or the one inside an `AutoTokenizer`. An error calls it `name`."""
    found = getattr(tok, "backend_tokenizer", tok)
    arguments.tokenizer(name, found, Tokenizer)
    return cast(Tokenizer, found)


def backend(tok: AnyTokenizer, name: str = "tok") -> Tokenizer:
    """`unwrapped(tok)`, for work that needs one right answer: a copy, if it would draw dropout."""
    found = unwrapped(tok, name)
    if not (found.applies_dropout and (dropout := found.pipeline.model.dropout)):
        return found
    warnings.warn(
        f"this tokenizer has a BPE dropout of {dropout}, which skips merges at random when a "
        "program encodes with it; the tokens here are those without dropout",
        stacklevel=2,
    )
    steady = copy(found)
    steady.applies_dropout = False
    return steady


def bare(tok: AnyTokenizer, name: str = "tok") -> Tokenizer:
    """A cheap copy of `backend(tok)` that neither truncates nor pads.

    Later settings of either one leave the other as it is.
    """
    return backend(tok, name).with_spec(truncation=None, padding=None)
