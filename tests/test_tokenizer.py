import copy
import multiprocessing
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import tokenizers

import tokweb
from tests.support import real_files, texts
from tests.support.reference import assert_same, both, fields
from tokweb import Tokenizer, TokwebError
from tokweb.fast import memo

BERT = str(real_files.tokenizer_json("bert-base-uncased"))
GPT2 = str(real_files.tokenizer_json("gpt2"))


@pytest.fixture
def bert():
    return Tokenizer.from_file(BERT)


@pytest.fixture
def reference():
    return tokenizers.Tokenizer.from_file(BERT)


def test_every_public_name_exists():
    assert all(hasattr(tokweb, name) for name in tokweb.__all__)
    assert set(tokweb.__all__) <= set(dir(tokweb))
    assert not hasattr(tokweb, "no_such_name")


def test_settings_read_back_as_in_the_reference(bert, reference):
    for tok in (bert, reference):
        tok.enable_padding(direction="left", pad_type_id=1, pad_to_multiple_of=8)
        tok.enable_truncation(9, stride=2, strategy="only_first", direction="left")
    assert (bert.padding, bert.truncation) == (reference.padding, reference.truncation)
    assert_same(bert, reference, "a b c d e f g h i j", "k")
    bert.no_padding()
    bert.no_truncation()
    assert bert.padding is bert.truncation is None


def test_padding_with_a_token_that_is_not_at_pad_id_warns():
    with pytest.warns(UserWarning, match=r"'\[PAD\]', but id 0 is '!'"):
        Tokenizer.from_file(GPT2).enable_padding()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda tok: tok.enable_padding(direction="up"), "direction must be one of left, right"),
        (lambda tok: tok.enable_padding(length=-1), "length must be from 0"),
        (lambda tok: tok.enable_padding(pad_id=2**32), "pad_id must be from 0 to 4294967295"),
        (lambda tok: tok.enable_truncation(5, strategy="best"), "strategy must be one of"),
        (lambda tok: tok.enable_truncation(5, stride=4), r"stride \(4\) must be below the 3"),
        (lambda tok: tok.encode("ab\ud83d"), r"lone surrogate, U\+D83D, at index 2"),
        (lambda tok: tok.encode("a", "\ud83d\ude00"), "lone surrogate"),
        (lambda tok: tok.add_tokens(["\ud83d"]), "lone surrogate"),
        (lambda tok: tok.decode([1, -100]), r"ids\[1\] is -100"),
        (lambda tok: tok.decode([2**32]), r"ids\[0\] is 4294967296"),
        (lambda tok: tok.decode([1.5]), "1.5, which is not a whole number"),
        (lambda tok: tok.decode([float("nan")]), "not a whole number"),
        (lambda tok: tok.decode(numpy.ones((2, 2))), "use decode_batch"),
    ],
)
def test_a_bad_value_is_named(bert, call, cause):
    with pytest.raises(TokwebError, match=cause):
        call(bert)


@pytest.mark.parametrize(
    "call",
    [
        lambda tok: tok.encode(b"bytes"),
        lambda tok: tok.encode(["a", "b"]),
        lambda tok: tok.encode("text", is_pretokenized=True),
        lambda tok: tok.encode_batch("text"),
        lambda tok: tok.decode("1 2"),
        lambda tok: tok.add_tokens("token"),
        lambda tok: tok.add_tokens([1]),
        lambda tok: tok.enable_truncation(1.5),
    ],
)
def test_a_wrong_type_is_a_type_error_as_in_the_reference(bert, reference, call):
    for tok in (bert, reference):
        with pytest.raises(TypeError):
            call(tok)


@pytest.mark.parametrize("dtype", ["int64", "uint16", "float32"])
def test_arrays_decode(bert, reference, dtype):
    ids = reference.encode("an old oak").ids
    array = numpy.array(ids, dtype)
    assert bert.decode(array) == bert.decode(list(array)) == "an old oak"
    assert bert.decode_batch(numpy.stack([array, array])) == ["an old oak"] * 2


def test_adding_tokens_equals_the_reference(bert, reference):
    def add(tok, library):
        token = library.AddedToken
        return [
            tok.add_tokens(["Zorb", "the", "", "Zorb", token("ling", single_word=True)]),
            tok.add_special_tokens(["<A>", token("<B>", lstrip=True), "[CLS]"]),
            tok.add_special_tokens([token("<c>", normalized=True), "ling"]),
            tok.add_tokens([token("<d>", special=True, rstrip=True), "Zorb"]),
        ]

    assert add(bert, tokweb) == add(reference, tokenizers)
    assert bert.get_vocab() == reference.get_vocab()
    ours, theirs = bert.get_added_tokens_decoder(), reference.get_added_tokens_decoder()
    assert list(ours) == list(theirs)
    for name in ("content", "single_word", "lstrip", "rstrip", "normalized", "special"):
        assert [getattr(t, name) for t in ours.values()] == [
            getattr(t, name) for t in theirs.values()
        ]
    assert_same(bert, reference, "ZORBling other <A> <a>  <B> <C> <d>  ling")


def test_tokens_added_to_a_vocabulary_with_gaps_count_on_from_the_highest():
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    ours, theirs = both(
        {
            "added_tokens": [{"id": 4_000_000_000, "content": "far", **flags}],
            "model": {"type": "WordLevel", "vocab": {"far": 4_000_000_000}, "unk_token": "far"},
        }
    )
    for tok in (ours, theirs):
        tok.add_tokens(["x", "y"])
        tok.add_tokens(["z"])
    assert assert_same(ours, theirs, "farxyz").ids == list(range(4_000_000_000, 4_000_000_004))


def test_lowercase_is_a_step_ahead_of_the_normalizer():
    ours, theirs = Tokenizer.from_file(GPT2), tokenizers.Tokenizer.from_file(GPT2)
    ours.lowercase = True
    theirs.normalizer = tokenizers.normalizers.Lowercase()
    text = "İN ΟΔΟΣ"
    assert_same(ours, theirs, text)
    assert_same(pickle.loads(pickle.dumps(ours)), theirs, text)
    assert_same(ours, tokenizers.Tokenizer.from_str(ours.to_str()), text)
    ours.lowercase = False
    assert ours.decode(ours.encode(text).ids) == text


def test_a_copy_has_its_own_settings(bert, reference):
    for twin in (copy.copy(bert), copy.deepcopy(bert)):
        twin.enable_truncation(3)
        twin.add_tokens(["old oak"])
    assert_same(bert, reference, "an old oak")


def test_another_process_gets_the_settings_and_gives_encodings_back(bert, reference):
    for tok in (bert, reference):
        tok.enable_truncation(6)
        tok.add_tokens(["zorb"])
        tok.encode_special_tokens = True
    batch = ["zorbling [MASK] in an old oak", "海鸥"]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        encodings = pool.map(bert.encode, batch)
    assert list(map(fields, encodings)) == list(map(fields, reference.encode_batch(batch)))


def test_threads_may_share_a_tokenizer_while_its_caches_turn_over(monkeypatch):
    monkeypatch.setattr(memo, "CAPACITY", 500)
    ours, theirs = Tokenizer.from_file(GPT2), tokenizers.Tokenizer.from_file(GPT2)
    batch = texts.hard_strings(600, seed=5)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(lambda text: fields(ours.encode(text)), batch))
    finally:
        sys.setswitchinterval(interval)
    assert results == list(map(fields, theirs.encode_batch(batch)))
