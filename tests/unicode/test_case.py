import pytest
from tokenizers import normalizers

from tests.unicode.reference import characters, strings
from tokweb.unicode import case

GROUPS = ["aZ .'", "ΣσςΟΔ", "İIı\u0307", "ẞǅÉⅧⒶ", "\u1c89\ua7cb\ua7ce\U00010d50\U00016ea0", "𐐀😀𝐀"]


@pytest.fixture(autouse=True, params=["this interpreter", "one with a later Unicode"])
def interpreter(request, monkeypatch):
    if request.param != "this interpreter":
        monkeypatch.setattr(case, "_INTERPRETER_IS_NEWER", True)


def test_every_character_lowers_as_in_the_reference():
    expected = normalizers.Lowercase().normalize_str(characters())
    assert list(case.lower(characters())) == list(expected)


def test_context_never_matters():
    reference = normalizers.BertNormalizer(False, False, False, lowercase=True)
    for text in strings(GROUPS, 3000, seed=1):
        assert case.lower(text) == reference.normalize_str(text), ascii(text)


@pytest.mark.parametrize(
    ("text", "lowered"),
    [("", ""), ("ΟΔΟΣ", "οδοσ"), ("İ", "i\u0307"), ("\ua7ce\U00016ea0", "\ua7cf\U00016ebb")],
)
def test_lowers_by_unicode_17_one_character_at_a_time(text, lowered):
    assert case.lower(text) == lowered
