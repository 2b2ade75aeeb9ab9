import json
import random
import tracemalloc

import pytest

from tests.support import random_pipelines
from tests.support.documents import numbered, pieces, unigram
from tests.support.reference import both
from tokweb import Tokenizer
from tokweb.fast.models.bpe import SHORT_WORD
from tokweb.fast.models.pair_ranks import index_on_demand
from tokweb.fast.models.unigram_search import LONGEST_PIECE
from tokweb.pipeline.models import build_model
from tokweb.spec import Merges


def test_cutting_scanning_and_the_heap_all_give_the_same_ids():
    rng = random.Random(6)
    cut_words = 0
    for _ in range(150):
        document = {"model": random_pipelines.bpe_model(rng, random_pipelines.LETTERS)}
        model = Tokenizer.from_str(json.dumps(document)).pipeline.model
        for size in (3, 12, SHORT_WORD, SHORT_WORD + 30):
            word = "".join(rng.choices([*random_pipelines.LETTERS, "x", "海"], k=size))
            parts = model.parts(word)
            assert parts == (model.cuts.at_spaces([word])[0] if model.cuts else [word])
            cut_words += len(parts) > 1
            symbols, steps = build_model(model.spec).trace(word)
            ids = {at: symbol.id for at, symbol in enumerate(symbols)}
            for left, right, rank in steps:
                del ids[right]
                ids[left] = model.spec.merges.results[rank]
            assert [id for ids in model.ids_of_each(parts) for id in ids] == list(ids.values())
    assert cut_words > 50


def test_the_first_merge_is_learned_once_like_any_other():
    class Counted(list):
        reads = 0

        def __getitem__(self, at):
            self.reads += 1
            return super().__getitem__(at)

    # a + bc, then ab + c a thousand times: all make abc.
    lefts = Counted([0, *[3] * 1000])
    merges = Merges(lefts, [4, *[2] * 1000], [5] * 1001)
    ranks = index_on_demand(numbered(["a", "b", "c", "ab", "bc", "abc"]), merges)
    assert [ranks.find(0, 4) for _ in range(50)] == [0] * 50
    assert lefts.reads <= len(lefts)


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
        textbook = build_model(model.spec)
        assert list(map(model.tokenize, words)) == list(map(textbook.tokenize, words))
        plain = [tuple(token.id for token in textbook.tokenize(word)) for word in words]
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
