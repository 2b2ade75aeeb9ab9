"""From a checkpoint's files, or a `Tokenizer` that was read from them, to a `Blueprint`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from tokweb import formats
from tokweb.checkpoint import choice, vocabulary_files
from tokweb.checkpoint.assembly import Blueprint
from tokweb.checkpoint.base import named_templates
from tokweb.checkpoint.classes import CLASSES, TokenizerClass
from tokweb.checkpoint.config import read_config
from tokweb.checkpoint.names import GENERIC
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError, SettingError
from tokweb.formats import Source, detect
from tokweb.formats.configs import Configs
from tokweb.formats.file_names import TOKENIZER_CONFIG
from tokweb.formats.sources.files import File, in_memory
from tokweb.runtime.collector import collector_paused
from tokweb.tokenizer import AnyTokenizer, unwrapped

# Keywords of `from_pretrained` that steer transformers' own machinery, and change no id.
_WITHOUT_EFFECT = ("use_fast", "proxies", "code_revision")
_CACHE_KEYWORDS = ("cache_dir", "force_download", "local_files_only")
# The files of SpeechT5 and RemBERT. A class such as ByT5's needs only its config.
_RARE_FORMS = ("spm_char.model", "sentencepiece.model", TOKENIZER_CONFIG)
_REFUSED = {
    "gguf_file": "download the file and use tokweb.load",
    "mistral_format": "use tokweb.load on tekken.json",
    "config": "pass tokenizer_type= to choose a class",
}
FORCED_CLASS = "_forced_class"
"""The override by which a class such as `BertTokenizer` sets aside the one that the files name."""
_MISTRAL_TYPES = (None, "mistral", "mistral3", "voxtral", "ministral", "pixtral")


def from_pretrained(where: str | os.PathLike[str], keywords: Mapping[str, Any]) -> Blueprint:
    """A local path if there is one by this name, or else a model on the Hub."""
    name = os.fsdecode(where)
    is_path = not isinstance(where, str) or os.path.isabs(name) or name.startswith((".", "~"))
    overrides = {key: value for key, value in keywords.items() if key not in _WITHOUT_EFFECT}
    revision, token = overrides.pop("revision", "main"), overrides.pop("token", None)
    older_token = overrides.pop("use_auth_token", None)
    token = older_token if token is None else token
    subfolder = overrides.pop("subfolder", None) or ""
    cache = {key: overrides.pop(key) for key in _CACHE_KEYWORDS if key in overrides}
    overrides["name_or_path"] = name
    if is_path or os.path.exists(name):
        return from_source(os.path.join(name, subfolder) if subfolder else name, **overrides)

    # Networking modules are slow to import.
    from tokweb.formats.sources import hub, hub_cache, hub_client

    download = partial(
        hub.download, name, revision, token, subfolder=subfolder, cache=hub_cache.Cache(**cache)
    )
    try:
        return from_source(download(), **overrides)
    except vocabulary_files.MissingVocabularyError as error:
        # The Hub gives a model's best form, but a class such as Marian's reads no tokenizer.json.
        return from_source(download(also=error.names), **overrides)
    except (hub.NoFormError, hub_client.NotCachedError) as error:
        try:
            return from_source(download(forms=_RARE_FORMS), **overrides)
        except choice.UnsupportedClassError:
            raise
        except LoadError:
            raise error from None


def from_source(source: Source, **overrides: Any) -> Blueprint:
    """A folder, a zip or a `{name: bytes}` mapping of files."""
    for keyword, instead in _REFUSED.items():
        if overrides.get(keyword):
            raise SettingError(f"tokweb's AutoTokenizer does not take {keyword}: {instead}")
    with formats.opened(source) as files, collector_paused():
        return from_files(files, overrides)


def from_loaded(tok: AnyTokenizer) -> Blueprint | None:
    """The files that `tok` was loaded from, if transformers would read them."""
    description = unwrapped(tok).spec
    vocabulary, kept = StoredVocabulary(description), description.provenance.config_files
    if not kept or not vocabulary_files.is_read_by_transformers(vocabulary):
        return None
    configs = Configs({name: in_memory(name, data) for name, data in kept.items()})
    name = _class_name(configs, vocabulary, {})
    if not _row(name).is_fast and (vocabulary.is_sentencepiece or vocabulary.is_tokenizer_json):
        raise LoadError(
            f"transformers runs {name} in Python, on other files or with steps of its own",
            remedy="as transformers",
        )
    if not vocabulary_files.suits(vocabulary, _row(name)):
        return None
    config = read_config(configs, {}, vocabulary.added_tokens())
    return Blueprint(name, vocabulary, config, description.chat_templates, unwrapped(tok))


def from_known_class(files: Mapping[str, File]) -> Blueprint | None:
    """These files, if tokweb has the class that their configs name and it reads them."""
    configs = detect.configs_in(files)
    try:
        name = _class_name(configs, None, {})
    except choice.UnsupportedClassError:
        return None
    if name == GENERIC:
        name = vocabulary_files.evident_class(files) or name
    if name == GENERIC or name not in CLASSES or not vocabulary_files.find(files, CLASSES[name]):
        return None
    return from_files(files, {}, name)


def from_files(
    files: Mapping[str, File], overrides: dict[str, Any], name: str | None = None
) -> Blueprint:
    """The files of one folder. `name` is the class, if the configs are not to choose it."""
    configs = detect.configs_in(files)
    likely = CLASSES.get(name or _class_name(configs, None, dict(overrides)))
    vocabulary = vocabulary_files.read_tokenizer_json(files, configs, likely)
    name = name or _class_name(configs, vocabulary, overrides)
    row = _row(name)
    if not row.is_fast:
        vocabulary = None
    config = read_config(configs, overrides, vocabulary.added_tokens() if vocabulary else None)
    vocabulary = vocabulary or vocabulary_files.read(files, name, row, config)
    reported = configs.apply(vocabulary.stored)
    vocabulary = replace(vocabulary, stored=replace(reported, roles=vocabulary.stored.roles))
    templates = reported.chat_templates
    if "chat_template" in overrides:
        templates = named_templates(overrides["chat_template"])
    fix = config.flag("fix_mistral_regex") and _is_early_mistral(configs)
    return Blueprint(name, vocabulary, config, templates, may_fix_mistral_regex=fix)


def _class_name(
    configs: Configs, vocabulary: StoredVocabulary | None, overrides: dict[str, Any]
) -> str:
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


def _is_early_mistral(configs: Configs) -> bool:
    """Whether these are the configs of a Mistral model that was saved before transformers 5."""
    model = configs.model.members()
    major = str(model.get("transformers_version") or "0").partition(".")[0]
    return (
        bool(model)
        and model.get("model_type") in _MISTRAL_TYPES
        and major in ("0", "1", "2", "3", "4")
    )
