"""From a checkpoint's files, or a `Tokenizer` that was read from them, to an `AutoTokenizer`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from tokweb import added_token, formats, spec
from tokweb.added_token import AddedToken
from tokweb.checkpoint import choice, stages, vocabulary_files
from tokweb.checkpoint.auto_tokenizer import AutoTokenizer
from tokweb.checkpoint.classes import CLASSES, TokenizerClass
from tokweb.checkpoint.config import ADDITIONAL, Config, read_config
from tokweb.checkpoint.names import GENERIC
from tokweb.checkpoint.tokens import UnusableRoleError
from tokweb.checkpoint.vocabulary import Vocabulary
from tokweb.errors import LoadError, SettingError
from tokweb.formats import Source, detect
from tokweb.formats.configs import Configs
from tokweb.formats.sources.files import File, in_memory
from tokweb.runtime.collector import collector_paused
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend

# Keywords of `from_pretrained` that steer transformers' own machinery, and change no id.
_WITHOUT_EFFECT = ("use_fast", "proxies", "code_revision")
_CACHE_KEYWORDS = ("cache_dir", "force_download", "local_files_only")
_REFUSED = {
    "gguf_file": "download the file and use tokweb.load",
    "mistral_format": "use tokweb.load on tekken.json",
    "config": "pass tokenizer_type= to choose a class",
}
FORCED_CLASS = "_forced_class"
"""The override by which `PreTrainedTokenizerFast` sets aside the class that the files name."""
_MISTRAL_TYPES = (None, "mistral", "mistral3", "voxtral", "ministral", "pixtral")
_MISTRAL_FIX_SIZE = 100_000


def from_pretrained(where: str | os.PathLike[str], keywords: Mapping[str, Any]) -> AutoTokenizer:
    """A local path if there is one by this name, or else a model on the Hub."""
    name = os.fsdecode(where)
    is_path = not isinstance(where, str) or os.path.isabs(name) or name.startswith((".", "~"))
    overrides = {key: value for key, value in keywords.items() if key not in _WITHOUT_EFFECT}
    revision, token = overrides.pop("revision", "main"), overrides.pop("token", None)
    subfolder = overrides.pop("subfolder", None) or ""
    cache = {key: overrides.pop(key) for key in _CACHE_KEYWORDS if key in overrides}
    overrides["name_or_path"] = name
    if is_path or os.path.exists(name):
        return load_as_transformers(
            os.path.join(name, subfolder) if subfolder else name, **overrides
        )

    from tokweb.formats.sources import hub, hub_client  # Networking modules are slow to import.

    download = partial(
        hub.download, name, revision, token, subfolder=subfolder, cache=hub_client.Cache(**cache)
    )
    try:
        return load_as_transformers(download(), **overrides)
    except vocabulary_files.MissingVocabularyError as error:
        # The Hub gives a model's best form, but a class such as Marian's reads no tokenizer.json.
        return load_as_transformers(download(also=error.names), **overrides)


def load_as_transformers(source: Source, **overrides: Any) -> AutoTokenizer:
    """What transformers makes of a folder, a zip or a `{name: bytes}` mapping of files.

    `overrides` replace settings of tokenizer_config.json. A class that tokweb does not have, or
    remote code, is an `UnsupportedClassError`.
    """
    for keyword, instead in _REFUSED.items():
        if overrides.get(keyword):
            raise SettingError(f"tokweb's AutoTokenizer does not take {keyword}: {instead}")
    with formats.opened(source) as files, collector_paused():
        return _from_files(files, overrides)


def as_transformers(tok: AnyTokenizer) -> AutoTokenizer | None:
    """What transformers makes of the files that `tok` was loaded from, which are not read again.

    None means that there is nothing to compare: no config came with the tokenizer, transformers
    does not read its format, or it is transformers' view already.
    """
    description = backend(tok).spec
    vocabulary, kept = Vocabulary(description), description.provenance.config_files
    if not kept or not vocabulary_files.is_read_by_transformers(vocabulary):
        return None
    configs = Configs({name: in_memory(name, data) for name, data in kept.items()})
    name = _class_name(configs, vocabulary, {})
    if not vocabulary_files.suits(vocabulary, _row(name)):
        return None
    config = read_config(configs, {}, vocabulary.added_tokens())
    return assemble(name, vocabulary, config, description.chat_templates, backend(tok))


def spec_by_class(files: Mapping[str, File]) -> spec.Spec | None:
    """For `load`: the pipeline that the configs' class gives these files, if tokweb has it."""
    configs = detect.configs_in(files)
    try:
        name = _class_name(configs, None, {})
    except choice.UnsupportedClassError:
        return None
    if name == GENERIC:
        name = vocabulary_files.evident_class(files) or name
    if name == GENERIC or name not in CLASSES or not vocabulary_files.find(files, CLASSES[name]):
        return None
    found = _from_files(files, {}, name).backend_tokenizer.spec
    provenance = replace(found.provenance, format=f"{found.provenance.format} ({name})")
    return replace(found, provenance=provenance)


def _from_files(
    files: Mapping[str, File], overrides: dict[str, Any], name: str | None = None
) -> AutoTokenizer:
    configs = detect.configs_in(files)
    likely = CLASSES.get(name or _class_name(configs, None, dict(overrides)))
    vocabulary = vocabulary_files.read_tokenizer_json(files, configs, likely)
    name = name or _class_name(configs, vocabulary, overrides)
    row = _row(name)
    if not row.interface.is_fast:
        vocabulary = None
    config = read_config(configs, overrides, vocabulary.added_tokens() if vocabulary else None)
    vocabulary = vocabulary or vocabulary_files.read(files, name, row, config)
    reported = configs.apply(vocabulary.stored)
    vocabulary = replace(vocabulary, stored=replace(reported, roles=vocabulary.stored.roles))
    tok = assemble(name, vocabulary, config, reported.chat_templates)
    if "chat_template" in overrides:
        tok.chat_template = overrides["chat_template"]
    if config.flag("fix_mistral_regex") and _takes_mistral_fix(tok, configs):
        fixed = stages.with_mistral_split(tok.backend_tokenizer.spec)
        tok.backend_tokenizer.spec = fixed
    return tok


def _class_name(configs: Configs, vocabulary: Vocabulary | None, overrides: dict[str, Any]) -> str:
    """Takes the keywords that choose a class out of `overrides`."""
    trust_remote_code = overrides.pop("trust_remote_code", None)
    if forced := overrides.pop(FORCED_CLASS, None):
        return str(forced)
    if (tokenizer_type := overrides.pop("tokenizer_type", None)) is not None:
        return choice.class_name_of_type(tokenizer_type)
    return choice.class_name(
        configs,
        repo=overrides.get("name_or_path", ""),
        is_byte_level=bool(
            vocabulary and vocabulary.is_tokenizer_json and vocabulary.is_byte_level
        ),
        trust_remote_code=trust_remote_code,
    )


def _row(name: str) -> TokenizerClass:
    if name not in CLASSES:
        raise choice.unsupported(name, "a class that tokweb does not have")
    return CLASSES[name]


def assemble(
    name: str,
    vocabulary: Vocabulary,
    config: Config,
    chat_templates: Mapping[str, str],
    similar: Tokenizer | None = None,
) -> AutoTokenizer:
    """Run one row of the table. The result shares what it can with a `similar` tokenizer."""
    row, stored = CLASSES[name], vocabulary.stored
    config = _completed(config, row, vocabulary)
    keeps_file = row.keeps_tokenizer_json and vocabulary.is_tokenizer_json
    built = stored if keeps_file else row.stages(vocabulary, config)
    if vocabulary.is_tokenizer_json and stored.post_processors is not None:
        built = replace(built, post_processors=stored.post_processors)
    built = replace(
        built,
        # An equal model is swapped for the stored one, whose tables `similar` has built already.
        model=stored.model if similar and built.model == stored.model else built.model,
        padding=None,
        truncation=None,
        lowercase=stored.lowercase,
        chat_templates=chat_templates,
        # Without the configs, `as_transformers` knows that this is its view already.
        provenance=replace(stored.provenance, config_files={}),
    )
    tokens = []
    if row.interface.is_fast:
        tokens = config.tokens_to_add(token.content for token in built.added_tokens)
    inner = _tokenizer(built, tokens, similar)
    try:
        tok = row.interface(name, inner, config, vocabulary)
        for key in row.defaults.keys() & tok.init_kwargs.keys():
            if not hasattr(tok, key):
                setattr(tok, key, tok.init_kwargs[key])
        if row.template:
            tok._change_spec(post_processors=(row.template(tok._marker, config),))
        if row.finish:
            row.finish(tok)
    except UnusableRoleError as error:
        raise LoadError(f"{error.fact}, but {name} needs it: name it in the config") from None
    except SettingError as error:
        raise error.recast(LoadError, f"the settings do not suit {name}") from None
    return tok


def _tokenizer(built: spec.Spec, tokens: list[AddedToken], similar: Tokenizer | None) -> Tokenizer:
    """The tokenizer of `built` with `tokens` added. Its pipeline is mostly built only once."""
    added = tuple(map(added_token.to_spec, tokens))
    if not built.added_tokens:
        built = replace(built, added_tokens=added)
    tok = similar.with_spec(built) if similar else Tokenizer(built)
    if built.added_tokens is not added and not set(added) <= set(built.added_tokens):
        tok.add_tokens(tokens)
    return tok


def _completed(config: Config, row: TokenizerClass, vocabulary: Vocabulary) -> Config:
    """The config, then the class's defaults, then what the vocabulary's own file suggests."""
    stored = vocabulary.stored
    config = config.with_defaults({k: v for k, v in row.defaults.items() if k != "padding_side"})
    suggested: dict[str, Any] = {
        "model_input_names": ["input_ids", "attention_mask"],
        "padding_side": row.defaults.get("padding_side", "right"),
    }
    if stored.padding:
        suggested |= {
            "pad_token": stored.padding.pad_token,
            "padding_side": stored.padding.direction,
        }
    if stored.truncation:
        suggested["truncation_side"] = stored.truncation.direction
    if vocabulary.is_sentencepiece:
        # Only the classes that build a BPE model make added tokens of user-defined symbols.
        is_named_bpe = row.files == ("tokenizer.model",) and not row.keeps_tokenizer_json
        tokens = vocabulary.sentencepiece_tokens(with_user_defined=is_named_bpe)
        config = config.with_values(**{ADDITIONAL: tokens})
        if row.keeps_tokenizer_json:
            roles = vocabulary.sentencepiece_roles()
            suggested |= {f"{role}_token": token for role, token in roles.items()}
            config = _with_raw_added_tokens(config, vocabulary)
    config = config.with_defaults(suggested)
    return row.adjust(config) if row.adjust else config


def _with_raw_added_tokens(config: Config, vocabulary: Vocabulary) -> Config:
    """Where a marker goes before each text, the generic class matches added tokens ahead of it."""
    if not vocabulary.sentencepiece_normalizer.add_dummy_prefix:
        return config
    raw = {
        id: added_token.from_spec(replace(added_token.to_spec(token), normalized=False))
        for id, token in config.added_tokens.items()
    }
    return replace(config, added_tokens=raw)


def _takes_mistral_fix(tok: AutoTokenizer, configs: Configs) -> bool:
    """transformers mends only large tokenizers of Mistral's models, saved before its version 5."""
    model = configs.model.members()
    major = str(model.get("transformers_version") or "0").partition(".")[0]
    return (
        bool(model and tok.backend_tokenizer.spec.pre_tokenizers)
        and model.get("model_type") in _MISTRAL_TYPES
        and major in ("0", "1", "2", "3", "4")
        and len(tok) > _MISTRAL_FIX_SIZE
    )
