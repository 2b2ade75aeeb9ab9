"""`AutoTokenizer`, and the ways to get one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self, cast

from tokweb.added_token import AddedToken
from tokweb.checkpoint import constructing, opening
from tokweb.checkpoint.assembly import Blueprint, assemble
from tokweb.checkpoint.base import PreTrainedTokenizerBase
from tokweb.checkpoint.classes import CLASSES
from tokweb.checkpoint.names import ALIASES, GENERIC
from tokweb.errors import SettingError
from tokweb.formats import Source
from tokweb.formats.sources.files import File
from tokweb.runtime.collector import collector_paused
from tokweb.spec import Spec
from tokweb.tokenizer import AnyTokenizer

_SUBCLASSES: dict[str, type["AutoTokenizer"]] = {}
# A program's own subclass may give these as class attributes, for a config that lacks them.
_CLASS_SETTINGS = ("model_input_names", "padding_side", "truncation_side")


class AutoTokenizer(PreTrainedTokenizerBase):
    """The tokenizer that `transformers.AutoTokenizer` makes of a checkpoint, with its methods.

    ```python
    tok = AutoTokenizer.from_pretrained("google/flan-t5-small")
    tok(["Hello", "Hello again"], padding=True)["input_ids"]
    ```

    transformers rebuilds most pipelines from the name of a class, so these ids can differ from
    those of `tokweb.load`, which follows the file.
    """

    _row_name: ClassVar[str | None] = None
    """The row of `classes` that this class always uses. With None, the files choose."""

    def __init_subclass__(cls, *, stands_for: str = "", **others: Any) -> None:
        """`stands_for` lists the rows of `classes` whose tokenizers get this subclass's methods."""
        super().__init_subclass__(**others)
        _SUBCLASSES.update(dict.fromkeys(stands_for.split(), cls))

    def __init__(self, *paths: str | os.PathLike[str], **keywords: Any) -> None:
        """For the classes named as in transformers. `AutoTokenizer` has only `from_pretrained`."""
        if self._row_name is None:
            raise SettingError(
                "use AutoTokenizer.from_pretrained, or a class such as PreTrainedTokenizerFast; "
                "tokweb runs no tokenizer that is written in Python"
            )
        blueprint = constructing.blueprint(self._row_name, paths, keywords)
        of_class = {name: getattr(self, name) for name in _CLASS_SETTINGS if hasattr(self, name)}
        with collector_paused():
            assemble(blueprint._replace(config=blueprint.config.with_defaults(of_class)), self)

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: str | os.PathLike[str], **overrides: Any
    ) -> Self:
        """Load a folder, or download a model's tokenizer by its name on huggingface.co.

        `revision`, `token`, `subfolder`, `cache_dir` and `local_files_only` say where the files
        are. Other keywords override tokenizer_config.json, as in `padding_side="left"`. A class
        such as `BertTokenizer` gives one of its own kind, whatever class the files name.
        """
        overrides[opening.FORCED_CLASS] = cls._row_name
        blueprint = opening.from_pretrained(pretrained_model_name_or_path, overrides)
        if cls._row_name is None or cls is class_of_row(cls._row_name):
            return cast(Self, build(blueprint))
        return cls(**constructing.keywords_for(blueprint))

    def save_pretrained(
        self,
        save_directory: str | os.PathLike[str],
        *,
        filename_prefix: str | None = None,
        push_to_hub: bool = False,
        save_jinja_files: bool = True,
    ) -> tuple[str, ...]:
        """Write the files that transformers reads back to the same ids. Returns their paths.

        They replace any tokenizer that the folder held, and a failure changes nothing. Without
        `save_jinja_files`, the chat templates go into tokenizer_config.json.
        """
        from tokweb.checkpoint import saving

        if push_to_hub:
            raise SettingError(
                "tokweb uploads nothing: save without push_to_hub, then upload the folder with "
                "huggingface_hub"
            )
        folder = os.fsdecode(save_directory)
        return saving.save(self, folder, filename_prefix, save_jinja_files, build)

    def train_new_from_iterator(
        self,
        text_iterator: Iterable[Any],
        vocab_size: int,
        length: int | None = None,
        new_special_tokens: Sequence[str | AddedToken] | None = None,
        special_tokens_map: Mapping[str, str] | None = None,
        **options: Any,
    ) -> Self:
        """A tokenizer like this one, with a vocabulary learned from texts or batches of texts.

        `special_tokens_map` renames special tokens. Other keywords go to the model's trainer.
        """
        from tokweb.checkpoint import retraining

        specials, renamed = new_special_tokens or (), special_tokens_map or {}
        options["vocab_size"] = vocab_size
        return retraining.train_new(self, text_iterator, length, specials, renamed, options)


class PreTrainedTokenizerFast(AutoTokenizer):
    """The base of the classes that transformers runs on `tokenizers`, and its generic class.

    It wraps a copy of a `tokenizer_object`, or the tokenizer.json at `tokenizer_file`, as it is.
    Other keywords are settings of tokenizer_config.json.

    ```python
    wrapped = PreTrainedTokenizerFast(tokenizer_object=tok, pad_token="[PAD]")
    wrapped.save_pretrained("my-tokenizer")
    ```
    """

    _row_name = GENERIC


_CLASS_OF_ROW: dict[str, type[AutoTokenizer]] = {GENERIC: PreTrainedTokenizerFast}


def class_of_row(name: str) -> type[AutoTokenizer]:
    """The class that `tokweb` exports under the name of a row. It is made when first needed."""
    if name not in _CLASS_OF_ROW:
        base = _SUBCLASSES.get(name) or class_of_row(CLASSES[name].extends)
        doc = f"The {name} of transformers. See `AutoTokenizer` for its methods."
        members = {"_row_name": name, "__module__": "tokweb", "__doc__": doc}
        _CLASS_OF_ROW.setdefault(name, type(name, (base,), members))
    return _CLASS_OF_ROW[name]


def class_named(name: str) -> type[AutoTokenizer] | None:
    """A class by any name that transformers has for it, such as `BartTokenizerFast`."""
    name = name.removesuffix("Fast")
    name = ALIASES.get(name, name)
    return class_of_row(name) if name in CLASSES else None


def build(blueprint: Blueprint) -> AutoTokenizer:
    """The tokenizer of a blueprint, as an instance of its row's class."""
    tok = object.__new__(class_of_row(blueprint.class_name))
    with collector_paused():
        assemble(blueprint, tok)
    return tok


def load_as_transformers(source: Source, **overrides: Any) -> AutoTokenizer:
    """What transformers makes of a folder, a zip or a `{name: bytes}` mapping of files.

    `overrides` replace settings of tokenizer_config.json. A class that tokweb does not have, or
    remote code, is an `UnsupportedClassError`.
    """
    return build(opening.from_source(source, **overrides))


def as_transformers(tok: AnyTokenizer) -> AutoTokenizer | None:
    """What transformers makes of the files that `tok` was loaded from, which are not read again.

    None means that there is nothing to compare: no config came with the tokenizer, transformers
    does not read its format, or it is transformers' view already.
    """
    blueprint = opening.from_loaded(tok)
    return None if blueprint is None else build(blueprint)


def spec_by_class(files: Mapping[str, File]) -> Spec | None:
    """For `load`: the pipeline that the configs' class gives these files, if tokweb has it."""
    if (blueprint := opening.from_known_class(files)) is None:
        return None
    found = build(blueprint).backend_tokenizer.spec
    form = f"{found.provenance.format} ({blueprint.class_name})"
    return replace(found, provenance=replace(found.provenance, format=form))
