import ast
import json
import re

import pytest
import tokenizers

import tokweb
from tests.support import real_files
from tests.support.analysis_inputs import document, real, reference, with_config
from tokweb.analysis import lint

BERT = "bert-base-uncased"


def found(tok):
    return {finding.name: finding.message for finding in lint(tok)}


def small(**parts):
    model = {"type": "BPE", "vocab": {"a": 0, "b": 1}, "merges": []} | parts.pop("model", {})
    return json.dumps({"version": "1.0", "model": model, **parts})


@pytest.mark.parametrize("name", ["gpt2", BERT, "ModernBERT-base"])
def test_a_sound_checkpoint_has_no_findings(name):
    assert not lint(with_config(name))


def test_stored_padding_and_truncation():
    findings = found(with_config("all-MiniLM-L6-v2"))
    assert "pads every text to 128" in findings["stored padding"]
    assert "transformers pads only when" in findings["stored padding"]
    assert "cuts every text to 128 tokens" in findings["stored truncation"]
    assert "model_max_length to 512" in findings["config disagrees"]


def test_pad_equal_to_eos_and_missing_bytes():
    name = "SmolLM2-135M-Instruct"
    findings = found(with_config(name))
    assert "'<|im_end|>'" in findings["pad is eos"]
    assert reference(name).encode("\x04").ids == []
    assert "0x04" in findings["missing bytes"]
    assert "dropped" in findings["missing bytes"]


def test_a_missing_fallback_byte_counts_unless_the_character_has_a_token():
    present = [f"<0x{byte:02X}>" for byte in range(256) if byte not in (0x61, 0xC3, 0xFF)]
    vocab = {token: id for id, token in enumerate(["a", "<unk>", *present])}
    file = small(model={"vocab": vocab, "byte_fallback": True, "unk_token": "<unk>"})
    assert "1 byte (0xC3)" in found(tokweb.Tokenizer.from_str(file))["missing bytes"]


def test_an_added_token_that_does_not_get_its_written_id():
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    file = small(added_tokens=[{"id": 9, "content": "<x>", **flags}])
    actual = tokenizers.Tokenizer.from_str(file).token_to_id("<x>")
    message = found(tokweb.Tokenizer.from_str(file))["added token id"]
    assert f"'<x>' is written as 9 but gets {actual}" in message


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("gpt2", "do_lower_case", True),
        (BERT, "do_lower_case", False),
        (BERT, "strip_accents", False),
        ("gpt2", "add_prefix_space", True),
        ("t5-small", "add_prefix_space", False),
        ("t5-small", "add_eos_token", False),
        ("SmolLM2-135M-Instruct", "add_bos_token", True),
        ("all-MiniLM-L6-v2", "padding_side", "left"),
    ],
)
def test_a_config_that_disagrees_with_the_pipeline(name, setting, value):
    messages = [f.message for f in lint(with_config(name, **{setting: value}))]
    assert any(f"sets {setting} to {str(value).lower()}" in message for message in messages)


def test_a_text_that_transformers_encodes_otherwise_is_given(tmp_path):
    import transformers

    name = "SmolLM2-135M-Instruct"
    for file in ("tokenizer.json", "tokenizer_config.json"):
        (tmp_path / file).write_bytes(real_files.hub_file(name, file).read_bytes())
    message = found(tokweb.load(tmp_path))["transformers differs"]
    text = ast.literal_eval(re.search("for ('.*?'): ", message)[1])
    theirs = transformers.AutoTokenizer.from_pretrained(tmp_path)
    assert theirs.encode(text) != reference(name).encode(text).ids
    assert type(theirs).__name__ in message


def test_a_class_that_tokweb_lacks_is_not_passed_in_silence():
    findings = found(with_config(BERT, tokenizer_class="RoFormerTokenizer"))
    assert "RoFormerTokenizer" in findings["transformers not checked"]


def test_add_bos_token_is_not_blamed_on_todays_transformers():
    findings = found(with_config("gpt2", add_bos_token=True, bos_token="<|endoftext|>"))
    assert "transformers 5 ignores" in findings["config disagrees"]
    assert "transformers differs" not in findings


def test_lowercasing_switched_on_settles_the_disagreement():
    tok = with_config("gpt2", do_lower_case=True)
    tok.lowercase = True
    assert not lint(tok)


def test_a_role_token_that_typed_text_still_produces():
    theirs = tokenizers.Tokenizer.from_str(json.dumps(document("t5-small")))
    theirs.encode_special_tokens = True
    assert 1 in theirs.encode("</s>", add_special_tokens=False).ids
    assert "'</s>' (eos)" in found(real("t5-small"))["role token typeable"]


def test_a_role_that_names_no_token():
    assert "'<nope>'" in found(with_config("gpt2", pad_token="<nope>"))["role token missing"]
    tok = tokweb.Tokenizer.from_str(small(model={"unk_token": "<unk>"}))
    assert "cannot be encoded" in found(tok)["role token missing"]


def test_a_template_whose_id_is_another_token():
    template = {"type": "BertProcessing", "cls": ["a", 0], "sep": ["[SEP]", 1]}
    findings = found(tokweb.Tokenizer.from_str(small(post_processor=template)))
    assert "names '[SEP]' but puts in id 1, which is 'b'" in findings["template or pad id"]


def test_a_regex_that_engines_read_differently():
    def split(pattern):
        stage = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
        return tokweb.Tokenizer.from_str(small(pre_tokenizer=stage | {"invert": False}))

    assert "possessive" in found(split(r"\p{N}{1,3}+"))["regex dialect"]
    assert not lint(split(r"\p{N}{1,3}"))


def test_dropout():
    tok = tokweb.Tokenizer.from_str(small(model={"dropout": 0.1}))
    with pytest.warns(UserWarning, match="dropout"):
        assert "0.1" in found(tok)["dropout"]
