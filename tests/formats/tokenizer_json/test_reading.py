"""Format 1.0: what loads, what is refused, and how the refusal reads."""

import copy
import gc
import json
import random

import pytest
import tokenizers

from tests.support import random_pipelines
from tests.support.reference import assert_same, both
from tests.support.small_files import added, pretty, small, small_with
from tokweb import LoadError, Tokenizer
from tokweb.formats import json_text, read_tokenizer_json

MARKERS = {"cls": ["<s>", 1], "sep": ["<unk>", 0]}
OFFSET_FLAGS = {"trim_offsets": True, "add_prefix_space": True}
BERT = {"clean_text": True, "handle_chinese_chars": True, "lowercase": True}
REPLACE = {"pattern": {"String": "a"}, "content": "b"}
VOCAB = small()["model"]["vocab"]
WORDPIECE = {"continuing_subword_prefix": "", "max_input_chars_per_word": 3}


@pytest.mark.parametrize(
    "parts",
    [
        {"normalizer": BERT},
        {"normalizer": {"type": "Bert", **BERT}},
        {"normalizer": {"strip_left": True, "strip_right": False}},
        {"normalizer": {"normalizers": [REPLACE, {"prepend": "a"}]}},
        {"pre_tokenizer": {"type": "Metaspace", "replacement": "a", "add_prefix_space": True}},
        {"pre_tokenizer": {"type": "ByteLevel", **OFFSET_FLAGS}},
        {"post_processor": MARKERS},
        {"post_processor": MARKERS | OFFSET_FLAGS},
        {"post_processor": {"type": "RobertaProcessing", **MARKERS}},
        {"post_processor": {"type": "BertProcessing", **MARKERS, **OFFSET_FLAGS}},
        {"decoder": {"suffix": "b"}},
        {"decoder": {"prefix": "a", "cleanup": True}},
        {"decoder": {"pad_token": "b", "word_delimiter_token": "é", "cleanup": True}},
        {"decoder": REPLACE},
        {"decoder": {"content": "a", "start": 1, "stop": 0}},
        {"decoder": {"type": "Sequence", "decoders": []}},
        {"truncation": {"max_length": 3, "stride": 0, "strategy": "LongestFirst"}},
        {"model": {"vocab": VOCAB, "merges": ["#version: 0.2", "a b"], "unk_token": "<unk>"}},
        {"model": {"vocab": VOCAB, "unk_token": "<unk>"}},
        {"model": {"vocab": VOCAB, "unk_token": "<unk>", **WORDPIECE}},
        {"model": {"vocab": [["<unk>", 0], ["a", -1], ["ab", -1.5e0], ["b", -1]], "unk_id": 0}},
    ],
    ids=lambda parts: json.dumps(parts)[:70],
)
def test_old_and_untyped_spellings_mean_what_they_mean_to_the_reference(parts):
    assert_same(*both(small(**parts)), " AB aab é😀 abab", "b a")


def test_a_prefix_is_cut_by_length_as_in_the_reference():
    vocab = {"a": 0, "#b": 1, "xb": 2, "ab": 3}
    model = {"type": "BPE", "vocab": vocab, "merges": ["a xb", "a #b"]}
    assert_same(*both({"model": model | {"continuing_subword_prefix": "#"}}), "ab")


def split(regex):
    return {"type": "Split", "pattern": {"Regex": regex}, "behavior": "Isolated", "invert": False}


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (small(version="3.0"), 'version: unknown format version "3.0"'),
        (small(extra=1), 'format 1.0 has no key "extra"'),
        (small(role_to_token=None), 'format 1.0 has no key "role_to_token"'),
        (small(normalizer={"type": "Rot13"}), 'normalizer.type: unknown normalizer "Rot13"'),
        (small(normalizer={"type": "X", "prepend": "a"}), 'unknown normalizer "X"'),
        (
            small(decoder={"type": "Sequence", "decoders": [{"type": "Fuse"}, {"type": "Y"}]}),
            'decoder.decoders[1].type: unknown decoder "Y"',
        ),
        (small(pre_tokenizer={}), 'pre_tokenizer: "type" is missing'),
        (small(pre_tokenizer=split("(")), "pre_tokenizer.pattern.Regex: "),
        (
            small(normalizer={"type": "Precompiled", "precompiled_charsmap": "/////w=="}),
            "normalizer.precompiled_charsmap: ",
        ),
        (
            small(added_tokens=[added("x", lstrip=1)]),
            "added_tokens[0].lstrip: expected true or false, found 1",
        ),
        (small_with(type="Magic"), 'model.type: unknown model "Magic"'),
        (small_with(vocab={"a": "1"}), 'model.vocab["a"]: expected an id'),
        (small_with(vocab={"a": True}), 'model.vocab["a"]: expected an id'),
        (small_with(vocab={"a": 1.0}), "found 1.0"),
        (small_with(vocab={"a": 2**32}), "the limit of 2**32, found 4294967296"),
        (small_with(vocab={"\x1b[2J": -1}), 'model.vocab["\\u001b[2J"]'),
        (
            small_with(merges=[["a", "b"], ["b", "a"]]),
            'model.merges[1]: "b" + "a" makes "ba", which is not in the vocabulary',
        ),
        (small_with(merges=[["a", "z"]]), 'model.merges[0]: "a" + "z" uses "z"'),
        (small_with(merges=["a b", "a  b"]), "model.merges[1]: expected two tokens with one space"),
        (small_with(merges=[["a", "b"], ["a", 1]]), "model.merges[1][1]: expected a string"),
        (small_with(merges=[["a", "b"], "ab"]), "model.merges[1]: expected a pair of tokens"),
        (small_with(merges=[["a", "b", 0, "a", "b"]]), "model.merges[0]: expected a pair"),
        (small_with(dropout=2), "model.dropout: expected a probability"),
        (small(model={"vocab": [["a", "x"]]}), "model.vocab[0][1]: expected a number"),
        (small(model={"vocab": [["a", 0]], "unk_id": 1}), "model.unk_id: 1 is past"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_path(document, message):
    with pytest.raises(LoadError) as caught:
        Tokenizer.from_buffer(pretty(document))
    assert str(caught.value).startswith("tokenizer.json: ")
    assert message in str(caught.value)
    assert gc.isenabled()


def test_one_huge_id_costs_nothing():
    model = {"type": "WordLevel", "vocab": {"a": 4_000_000_000}, "unk_token": "a"}
    tok = Tokenizer.from_str(json.dumps({"model": model}))
    assert Tokenizer.from_str(tok.to_str()).encode("a").ids == [4_000_000_000]


def test_written_ids_are_kept_for_reports():
    provenance = read_tokenizer_json(pretty(small(added_tokens=[added("x", 99)])), "t").provenance
    assert (provenance.format, provenance.files) == ("tokenizer.json 1.0", ("t",))
    assert provenance.written_ids == {"x": 99}


def paths(value, path=()):
    if isinstance(value, dict | list):
        keys = list(value) if isinstance(value, dict) else range(len(value))
        for key in keys[:2] if path[-1:] in (("vocab",), ("merges",)) else keys:
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def loads(load, text):
    try:
        load(text)
    except BaseException as error:  # The reference's panics are not Exceptions.
        if isinstance(error, KeyboardInterrupt):
            raise
        return str(error) if isinstance(error, LoadError) else False
    return True


@pytest.mark.slow
def test_missing_and_null_fields_are_accepted_exactly_where_the_reference_accepts_them(capfd):
    rng = random.Random(1)
    for _ in range(60):
        document = random_pipelines.document(rng)
        if "Precompiled" in json.dumps(document["normalizer"]):
            document["normalizer"] = None
        for *parents, last in rng.sample(list(paths(document)), 12):
            changed = parent = copy.deepcopy(document)
            for key in parents:
                parent = parent[key]
            if rng.random() < 0.5:
                del parent[last]
            else:
                parent[last] = None
            text = json.dumps(changed)
            ours = loads(read_tokenizer_json, text)
            assert ours is not False, (parents, last)
            # The reference loads these, and then panics or misaligns its tokens when it encodes.
            if ours is not True and any(word in ours for word in ("do not match", "not among")):
                continue
            if last != "type":
                assert (ours is True) == loads(tokenizers.Tokenizer.from_str, text), (parents, last)


@pytest.mark.parametrize("extra", [[], [""], ["a b", "aa b"], ["#version:", "#version:a"]])
@pytest.mark.parametrize("line", ["a b", "a", "a a b", "a ", "#version: a", ["a", "b"]])
def test_merges_written_as_lines_load_where_the_reference_loads_them(extra, line):
    vocab = {token: id for id, token in enumerate(["a", "b", "ab", *extra])}
    for lines in (["a b", line], ["a", "a a b", line]):
        text = json.dumps({"model": {"type": "BPE", "vocab": vocab, "merges": lines}})
        loaded = loads(read_tokenizer_json, text) is True
        assert loaded == loads(tokenizers.Tokenizer.from_str, text)
        if loaded:
            assert_same(*both(json.loads(text)), "abab")


def test_nesting_is_measured_outside_strings_only():
    rng = random.Random(3)
    for depth in (99, 100, 101, 102) * 10:
        value = None
        for _ in range(depth):
            noise = "".join(rng.choices('[]{}"\\n\nu', k=4))
            value = rng.choice([[noise, value], {noise: value}, [value, noise]])
        data = json.dumps(value).encode()
        if depth <= 100:
            assert json_text.parse(data, "x") == value
        else:
            with pytest.raises(LoadError, match="limit of 100 levels"):
                json_text.parse(data, "x")


def test_only_lone_surrogate_escapes_are_refused():
    rng = random.Random(4)
    parts = [r"\ud83d", r"\uDE00", r"\uD83D\ude00", r"\\", "ud83d", r"\u00d8", r"\ud7ff", "a"]
    for _ in range(2000):
        text = '["' + "".join(rng.choices(parts, k=rng.randrange(5))) + '"]'
        expected = json.loads(text)
        if any("\ud800" <= char <= "\udfff" for char in expected[0]):
            with pytest.raises(LoadError, match="lone surrogate"):
                json_text.parse(text.encode(), "x")
        else:
            assert json_text.parse(text.encode(), "x") == expected
