import random
from collections import Counter
from itertools import pairwise

import pytest
import tokenizers

import tokweb
from tests.support.training import both, saved, token_count, trained
from tokweb.training.pairs import Pairs


@pytest.mark.parametrize(
    ("pre_tokenizer", "options"),
    [
        ("ByteLevel", {"initial_alphabet": tokenizers.pre_tokenizers.ByteLevel.alphabet()}),
        ("Whitespace", {"min_frequency": 5}),
        ("Metaspace", {"max_token_length": 4}),
        ("BertPreTokenizer", {"max_token_length": 1, "initial_alphabet": ["ǅx", "", "~"]}),
        ("Whitespace", {"special_tokens": ["<unk>", "the", "e", "<unk>"]}),
        ("Whitespace", {"vocab_size": 5}),
        (None, {}),
    ],
)
def test_the_vocabulary_and_merges_are_the_references(lines, pre_tokenizer, options):
    ours, theirs = both("Bpe", lines, pre_tokenizer, **{"vocab_size": 900, **options})
    assert saved(ours) == saved(theirs)
    assert saved(ours, "added_tokens") == saved(theirs, "added_tokens")


def test_runs_and_ties_in_a_tiny_alphabet_go_as_in_the_reference():
    rng = random.Random(18)
    for _ in range(150):
        words = ["".join(rng.choices("aab", k=rng.randrange(30))) for _ in range(rng.randrange(6))]
        options = {"vocab_size": rng.randrange(40), "min_frequency": rng.randrange(3)}
        if rng.random() < 0.5:
            options["max_token_length"] = rng.randrange(9)
        ours, theirs = both("Bpe", words, **options)
        assert saved(ours) == saved(theirs), (words, options)


@pytest.mark.parametrize("prefix", ["##", ""])
@pytest.mark.parametrize("suffix", ["</w>", ""])
def test_a_prefix_and_a_suffix_are_learned_as_in_the_reference(prefix, suffix):
    # With two or more different words, the reference numbers such symbols in a random order.
    word = "".join(random.Random(18).choices("abcd", k=300))
    ours, theirs = both("Bpe", [word], continuing_subword_prefix=prefix, end_of_word_suffix=suffix)
    assert saved(ours) == saved(theirs)


def test_a_limited_alphabet_keeps_the_initial_and_the_commonest_characters():
    corpus = ["abacaxa bacab abya cabaya"] * 3
    ours, theirs = both("Bpe", corpus, limit_alphabet=4, initial_alphabet=["z"])
    assert saved(ours) == saved(theirs)
    assert [ours.id_to_token(id) for id in range(1, 5)] == ["a", "b", "c", "z"]


def test_text_that_spells_the_prefix_gives_a_file_that_the_reference_reads_alike():
    rng = random.Random(18)
    words = ["".join(rng.choices("##a", k=rng.randrange(1, 9))) for _ in range(200)]
    ours = trained(tokweb, "Bpe", words, None, continuing_subword_prefix="##")
    theirs = tokenizers.Tokenizer.from_str(ours.to_str())
    assert [ours.encode(word).ids for word in words] == [theirs.encode(word).ids for word in words]


def test_the_kept_counts_equal_a_fresh_count_after_every_merge():
    rng = random.Random(18)
    words = [(rng.choices([0, 0, 1, 2], k=rng.randrange(20)), n) for n in range(1, 20)]
    pairs = Pairs(words)
    for merged in range(3, 60):
        fresh = Counter()
        for symbols, count in words:
            for pair in pairwise(symbols):
                fresh[pair] += count
        assert {pair: count for pair, count in pairs.counts.items() if count} == fresh
        chosen = rng.choice(sorted(fresh))
        pairs.merge(chosen, merged)
        for symbols, _ in words:
            for at in range(len(symbols)):
                if tuple(symbols[at : at + 2]) == chosen:
                    symbols[at : at + 2] = [merged]


@pytest.mark.parametrize("vocab_size", [500, 1500])
def test_wordpiece_needs_about_as_many_tokens_as_the_references(lines, vocab_size):
    ours, theirs = both("WordPiece", lines, "BertPreTokenizer", vocab_size=vocab_size)
    assert ours.get_vocab_size() == theirs.get_vocab_size()
    assert token_count(ours, lines) <= 1.03 * token_count(theirs, lines)
