"""The two regex syntaxes of format 2.0 find what `tokenizers` 1.0.0 finds."""

import pytest

from tests.support.regex_reference import answers, oniguruma_answers, release_1_answers
from tests.support.regex_samples import MODEL_STYLES, random_cases, scrambled_cases
from tokweb.errors import PatternError
from tokweb.unicode import patterns
from tokweb.unicode.regex import compile_pattern, from_format_2, to_oniguruma

FANCY = [
    (r"\d{1,3}+", "1234567", ["123", "456", "7"]),
    ("^.|.$", "ab\ncd\n", ["a"]),
    ("(?m)^.|.$", "abc\nd\n", ["a", "c", "d"]),
    (r".\Z", "a\n\n", ["a"]),
    ("(?s).", "\n", ["\n"]),
    (r"\w", "\u200d²", ["\u200d"]),
    (r"\<.|.\>", "abc <", ["a", "c"]),
    (r"\pL\p{Script=Han}\p{gc=Nd}\p{IsGreek}", "a一1α", ["a一1α"]),
    (r"\xe9\U0001F600", "é😀", ["é😀"]),
    ("[a-z--[aeiou]]+|[0-5~~3-9]+", "street 2468", ["str", "t", "2", "68"]),
    ("[[:alpha:]]+", "aé", ["a"]),
    (r"(?i)\p{Lu}|ß", "a ß", ["a", "ß"]),
    ("(?i)ss", "ß Sſ", ["Sſ"]),
    ("a(?i)b|c", "aB C", ["aB", "C"]),
    ("((?i)a)b", "AB", ["AB"]),
    ("(?U)a+|b+?", "aabb", ["a", "a", "bb"]),
    ("(?P<n>.)(?P=n)", "abb", ["bb"]),
    ("ba{2}?|ca{,}", "b baa caa", ["baa", "caa"]),
]
IMITATED = [
    (r"\d{1,3}+", "1234567", ["1234567"]),
    ("^.|.$", "abc\nd\n", ["a", "c", "d"]),
    (r"\w|[^\w]-", "²\u200d-", ["²", "\u200d-"]),
    ("(?m).", "a\n", ["a"]),
    ("ba{2}?|ca{,}", "b baa caa", ["baa", "caa"]),
    ("[a-z--[aeiou]]+", "street", ["str", "t"]),
    (r"\pL\xe9\<", "aé<", ["aé<"]),
    ("a(?i)b|c", "aB C", ["aB", "C"]),
    ("(?i)ss", "ß", []),
    ("[[:alpha:]]+", "aé", ["a"]),
]
AS_ONIGURUMA = {
    "fancy_regex": lambda source: to_oniguruma(source, "fancy_regex"),
    "oniguruma": from_format_2,
}


def compiled(source, syntax):
    if syntax == "oniguruma":
        return compile_pattern(from_format_2(source))
    return compile_pattern(source, syntax)


@pytest.mark.parametrize(("syntax", "rows"), [("fancy_regex", FANCY), ("oniguruma", IMITATED)])
def test_reads_a_pattern_as_release_1_does(syntax, rows):
    references = release_1_answers([(source, [text]) for source, text, _ in rows], syntax)
    for (source, text, expected), reference in zip(rows, references, strict=True):
        regex = compiled(source, syntax)
        assert regex.matches(text) == expected, source
        assert answers(regex, [text]) == reference, source
        assert oniguruma_answers(AS_ONIGURUMA[syntax](source), [text]) == reference, source


@pytest.mark.parametrize("syntax", AS_ONIGURUMA)
@pytest.mark.slow
def test_random_patterns_match_as_in_release_1_and_again_once_respelled(syntax):
    cases = random_cases(11, 120) + scrambled_cases(11, 500)
    respelled = 0
    for (source, texts), reference in zip(cases, release_1_answers(cases, syntax), strict=True):
        try:
            assert answers(compiled(source, syntax), texts) == reference, source
            assert oniguruma_answers(AS_ONIGURUMA[syntax](source), texts) == reference, source
        except PatternError:
            continue
        respelled += 1
    assert respelled >= 280


@pytest.mark.parametrize("syntax", AS_ONIGURUMA)
def test_a_pattern_that_means_the_same_keeps_its_spelling(syntax):
    for source in (patterns.GPT2, patterns.CL100K, patterns.O200K, MODEL_STYLES["kimi"]):
        assert AS_ONIGURUMA[syntax](source) == source


def test_respelling_keeps_the_names_of_classes():
    assert to_oniguruma(r"\p{N}{1,3}+|\s++$", "fancy_regex") == r"(?>\p{N}{1,3})|\s++\z"


@pytest.mark.parametrize(
    ("source", "construct"),
    [
        ("(?:b*|a)*", "can match nothing"),
        (r"a\Kb", "match reset"),
        (r"\b{start}", "word boundary"),
        (r"\p{scx=Han}", "scx="),
        ("(?R)^", r"option \(\?R\)"),
        (r"\p{InHiragana}", "unknown"),
        (r"\X", "unknown"),
    ],
)
def test_what_has_no_exact_translation_is_refused_by_name(source, construct):
    for syntax in AS_ONIGURUMA:
        with pytest.raises(PatternError, match=construct):
            compiled(source, syntax)


def test_what_oniguruma_cannot_say_is_not_respelled():
    with pytest.raises(PatternError, match="no exact spelling"):
        to_oniguruma(r"(?<=\<a)b", "fancy_regex")
