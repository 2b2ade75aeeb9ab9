import pytest

from tests.support import real_files
from tests.support.documents import BYTE_TOKENS, encode, pieces, unigram
from tests.support.reference import both
from tokweb import Tokenizer, TokwebError


def test_the_longest_last_piece_wins_a_tie():
    assert pieces("aaa", unigram([("a", -1.0), ("aa", -1.0)])) == "a|aa"


def test_ties_follow_the_references_reading_of_scores():
    t5 = Tokenizer.from_file(real_files.tokenizer_json("t5-small"))
    assert t5.encode("-------", add_special_tokens=False).tokens == ["▁", "---", "---", "-"]


def test_neighbouring_unknowns_fuse_and_keep_their_text():
    encoding = encode("axyb", unigram([("a", -1.0), ("b", -1.0)]))
    assert (encoding.ids, encoding.tokens) == ([1, 0, 2], ["a", "xy", "b"])


@pytest.mark.parametrize(("score", "expected"), [(8.5, "xa"), (10.5, "x|a")])
def test_an_unknown_costs_the_lowest_score_minus_ten(score, expected):
    assert pieces("xa", unigram([("xa", -20.0), ("a", score)])) == expected


def test_a_repeated_piece_takes_its_last_id():
    assert encode("a", unigram([("a", -1.0), ("a", -2.0)])).ids == [2]


def test_an_unknown_without_unk_id_is_an_error():
    ours, _ = both({"model": unigram([("a", -1.0)], unk_id=None)})
    with pytest.raises(TokwebError, match=r"'x' is not in the vocabulary.*unk_id"):
        ours.encode("ax")


def test_byte_fallback_takes_a_fused_run_whole_or_not_at_all():
    model = unigram([(token, -1.0) for token in BYTE_TOKENS[:128]], byte_fallback=True)
    assert encode("qy", model).offsets == [(0, 2), (0, 2)]
    assert encode("qé", model).ids == [0]
