"""`fast/` as a whole gives what the plain pipeline gives."""

import json
import random
import warnings
from functools import partial

import pytest
import tokenizers

from tests.support import binary_files, random_pipelines, real_files, texts
from tests.support.reference import outcome
from tokweb import Tokenizer, load
from tokweb.pipeline.models import build_model
from tokweb.pipeline.pipeline import Pipeline

LOWERED_THRESHOLDS = {
    "added_tokens.REGEX_COST_PER_CHARACTER": 0,
    "blocks.BLOCK_SIZE": 0,
    "memo.CAPACITY": 300,
    "models.bpe.FEW_MERGES": 0,
    "models.bpe.SHORT_WORD": 3,
    "models.merging.WINDOW": 6,
    "pipeline.BATCH_SIZE": 10,
    "wide_words.WIDE_WORD": 0,
    "words.SLICE_SIZE": 4,
}


def plain_pipeline(tok):
    return Pipeline(tok.spec, build_model(tok.spec.model))


def columns(pipeline, text, specials_as_text):
    methods = (pipeline.ids, pipeline.tokens, pipeline.offsets, pipeline.word_ids)
    return [method(text, specials_as_text) for method in methods]


def assert_decode_alike(fast, plain, ids):
    # The second half repeats the first token, which some decoders treat apart.
    found, expected = (outcome(partial(each.decode, ids * 2, False)) for each in (fast, plain))
    assert repr(found) == repr(expected), ids


@pytest.mark.parametrize("lowered", [False, True], ids=["as shipped", "every shortcut on"])
@pytest.mark.slow
def test_random_pipelines_give_the_plain_results(monkeypatch, lowered):
    for name, value in LOWERED_THRESHOLDS.items() if lowered else ():
        monkeypatch.setattr(f"tokweb.fast.{name}", value)
    compared = 0
    for seed in range(300):
        rng = random.Random(seed + 1000 * lowered)
        with warnings.catch_warnings(action="ignore"):
            tok = outcome(partial(Tokenizer.from_str, json.dumps(random_pipelines.document(rng))))
            if isinstance(tok, Exception):
                continue
            plain = plain_pipeline(tok)
        for _ in range(6):
            text = rng.choice([". ", ", ", ""]).join(random_pipelines.text(rng, 8) for _ in "abc")
            specials_as_text = rng.random() < 0.2
            expected, found = (
                outcome(partial(columns, pipeline, text, specials_as_text))
                for pipeline in (plain, tok.pipeline)
            )
            if isinstance(expected, Exception):
                assert type(found) is type(expected), (seed, text)
            else:
                assert found == expected, (seed, text)
                assert_decode_alike(tok.pipeline, plain, found[0])
                compared += 1
    assert compared > 1400


@pytest.mark.parametrize("name", ["SmolLM2-135M-Instruct", "deepseek_v3", "llama2"])
@pytest.mark.slow
def test_a_huge_text_is_cut_without_changing_its_tokens(name, monkeypatch):
    monkeypatch.setattr("tokweb.fast.blocks.BLOCK_SIZE", 0)
    monkeypatch.setattr("tokweb.fast.pipeline.BATCH_SIZE", 10)
    monkeypatch.setattr("tokweb.fast.words.SLICE_SIZE", 16)
    path, rng = real_files.tokenizer_json(name), random.Random(0)
    parts = ["a", "the", "'s", "é", "海", "1", "2345", ".", ",", "\n", "▁", ">", *" " * 6]
    text = "".join(rng.choices(parts, k=5000))
    found, expected = (
        library.from_file(str(path)).encode(text) for library in (Tokenizer, tokenizers.Tokenizer)
    )
    assert (found.ids, found.offsets) == (expected.ids, expected.offsets)


@pytest.mark.parametrize("name", ["gpt2", "bert-base-uncased", "t5-small", "llama2", "t5.model"])
def test_real_tokenizers_give_the_plain_results(name):
    is_model = name.endswith(".model")
    tok = load(binary_files.real_model("t5-small") if is_model else real_files.tokenizer_json(name))
    plain = plain_pipeline(tok)
    # The textbook merge loop is quadratic, and Llama 2 takes a whole text for one word.
    prose = texts.english()[: 600 if name == "llama2" else 4000]
    for text in [prose, *texts.hard_strings(150, seed=21)]:
        assert columns(tok.pipeline, text, False) == columns(plain, text, False), text
        assert_decode_alike(tok.pipeline, plain, tok.pipeline.ids(text, False))
