import pytest

from tests.support import real_files, texts
from tests.support.documents import added, characters, encode, pieces
from tests.support.reference import assert_same, both
from tokweb import Tokenizer

ANY_WORD = {"type": "Unigram", "vocab": [["<unk>", 0.0]], "unk_id": 0}
MODEL = characters("ab▁")
FIRST = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"}


@pytest.mark.parametrize(
    "kind", ["Whitespace", "WhitespaceSplit", "BertPreTokenizer", "Digits", "UnicodeScripts"]
)
@pytest.mark.slow
def test_every_character_is_split_as_in_the_reference(kind):
    encode(
        texts.every_character(), ANY_WORD, pre_tokenizer={"type": kind, "individual_digits": False}
    )


@pytest.mark.parametrize(
    ("behavior", "invert", "expected"),
    [
        ("Removed", False, "a|b"),
        ("Removed", True, "-|-|-|-"),
        ("Isolated", False, "-|a|-|-|b|-"),
        ("Contiguous", False, "-|a|--|b|-"),
        ("MergedWithPrevious", False, "-|a-|-|b-"),
        ("MergedWithNext", False, "-a|-|-b|-"),
        ("MergedWithPrevious", True, "-a|-|-b|-"),
    ],
)
def test_split_behaviours(behavior, invert, expected):
    split = {"type": "Split", "pattern": {"String": "-"}, "behavior": behavior, "invert": invert}
    assert pieces("-a--b-", ANY_WORD, pre_tokenizer=split) == expected


def test_metaspace_first_marks_only_what_starts_at_offset_zero():
    strip = {"type": "Strip", "strip_left": True, "strip_right": True}
    assert pieces("a", MODEL, pre_tokenizer=FIRST, normalizer=strip) == "▁|a"
    assert pieces(" a", MODEL, pre_tokenizer=FIRST, normalizer=strip) == "a"
    assert pieces("axb", MODEL, pre_tokenizer=FIRST, added_tokens=[added("x")]) == "▁|a|x|b"


def test_replace_ahead_of_metaspace_does_not_double_the_marker():
    replace = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
    metaspace = FIRST | {"prepend_scheme": "always"}
    for text in (" false", "false"):
        assert pieces(text, ANY_WORD, normalizer=replace, pre_tokenizer=metaspace) == "▁false"


def test_nfc_keeps_and_composes_hangul_syllables():
    tok = Tokenizer.from_file(real_files.tokenizer_json("ModernBERT-base"))
    for text in ("한글", "\u1112\u1161\u11ab\u1100\u1173\u11af"):
        assert tok.decode(tok.encode(text).ids) == "한글"


@pytest.mark.parametrize(
    ("name", "offsets"),
    [("gpt2", [(0, 2), (2, 3), (3, 5)]), ("roberta-base", [(1, 2), (3, 3), (4, 5)])],
)
def test_only_a_post_processor_trims_offsets(name, offsets):
    tok = Tokenizer.from_file(real_files.tokenizer_json(name))
    assert tok.encode(" a  b", add_special_tokens=False).offsets == offsets


def test_a_piece_cached_in_one_place_is_right_in_another():
    steps = {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, FIRST]}
    assert assert_same(*both({"model": MODEL, "pre_tokenizer": steps}), "a a").ids == [3, 1, 1]
