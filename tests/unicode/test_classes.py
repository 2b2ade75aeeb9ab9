import re
import string
import unicodedata

import pytest
from tokenizers import Regex, normalizers, pre_tokenizers

from tests.unicode.reference import characters
from tokweb.unicode import classes


def members(name):
    return {chr(code) for first, last in classes.ranges(name) for code in range(first, last + 1)}


def bert(step):
    steps = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
    return normalizers.BertNormalizer(**{name: name == step for name in steps})


def deleted_by(normalizer):
    kept = normalizer.normalize_str("\n".join(characters().replace("\n", "")))
    return set(characters()) - set(kept)


def cut_out_by(pre_tokenizer):
    """The characters that do not stay in one piece with the letters around them."""
    pieces = pre_tokenizer.pre_tokenize_str("aa" + "aa".join(characters()) + "aa")
    return set(characters()) - {char for piece, _ in pieces if len(piece) > 1 for char in piece}


def test_whitespace_is_the_same_25_characters_everywhere():
    assert len(classes.WHITESPACE) == 25
    assert members("whitespace") == set(classes.WHITESPACE)
    assert cut_out_by(pre_tokenizers.WhitespaceSplit()) == set(classes.WHITESPACE)
    assert normalizers.Strip().normalize_str(classes.WHITESPACE + "\x1c") == "\x1c"
    assert set(filter(str.isspace, characters())) - members("whitespace") == set("\x1c\x1d\x1e\x1f")


@pytest.mark.slow
def test_word_characters_are_those_that_whitespace_keeps_together():
    assert set(characters()) - cut_out_by(pre_tokenizers.Whitespace()) == members("word")


def test_numeric_characters_are_those_that_digits_cuts_out():
    assert cut_out_by(pre_tokenizers.Digits()) == members("numeric")


@pytest.mark.parametrize("stage", [pre_tokenizers.Punctuation, pre_tokenizers.BertPreTokenizer])
@pytest.mark.slow
def test_punctuation_is_what_the_reference_cuts_out(stage):
    assert cut_out_by(stage()) - set(classes.WHITESPACE) == members("punctuation")
    assert len(members("punctuation")) == 726


def test_control_characters_are_those_that_clean_text_deletes():
    deleted = deleted_by(bert("clean_text"))
    made_spaces = set(classes.WHITESPACE) - set("\x0b\x0c\x85")
    assert deleted - made_spaces == members("control") & set(characters())


def test_combining_marks_are_those_that_strip_accents_deletes():
    assert deleted_by(normalizers.StripAccents()) == members("combining_mark")


def test_nonspacing_marks_are_those_that_bert_deletes_after_nfd():
    text = normalizers.NFD().normalize_str(characters())
    marks = dict.fromkeys(map(ord, members("nonspacing_mark")))
    assert list(text.translate(marks)) == list(bert("strip_accents").normalize_str(characters()))


def test_cjk_characters_are_those_that_bert_puts_spaces_around():
    spaced = bert("handle_chinese_chars").normalize_str(characters().replace(" ", ""))
    assert set(re.findall(" (.) ", spaced)) == members("cjk")


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("word", "a_\u0301\u200c\u200dⅧⒶⓩ\U0001f130\U0001f189\u1c89", "²①- \u088f"),
        ("numeric", "0²Ⅷ\U00011de0", "一a"),
        ("punctuation", string.punctuation + "\u166d\U000111c9", "\u2e4e€"),
        ("control", "\0\x0b\x0c\x85\u200b\ue000\ufffd\U0010fffd", "\t\n\r\u0378\u08e2"),
        ("nonspacing_mark", "\u0301\u08e3", "\u0903\u20dd\u08d4"),
        ("combining_mark", "\u0301\u0903\u20dd\u08d4", "é\u1df6"),
        ("cjk", "\u3400\u9fff\uf900\U0002b81f\U0002b920", "あ\U0002b820\U0002b91f\U00030000"),
    ],
)
def test_each_class_follows_its_own_version_of_unicode(name, inside, outside):
    assert [char for char in inside + outside if classes.contains(name, char)] == list(inside)


@pytest.mark.parametrize("name", ["whitespace", "word", "punctuation", "control", "cjk"])
def test_contains_and_bracket_agree_at_the_edge_of_every_range(name):
    edges = {code for a, b in classes.ranges(name) for code in (a - 1, a, b, b + 1) if code >= 0}
    text = "".join(char for char in map(chr, edges) if unicodedata.category(char) != "Cs")
    kept = normalizers.Replace(Regex(f"[^{classes.bracket(name)}]"), "").normalize_str(text)
    assert set(kept) == set(text) & members(name)
    assert set(kept) == {char for char in text if classes.contains(name, char)}
