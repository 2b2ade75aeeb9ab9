import pytest
import tokenizers

from tests.support import real_files, texts
from tests.support.documents import characters, encode
from tests.support.reference import assert_same, both
from tokweb import Tokenizer, TokwebError

MODEL = characters("abXé▁")
BERT = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True}


@pytest.mark.parametrize(
    "normalizer",
    [
        {"type": "Nmt"},
        {"type": "StripAccents"},
        {"type": "ByteLevel"},
        BERT | {"strip_accents": None, "lowercase": True},
        BERT | {"strip_accents": None, "lowercase": False, "clean_text": False},
    ],
)
@pytest.mark.slow
def test_every_character_is_normalized_as_in_the_reference(normalizer):
    ours, theirs = both({"model": MODEL, "normalizer": normalizer})
    text = texts.every_character()
    assert ours.pipeline.normalizer.normalize(text) == theirs.normalizer.normalize_str(text)


def test_strip_keeps_what_only_python_calls_whitespace():
    strip = {"type": "Strip", "strip_left": True, "strip_right": True}
    assert encode("\u3000\x1ca\x85", MODEL, normalizer=strip).offsets == [(1, 2), (2, 3)]


def test_a_prepended_marker_shares_the_first_characters_offsets():
    prepend = {"type": "Prepend", "prepend": "▁"}
    assert encode("ab", MODEL, normalizer=prepend).offsets == [(0, 1), (0, 1), (1, 2)]


def test_a_replacement_points_at_the_last_matched_character():
    replace = {"type": "Replace", "pattern": {"String": "aaa"}, "content": "Xb"}
    assert encode("aaa", MODEL, normalizer=replace).offsets == [(2, 3), (2, 3)]


def test_a_composed_character_points_at_its_base():
    assert encode("e\u0301", MODEL, normalizer={"type": "NFC"}).offsets == [(0, 1)]


def test_precompiled_loses_track_of_characters_deleted_at_the_start():
    path = str(real_files.tokenizer_json("t5-small"))
    ours, theirs = Tokenizer.from_file(path), tokenizers.Tokenizer.from_file(path)
    assert assert_same(ours, theirs, "\x01ab cd").offsets[0] == (0, 2)


@pytest.mark.parametrize(
    "normalizer",
    [
        {"type": "Replace", "pattern": {"Regex": "^"}, "content": "X"},
        {"type": "Prepend", "prepend": ""},
    ],
)
def test_text_inserted_from_nowhere_works_alone_but_is_refused_before_a_rewrite(normalizer):
    assert encode("ab", MODEL, normalizer=normalizer).offsets[0] == (0, 0)
    steps = {"type": "Sequence", "normalizers": [normalizer, {"type": "Lowercase"}]}
    ours, _ = both({"model": MODEL, "normalizer": steps})
    with pytest.raises(TokwebError, match="inserts text ahead of the first character"):
        ours.encode("ab")
