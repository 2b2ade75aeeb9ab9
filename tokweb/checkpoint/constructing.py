"""From the arguments of a constructor, as in `BertTokenizer("vocab.txt")`, to a blueprint."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tokweb.checkpoint import opening
from tokweb.checkpoint.assembly import Blueprint
from tokweb.checkpoint.base import named_templates
from tokweb.checkpoint.classes import CLASSES
from tokweb.checkpoint.config import ROLE_KEYS, read_config
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import SettingError
from tokweb.formats.configs import Configs
from tokweb.formats.sources.files import on_disk
from tokweb.interface import arguments
from tokweb.tokenizer import Tokenizer

# The keyword by which `from_pretrained` hands what it has read through a subclass's `__init__`.
_LOADED = "_loaded"
# None stands for the first of the class's files.
_FILE_KEYWORDS = {
    "vocab": None,
    "vocab_file": None,
    "merges": "merges.txt",
    "merges_file": "merges.txt",
    "spm_file": "sentencepiece.bpe.model",
    "source_spm": "source.spm",
    "target_spm": "target.spm",
}


def keywords_for(loaded: Blueprint) -> dict[str, Any]:
    """What a subclass's `__init__` is called with, so that the config outranks its defaults."""
    config = loaded.config
    keywords = {
        key: config.token(key) if key in ROLE_KEYS else node.value
        for key, node in config.settings.items()
        if key not in (*_FILE_KEYWORDS, "tokenizer_file", "chat_template")
    }
    return {**keywords, _LOADED: loaded}


def blueprint(name: str, paths: Sequence[Any], keywords: Mapping[str, Any]) -> Blueprint:
    """`name` is a row of `classes`. Keywords that give no vocabulary are settings."""
    settings = dict(keywords)
    loaded: Blueprint | None = settings.pop(_LOADED, None)
    tok, path = settings.pop("tokenizer_object", None), settings.pop("tokenizer_file", None)
    files = _take_paths(name, paths, settings)
    if tok is None and path is not None:
        tok = Tokenizer.from_file(path)
    if tok is not None:
        return _around(name, tok, settings)
    if loaded is not None:
        return _with_settings(loaded, settings)
    if CLASSES[name].files and not files:
        needed = " and ".join(CLASSES[name].files)
        raise SettingError(
            f"pass a tokenizer_object, or the path of a tokenizer_file or of {needed}; for a "
            "folder, use from_pretrained"
        )
    return opening.from_files(
        {usual: on_disk(files[usual], usual) for usual in files}, settings, name
    )


def _take_paths(name: str, paths: Sequence[Any], settings: dict[str, Any]) -> dict[str, str]:
    """The paths by the usual names of their files."""
    usual = CLASSES[name].files
    if len(paths) > len(usual):
        raise TypeError(f"{name} takes at most {len(usual)} paths, and all else by keyword")
    # Marian's constructor starts with its two SentencePiece models.
    in_order = sorted(usual, key=lambda file: not file.endswith(".spm"))
    given = dict(zip(in_order, paths, strict=False))
    for keyword, file in _FILE_KEYWORDS.items():
        if (path := settings.pop(keyword, None)) is not None and usual:
            given[file or usual[0]] = path
    for file, path in given.items():
        if not isinstance(path, str | os.PathLike | None):
            raise SettingError(
                f"{name} takes the path of {file}, not a {type(path).__name__}: for a vocabulary "
                "in memory, build a Tokenizer and pass it as tokenizer_object"
            )
    return {file: os.fsdecode(path) for file, path in given.items() if path is not None}


def _around(name: str, tok: Tokenizer, settings: Mapping[str, Any]) -> Blueprint:
    if not CLASSES[name].is_fast:
        raise SettingError(f"{name} wraps no Tokenizer: use PreTrainedTokenizerFast")
    arguments.tokenizer("tokenizer_object", tok, Tokenizer)
    stored = tok.spec
    # To transformers it is a tokenizer.json, wherever it came from.
    provenance = replace(stored.provenance, format="tokenizer.json 1.0", config_files={})
    vocabulary = StoredVocabulary(replace(stored, provenance=provenance))
    config = read_config(Configs({}), settings, None)
    templates = _templates(settings, stored.chat_templates)
    return Blueprint(name, vocabulary, config, templates, tok, keeps_stages=True)


def _with_settings(loaded: Blueprint, settings: Mapping[str, Any]) -> Blueprint:
    old, new = loaded.config, read_config(Configs({}), settings, None)
    config = replace(
        old,
        settings={**old.settings, **new.settings},
        model_specific={**new.model_specific, **old.model_specific},
    )
    return loaded._replace(
        config=config, chat_templates=_templates(settings, loaded.chat_templates)
    )


def _templates(settings: Mapping[str, Any], stored: Mapping[str, str]) -> Mapping[str, str]:
    return named_templates(settings["chat_template"]) if "chat_template" in settings else stored
