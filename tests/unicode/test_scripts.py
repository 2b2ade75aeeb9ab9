import random

import pytest
from tokenizers import pre_tokenizers

from tests.unicode.reference import characters, strings
from tokweb.unicode.scripts import script_runs

GROUPS = ["ab", " ", "\0\n1.", "яж", "漢かカー", "\u0301", "\u0378\U0001f970", characters()]


def expected(text):
    return [piece for piece, _ in pre_tokenizers.UnicodeScripts().pre_tokenize_str(text)]


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("", []),
        ("  ", []),
        ("  a b я", ["a b ", "я"]),
        ("コーヒーを飲む。Yes", ["コーヒーを飲む", "。", "Yes"]),
        ("e\u0301", ["e", "\u0301"]),
    ],
)
def test_text_is_cut_where_the_script_changes(text, runs):
    assert script_runs(text) == runs == expected(text)


def test_every_character_has_the_script_it_has_in_the_reference():
    runs = script_runs(characters())
    assert runs == expected(characters())
    samples = [run[0] for run in runs] * 20
    random.Random(1).shuffle(samples)
    assert script_runs("".join(samples)) == expected("".join(samples))


def test_hard_strings_equal_the_reference():
    for text in strings(GROUPS, 5000, seed=1):
        assert script_runs(text) == expected(text), ascii(text)
