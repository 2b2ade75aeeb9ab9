"""The rank files of Llama, Qwen and Whisper, against tiktoken set up as their makers set it up."""

import base64
import json
import unicodedata

import pytest
import tiktoken
import tokenizers

import tokweb
from tests.support import binary_files, real_files
from tests.support.binary_files import rank_lines
from tests.support.published_files import llama, qwen_ranks, whisper_file
from tokweb.pipeline.byte_alphabet import token_bytes

SAMPLES = {"hard": 200, "size": 3000}


@pytest.fixture(scope="module")
def whisper():
    """multilingual.tiktoken, made again from the vocab.json of the same model."""
    vocab = json.loads(whisper_file("vocab.json").read_bytes())
    ranks = {token_bytes(token): id for token, id in vocab.items() if id < 50256}
    return rank_lines(dict(sorted(ranks.items(), key=lambda entry: entry[1]))) + b"= 50256\n"


@pytest.mark.parametrize("version", [3, 4])
def test_llama_equals_metas_own_tokenizer(version):
    path, reference = llama(version)
    ours = tokweb.load(path)
    assert ours.spec.provenance.format == f"tiktoken Llama {version}"
    assert (ours.special["bos"].id, ours.special["eos"].id) == (reference.bos_id, reference.eos_id)
    assert {t.content: id for id, t in ours.get_added_tokens_decoder().items()} == (
        reference.special_tokens
    )
    for text in [*binary_files.samples(**SAMPLES), "a<|end_of_text|> \n  ", "1234567"]:
        assert ours.encode(text).ids == reference.model.encode(text, allowed_special="all")


def test_qwen_composes_accents_and_splits_digits_as_its_tokenizer_json_does():
    ours = tokweb.load(qwen_ranks())
    reference = tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json("qwen3")))
    decomposed = unicodedata.normalize("NFD", "<|im_start|>café 2024<|im_end|><|endoftext|>")
    for text in [*binary_files.samples(**SAMPLES), decomposed]:
        # Qwen 3 has the same ranks, and this further added token.
        text = text.replace("<think>", "")
        assert ours.encode(text).ids == reference.encode(text).ids
    assert ours.encode("<|extra_204|>").ids == [151850]


def test_whisper_has_its_empty_token_and_the_markers_of_its_tokenizer_json(whisper):
    ours = tokweb.load(whisper)
    reference = tokenizers.Tokenizer.from_file(str(whisper_file("tokenizer.json")))
    markers = "<|startoftranscript|><|en|><|su|><|transcribe|><|0.00|> a<|29.98|><|30.00|>"
    for text in [*binary_files.samples(**SAMPLES), markers]:
        assert ours.encode(text).ids == reference.encode(text, add_special_tokens=False).ids
    assert ours.get_vocab_size() == reference.get_vocab_size()
    assert ours.decode([64, 50256, 65]) == "ab"


def test_a_config_renames_and_moves_special_tokens(whisper):
    listed = {
        "50358": {"content": "<|yue|>", "special": True},
        "50359": {"content": "<|translate|>"},
    }
    config = {"added_tokens_decoder": listed, "pad_token": "<|yue|>"}
    ours = tokweb.load({"ranks": whisper, "tokenizer_config.json": json.dumps(config)})
    ids = ours.encode("<|yue|><|translate|><|endoftext|>").ids
    assert (ids, ours.special["pad"].id) == ([50358, 50359, 50257], 50358)
    assert ours.decode(ids) == "<|translate|>"


def test_a_models_ranks_with_another_split_are_only_ranks(whisper):
    lines = map(bytes.split, whisper.splitlines())
    ranks = {base64.b64decode(token): int(rank) for token, rank in lines}
    reference = tiktoken.Encoding("w", pat_str=r"(?s).+", mergeable_ranks=ranks, special_tokens={})
    text = "it's <|endoftext|>"
    assert tokweb.load(whisper, split="whole").encode(text).ids == reference.encode(text)
