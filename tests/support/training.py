"""Training one pipeline twice: with tokweb, and with the reference."""

import json

import tokenizers

import tokweb

_MODELS = {"Bpe": "BPE"}


def untrained(library, kind, pre_tokenizer="Whitespace", **model_options):
    """`library` is `tokweb` or `tokenizers`, and `kind` is a trainer's name without "Trainer"."""
    tok = library.Tokenizer(getattr(library.models, _MODELS.get(kind, kind))(**model_options))
    if pre_tokenizer:
        tok.pre_tokenizer = getattr(library.pre_tokenizers, pre_tokenizer)()
    return tok


def trained(library, kind, corpus, pre_tokenizer="Whitespace", **options):
    model_options = {} if kind == "Unigram" else {"unk_token": "<unk>"}
    tok = untrained(library, kind, pre_tokenizer, **model_options)
    options = {"special_tokens": ["<unk>"], "show_progress": False, **options}
    if kind == "Unigram":
        options.setdefault("unk_token", "<unk>")
    tok.train_from_iterator(corpus, getattr(library.trainers, f"{kind}Trainer")(**options))
    return tok


def both(*arguments, **options):
    """Ours and the reference."""
    return trained(tokweb, *arguments, **options), trained(tokenizers, *arguments, **options)


def saved(tok, part="model"):
    """A part of the tokenizer.json. The reference writes an absent prefix as null or as ""."""
    found = json.loads(tok.to_str())[part]
    return {k: v or None for k, v in found.items()} if part == "model" else found


def token_count(tok, corpus):
    return sum(len(encoding.ids) for encoding in tok.encode_batch(corpus))
