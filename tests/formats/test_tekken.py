import base64
import json
import random

import pytest
import tokenizers
from mistral_common.tokens.tokenizers.base import SpecialTokenPolicy
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

import tokweb
from tests.support import binary_files
from tests.support.binary_files import model_of
from tests.support.published_files import tekken_path
from tests.support.small_files import pretty, small

CONTROLS = ["<unk>", "<s>", "</s>", "[THINK]"]


def small_tekken(tokens=(b"ab", b" a", b"abc"), controls=CONTROLS, **config):
    """Its last token is past the vocabulary's size."""
    tokens = [*(bytes([byte]) for byte in range(256)), *tokens]
    usual = {"pattern": r" ?\pL+|\d", "default_vocab_size": 264, "default_num_special_tokens": 6}
    return {
        "config": usual | {"version": "v13"} | config,
        "vocab": [
            {"rank": rank, "token_bytes": base64.b64encode(token).decode(), "token_str": None}
            for rank, token in enumerate(tokens)
        ],
        "special_tokens": [
            {"rank": rank, "token_str": text, "is_control": True}
            for rank, text in enumerate(controls)
        ],
    }


def assert_equals_reference(path, samples):
    ours, reference = tokweb.load(path), Tekkenizer.from_file(path)
    assert ours.get_vocab_size() == reference.n_words
    assert (ours.special["bos"].id, ours.special["eos"].id) == (reference.bos_id, reference.eos_id)
    for text in samples:
        assert ours.encode(text).ids == reference.encode(text, bos=False, eos=False), text[:200]
    controls = list(range(reference.num_special_tokens))
    assert ours.decode(controls, False) == reference.decode(controls, SpecialTokenPolicy.KEEP)
    rng = random.Random(0)
    for _ in range(100):
        ids = [1, *rng.choices(range(len(controls), reference.n_words), k=4), 2]
        assert ours.decode(ids) == reference.decode(ids)
    return ours


@pytest.mark.slow
def test_mistrals_file_equals_mistral_common():
    assert_equals_reference(tekken_path(), [*binary_files.samples(), "<s>[INST] a [/INST]"])


def test_a_files_own_pattern_controls_and_size_are_followed(tmp_path):
    path = tmp_path / "renamed.json"
    path.write_bytes(pretty(small_tekken()))
    assert_equals_reference(path, ["abc a, 12 é", "[THINK]<s>"])


def test_saved_as_tokenizer_json_it_keeps_its_ids_and_its_decoding():
    ours = tokweb.load(pretty(small_tekken(pattern=r"\S+|\s")))
    saved = tokenizers.Tokenizer.from_str(ours.to_str())
    assert saved.encode("abc x<s>").ids == ours.encode("abc x<s>").ids
    assert saved.decode([1, 262, 3]) == "ab"


@pytest.mark.filterwarnings("ignore:.*as sentencepiece reads it")
@pytest.mark.parametrize(
    ("others", "form"),
    [
        ({"params.json": "{}"}, "tekken.json"),
        ({"tokenizer.json": pretty(small())}, "tokenizer.json 1.0"),
        ({"tokenizer.model.v3": model_of([("a", 0)])}, "SentencePiece"),
    ],
)
def test_it_does_not_block_its_folder(others, form):
    loaded = tokweb.load({"tekken.json": pretty(small_tekken()), **others})
    assert loaded.spec.provenance.format == form


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (small_tekken(default_vocab_size=999), "default_vocab_size: expected at most 6 control"),
        (small_tekken(default_num_special_tokens=2), "expected a number from 4"),
        (small_tekken(default_num_special_tokens=2**31), "the limit of 100,000"),
        (small_tekken(pattern="("), "config.pattern"),
        (small_tekken(tokens=[b"ab", b"ab"]), r"vocab\[257\]: the token b'ab' is listed twice"),
        (small_tekken(tokens=[b"ab", b""]), r"vocab\[257\]: expected"),
        (small_tekken(controls=["ab"]), '"ab" is an ordinary token too'),
        (small_tekken(controls=["<s>", "<s>"]), "listed twice"),
        (small_tekken() | {"special_tokens": None}, "special_tokens: expected a list"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(document, cause):
    with pytest.raises(tokweb.LoadError, match=f"tekken.json.*{cause}"):
        tokweb.load({"tekken.json": json.dumps(document)})


def test_from_str_points_to_load():
    with pytest.raises(tokweb.LoadError, match=r"Mistral's tekken\.json: use tokweb\.load"):
        tokweb.Tokenizer.from_str(json.dumps(small_tekken()))
