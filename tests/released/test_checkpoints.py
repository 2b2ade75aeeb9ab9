"""Pickles and saved folders of a release open whole. `make_checkpoints.py` ran at 0313723."""

import lzma
import pickle
from pathlib import Path

import pytest

from tokweb import AutoTokenizer, Tokenizer

FILE = Path(__file__).with_name("checkpoints-1.pickle.xz")
MADE = pickle.loads(lzma.decompress(FILE.read_bytes()))
each_class = pytest.mark.parametrize("made", MADE["tokenizers"], ids=lambda made: made["class"])


def assert_gives_what_it_gave(tok, made):
    assert isinstance(tok, AutoTokenizer)
    assert dict(tok(MADE["texts"])) == made["columns"]
    assert tok.batch_decode(made["columns"]["input_ids"]) == made["decoded"]
    assert (
        tok.apply_chat_template(
            [{"role": "user", "content": "ab"}],
            chat_template=None if tok.chat_template else "{{ 'ab' }}",
            tokenize=False,
        )
        == "ab"
    )


@each_class
def test_a_pickled_auto_tokenizer_encodes_and_saves(made, tmp_path):
    tok = pickle.loads(made["pickle"])
    assert tok.class_name == made["class"]
    assert_gives_what_it_gave(tok, made)
    tok.save_pretrained(tmp_path)
    assert_gives_what_it_gave(AutoTokenizer.from_pretrained(tmp_path), made)


@each_class
def test_a_saved_folder_loads(made, tmp_path):
    for name, data in made["folder"].items():
        (tmp_path / name).write_bytes(data)
    assert_gives_what_it_gave(AutoTokenizer.from_pretrained(tmp_path), made)


@each_class
def test_a_pickled_batch_keeps_its_columns_and_encodings(made):
    batch, tok = pickle.loads(made["batch"]), pickle.loads(made["pickle"])
    assert dict(batch) == made["columns"]
    if tok.is_fast:
        fresh = tok(MADE["texts"])
        assert (batch.tokens(1), batch.word_ids(1)) == (fresh.tokens(1), fresh.word_ids(1))


def test_pickled_stages_make_a_tokenizer_again():
    stages = {name: pickle.loads(data) for name, data in MADE["stages"].items()}
    tok = Tokenizer(stages.pop("model"))
    for name, stage in stages.items():
        setattr(tok, name, stage)
    assert tok.encode("AB ｂ").ids == [2, 1, 3]
    assert tok.decode([2, 1]) == "abb"


def test_pickled_models_tokenize():
    assert [Tokenizer(pickle.loads(data)).encode("ab").ids for data in MADE["models"]] == [[2]] * 3


def test_a_pickled_explanation_keeps_its_stages_and_tokens():
    explanation = pickle.loads(MADE["explanation"])
    assert [token.id for word in explanation.words for token in word.tokens] == [2, 1]
    assert explanation.stages[0].kind == "input"
