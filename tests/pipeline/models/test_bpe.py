import pytest

from tests.support.documents import BYTE_TOKENS, bpe, encode, pieces
from tests.support.reference import assert_same, both
from tokweb import TokwebError


def test_one_merge_is_applied_at_a_time():
    assert pieces("abab", bpe("ab", [("ab", "a"), ("a", "b")])) == "aba|b"


def test_leftmost_pair_wins_a_tie():
    assert pieces("aaa", bpe("a", [("a", "a")])) == "aa|a"


def test_a_repeated_merge_keeps_its_last_rank():
    assert pieces("abc", bpe("abc", [("a", "b"), ("b", "c"), ("a", "b")])) == "a|bc"


def test_ignore_merges_looks_up_only_the_whole_piece():
    model = bpe(["a", "b", "ab"], ignore_merges=True)
    assert (pieces("ab", model), pieces("aba", model)) == ("ab", "a|b|a")


def test_without_an_unknown_token_characters_are_dropped_and_offsets_slide():
    encoding = encode("axb", bpe("ab", [("a", "b")]))
    assert (encoding.tokens, encoding.offsets) == (["ab"], [(0, 2)])


def test_tokens_that_spell_the_word_by_chance_keep_their_own_offsets():
    with_prefix = bpe(["a", "##b"], continuing_subword_prefix="##")
    assert encode("a##b", with_prefix).offsets == [(0, 1), (1, 2)]
    assert encode("<0x78>", bpe(["<0x78>"], byte_fallback=True)).offsets == [(0, 1)]


def test_byte_fallback_overtakes_a_pending_unknown():
    model = bpe(["unk", "<0x78>", "a"], unk_token="unk", byte_fallback=True)
    assert pieces("éxa", model) == "<0x78>|unk|a"


def test_every_byte_token_has_its_characters_offsets():
    assert encode("a海", bpe(BYTE_TOKENS, byte_fallback=True)).offsets == [(0, 1), *[(1, 2)] * 3]


def test_bytes_of_a_suffix_stay_inside_the_word():
    ours, theirs = both({"model": bpe(BYTE_TOKENS, byte_fallback=True, end_of_word_suffix="</w>")})
    assert ours.encode("ab").ids == theirs.encode("ab").ids
    assert ours.encode("ab").offsets == [(0, 1), *[(1, 2)] * 5]


def test_an_unknown_token_outside_the_vocabulary_fails_only_when_needed():
    ours, theirs = both({"model": bpe("a", unk_token="<unk>")})
    assert_same(ours, theirs, "a")
    with pytest.raises(TokwebError, match="'b' needs the unknown token, but '<unk>'"):
        ours.encode("ab")


@pytest.mark.parametrize(
    ("merges", "text", "expected"),
    [
        ([("▁", "▁")], "a▁▁▁a", "a|▁▁|▁|a"),
        ([(">", "▁"), (">▁", "<")], "a▁>▁<", "a|▁|>▁<"),
        ([("?", "▁")], "x▁a", "?▁|a"),
    ],
)
def test_a_word_is_not_cut_where_a_merge_crosses_the_marker(merges, text, expected):
    assert pieces(text, bpe("?▁a<>", merges, unk_token="?")) == expected


def test_a_word_is_not_cut_where_a_dropped_character_hides_a_merge():
    assert pieces("ax▁", bpe("a▁", [("a", "▁")])) == "a▁"


def test_a_word_is_not_cut_where_two_spellings_share_an_id():
    model = bpe("?▁ab", [("a", "▁")], unk_token="?")
    model["vocab"]["b"] = model["vocab"]["a"]
    ours, theirs = both({"model": model})
    assert ours.encode("b▁").ids == theirs.encode("b▁").ids == [model["vocab"]["a▁"]]
