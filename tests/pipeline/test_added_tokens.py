import json

import pytest

from tests.support.documents import added, characters, encode, pieces
from tests.support.reference import assert_same, both
from tokweb import Tokenizer, TokwebError

MODEL = characters("abc ▁<s>")
LOWERCASE = {"type": "Lowercase"}
LLAMA_SPACES = {
    "type": "Sequence",
    "normalizers": [
        {"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
    ],
}


def test_written_ids_are_ignored():
    tokens = [added("x", id=70), added("b", id=71), added("", id=72), added("y"), added("x")]
    assert encode("xby", characters("ab"), added_tokens=tokens).ids == [3, 2, 4]


def test_a_repeated_token_keeps_its_last_flags():
    assert pieces("a x", MODEL, added_tokens=[added("x"), added("x", lstrip=True)]) == "a| x"


def test_a_raw_token_beats_a_longer_normalized_one():
    tokens = [added("abc", normalized=True), added("bc")]
    assert pieces("abc", MODEL, added_tokens=tokens) == "a|bc"


def test_each_stretch_is_normalized_alone():
    parts = {"added_tokens": [added("<s>")], "normalizer": LLAMA_SPACES}
    assert pieces("a<s>b", MODEL, **parts) == "▁|a|<s>|▁|b"


def test_a_normalized_token_is_itself_normalized():
    parts = {"added_tokens": [added("<s>", normalized=True)], "normalizer": LLAMA_SPACES}
    assert pieces("a <s>", MODEL, **parts) == "▁|a|▁<s>"
    assert pieces("a<s>", MODEL, **parts) == "▁|a|<|s|>"


def test_a_match_inside_a_word_is_not_retried_with_a_shorter_token():
    tokens = [added("abc", single_word=True), added("ab")]
    assert pieces("abca", MODEL, added_tokens=tokens) == "a|b|c|a"


@pytest.mark.parametrize(("after", "matches"), [("\u0301", False), ("\u200d", False), ("²", True)])
def test_single_word_uses_the_references_word_characters(after, matches):
    tokens = [added("ab", single_word=True)]
    assert ("ab" in encode("ab" + after, MODEL, added_tokens=tokens).tokens) == matches


def test_whitespace_taken_by_rstrip_can_match_again():
    encoding = encode("a  b", MODEL, added_tokens=[added("a", rstrip=True), added("  ")])
    assert encoding.offsets == [(0, 3), (1, 3), (3, 4)]


def test_a_typed_special_token_is_not_in_the_special_tokens_mask():
    assert encode("<s>", MODEL, added_tokens=[added("<s>", special=True)]).special_tokens_mask == [
        0
    ]


def test_a_special_token_that_the_normalizer_alters_survives_skipping():
    tokens = [added("<X>", special=True, normalized=True)]
    ours, theirs = both({"model": MODEL, "added_tokens": tokens, "normalizer": LOWERCASE})
    assert ours.decode(assert_same(ours, theirs, "<X>").ids) == "<x>"


def test_tokens_with_many_first_letters_are_found():
    tokens = [added(chr(0x4E00 + at) + "]^-\\"[at % 5 :]) for at in range(40)]
    text = "a".join(token["content"] for token in tokens)
    assert len(encode(text, MODEL, added_tokens=tokens)) == 79


@pytest.mark.parametrize(
    ("normalizer", "contents", "cause"),
    [
        (LOWERCASE, ["AB", "Ab"], "normalized alike"),
        ({"type": "Nmt"}, ["\x01"], "normalized to nothing"),
    ],
)
def test_tokens_on_which_the_reference_is_undependable_warn(normalizer, contents, cause):
    tokens = [added(content, normalized=True) for content in contents]
    with pytest.warns(UserWarning, match=cause):
        Tokenizer.from_str(
            json.dumps({"model": MODEL, "added_tokens": tokens, "normalizer": normalizer})
        )


def test_lstrip_inside_stripped_whitespace_is_a_clear_error():
    tokens = [added("a", rstrip=True), added(" ", lstrip=True)]
    ours, _ = both({"model": MODEL, "added_tokens": tokens})
    with pytest.raises(TokwebError, match="has lstrip, but lies in whitespace"):
        ours.encode("a   b")
