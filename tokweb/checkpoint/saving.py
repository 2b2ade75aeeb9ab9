"""`save_pretrained`: the files from which transformers builds the same tokenizer again."""

import json
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from glob import glob
from typing import Any

from tokweb import added_token, spec
from tokweb.checkpoint.assembly import Blueprint
from tokweb.checkpoint.base import PreTrainedTokenizerBase
from tokweb.checkpoint.classes import CLASSES
from tokweb.checkpoint.config import EXTRA, ROLE_KEYS, read_config
from tokweb.checkpoint.names import GENERIC
from tokweb.checkpoint.python_stages import TARGET_VOCAB
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError, SaveError
from tokweb.formats import atomic, tokenizer_json
from tokweb.formats.configs import Configs
from tokweb.formats.file_names import (
    ADDED_TOKENS,
    CHAT_TEMPLATE,
    PROCESSOR_CHAT_TEMPLATE,
    SPECIAL_TOKENS_MAP,
    TOKENIZER_CONFIG,
)
from tokweb.formats.sources.files import TEMPLATE_FOLDER, in_memory

_ATTRIBUTES = (
    "model_max_length",
    "padding_side",
    "truncation_side",
    "model_input_names",
    "clean_up_tokenization_spaces",
    "split_special_tokens",
)
# These may have changed since loading, or were true only of the place that was loaded from.
_NOT_SAVED = (
    *("chat_template", "sanitize_control_tokens", "chat_control_tokens"),
    *("auto_map", "add_bos_token", "add_eos_token", "fix_mistral_regex"),
)
_TOKEN_KEYS = ("content", "single_word", "lstrip", "rstrip", "normalized", "special")
_STAGES = ("lowercase", "normalizers", "pre_tokenizers", "model", "post_processors", "decoders")

# A vocabulary under one of these names could be read in place of the one that is saved.
_VOCABULARY_FILES = sorted(
    {"tokenizer.json", "tiktoken.model", "tekken.json", TARGET_VOCAB}.union(
        *(row.files for row in CLASSES.values())
    )
)
_PROCESSOR_CONFIGS = ("preprocessor_config.json", "processor_config.json")

Build = Callable[[Blueprint], PreTrainedTokenizerBase]


def save(
    tok: PreTrainedTokenizerBase, folder: str, prefix: str | None, as_jinja: bool, build: Build
) -> tuple[str, ...]:
    """`build` makes a tokenizer as loading does, to check that the files give this one back."""
    if not folder:
        raise SaveError('the path is empty: name a folder, or "." for the present one')
    if os.path.isfile(folder):
        raise SaveError(f"{folder} is a file: save_pretrained takes a folder")
    added = tok.get_added_vocab()
    if plain := [token for token in tok.all_special_tokens if token not in added]:
        warnings.warn(
            f"{plain[0]!r} has a role but is not an added token. Loading makes it one, so a text "
            "that holds it will get other ids: give the role to a special token, or call "
            "add_special_tokens",
            stacklevel=3,
        )
    settings = _settings(tok)
    if not tok.is_fast:
        files = dict(tok.vocabulary_files)
    else:
        if not _is_rebuilt_alike(tok, settings, build):
            settings["tokenizer_class"] = GENERIC
        files = {"tokenizer.json": _tokenizer_json(tok, settings["tokenizer_class"])}
    if as_jinja:
        files = {**_template_files(tok), **files}
    elif isinstance(named := tok.chat_template, dict):
        settings["chat_template"] = [{"name": key, "template": named[key]} for key in named]
    elif named is not None:
        settings["chat_template"] = named
    files = {TOKENIZER_CONFIG: _json(settings), **files}

    start = os.path.join(folder, f"{prefix}-" if prefix else "")
    contents = {start + name: data for name, data in files.items()}
    atomic.write_together(contents, remove=[start + name for name in _stale_names(tok, start)])
    return tuple(contents)


def _stale_names(tok: PreTrainedTokenizerBase, start: str) -> list[str]:
    """The files that would be read as part of `tok`, if an earlier tokenizer had left them."""
    named = glob("*.jinja", root_dir=start + TEMPLATE_FOLDER)
    names = [] if tok.is_fast else [*_VOCABULARY_FILES]
    names += [SPECIAL_TOKENS_MAP, ADDED_TOKENS, CHAT_TEMPLATE]
    names += [f"{TEMPLATE_FOLDER}/{name}" for name in named]
    # This file may be a processor's own, and a tokenizer that has a template does not read it.
    has_processor = any(os.path.exists(start + name) for name in _PROCESSOR_CONFIGS)
    if not (has_processor and tok.chat_template):
        names.append(PROCESSOR_CHAT_TEMPLATE)
    return names


def _settings(tok: PreTrainedTokenizerBase) -> dict[str, Any]:
    plain = {
        key: value
        for key, value in tok.init_kwargs.items()
        if key not in _NOT_SAVED and not key.endswith("_file")
    }
    if tok.sanitize_control_tokens:
        plain["sanitize_control_tokens"] = True
    if tok.chat_control_tokens is not None:
        plain["chat_control_tokens"] = list(tok.chat_control_tokens)
    return {
        **plain,
        **{name: getattr(tok, name) for name in _ATTRIBUTES},
        # A null keeps the class from filling an empty role with its default.
        **dict.fromkeys(ROLE_KEYS),
        **tok.special_tokens_map,
        EXTRA: tok.extra_special_tokens,
        "added_tokens_decoder": {
            str(id): _flags(added_token.to_spec(token))
            for id, token in tok.added_tokens_decoder.items()
        },
        "tokenizer_class": tok.class_name,
    }


def _flags(token: spec.Added) -> dict[str, Any]:
    return {key: getattr(token, key) for key in _TOKEN_KEYS}


def _is_rebuilt_alike(
    tok: PreTrainedTokenizerBase, settings: Mapping[str, Any], build: Build
) -> bool:
    """On loading, a class builds its stages again, which undoes a change like a new template."""
    current = tok.backend_tokenizer.spec
    as_read = replace(current, lowercase=False, provenance=spec.Provenance("tokenizer.json 1.0"))
    saved = StoredVocabulary(as_read)
    configs = Configs({TOKENIZER_CONFIG: in_memory(TOKENIZER_CONFIG, _json(settings))})
    config = read_config(configs, {}, {})
    try:
        again = build(Blueprint(tok.class_name, saved, config, {}, tok.backend_tokenizer))
    except LoadError:
        return False
    rebuilt = again.backend_tokenizer.spec
    if hasattr(again, "src_lang"):
        # A call makes the template anew from the languages, which are among the settings.
        rebuilt = replace(rebuilt, post_processors=current.post_processors)
    return all(getattr(rebuilt, stage) == getattr(current, stage) for stage in _STAGES)


def _tokenizer_json(tok: PreTrainedTokenizerBase, class_name: str) -> bytes:
    description = tok.backend_tokenizer.spec
    model = description.model
    if class_name == GENERIC or not isinstance(model, spec.Unigram):
        return tokenizer_json.write(description, pretty=True).encode()
    # The writer spells scores for Rust's parser, but a named class reads them with Python's.
    unscored = replace(description, model=replace(model, scores=[0.0] * len(model.scores)))
    document = json.loads(tokenizer_json.write(unscored))
    document["model"]["vocab"] = list(zip(model.pieces, model.scores, strict=True))
    return json.dumps(document, ensure_ascii=False).encode()


def _template_files(tok: PreTrainedTokenizerBase) -> dict[str, bytes]:
    files = {}
    for name, source in tok.backend_tokenizer.spec.chat_templates.items():
        if not name.isprintable() or "/" in name or "\\" in name:
            raise SaveError(f"the chat template {name!r} cannot be a file's name: rename it")
        path = CHAT_TEMPLATE if name == "default" else f"{TEMPLATE_FOLDER}/{name}.jinja"
        files[path] = source.encode()
    return files


def _json(settings: Mapping[str, Any]) -> bytes:
    try:
        return json.dumps(settings, indent=2, ensure_ascii=False).encode() + b"\n"
    except TypeError as error:
        raise SaveError(f"a setting in init_kwargs cannot be saved: {error}") from None
