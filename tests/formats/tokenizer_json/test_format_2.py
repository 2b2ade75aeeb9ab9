"""Format 2.0 against `tokenizers` 1.0.0."""

import json
import random

import pytest
import tokenizers

from tests.support import random_pipelines, real_files, texts, tokenizers_1
from tests.support.reference import fields
from tests.support.small_files import added, small, small_with
from tokweb import LoadError, Tokenizer
from tokweb.errors import SaveError

REAL = ("gpt2", "roberta-base", "bert-base-uncased", "t5-small", "llama2", "ModernBERT-base")


def results(tok, inputs):
    rows = [tok.encode(item) if isinstance(item, str) else tok.encode(*item) for item in inputs]
    return [[r.ids, r.type_ids, tok.decode(r.ids, False), tok.decode(r.ids, True)] for r in rows]


def random_inputs(rng, count):
    singles = [random_pipelines.text(rng) for _ in range(count)]
    return singles + [rng.sample(singles, 2) for _ in range(count // 5)]


@pytest.fixture(scope="module")
def resaved():
    inputs = [texts.english()[:3000], texts.code()[:3000], *random_inputs(random.Random(0), 150)]
    jobs = [(real_files.tokenizer_json(name).read_text("utf-8"), inputs) for name in REAL]
    return inputs, dict(zip(REAL, tokenizers_1.run(jobs), strict=True))


@pytest.mark.parametrize("name", REAL)
def test_real_files_saved_as_format_2(name, resaved):
    inputs, answers = resaved
    saved, expected = answers[name]
    tok = Tokenizer.from_str(saved)
    assert tok.spec.provenance.format == "tokenizer.json 2.0"
    assert results(tok, inputs) == expected
    assert results(tokenizers.Tokenizer.from_str(tok.to_str()), inputs) == expected

    # Offsets and template tokens are the original's, but for the trimming that saving drops.
    original = json.loads(real_files.tokenizer_json(name).read_bytes())
    if "trim_offsets" in original["post_processor"]:
        original["post_processor"]["trim_offsets"] = False
    reference = tokenizers.Tokenizer.from_str(json.dumps(original))
    for text in inputs[:60]:
        assert fields(tok.encode(text)) == fields(reference.encode(text))


def split(pattern, **options):
    return {"type": "Split", "pattern": pattern, **options}


def random_document(rng):
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    merges = [["a", "a"], ["▁", "a"], ["Ġ", "a"], ["▁", "▁"], ["a", "b"], ["a", "▁"], ["1", "1"]]
    byte_level = rng.random() < 0.4
    # Given both " " and "Ġ" for one byte, the reference picks one at random.
    unspelled = [] if byte_level else [" ", "\n"]
    tokens = dict.fromkeys(["?", *alphabet, "▁", *unspelled, *map("".join, merges)])
    metaspace = {
        "type": "Metaspace",
        "replacement": "▁",
        "prepend": rng.choice(["always", "first", "never"]),
        "whitespace_match": rng.choice(["only_space", "any_unicode"]),
    }
    regex = {
        "pattern": rng.choice([r"\d{1,2}+", r"\s+$", r"^\w", r" ?\w+", "[[:alpha:]]+", "1{2}?"]),
        "syntax": rng.choice(["oniguruma", "fancy_regex"]),
    }
    marker = {"ids": rng.choice([[1], [2, 3]]), **rng.choice([{}, {"type_id": 1}])}
    template = {
        "type": "TemplateProcessing",
        "single": [marker, {"seq": "A"}],
        "pair": [{"seq": "A"}, marker, {"seq": "B", **rng.choice([{}, {"type_id": 1}])}],
    }
    return {
        "version": "2.0",
        "added_tokens": [added("<s>", special=True), added("zéz", control=True)],
        "normalizer": rng.choice(
            [None, {"type": "Strip", "strip_left": True, "strip_right": True}]
        ),
        "piece_normalizer": rng.choice([None, {"type": "PrefixSpace"}, metaspace, metaspace]),
        "pre_tokenizer": rng.choice(
            [
                None,
                split({"String": "▁"}, behavior="MergedWithNext"),
                split({"Regex": regex}),
                {"type": "Digits"},
                {"type": "Punctuation"},
            ]
        ),
        "post_processor": rng.choice([None, template]),
        "decoder": rng.choice([None, {"type": "Fuse"}, {"type": "Metaspace", "replacement": "▁"}]),
        "model": {
            "type": "BPE",
            "byte_level": byte_level,
            "unk_token": "?",
            "vocab": {token: id for id, token in enumerate(tokens)},
            "merges": merges,
        },
    }


@pytest.mark.slow
def test_random_documents_equal_the_reference_and_save_exactly_or_not_at_all():
    rng = random.Random(1)
    jobs = [
        (json.dumps(random_document(rng)), ["zéz 1111 ", " <s> a", *random_inputs(rng, 15)])
        for _ in range(150)
    ]
    saved_exactly = 0
    for (text, inputs), (_, expected) in zip(jobs, tokenizers_1.run(jobs), strict=True):
        tok = Tokenizer.from_str(text)
        assert results(tok, inputs) == expected, tok.spec
        try:
            as_format_1 = tokenizers.Tokenizer.from_str(tok.to_str())
        except SaveError:
            tokenizers.Tokenizer.from_str(tok.to_str(lossy=True))
        else:
            assert results(as_format_1, inputs) == expected, tok.spec
            saved_exactly += 1
    assert 100 < saved_exactly < len(jobs)


@pytest.mark.parametrize(
    ("parts", "inputs", "loss"),
    [
        (
            {"added_tokens": [added("a", rstrip=True), added(" b"), added("bb")]},
            ["a b", "a  bb", "a  b b"],
            "whitespace that `rstrip` has taken",
        ),
        (
            {"added_tokens": [added("<X>", special=True, normalized=True)]}
            | {"normalizer": {"type": "Lowercase"}},
            ["a<X>"],
            "no longer skip",
        ),
        (
            {"post_processor": {"type": "BertProcessing", "cls": ["a", 1], "sep": ["b", 2]}}
            | {"truncation": {"max_length": 1, "stride": 0, "strategy": "LongestFirst"}},
            ["abab", ["abab", "ba"]],
            "would cut nothing",
        ),
    ],
)
def test_where_the_releases_disagree_format_2_follows_its_own(parts, inputs, loss):
    ((saved, expected),) = tokenizers_1.run([(json.dumps(small(**parts)), inputs)])
    tok = Tokenizer.from_str(saved)
    assert results(tok, inputs) == expected
    with pytest.raises(SaveError, match=loss):
        tok.to_str()


def test_roles_come_from_role_to_token():
    document = small(version="2.0", role_to_token={"eos_token": "ab", "image_token": "a"})
    assert Tokenizer.from_str(json.dumps(document)).special["eos"].id == 6


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"pre_tokenizer": split({"Regex": "a"})}, "pattern.Regex: expected an object"),
        ({"pre_tokenizer": split({"Regex": {"pattern": "a"}})}, '"syntax" is missing'),
        ({"piece_normalizer": {"type": "Sequence"}}, 'unknown piece normalizer "Sequence"'),
        ({"role_to_token": {"eos_token": None}}, "role_to_token.eos_token: expected a string"),
        ({"model": small_with(dropout=0.1)["model"]}, "model.dropout: format 2.0 has no dropout"),
        (
            {"post_processor": {"single": [{"seq": "A"}], "pair": [{"seq": "B"}, {"seq": "A"}]}},
            "post_processor.pair: format 2.0 needs A and then B",
        ),
    ],
)
def test_what_the_reference_refuses_is_refused_by_name(parts, message):
    with pytest.raises(LoadError, match=message):
        Tokenizer.from_str(json.dumps(small(version="2.0", **parts)))
