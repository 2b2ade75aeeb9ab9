import sys

import numpy
import pytest

from tests.support.documents import characters
from tests.support.reference import both, fields
from tokweb import builders, pad_or_truncate, to_arrays
from tokweb.runtime.extras import require


@pytest.fixture
def tok():
    return builders.wordpiece(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "a"])


@pytest.mark.parametrize(
    ("length", "expected"), [(0, []), (1, [7]), (2, [7, 8]), (4, [7, 8, -100, -100])]
)
def test_pad_or_truncate_gives_a_new_list_of_plain_ints(length, expected):
    for ids in ([7, 8], numpy.array([7, 8]), numpy.array([7, 8], dtype="float32")):
        result = pad_or_truncate(ids, length, -100)
        assert (result, list(ids)) == (expected, [7, 8])
        assert result is not ids and set(map(type, result)) <= {int}


def test_a_negative_length_is_refused():
    with pytest.raises(ValueError, match="length must be from 0"):
        pad_or_truncate([1, 2], -1, 0)


def test_a_padded_batch_becomes_int64_arrays(tok):
    tok.enable_padding()
    arrays = to_arrays(tok.encode_batch(["a", ("a", "a")]))
    assert {key: array.tolist() for key, array in arrays.items()} == {
        "input_ids": [[2, 4, 3, 0, 0], [2, 4, 3, 4, 3]],
        "attention_mask": [[1, 1, 1, 0, 0], [1, 1, 1, 1, 1]],
        "token_type_ids": [[0, 0, 0, 0, 0], [0, 0, 0, 1, 1]],
    }
    assert {array.dtype.name for array in arrays.values()} == {"int64"}


def test_one_encoding_and_none_still_have_two_dimensions(tok):
    assert to_arrays(tok.encode("a"))["input_ids"].shape == (1, 3)
    assert to_arrays([])["input_ids"].shape == (0, 0)


def test_a_ragged_batch_says_to_pad(tok):
    with pytest.raises(ValueError, match="from 3 to 4: call enable_padding"):
        to_arrays(tok.encode_batch(["a", "a a"]))


def test_what_is_not_an_id_or_an_encoding_is_named():
    with pytest.raises(ValueError, match=r"1\.5 is not an id"):
        pad_or_truncate([1.5], 2, 0)
    with pytest.raises(TypeError, match="encode_batch returns, not a list"):
        to_arrays([[1, 2]])


@pytest.mark.parametrize("dtype", [str, object])
def test_a_batch_may_be_an_array_of_texts_or_of_pairs(dtype):
    ours, theirs = both({"model": characters("abc")})
    for batch in (["ab", "c", "ba"], [["ab", "c"], ["b", "ca"]]):
        found = ours.encode_batch(numpy.array(batch, dtype))
        assert list(map(fields, found)) == list(map(fields, theirs.encode_batch(batch)))


@pytest.mark.parametrize(
    ("platform", "advice"),
    [("linux", '`pip install "numpy"`'), ("emscripten", "%pip install numpy")],
)
def test_without_numpy_the_advice_suits_the_platform(monkeypatch, platform, advice):
    monkeypatch.setitem(sys.modules, "numpy", None)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(ImportError, match=advice):
        to_arrays([])


def test_a_browser_is_not_told_to_install_pytorch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sys, "platform", "emscripten")
    with pytest.raises(ImportError) as caught:
        require("torch", "This")
    assert str(caught.value) == (
        "This needs torch, which does not run in a browser: "
        "ask for return_tensors='np', or for lists"
    )
