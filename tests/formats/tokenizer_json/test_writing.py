"""What tokweb saves, the reference loads as the same tokenizer."""

import json
import random

import pytest
import tokenizers

from tests.support import random_pipelines, real_files, texts
from tests.support.reference import fields
from tests.support.small_files import small, small_with
from tokweb import Tokenizer
from tokweb.errors import SaveError


@pytest.mark.filterwarnings("ignore:.*normalized to nothing")
@pytest.mark.slow
def test_random_pipelines_are_saved_as_the_same_tokenizer():
    rng = random.Random(0)
    for _ in range(150):
        text = json.dumps(random_pipelines.document(rng))
        tok = Tokenizer.from_str(text)
        saved = tok.to_str(pretty=rng.random() < 0.5)
        again = Tokenizer.from_str(saved)
        assert again.to_str() == tok.to_str()
        for part in ("model", "normalizers", "pre_tokenizers", "post_processors", "decoders"):
            assert getattr(again.spec, part) == getattr(tok.spec, part)
        before, after = (tokenizers.Tokenizer.from_str(each) for each in (text, saved))
        assert (after.padding, after.truncation) == (before.padding, before.truncation)
        assert after.get_added_tokens_decoder() == before.get_added_tokens_decoder()


@pytest.mark.parametrize("name", ["roberta-base", "all-MiniLM-L6-v2", "t5-small", "llama2"])
def test_real_files_survive_saving(name, tmp_path):
    path = real_files.tokenizer_json(name)
    Tokenizer.from_file(path).save(tmp_path / "saved.json")
    before, after = (
        tokenizers.Tokenizer.from_file(str(p)) for p in (path, tmp_path / "saved.json")
    )
    assert (
        json.loads(after.to_str())["model"]["vocab"]
        == json.loads(before.to_str())["model"]["vocab"]
    )
    for text in ["-------", *texts.hard_strings(100, seed=1)]:
        encoding = before.encode(text)
        assert fields(after.encode(text)) == fields(encoding)
        assert after.decode(encoding.ids) == before.decode(encoding.ids)


@pytest.mark.parametrize("pretty", [False, True])
def test_the_layout_is_the_references(pretty):
    text = json.dumps(small())
    expected = tokenizers.Tokenizer.from_str(text).to_str(pretty)
    assert Tokenizer.from_str(text).to_str(pretty) == expected


def test_lowercase_is_saved_as_a_leading_step():
    replace = {"type": "Replace", "pattern": {"String": "b"}, "content": "é"}
    tok = Tokenizer.from_str(json.dumps(small(normalizer=replace)))
    tok.lowercase = True
    assert tokenizers.Tokenizer.from_str(tok.to_str()).encode("AB").tokens == ["a", "é"]


def test_tokens_that_share_an_id_keep_their_merges():
    document = small_with(vocab={"a": 0, "b": 1, "ab": 2, "c": 0}, merges=[["a", "b"]])
    saved = Tokenizer.from_str(json.dumps(document)).to_str()
    assert tokenizers.Tokenizer.from_str(saved).encode("ab cb").ids == [2, 2]


def test_an_added_id_that_would_change_is_refused_unless_lossy(tmp_path):
    tok = Tokenizer.from_str(json.dumps(small_with(vocab={"a": 0, "<s>": 9}, merges=[])))
    tok.add_tokens(["new"])
    (tmp_path / "old.json").write_text("kept")
    with pytest.raises(SaveError, match='"new" has the id 10'):
        tok.save(tmp_path / "old.json")
    assert (tmp_path / "old.json").read_text() == "kept"
    assert tokenizers.Tokenizer.from_str(tok.to_str(lossy=True)).token_to_id("new") == 2
