"""Arguments of the wrong type get a `TypeError` that says what to pass."""

import pytest
import tokenizers

import tokweb

TAKE_TEXT = [
    tokweb.round_trip,
    tokweb.explain,
    lambda tok, text: tokweb.diff_ids(tok, text, [0]),
    lambda tok, text: tokweb.compare([tok, tok], text),
]
TAKE_NO_TEXT = [
    lambda tok, _: tokweb.summary(tok),
    lambda tok, _: tokweb.lint(tok),
    lambda tok, _: tokweb.write_gguf(tok, "unwritten.gguf"),
]


@pytest.fixture
def tok():
    return tokweb.builders.whitespace(["[UNK]", "a"])


@pytest.mark.parametrize("call", TAKE_TEXT + TAKE_NO_TEXT)
def test_a_tokenizer_of_another_library_is_named(call):
    with pytest.raises(TypeError, match=r"is a tokenizers\.Tokenizer, not a tokweb Tokenizer"):
        call(tokenizers.Tokenizer(tokenizers.models.BPE()), "a")


@pytest.mark.parametrize("call", TAKE_TEXT)
def test_analysis_does_not_advise_options_that_only_encode_has(call, tok):
    with pytest.raises(TypeError, match=r"must be a str, not NoneType$"):
        call(tok, None)


def test_common_slips_say_what_to_pass(tok):
    with pytest.raises(TypeError, match=r"not Encoding; pass its \.ids"):
        tok.decode(tok.encode("a"))
    with pytest.raises(TypeError, match="parsed JSON"):
        tokweb.load({"version": "1.0", "model": {"vocab": {}}})
    with pytest.raises(TypeError, match="content must be a str"):
        tok.add_tokens([tokweb.AddedToken(3)])
