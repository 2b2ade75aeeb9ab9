import random
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial

import pytest

from tests.support.documents import characters
from tests.support.reference import assert_same, both, fields
from tokweb import AddedToken, PreTrainedTokenizerFast, spec, trainers
from tokweb.interface import wiring
from tokweb.pipeline import layers
from tokweb.pipeline.added_tokens import AddedVocabulary

DOCUMENT = {"model": characters("abcAB0123456789"), "normalizer": {"type": "Lowercase"}}


def test_tokens_added_one_at_a_time_build_one_pipeline(monkeypatch):
    ours, theirs = both(DOCUMENT)
    built, build = [], wiring.build_pipeline
    monkeypatch.setattr(wiring, "build_pipeline", lambda *args: built.append(1) or build(*args))
    for number in range(200):
        token = f"A{number}b"
        assert ours.add_tokens([token]) == theirs.add_tokens([token])
        assert ours.token_to_id(token) == theirs.token_to_id(token)
        assert ours.get_vocab_size() == theirs.get_vocab_size()
    assert_same(ours, theirs, "ca17bA199Bc")
    assert len(built) == 1


@pytest.mark.parametrize("small", [2, layers.SMALL])
def test_a_loop_of_adding_and_encoding_registers_each_token_once(small, monkeypatch):
    monkeypatch.setattr(layers, "SMALL", small)
    ours, theirs = both(DOCUMENT)
    registered, register = [], AddedVocabulary._register
    monkeypatch.setattr(
        AddedVocabulary, "_register", lambda *args: registered.append(1) or register(*args)
    )
    text, earlier = "ca17bA99Bca1b", []
    for number in range(100):
        # Every third token is added again, as a special one that is matched before normalizing.
        for method in ("add_tokens", "add_special_tokens")[: 1 + (number % 3 == 0)]:
            for tok in (ours, theirs):
                getattr(tok, method)([f"A{number}b"])
            earlier.append((ours.encode(text), theirs.encode(text)))
    assert len(registered) == len(earlier)
    assert all(fields(found) == fields(expected) for found, expected in earlier)


def test_layers_of_added_tokens_leave_earlier_results_and_copies_as_they_were(monkeypatch):
    monkeypatch.setattr(layers, "SMALL", 2)
    rng, pairs, earlier = random.Random(0), [both(DOCUMENT)], []
    for _ in range(400):
        ours, theirs = rng.choice(pairs)
        if rng.random() < 0.02:
            pairs.append((copy(ours), copy(theirs)))
        # The reference's copy forgets a token's former flags, so each token has only one set.
        number = rng.randrange(150)
        method, token = "add_tokens" if number % 3 else "add_special_tokens", [f"A{number}b"]
        assert getattr(ours, method)(token) == getattr(theirs, method)(token)
        text = "".join(f"{rng.choice('aA')}{rng.randrange(150)}b" for _ in range(8))
        if rng.random() < 0.7:
            earlier.append((ours.encode(text), theirs.encode(text)))
        if rng.random() < 0.1:
            assert ours.with_spec(normalizers=()).get_vocab() == theirs.get_vocab()
    assert all(fields(found) == fields(expected) for found, expected in earlier)
    for ours, theirs in pairs:
        assert_same(ours, theirs, "".join(f"A{number}b" for number in range(150)) * 8)
        assert ours.with_spec(normalizers=()).get_vocab() == theirs.get_vocab()


@pytest.mark.parametrize("is_auto", [False, True])
def test_a_round_of_adding_and_encoding_copies_nothing_that_holds_every_token(is_auto):
    tok, size = both(DOCUMENT)[0], 20_000
    tok = PreTrainedTokenizerFast(tokenizer_object=tok) if is_auto else tok
    options = {"truncation": True, "max_length": 9} if is_auto else {}

    def one_round(token):
        tok.add_tokens([token])
        return tok.encode(f"c{token}", **options)

    tok.add_tokens([f"a{number}b" for number in range(size)])
    earlier = one_round("ab")
    tracemalloc.start()
    try:
        later = one_round("ba")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(earlier) == len(later) == 2
    assert peak < 8 * size / 2  # Even a tuple takes eight bytes for each.


def test_an_ambiguous_token_warns_when_it_is_added():
    ours, _ = both(DOCUMENT)
    ours.add_tokens(["ab"])
    with pytest.warns(UserWarning, match="normalized alike"):
        ours.add_tokens([AddedToken("AB")])


def test_a_copy_and_its_original_add_tokens_apart():
    ours, _ = both(DOCUMENT)
    ours.add_tokens(["ab"])
    other = copy(ours)
    ours.add_tokens(["bc"])
    other.add_tokens(["ca"])
    assert ours.encode("abbcca").tokens == ["ab", "bc", "c", "a"]
    assert other.encode("abbcca").tokens == ["ab", "b", "c", "ca"]


def run_beside_truncation(tok, *jobs):
    """Each job gets a thread, while this one checks that no length that it sets is undone."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            running, length = list(map(pool.submit, jobs)), 10
            while length < 2010 or not all(job.done() for job in running):
                length += 1
                tok.enable_truncation(length)
                time.sleep(0.0001)
                assert tok.truncation["max_length"] == length
            for job in running:
                job.result()
    finally:
        sys.setswitchinterval(interval)


def test_changes_from_several_threads_are_all_kept():
    ours, _ = both(DOCUMENT)

    def add(prefix):
        for number in range(150):
            ours.add_tokens([f"{prefix}{number}"])
            ours.encode("a")

    run_beside_truncation(ours, partial(add, "a"), partial(add, "b"))
    assert len(ours.get_added_tokens_decoder()) == 300


def test_a_change_to_the_model_or_to_a_role_undoes_no_other_thread_s():
    auto = PreTrainedTokenizerFast(tokenizer_object=both(DOCUMENT)[0])
    ours = auto.backend_tokenizer

    def change():
        for number in range(300):
            ours.model.fuse_unk = number % 2 == 1
            auto.pad_token = "ab"[number % 2]

    run_beside_truncation(ours, change)
    assert (ours.model.fuse_unk, ours.special["pad"].content) == (True, "b")


def test_what_is_set_during_training_is_kept():
    ours, _ = both(DOCUMENT)

    def texts():
        yield "abc"
        ours.enable_truncation(5)
        ours.add_tokens(["cab"])

    ours.train_from_iterator(texts(), trainers.BpeTrainer(show_progress=False))
    assert ours.truncation["max_length"] == 5
    assert ours.encode("cababc").tokens == ["cab", "abc"]


def test_with_spec_changes_the_new_tokenizer_alone_and_shares_the_model():
    ours, _ = both(DOCUMENT)
    cased = ours.with_spec(normalizers=(), truncation=spec.Truncation(2))
    assert (ours.encode("ABc").tokens, cased.encode("ABc").tokens) == (["a", "b", "c"], ["A", "B"])
    assert cased.pipeline.model is ours.pipeline.model
    assert ours.with_spec(model=spec.WordLevel({"abc": 7})).encode("ABc").ids == [7]
