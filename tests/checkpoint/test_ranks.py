"""A folder with a rank file, laid out as Kimi's is. The ranks are trained here."""

import hashlib
import json

import pytest
import tiktoken

import tokweb
from tests.support import binary_files
from tests.support.checkpoints import assert_alike, both, small_tokenizer_json, write
from tokweb.checkpoint import UnsupportedClassError, as_transformers
from tokweb.formats.published_ranks import BY_DIGEST
from tokweb.pipeline.byte_alphabet import token_bytes

pytestmark = pytest.mark.slow

_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
_LEAD, _ENDING = r"[^\r\n\p{L}\p{N}]?", "(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
KIMI_PATTERN = (
    rf"[\p{{Han}}]+|{_LEAD}{_UPPER}*{_LOWER}+{_ENDING}|{_LEAD}{_UPPER}+{_LOWER}*{_ENDING}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# These cross the places where the split rules differ.
CROSSING = [b"a\xe4", b"\xada", b" \xe4", b"eT", b"t'", b"\n/", b".\n"]


@pytest.fixture(scope="module")
def ranks():
    vocab = json.loads(small_tokenizer_json("bytes"))["model"]["vocab"]
    tokens = [token_bytes(token) for token in sorted(vocab, key=vocab.get)[8:]]
    return {token: rank for rank, token in enumerate(dict.fromkeys(tokens + CROSSING))}


def folder_with(tmp_path, ranks, first_id, name="tiktoken.model"):
    listed = {0: ("[BOS]", True), 1: ("[EOS]", True), 4: ("<think>", False), 255: ("[PAD]", True)}
    config = {
        "added_tokens_decoder": {
            first_id + at: {"content": content, "special": special, "normalized": False}
            for at, (content, special) in listed.items()
        },
        "additional_special_tokens": ["[EOS]"],
        "auto_map": {"AutoTokenizer": ["tokenization_kimi.TikTokenTokenizer", None]},
        "tokenizer_class": "TikTokenTokenizer",
    } | {f"{role}_token": f"[{role.upper()}]" for role in ("bos", "eos", "pad")}
    files = {"tokenizer_config.json": config, "config.json": {"model_type": "kimi_linear"}}
    return write(tmp_path, files | {name: binary_files.rank_lines(ranks)})


@pytest.fixture
def as_kimi(ranks, monkeypatch):
    [kimi] = [published for published in BY_DIGEST.values() if published.name == "Kimi"]
    monkeypatch.setitem(BY_DIGEST, hashlib.sha256(binary_files.rank_lines(ranks)).hexdigest(), kimi)


@pytest.mark.parametrize("name", ["tiktoken.model", "tokenizer.model"])
def test_the_generic_class_converts_ranks_alike(name, ranks, tmp_path):
    ours, theirs = both(folder_with(tmp_path, ranks, len(ranks), name))
    assert_alike(ours, theirs)
    ours.save_pretrained(tmp_path / "saved")
    assert_alike(both(tmp_path / "saved")[1], theirs, strings=10, calls=0)


def test_load_splits_as_kimis_own_code_does(ranks, as_kimi, tmp_path):
    ours = tokweb.load(folder_with(tmp_path, ranks, 163_584))
    special = {"[BOS]": 163_584, "<think>": 163_588, "<|reserved_token_163600|>": 163_600}
    reference = tiktoken.Encoding(
        "k", pat_str=KIMI_PATTERN, mergeable_ranks=ranks, special_tokens=special
    )
    own = "[BOS]a中a 中文々〇theThe it's.\n/<think><|reserved_token_163600|>"
    for text in [*binary_files.samples(hard=200, size=2000), own]:
        assert ours.encode(text).ids == reference.encode(text, allowed_special="all"), text
    assert (ours.special["pad"].id, len(ours.get_added_tokens_decoder())) == (163_839, 256)


def test_auto_tokenizer_says_that_kimi_was_trained_on_other_ids(ranks, as_kimi, tmp_path):
    folder = folder_with(tmp_path, ranks, len(ranks))
    with pytest.warns(UserWarning, match="Kimi"):
        _, theirs = both(folder)
    assert_alike(as_transformers(tokweb.load(folder)), theirs, strings=10, calls=0)
    with pytest.raises(UnsupportedClassError):
        tokweb.AutoTokenizer.from_pretrained(folder, trust_remote_code=True)
