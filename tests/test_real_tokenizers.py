"""Published tokenizer.json files give the reference's answer in every field."""

import json
from pathlib import Path

import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import real_files, texts
from tests.support.reference import assert_same, fields
from tokweb import Tokenizer

REPORTED = [
    json.loads(line)
    for line in (Path(__file__).parent / "data" / "reported.jsonl").read_text().splitlines()
]
HARD_PIECE = st.sampled_from([piece for group in texts.HARD_PIECES for piece in group])
STRINGS = st.lists(HARD_PIECE | st.text(st.characters(codec="utf-8"), max_size=4)).map("".join)


class Pair:
    def __init__(self, name):
        self.name = name
        self.ours = Tokenizer.from_file(real_files.tokenizer_json(name))
        self.theirs = tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(name)))

    def check(self, *args, **options):
        return assert_same(self.ours, self.theirs, *args, **options)


@pytest.fixture(scope="module", params=real_files.NAMES)
def pair(request):
    return Pair(request.param)


@pytest.mark.parametrize("source", [texts.english, texts.code, texts.multilingual])
def test_long_text(pair, source):
    pair.check(source()[:150_000])


def test_hard_strings(pair):
    for text in texts.hard_strings(800, seed=1):
        pair.check(text)


@settings(max_examples=100)
@given(text=STRINGS)
def test_generated_strings(pair, text):
    pair.check(text, add_special_tokens=False)


def test_pairs_words_and_batches(pair):
    firsts, seconds = texts.hard_strings(60, seed=2), texts.hard_strings(60, seed=3)
    for first, second in zip(firsts, seconds, strict=True):
        pair.check(first, second)
        pair.check(first.split(" "), second.split("a"), is_pretokenized=True)
    batch = [*firsts, *zip(firsts, seconds, strict=True)]
    ours, theirs = pair.ours.encode_batch(batch), pair.theirs.encode_batch(batch)
    assert list(map(fields, ours)) == list(map(fields, theirs))


def test_every_added_token_typed_in_text(pair):
    added = [token.content for token in pair.theirs.get_added_tokens_decoder().values()]
    text = "".join(f"a{token} {token}  b" for token in added)
    pair.check(text)
    pair.ours.encode_special_tokens = pair.theirs.encode_special_tokens = True
    try:
        pair.check(text)
    finally:
        pair.ours.encode_special_tokens = pair.theirs.encode_special_tokens = False


def test_vocabulary_and_settings(pair):
    ours, theirs = pair.ours, pair.theirs
    assert ours.get_vocab() == theirs.get_vocab()
    for flag in (True, False):
        assert ours.get_vocab_size(flag) == theirs.get_vocab_size(flag)
        assert ours.num_special_tokens_to_add(flag) == theirs.num_special_tokens_to_add(flag)
    assert (ours.padding, ours.truncation) == (theirs.padding, theirs.truncation)
    ids = list(range(0, theirs.get_vocab_size() + 50, 7))
    assert list(map(ours.id_to_token, ids)) == list(map(theirs.id_to_token, ids))
    assert ours.decode(ids, False) == theirs.decode(ids, False)


def test_reported_faults(pair):
    pair.check(" ".join(case["text"] for case in REPORTED))
    for case in REPORTED:
        if case["tokenizer"] != pair.name:
            continue
        add_special = case.get("add_special_tokens", True)
        encoding = pair.check(case["text"], case.get("pair"), add_special_tokens=add_special)
        assert pair.ours.decode(encoding.ids, skip_special_tokens=False) == case["decoded"]
        for name in {"ids", "type_ids", "attention_mask", "offsets"} & set(case):
            assert json.loads(json.dumps(getattr(encoding, name))) == case[name]


def test_every_reported_fault_names_a_tested_tokenizer():
    assert {case["tokenizer"] for case in REPORTED} <= set(real_files.NAMES)
