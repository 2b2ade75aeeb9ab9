import pytest

from tokweb import builders
from tokweb.errors import SurrogateError
from tokweb.tokenizer import bare


def test_bare_neither_truncates_nor_pads_and_is_independent():
    tok = builders.bpe(["a", "b"], [])
    tok.enable_truncation(1)
    tok.enable_padding(pad_token="a", length=5)
    whole = bare(tok)
    tok.add_tokens(["ab"])
    tok.encode_special_tokens = True
    assert whole.encode("abb").ids == [0, 1, 1]
    assert not whole.encode_special_tokens
    assert tok.encode("abb").ids == [2, 0, 0, 0, 0]


def test_a_lone_surrogate_has_its_own_error():
    with pytest.raises(SurrogateError):
        builders.bpe(["a"], []).encode("a\ud800")
