"""The stage classes have the arguments, settings, reprs and results of those in `tokenizers`."""

import base64
import inspect
import json
import pickle
import random
import re
from collections import Counter
from functools import partial

import pytest
import tokenizers

import tokweb
from tests.support import random_pipelines
from tests.support.reference import fields, outcome
from tests.test_random_pipelines import compare, compared_fields

MODULES = {
    "normalizer": "normalizers",
    "pre_tokenizer": "pre_tokenizers",
    "post_processor": "processors",
    "decoder": "decoders",
    "model": "models",
}
CLASSES = [
    (module, name)
    for module in MODULES.values()
    for name, value in vars(getattr(tokenizers, module)).items()
    if isinstance(value, type)
]
# These take a NormalizedString or a PreTokenizedString, which only custom stages have.
LEFT_OUT = {"normalize", "pre_tokenize"}
# What the reference's own signatures get wrong, or do not say.
TRUE_DEFAULTS = {
    ("pre_tokenizers", "Metaspace"): {"replacement": "▁"},
    ("normalizers", "Prepend"): {"prepend": "▁"},
}


def public(value):
    return {name for name in dir(value) if not name.startswith("_")}


def parameters(kind):
    listed = inspect.signature(kind).parameters.values()
    return {p.name: p.default for p in listed if p.name != "self" and p.kind != p.KEYWORD_ONLY}


@pytest.mark.parametrize(("module", "name"), CLASSES)
def test_each_class_has_the_references_members_and_arguments(module, name):
    ours, theirs = (getattr(getattr(library, module), name) for library in (tokweb, tokenizers))
    assert public(theirs) - LEFT_OUT <= public(ours)
    assert name in getattr(tokweb, module).__all__
    expected = outcome(partial(parameters, theirs))
    if isinstance(expected, dict) and theirs.__bases__ != (object,):
        expected |= TRUE_DEFAULTS.get((module, name), {})
        assert list(parameters(ours).items()) == list(expected.items())
    if not isinstance(made := outcome(theirs), BaseException) and theirs.__bases__ != (object,):
        assert (repr(ours()), ours().__getstate__()) == (repr(made), made.__getstate__())


def test_tokenizer_and_encoding_have_the_references_members():
    missing = public(tokenizers.Tokenizer) - public(tokweb.Tokenizer)
    assert {name for name in missing if not name.startswith("async_")} == set()
    assert public(tokenizers.Encoding) <= public(tokweb.Encoding)


def built(library, module, written):
    """The object that tokenizer.json describes, made by calling its class."""
    if written is None:
        return None
    options = {key: value for key, value in written.items() if key != "type" and value is not None}
    kind = getattr(getattr(library, module), written["type"])
    if written["type"] == "Sequence":
        return kind([built(library, module, member) for member in options.popitem()[1]])
    if (module, written["type"]) == ("decoders", "ByteLevel"):
        return kind()
    renamed = {"strip_left": "left", "strip_right": "right", "start": "left", "stop": "right"}
    renamed["cls"] = "cls_token"
    return kind(**{renamed.get(k, k): argument(library, k, v) for k, v in options.items()})


def argument(library, key, value):
    match key, value:
        case "pattern", {"Regex": source}:
            return library.Regex(source)
        case "pattern", {"String": source}:
            return source
        case "behavior", _:
            return re.sub("(?<=.)(?=[A-Z])", "_", value).lower()
        case "precompiled_charsmap", _:
            return base64.b64decode(value)
        case "sep" | "cls", _:
            return tuple(value)
        case "merges" | "vocab", list():
            return list(map(tuple, value))
        case "special_tokens", _:
            return list(value.values())
        case "single" | "pair", _:
            slots = [next(iter(slot.items())) for slot in value]
            return [f"{'$' * (kind == 'Sequence')}{s['id']}:{s['type_id']}" for kind, s in slots]
    return value


def assembled(library, document):
    tok = library.Tokenizer(built(library, "models", document["model"]))
    for stage in list(MODULES)[:-1]:
        setattr(tok, stage, built(library, MODULES[stage], document[stage]))
    return tok


def leaves(stage):
    if type(stage).__name__ != "Sequence":
        return [] if stage is None else [stage]
    # The reference cannot look into a Sequence of decoders.
    return [] if hasattr(stage, "decode") else list(stage)


def settings(stage):
    """`pattern` cannot be read in the reference, and `single` reads as a Rust debug string."""
    names = [n for n, v in vars(type(stage)).items() if inspect.isdatadescriptor(v) and n[0] != "_"]
    return {
        name: getattr(stage, name) for name in sorted(names) if name not in ("pattern", "single")
    }


def results(tok, text, other, names):
    actions = {
        "encode": lambda: fields(tok.encode(text, other), names),
        "normalize": lambda: tok.normalizer is None or tok.normalizer.normalize_str(text),
        "cut": lambda: tok.pre_tokenizer is None or tok.pre_tokenizer.pre_tokenize_str(text),
        "decode": lambda: tok.decoder is None or tok.decoder.decode([text, other, "<0x61>"]),
        "count": lambda: (
            tok.post_processor is None or tok.post_processor.num_special_tokens_to_add(True)
        ),
        "model": lambda: [token.as_tuple() for token in tok.model.tokenize(text or "a")],
    }
    return {name: outcome(action) for name, action in actions.items()}


def check_pipeline(seed):
    document = random_pipelines.document(rng := random.Random(seed))
    ours, theirs = assembled(tokweb, document), assembled(tokenizers, document)
    for stage in MODULES:
        pairs = zip(leaves(getattr(ours, stage)), leaves(getattr(theirs, stage)), strict=True)
        for mine, reference in pairs:
            for name, value in settings(reference).items():
                assert getattr(mine, name) == value, (seed, name)
                if isinstance(value, bool) and rng.random() < 0.3:
                    setattr(mine, name, not value)
                    setattr(reference, name, not value)
            # A repr here keeps a repeated merge, escapes quotes, and lists only tokens in use.
            if stage != "model" and type(mine).__name__ not in (
                "Precompiled",
                "TemplateProcessing",
            ):
                assert (repr(mine), str(mine)) == (repr(reference), str(reference)), seed
    if rng.random() < 0.3:
        for stage in MODULES:
            setattr(ours, stage, pickle.loads(pickle.dumps(getattr(ours, stage))))
    names = compared_fields(json.loads(theirs.model.__getstate__()))
    for _ in range(5):
        texts = random_pipelines.text(rng), random_pipelines.text(rng)
        found, expected = (results(tok, *texts, names) for tok in (ours, theirs))
        for name in found:
            yield compare(found[name], expected[name], (seed, name, texts))


@pytest.mark.parametrize("first_seed", [0, pytest.param(100, marks=pytest.mark.slow)])
def test_random_pipelines_built_from_classes_equal_the_reference(first_seed):
    seeds = range(first_seed, 40 + 3 * first_seed)
    endings = Counter(ending for seed in seeds for ending in check_pipeline(seed))
    assert endings["same"] > 0.9 * endings.total()


def test_the_stages_of_a_loaded_file_read_as_in_the_reference():
    for seed in range(40):
        document = random_pipelines.document(random.Random(seed)) | {"added_tokens": []}
        ours = tokweb.Tokenizer.from_str(json.dumps(document))
        theirs = tokenizers.Tokenizer.from_str(json.dumps(document))
        for stage in list(MODULES)[:-1]:
            mine, reference = getattr(ours, stage), getattr(theirs, stage)
            written = json.loads(reference.__getstate__()) if reference is not None else None
            # A spec has no empty Sequence of normalizers or pre-tokenizers.
            if mine is None:
                assert not leaves(reference), seed
            elif "Template" not in repr(mine):
                assert json.loads(mine.__getstate__()) == written, seed
