import json

import pytest

from tests.support.analysis_inputs import document, real, reference, with_config
from tokweb import builders
from tokweb.analysis import summary


@pytest.mark.parametrize(
    ("name", "model"),
    [("ModernBERT-base", "BPE"), ("bert-base-uncased", "WordPiece"), ("t5-small", "Unigram")],
)
def test_sizes_and_special_tokens_are_the_reference_s(name, model):
    found, theirs, merges = (
        summary(real(name)),
        reference(name),
        document(name)["model"].get("merges"),
    )
    added = theirs.get_added_tokens_decoder()
    assert (found.model, found.merges) == (model, merges and len(merges))
    assert found.vocab_size == theirs.get_vocab_size() == sum(found.token_types.values())
    assert found.model_vocab_size == theirs.get_vocab_size(with_added_tokens=False)
    assert found.added_tokens == len(added)
    assert {token.id for token in found.special_tokens} == {i for i in added if added[i].special}


def test_the_pipeline_is_listed_in_the_order_in_which_it_runs():
    pipeline = summary(real("all-MiniLM-L6-v2")).pipeline
    assert [part.kind for part in pipeline] == [
        *("added tokens", "normalizer", "pre-tokenizer", "model"),
        *("truncation", "post-processor", "padding", "decoder"),
    ]
    assert pipeline[5].settings["pair"] == "[CLS] $A [SEP] $B:1 [SEP]:1"


def test_the_files_that_were_used_and_the_roles_are_named():
    found = summary(with_config("bert-base-uncased", eos_token="[SEP]"))
    assert found.files == ("tokenizer.json", "tokenizer_config.json")
    assert "102 '[SEP]' eos, sep" in repr(found)
    assert json.loads(json.dumps(found.to_dict()))["special_tokens"][0]["roles"] == ["eos", "sep"]


def test_byte_tokens_are_counted_as_such():
    assert summary(real("llama2")).token_types == {
        "normal": 32000 - 259,
        "unknown": 1,
        "control": 2,
        "byte": 256,
    }


def test_a_tokenizer_from_lists():
    assert "merges          1\n" in repr(summary(builders.bpe(["a", "aa"], [("a", "a")])))
