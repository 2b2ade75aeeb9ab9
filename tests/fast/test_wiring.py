import sys
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest

from tests.support.documents import characters
from tests.support.reference import assert_same, both
from tokweb import AddedToken, spec
from tokweb.fast import wiring

DOCUMENT = {"model": characters("abcAB0123456789"), "normalizer": {"type": "Lowercase"}}


def test_tokens_added_one_at_a_time_build_one_pipeline(monkeypatch):
    ours, theirs = both(DOCUMENT)
    built, build = [], wiring.FastPipeline
    monkeypatch.setattr(wiring, "FastPipeline", lambda *args: built.append(1) or build(*args))
    for number in range(200):
        token = f"A{number}b"
        assert ours.add_tokens([token]) == theirs.add_tokens([token])
        assert ours.token_to_id(token) == theirs.token_to_id(token)
        assert ours.get_vocab_size() == theirs.get_vocab_size()
    assert_same(ours, theirs, "ca17bA199Bc")
    assert len(built) == 1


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


def test_changes_from_several_threads_are_all_kept():
    ours, _ = both(DOCUMENT)

    def add(prefix):
        for number in range(150):
            ours.add_tokens([f"{prefix}{number}"])
            ours.encode("a")

    def truncate():
        for length in range(1, 2000):
            ours.enable_truncation(length)
            assert ours.truncation["max_length"] == length

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            for job in [pool.submit(add, "a"), pool.submit(add, "b"), pool.submit(truncate)]:
                job.result()
    finally:
        sys.setswitchinterval(interval)
    assert len(ours.get_added_tokens_decoder()) == 300


def test_with_spec_changes_the_new_tokenizer_alone_and_shares_the_model():
    ours, _ = both(DOCUMENT)
    cased = ours.with_spec(normalizers=(), truncation=spec.Truncation(2))
    assert (ours.encode("ABc").tokens, cased.encode("ABc").tokens) == (["a", "b", "c"], ["A", "B"])
    assert cased.pipeline.model is ours.pipeline.model
    assert ours.with_spec(model=spec.WordLevel({"abc": 7})).encode("ABc").ids == [7]
