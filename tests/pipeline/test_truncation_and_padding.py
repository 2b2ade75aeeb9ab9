import pytest

from tests.support import real_files
from tests.support.documents import characters, encode
from tests.support.reference import assert_same, both
from tokweb import Tokenizer, TokwebError

MODEL = characters("abcdefwxyz")
MARKERS = {"cls": ["[", 90], "sep": ["]", 91]}
BERT = {"type": "BertProcessing", **MARKERS}


def truncation(max_length, stride=0, strategy="LongestFirst", direction="Right"):
    return {
        "max_length": max_length,
        "stride": stride,
        "strategy": strategy,
        "direction": direction,
    }


def windows(first, second, cut):
    encoding = encode(first, MODEL, second, post_processor=BERT, truncation=cut)
    return ["".join(window.tokens) for window in (encoding, *encoding.overflowing)]


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [("abcdef", "w", "[abcd]w]"), ("abcdef", "wxyz", "[abc]wx]"), ("abcd", "wxyz", "[ab]wxy]")],
)
def test_the_shorter_text_keeps_up_to_half(first, second, kept):
    assert windows(first, second, truncation(8))[0] == kept


def test_windows_advance_by_their_size_less_the_stride():
    assert windows("abcdef", None, truncation(5, 1)) == ["[abc]", "[cde]", "[ef]"]
    assert windows("abcdef", None, truncation(5, 1, direction="Left")) == ["[def]", "[bcd]", "[ab]"]


def test_the_order_of_a_pairs_windows():
    expected = ["[ab]wx]", "[cd]wx]", "[cd]yz]", "[ef]wx]", "[ef]yz]", "[ab]yz]"]
    assert windows("abcdef", "wxyz", truncation(7)) == expected


def test_a_length_below_the_templates_own_cuts_nothing():
    assert windows("abc", None, truncation(1)) == ["[abc]"]


def test_an_empty_second_text_keeps_its_separator():
    assert windows("a", "", None) == ["[a]]"]


@pytest.mark.parametrize(
    ("cut", "texts", "cause"),
    [
        (truncation(2, strategy="OnlySecond"), ["abc"], "no second text"),
        (truncation(2, strategy="OnlySecond"), ["ab", "w"], "cut 1 tokens from a text of 1"),
        (truncation(4, stride=2), ["abc", "wxy"], r"stride \(2\) must be below the 2"),
    ],
)
def test_impossible_truncation_fails_only_when_it_is_needed(cut, texts, cause):
    ours, theirs = both({"model": MODEL, "truncation": cut})
    assert_same(ours, theirs, "a")
    with pytest.raises(TokwebError, match=cause):
        ours.encode(*texts)


def test_roberta_gives_type_zero_throughout():
    roberta = {"type": "RobertaProcessing", "trim_offsets": True, "add_prefix_space": True}
    assert encode("a", MODEL, "w", post_processor=roberta | MARKERS).type_ids == [0] * 6


def test_fixed_padding_rounds_up_and_never_shortens():
    ours, theirs = both({"model": MODEL})
    for tok in (ours, theirs):
        tok.enable_padding(length=3, pad_to_multiple_of=4, pad_token="?")
    assert [len(assert_same(ours, theirs, text)) for text in ("a", "abcdef")] == [4, 6]


def test_stored_settings_apply_by_default():
    tok = Tokenizer.from_file(real_files.tokenizer_json("all-MiniLM-L6-v2"))
    assert [len(tok.encode("leaf " * count)) for count in (1, 500)] == [128, 128]
