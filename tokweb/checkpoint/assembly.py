"""Running one row of the table of classes on a vocabulary and a config."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tokweb import added_token, spec
from tokweb.added_token import AddedToken
from tokweb.checkpoint import stages
from tokweb.checkpoint.base import PreTrainedTokenizerBase
from tokweb.checkpoint.classes import CLASSES, TokenizerClass
from tokweb.checkpoint.config import ADDITIONAL, Config
from tokweb.checkpoint.tokens import UnusableRoleError
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError, SettingError
from tokweb.tokenizer import Tokenizer

# transformers mends the regex only of tokenizers with more tokens than this.
_MISTRAL_FIX_SIZE = 100_000


class Blueprint(NamedTuple):
    """All that a tokenizer is made from, once its files have been read."""

    class_name: str
    vocabulary: StoredVocabulary
    config: Config
    chat_templates: Mapping[str, str]
    similar: Tokenizer | None = None
    """A tokenizer with which the new one shares what it can."""
    may_fix_mistral_regex: bool = False
    keeps_stages: bool = False
    """Whether the vocabulary's own stages stay, even with a class that builds others."""


def assemble(blueprint: Blueprint, tok: PreTrainedTokenizerBase) -> None:
    """Make the new instance `tok` the tokenizer of a blueprint."""
    name, vocabulary, config, chat_templates, similar, *_ = blueprint
    row, stored = CLASSES[name], vocabulary.stored
    config = _completed(config, row, vocabulary)
    keeps_file = (
        row.keeps_tokenizer_json or blueprint.keeps_stages
    ) and vocabulary.is_tokenizer_json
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
        # Dropping the configs keeps `as_transformers` from converting the result a second time.
        provenance=replace(stored.provenance, config_files={}),
    )
    tokens = []
    if row.is_fast:
        tokens = config.tokens_to_add(token.content for token in built.added_tokens)
    inner = _tokenizer(built, tokens, similar)
    try:
        tok._set_up(name, inner, config, vocabulary)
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
    if (
        blueprint.may_fix_mistral_regex
        and inner.spec.pre_tokenizers
        and len(tok) > _MISTRAL_FIX_SIZE
    ):
        inner.spec = stages.with_mistral_split(inner.spec)


def _tokenizer(built: spec.Spec, tokens: list[AddedToken], similar: Tokenizer | None) -> Tokenizer:
    """The tokenizer of `built` with `tokens` added. Its pipeline is mostly built only once."""
    added = tuple(map(added_token.to_spec, tokens))
    if not built.added_tokens:
        built = replace(built, added_tokens=added)
    tok = similar.with_spec(built) if similar else Tokenizer(built)
    if built.added_tokens is not added and not set(added) <= set(built.added_tokens):
        tok.add_tokens(tokens)
    return tok


def _completed(config: Config, row: TokenizerClass, vocabulary: StoredVocabulary) -> Config:
    """The config, then the class's defaults, then what the vocabulary's own file suggests."""
    stored = vocabulary.stored
    if vocabulary.is_sentencepiece and row.keeps_tokenizer_json:
        roles = vocabulary.sentencepiece_roles()
        config = config.with_defaults({f"{role}_token": token for role, token in roles.items()})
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
    if vocabulary.is_sentencepiece and row.is_fast:
        # Only the classes that build a BPE model make added tokens of user-defined symbols.
        is_named_bpe = not (row.is_unigram or row.keeps_tokenizer_json)
        tokens = vocabulary.sentencepiece_tokens(with_user_defined=is_named_bpe)
        config = config.with_values(**{ADDITIONAL: tokens})
        if row.keeps_tokenizer_json:
            config = _with_raw_added_tokens(config, vocabulary)
    config = config.with_defaults(suggested)
    return row.adjust(config) if row.adjust else config


def _with_raw_added_tokens(config: Config, vocabulary: StoredVocabulary) -> Config:
    """Where a marker goes before each text, the generic class matches added tokens ahead of it."""
    if not vocabulary.sentencepiece_normalizer.add_dummy_prefix:
        return config
    raw = {
        id: added_token.from_spec(replace(added_token.to_spec(token), normalized=False))
        for id, token in config.added_tokens.items()
    }
    return replace(config, added_tokens=raw)
