from collections import Counter
from math import exp

import pytest

import tokweb
from tests.support.training import both, saved, token_count, trained
from tokweb.errors import EncodeError, SettingError
from tokweb.training.lattices import Lattices
from tokweb.training.progress import silent
from tokweb.training.substrings import repeated_substrings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pre_tokenizer", "vocab_size"),
    [("Metaspace", 350), ("Whitespace", 600), ("ByteLevel", 250), (None, 500)],
)
def test_it_needs_no_more_tokens_than_the_reference(lines, pre_tokenizer, vocab_size):
    seen, unseen = lines[::2], lines[1::2]
    ours, theirs = both("Unigram", seen, pre_tokenizer, vocab_size=vocab_size)
    assert ours.get_vocab_size() == vocab_size
    for corpus in (seen, unseen):
        assert token_count(ours, corpus) <= 1.03 * token_count(theirs, corpus)


def test_expected_counts_equal_those_of_listing_every_way_to_cut():
    scores = {"a": -1.0, "b": -2.0, "ab": -1.5, "ba": -3.0, "aba": -2.5, "bb": -4.0}
    words = {"ababa": 3, "abba": 2}

    def cuts(word):
        if not word:
            yield []
        for piece in filter(word.startswith, scores):
            yield from ([piece, *rest] for rest in cuts(word[len(piece) :]))

    expected = Counter()
    for word, count in words.items():
        ways = [(way, exp(sum(map(scores.get, way)))) for way in cuts(word)]
        for way, probability in ways:
            for piece in way:
                expected[piece] += count * probability / sum(p for _, p in ways)
    assert Lattices(words, scores).expected_counts(scores) == pytest.approx(expected)


def test_a_word_too_long_for_plain_probabilities_is_counted_in_full():
    scores = {"a": -9.0, "b": -9.0}
    counts = Lattices({"ab" * 500: 1}, scores).expected_counts(scores)
    assert counts == pytest.approx({"a": 500, "b": 500})


def test_seeds_are_repeated_and_not_always_followed_by_one_character():
    found = repeated_substrings({"zebra": 1, "zebu": 1, "bra": 1}, 16, silent)
    longer = {seed: count for seed, count in found.items() if len(seed) > 1}
    assert longer == {"zeb": 2, "eb": 2, "bra": 2, "ra": 2}


@pytest.mark.parametrize(
    "options",
    [{"special_tokens": ["<s>", "<unk>"]}, {"special_tokens": ["<s>"]}, {"unk_token": None}],
)
def test_special_tokens_are_placed_as_in_the_reference(options):
    ours, theirs = both("Unigram", ["hug pug hugs"], **options)
    assert ours.get_added_tokens_decoder().keys() == theirs.get_added_tokens_decoder().keys()
    assert saved(ours)["unk_id"] == saved(theirs)["unk_id"]
    specials = [[e for e in saved(tok)["vocab"] if e[0].startswith("<")] for tok in (ours, theirs)]
    assert specials[0] == specials[1] == saved(ours)["vocab"][: len(specials[0])]


def test_every_character_is_kept_and_no_piece_is_too_long_or_there_twice(lines):
    corpus = lines[:40]
    options = {"initial_alphabet": ["ǅ"], "special_tokens": ["<unk>", "e", "the"]}
    tok = trained(tokweb, "Unigram", corpus, vocab_size=120, max_piece_length=3, **options)
    pieces = tok.spec.model.pieces
    assert len(set(pieces)) == len(pieces) == 120
    assert {"ǅ", *"".join("".join(corpus).split())} <= set(pieces)
    assert max(map(len, pieces[1:])) == 3


def test_a_vocabulary_too_small_for_the_alphabet_is_refused():
    with pytest.raises(SettingError, match=r"vocab_size is 3, .* there are 4"):
        trained(tokweb, "Unigram", ["abcd"], vocab_size=3)


def test_without_an_unk_token_a_new_character_is_an_error():
    with pytest.raises(EncodeError, match="no unk_id"):
        trained(tokweb, "Unigram", ["abcd"], unk_token=None).encode("x")
