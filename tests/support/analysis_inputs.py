"""Tokenizers to ask questions about: real ones, and random pipelines with their reference."""

import json
import random
import warnings
from copy import copy
from functools import cache

import tokenizers

import tokweb
from tests.support import random_pipelines, real_files


@cache
def _loaded(name):
    return tokweb.Tokenizer.from_file(real_files.tokenizer_json(name))


def real(name):
    return copy(_loaded(name))


def with_config(name, **settings):
    config = json.loads(real_files.hub_file(name, "tokenizer_config.json").read_bytes()) | settings
    files = {"tokenizer.json": real_files.tokenizer_json(name).read_bytes()}
    return tokweb.load(files | {"tokenizer_config.json": json.dumps(config).encode()})


def document(name):
    return json.loads(real_files.tokenizer_json(name).read_bytes())


@cache
def reference(name):
    """Shared between tests, so leave its settings alone."""
    return tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(name)))


def random_cases(seed, pipelines, texts=4):
    """Tokenizers, each with a text that it can encode and decode."""
    rng = random.Random(seed)
    for _ in range(pipelines):
        try:
            with warnings.catch_warnings(action="ignore"):
                tok = tokweb.Tokenizer.from_str(json.dumps(random_pipelines.document(rng)))
        except tokweb.LoadError:
            continue
        tok.encode_special_tokens = rng.random() < 0.2
        for _ in range(texts):
            text = random_pipelines.text(rng)
            try:
                tok.encode(text)
                tok.pipeline.decode(tok.pipeline.ids(text, tok.encode_special_tokens), False)
            except tokweb.TokwebError:
                continue
            yield tok, text
