import random
import tracemalloc

import pytest

from tests.support import real_files
from tests.support.documents import BYTE_TOKENS, encode, pieces, unigram
from tests.support.reference import both
from tokweb import Tokenizer, TokwebError
from tokweb.pipeline.models.unigram_search import LONGEST_PIECE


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


@pytest.mark.parametrize("letters", ["abc", "ab▁", "aab▁▁"])
def test_the_quick_search_finds_the_plain_searchs_path(letters):
    rng = random.Random(10)
    for _ in range(100):
        pieces = ["".join(rng.choices(letters, k=rng.randint(1, 5))) for _ in range(40)]
        scores = [(piece, rng.choice([-1.0, -2.0, -1e308, -rng.random()])) for piece in pieces]
        model = both({"model": unigram(scores)})[0].pipeline.model
        stems = ["".join(rng.choices(letters + "x", k=rng.randint(1, 12))) for _ in range(6)]
        words = [stem + "".join(rng.choices(letters, k=n)) for stem in stems for n in range(5)]
        rng.shuffle(words)
        plain = [tuple(token.id for token in model.tokenize(word)) for word in words]
        assert model.ids_of_each(words) == plain


@pytest.mark.parametrize("size", [LONGEST_PIECE - 1, LONGEST_PIECE, LONGEST_PIECE + 1])
@pytest.mark.parametrize("opening", ["▁", "b"])
def test_a_piece_of_any_length_is_found(opening, size):
    long = opening + "a" * (size - 1)
    assert pieces(f"a{long}a", unigram([("a", -1.0), (long, -1.0)])) == f"a|{long}|a"


def test_many_long_pieces_cost_no_table_of_their_tails():
    rng = random.Random(17)
    long = ["".join(rng.choices("abcdefgh", k=LONGEST_PIECE)) for _ in range(3000)]
    ours, theirs = both({"model": unigram([(piece, -1.0) for piece in [*"abcdefgh", *long]])})
    tracemalloc.start()
    ids = ours.encode(f"a{long[5]}b").ids
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert ids == theirs.encode(f"a{long[5]}b").ids
    assert held < sum(map(len, long))
