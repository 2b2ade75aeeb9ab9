import pickle

import pytest
import tokenizers

from tests.support import real_files, texts
from tests.support.reference import fields
from tokweb import Tokenizer
from tokweb.fast.pipeline import FastPipeline
from tokweb.pipeline.pipeline import Pipeline


def load_both(name):
    path = str(real_files.tokenizer_json(name))
    return Tokenizer.from_file(path), tokenizers.Tokenizer.from_file(path)


def look_ups(encoding):
    places = range(len(encoding) + 3)
    by_token = ("token_to_sequence", "token_to_chars", "token_to_word")
    by_sequence = ("word_to_tokens", "word_to_chars", "char_to_token", "char_to_word")
    return (
        {name: [getattr(encoding, name)(at) for at in places] for name in by_token},
        {
            (name, sequence): [getattr(encoding, name)(at, sequence) for at in places]
            for name in by_sequence
            for sequence in range(3)
        },
        [look_ups(window) for window in encoding.overflowing],
    )


@pytest.mark.parametrize("name", ["bert-base-uncased", "roberta-base", "SmolLM2-135M-Instruct"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_look_ups_equal_the_reference(name, side):
    both = load_both(name)
    for tok in both:
        tok.enable_truncation(20, stride=1, direction=side)
        tok.enable_padding(direction=side, length=22, pad_token=tok.id_to_token(0))
    strings = texts.hard_strings(30, seed=4)
    for first, second in zip(strings, [None, *strings[:-1]], strict=True):
        for arguments in ((first,), (first, second)):
            ours, theirs = (look_ups(tok.encode(*arguments)) for tok in both)
            assert ours == theirs, arguments


def test_reading_ids_does_no_offset_work(monkeypatch):
    ours, theirs = load_both("bert-base-uncased")
    for tok in (ours, theirs):
        tok.enable_truncation(5)
        tok.enable_padding(length=8)
    for detail in ("offsets", "tokens", "word_ids"):
        monkeypatch.delattr(FastPipeline, detail)
        monkeypatch.delattr(Pipeline, detail)
    names = ("ids", "attention_mask", "type_ids", "special_tokens_mask")
    text = "Dvořák in Ōsaka, twice"
    assert fields(ours.encode(text), names) == fields(theirs.encode(text), names)


def test_later_settings_do_not_change_an_earlier_result():
    ours, theirs = load_both("bert-base-cased")
    text = "Hello [MASK] Zorbling"
    earlier = ours.encode(text)
    ours.lowercase = True
    ours.encode_special_tokens = True
    ours.add_tokens(["Zorb"])
    ours.enable_truncation(3)
    ours.enable_padding(length=20)
    assert fields(earlier) == fields(theirs.encode(text))


def test_changing_a_returned_list_changes_nothing_else():
    ours, theirs = load_both("gpt2")
    encoding = ours.encode("one two", add_special_tokens=False)
    for name in ("ids", "tokens", "offsets", "word_ids"):
        getattr(encoding, name).clear()
    assert fields(encoding) == fields(ours.encode("one two")) == fields(theirs.encode("one two"))


def test_an_encoding_pickles_without_its_tokenizer():
    both = load_both("roberta-base")
    for tok in both:
        tok.enable_truncation(9, stride=1)
    ours, theirs = (tok.encode(" one two three four", "five six seven") for tok in both)
    data = pickle.dumps(ours)
    assert len(data) < 5000
    assert fields(pickle.loads(data)) == fields(theirs)
