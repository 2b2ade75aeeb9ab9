"""Damaged files load, or raise LoadError. Nothing else."""

import gzip
import json
import random
from contextlib import suppress

import pytest

from tests.support import random_pipelines
from tests.support.small_files import added, pretty, small, zipped
from tokweb import LoadError, Tokenizer, TokwebError, load
from tokweb.checkpoint import load_as_transformers
from tokweb.checkpoint.classes import CLASSES

pytestmark = pytest.mark.filterwarnings("ignore:.*dropout", "ignore:.*normalized to nothing")

ODD_VALUES = [
    *(None, True, 0, -1, 1, 2**32, 2**64, 10**30, 0.5, 1e308, "", "a", "(", "é😀", "\ud800"),
    *("Sequence", "ByteLevel", "Metaspace", "BPE", "Unigram", "2.0", "B", "first"),
    *([], [[]], ["a"], ["a", "b"], [["a", 0]], {}, {"a": 0}, {"type": "Sequence"}, {"Regex": "["}),
]
FORMAT_2 = small(
    version="2.0",
    role_to_token={"bos_token": "<s>"},
    piece_normalizer={
        "type": "Metaspace",
        "replacement": "a",
        "prepend": "first",
        "whitespace_match": "any_unicode",
    },
    pre_tokenizer={
        "type": "Split",
        "pattern": {"Regex": {"pattern": "a", "syntax": "fancy_regex"}},
    },
    post_processor={
        "type": "TemplateProcessing",
        "single": [{"ids": [1]}, {"seq": "A"}],
        "pair": [{"seq": "A"}, {"seq": "B", "type_id": 1}],
    },
)
CONFIG = {
    "tokenizer_class": "BertTokenizer",
    "do_lower_case": True,
    "never_split": None,
    "add_bos_token": True,
    "bos_token": {"content": "a", "lstrip": False},
    "pad_token": "[UNK]",
    "additional_special_tokens": ["b"],
    "added_tokens_decoder": {"3": added("new")},
}
FOLDERS = [
    {"tokenizer.json": pretty(small())},
    {"vocab.txt": b"[UNK]\na\nb\n"},
    {"vocab.json": b'{"a": 0, "b": 1, "ab": 2}', "merges.txt": b"#version: 0.2\na b\n"},
]


def with_odd_value(rng, document):
    document = parent = json.loads(json.dumps(document))
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key]) or rng.random() < 0.15:
            break
        parent = parent[key]
    if rng.random() < 0.2:
        del parent[key]
    else:
        parent[key] = rng.choice(ODD_VALUES)
    return json.dumps(document, indent=rng.choice([None, 2]))


def with_odd_bytes(rng, data):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        size = rng.choice([1, 1, 1, 2, 4, 40])
        patch = rng.choice([rng.randbytes(size), b"\xff" * size, bytes(size), b"", b'"', b"\\u"])
        data = data[:start] + patch + data[start + size :]
    return data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data


def outcomes(opener, sources):
    seen = set()
    for source in sources:
        try:
            tok = opener(source)
        except LoadError as error:
            assert str(error).isprintable(), error
            seen.add("refused")
            continue
        seen.add("loaded")
        # What loads may still be unable to encode, and must then say so in tokweb's words.
        with suppress(TokwebError):
            tok.no_padding()
            tok.decode(tok.encode("ab é<s>", "b").ids)
            tok.to_str(lossy=True)
    return seen


@pytest.mark.slow
def test_wrong_values_in_a_tokenizer_json(seed=0):
    rng = random.Random(seed)
    documents = [random_pipelines.document(rng) for _ in range(60)] + [FORMAT_2] * 15
    sources = (with_odd_value(rng, document) for document in documents for _ in range(15))
    assert outcomes(Tokenizer.from_str, sources) == {"loaded", "refused"}


@pytest.mark.parametrize("opener", [load, Tokenizer.from_buffer])
@pytest.mark.slow
def test_wrong_bytes_in_any_wrapping(opener, seed=1):
    rng = random.Random(seed)
    clean = pretty(small())
    originals = [clean, clean.decode().encode("utf-16"), gzip.compress(clean, mtime=0)]
    originals += [zipped({f"m/{name}": data for name, data in f.items()}) for f in FOLDERS]
    sources = (with_odd_bytes(rng, data) for data in originals for _ in range(500))
    assert outcomes(opener, sources) == {"loaded", "refused"}


@pytest.mark.slow
def test_damage_anywhere_in_a_folder(seed=2):
    rng = random.Random(seed)

    def damaged():
        folder = dict(rng.choice(FOLDERS))
        config = CONFIG | {"tokenizer_class": "GPT2Tokenizer"} if len(folder) == 2 else CONFIG
        if rng.random() < 0.5:
            return folder | {"tokenizer_config.json": with_odd_value(rng, config).encode()}
        folder |= {"special_tokens_map.json": pretty(config), "added_tokens.json": b'{"new": 3}'}
        name = rng.choice(list(folder))
        return folder | {name: with_odd_bytes(rng, folder[name])}

    assert outcomes(load, (damaged() for _ in range(2000))) == {"loaded", "refused"}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_wrong_values_in_the_config_of_any_class(seed=3, count=400):
    rng = random.Random(seed)
    scored = small(model={"type": "Unigram", "vocab": [[c, -1.0] for c in "abcd"], "unk_id": 0})
    folders = [*FOLDERS, {"tokenizer.json": pretty(scored)}]

    def damaged():
        name = rng.choice(list(CLASSES))
        config = {
            **CLASSES[name].defaults,
            **CONFIG,
            "model_max_length": 9,
            "tokenizer_class": name,
        }
        return rng.choice(folders) | {"tokenizer_config.json": with_odd_value(rng, config).encode()}

    def opener(files):
        tok = load_as_transformers(files)
        with suppress(TokwebError):
            tok.decode(tok("ab", "b", padding=True, truncation=True)["input_ids"])
        return tok.backend_tokenizer

    assert outcomes(opener, (damaged() for _ in range(count))) == {"loaded", "refused"}
