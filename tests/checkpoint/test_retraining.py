"""`train_new_from_iterator`, against transformers."""

import pytest
import tokenizers

from tests.support import checkpoints, texts
from tokweb.errors import SettingError

TEXT = "The <new> statement,  and more<END>"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def batches():
    lines = texts.english()[:6000].splitlines()
    return [lines[at : at + 50] for at in range(0, len(lines), 50)]


@pytest.mark.parametrize(
    "name", ["roberta-base", "ModernBERT-base", "bert-base-uncased", "t5-small"]
)
def test_it_gives_what_transformers_gives(name, batches, tmp_path):
    old, reference = checkpoints.both(checkpoints.real_folder(name))
    before = len(old), old(TEXT), old.all_special_tokens
    renamed = {old.sep_token or old.eos_token: "<END>", old.unk_token: "<?>"}
    for options in ({}, {"new_special_tokens": ["<new>"], "special_tokens_map": renamed}):
        ours, theirs = (
            tok.train_new_from_iterator(batches, 300, show_progress=False, **options)
            for tok in (old, reference)
        )
        for field in ("special_tokens_map", "all_special_tokens", "all_special_ids", "vocab_size"):
            assert getattr(ours, field) == getattr(theirs, field), field
        assert ours.get_added_vocab() == theirs.get_added_vocab()
        assert ours("", "") == theirs("", "")
        if name in ("roberta-base", "ModernBERT-base"):
            assert ours.get_vocab() == theirs.get_vocab()
            assert ours(TEXT) == theirs(TEXT)

        ours.save_pretrained(folder := tmp_path / str(len(options)))
        for reloaded in checkpoints.both(folder):
            assert reloaded(TEXT, "é ☃") == ours(TEXT, "é ☃")
    assert (len(old), old(TEXT), old.all_special_tokens) == before


def test_a_class_without_a_backend_is_refused(tmp_path):
    tok, _ = checkpoints.both(checkpoints.write(tmp_path, checkpoints.marian_files()))
    with pytest.raises(SettingError, match="MarianTokenizer cannot be trained"):
        tok.train_new_from_iterator(["a"], 10)


def test_a_bos_inside_a_sequence_gets_its_new_id_where_transformers_keeps_the_old(tmp_path):
    inner = tokenizers.Tokenizer.from_str(checkpoints.small_tokenizer_json("bytes"))
    inner.add_special_tokens(["<bos>"])
    stages = tokenizers.processors
    template = stages.TemplateProcessing("<bos> $A", special_tokens=[("<bos>", 600)])
    inner.post_processor = stages.Sequence([stages.ByteLevel(), template])
    files = {"tokenizer.json": inner.to_str(), "tokenizer_config.json": {"bos_token": "<bos>"}}
    ours, theirs = (
        tok.train_new_from_iterator(["a b"], 300, show_progress=False)
        for tok in checkpoints.both(checkpoints.write(tmp_path, files))
    )
    assert (ours.encode(""), theirs.encode("")) == ([theirs.bos_token_id], [600])
