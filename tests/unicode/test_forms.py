import time
import unicodedata

import pytest
from tokenizers import normalizers

from tests.unicode.reference import aligner, characters, strings
from tokweb.unicode import forms

every_form = pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])

MARKS = "\u0301\u0308\u0323\u0327\u0334\u0345\u0344\u05b0\u0f73\uff9e\U0001d165\U0001d16e"
GROUPS = [
    "aeouAs <=\n",
    MARKS,
    "\u0300\u0301\u0302\u0304\u0307\u0313\u031b\u0323\u0338\u0340\u0342",
    "éệǖṩậᾷΐÅ\u212b\u2126αωẛ",
    "\u1100\u1161\u11a7\u11a8가각ㄱㅏㄳ㈎\uffc2",
    "かがｶﾞﾟ\u3099\u309a゛㌀，\uf900\U0002f800",
    "कऩक़\u093c\u094d\u0958\u09c7\u09be\u09cb\u09d7",
    "\u0cc6\u0cc2\u0cd5\u0cca\u0ccb\u0dd9\u0dcf\u0dca\u0ddd\u0e33\u0e48",
    "\u0f71\u0f72\u0f73\u0f75\u0f77\u0f80\u0f81\u0fb2\u0f43",
    "ﬁﷺ½™¨΅\xa0ǆ",
    "\U00011099\U000110ba\U0001109a\U00011131\U00011127\U0001d15e\U0001d160𝐀😀",
    # Later than Unicode 9.0: marks, and characters that compose or decompose.
    "\u0897\u1df6\u1ac1\u0d3b\u1acf\U0001e4ec\u32ff\ua7f2\U0001f16c",
    "\U00011935\U00011930\U00011938\U000105d2\U000105c9\u0307\U000113c2\U00016d67",
    "".join(c for c in characters() if unicodedata.combining(c)),
    "".join(c for c in characters() if unicodedata.decomposition(c)),
]


def check(form, texts):
    reference = getattr(normalizers, form)()
    reference_sources = aligner(reference)
    for text in texts:
        assert list(forms.normalize(form, text)) == list(reference.normalize_str(text)), ascii(text)
        assert list(forms.sources(form, text)) == reference_sources(text), ascii(text)


@every_form
@pytest.mark.slow
def test_every_character_normalizes_as_in_the_reference(form):
    text = "\u0345".join(characters())  # Any other mark must move in front of this one.
    expected = getattr(normalizers, form)().normalize_str(text)
    assert list(forms.normalize(form, text)) == list(expected)


@every_form
def test_every_character_that_decomposes_has_the_reference_sources(form):
    text = GROUPS[-1] + "".join(map(chr, range(0xAC00, 0xD7A4, 11)))
    check(form, [text, unicodedata.normalize("NFD", text)])


@every_form
def test_short_hard_strings_equal_the_reference(form):
    check(form, ["", *strings(GROUPS, 5000, seed=1)])


@every_form
def test_long_hard_strings_equal_the_reference(form):
    check(form, strings(GROUPS, 150, seed=2, longest=400))


@every_form
def test_text_that_is_already_normalized_equals_the_reference(form):
    texts = [*strings(GROUPS, 1500, seed=3), *strings(GROUPS, 30, seed=4, longest=400)]
    check(form, (unicodedata.normalize(form, text) for text in texts))


@every_form
def test_characters_after_unicode_9_are_left_alone(form):
    for text in ("㋿", "a\u0897\u0323", "a\u1df6\u0323", "\U00011938", "\U00011935\U00011930"):
        assert forms.normalize(form, text) == text
        assert forms.sources(form, text) == range(len(text))


def test_a_composed_character_points_at_its_base():
    assert list(forms.sources("NFC", "e\u0301x")) == [0, 2]


def test_reordered_marks_keep_positional_sources():
    assert forms.normalize("NFD", "a\u0301\u0323") == "a\u0323\u0301"
    assert forms.sources("NFD", "a\u0301\u0323") == range(3)


@every_form
def test_a_long_run_of_marks_does_not_take_quadratic_time(form):
    text = "a" + MARKS * 8000  # `unicodedata` alone needs about a minute.
    started = time.process_time()
    normalized, sources = forms.normalize(form, text), forms.sources(form, text)
    assert time.process_time() - started < 5
    assert list(normalized) == list(getattr(normalizers, form)().normalize_str(text))
    assert len(sources) == len(normalized)
