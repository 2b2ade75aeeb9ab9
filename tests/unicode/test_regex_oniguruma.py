"""Oniguruma patterns find what `tokenizers` 0.23.3 finds, or are refused by name."""

import pytest

from tests.support.regex_reference import MARK, answers, oniguruma_answers, pattern_answers
from tests.support.regex_samples import random_cases, scrambled_cases
from tokweb.errors import PatternError
from tokweb.unicode.regex import compile_pattern

# Where `re` would answer differently, or not compile the pattern at all.
MATCHES = [
    (r"\d{1,3}+", "1234567", ["1234567"]),
    (r"\d{2}+", "12345", ["1234"]),
    ("a++a|b*+b|c?+c|(?>d+)d", "aa bb c cc dd", ["cc"]),
    ("ba{2}?", "b ba baa", ["b", "b", "baa"]),
    ("ba{,2}", "b baaa", ["b", "baa"]),
    ("a{,}", "aa a{,}", ["a{,}"]),
    ("a{3,1}a", "aaa aaaa", ["aaaa"]),
    (r"\s+$", "a \nb", [" "]),
    ("^.", "a\nb\rc\u2028d", ["a", "b"]),
    (r".\z", "a\nb\n", []),
    (r".\Z", "a\nb\n", ["b"]),
    ("a.b|(?m)c.d", "a\nb c\nd", ["c\nd"]),
    ("a(?i)b|c", "aB c aC", ["aB", "aC"]),
    (r"(?<n>.)\k<n>", "abbc", ["bb"]),
    (r"(a)(b)\k<-2>\2", "abab", ["abab"]),
    (r"(a)?b\1", "b aba", ["aba"]),
    ("(?<=a|bc)x", "ax bcx cx", ["x", "x"]),
    ("(?<!ab?c).", "acx", ["a", "c"]),
    (r"(?<=\s+a{2,3})x", " ax aax", ["x"]),
    (r"(?<=^|\s)\w", "ab cd", ["a", "c"]),
    ("[a[bc]]+", "abc[]", ["abc"]),
    ("[a-z&&[^aeiou]]+", "street&", ["str", "t"]),
    ("[]a]+|[x-]+|[!--]+", "]a x- #,", ["]a", "x-", "#,"]),
    ("[[:alpha:]]+", "é一1", ["é一"]),
    ("[[:punct:]]+", "!$€", ["!$€"]),
    (r"\p{Punct}+", "!$€", ["!"]),
    (r"\p{Han}+", "一々。ー", ["一々"]),
    (r"\p{han}\p{Letter}\p{^L}\p{InHiragana}", "一a1あ", ["一a1あ"]),
    (r"\pL", "a pL", ["pL"]),
    (r"\h+", "cafe g\t", ["cafe"]),
    (r"\x{4e00}\u4e00\o{101}\101\x41", "一一AAA", ["一一AAA"]),
    (r"\R", "\r\n\x85\n", ["\r\n", "\x85", "\n"]),
    (r"a\Kb", "ab b", ["b"]),
    (r"\xc3\xa9", "Ã© é", ["é"]),
    (r"[\xc3\xa0-\xc3\xa9]+", "èé", ["èé"]),
    (r"\U0001F600", "😀 U0001F600", ["U0001F600"]),
    ("(?i:'s)", "'ſ'S", ["'ſ", "'S"]),
    ("(?i)k", "\u212a", ["\u212a"]),
    ("(?i)i", "İıI", ["I"]),
    ("(?i)ss", "ß ẞ Sſ", ["ß", "ẞ", "Sſ"]),
    ("(?i)ß", "ss ẞ", ["ss", "ẞ"]),
    ("(?i)sss", "ßs sß", ["ßs"]),
    ("(?i)office", "oﬃce ofﬁce", ["oﬃce"]),
    ("(?i)[ß]", "SS", ["SS"]),
    ("(?i)[^k]", "K\u212ax", ["x"]),
    (r"(?i)\p{Lu}", "aB", ["B"]),
    (r"(?i)[\p{Lu}]", "aB", ["a", "B"]),
    (r".\b", "e\u0301 ²", ["\u0301", " ", "²"]),
    (r"\w", "²①\u0301\u200d", ["²", "\u0301"]),
    (r"[^\w]", "²a", ["²"]),
    (r"\s", "\x1c\x85\u200b", ["\x85"]),
    ("(?x) a + (?#note) b # more", "aab", ["aab"]),
    ("(?:a|)*b", "aab b", ["aab", "b"]),
]


@pytest.mark.parametrize(("source", "text", "expected"), MATCHES)
def test_reads_a_pattern_as_oniguruma_does(source, text, expected):
    regex = compile_pattern(source)
    assert regex.matches(text) == expected
    assert answers(regex, [text]) == oniguruma_answers(source, [text])


@pytest.mark.parametrize(
    ("source", "text", "spans"),
    [
        ("x*", "axb", [(0, 0), (1, 2), (3, 3)]),
        ("|a", "aa", [(0, 0), (1, 1), (2, 2)]),
        ("^", "a\n\nb\n", [(0, 0), (2, 2), (3, 3)]),
        ("$", "a\n", [(1, 1), (2, 2)]),
        ("x*", "", []),
    ],
)
def test_an_empty_match_is_skipped_where_it_touches_the_last(source, text, spans):
    regex = compile_pattern(source)
    assert regex.spans(text) == spans
    assert answers(regex, [text]) == oniguruma_answers(source, [text])


def test_replacement_is_literal():
    assert compile_pattern("(a)").replace("bab", r"\1$1\g<0>") == r"b\1$1\g<0>b"


@pytest.mark.parametrize("literal", ["", " ", "aa", "a.", "\\", "[^a]", "(?i)", "\n", "😀", "#-&~"])
def test_a_literal_pattern_matches_as_a_string_pattern_does(literal):
    texts = ["", "aaa", f"x{literal}{literal} ab{literal}", f"é{literal}𐐀"]
    assert answers(compile_pattern(literal, "literal"), texts) == pattern_answers(literal, texts)


def test_an_empty_literal_matches_everywhere():
    assert compile_pattern("", "literal").replace("ab", MARK) == f"{MARK}a{MARK}b{MARK}"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("(?s).", r"option \(\?s\)"),
        ("(?P<n>a)", "opens no group"),
        (r"\p{Script=Han}", "'Script=Han' is unknown"),
        (r"\xe9", "not UTF-8"),
        ("(a", "ends inside a group"),
        ("a)", "closes nothing, at position 1"),
        ("[a", "ends inside a class"),
        ("a\\", "ends inside an escape"),
        ("*a", "nothing before it"),
        ("[z-a]", "backwards"),
        (r"[\d-z]", "starts with a class"),
        ("[[:nope:]]", "'nope' is unknown"),
        ("a{100001}", "above 100,000"),
        ("(?:a|^)*", "repeat of an anchor"),
        ("(?<=(?=a))", "in a lookbehind"),
        (r"(?<=a\z)", "in a lookbehind"),
        ("(?<!(a))", "in a negative lookbehind"),
        (r"(?<n>a)(b)\1", "numbered backreference"),
        ("(?<1>a)", "starts with a digit"),
    ],
)
def test_a_malformed_pattern_is_refused_as_in_the_reference(source, cause):
    assert oniguruma_answers(source, []) is None
    with pytest.raises(PatternError, match=cause):
        compile_pattern(source)


@pytest.mark.parametrize(
    ("source", "construct"),
    [
        (r"\X", "grapheme cluster"),
        (r"\y", "text-segment boundary"),
        (r"\Ga", "search-start anchor"),
        (r"(a)\g<1>", "subexpression call"),
        ("(a)?(?(1)b|c)", "conditional"),
        ("(?~ab)", "absent group"),
        ("a(*FAIL)", "verb"),
        (r"\cA", "control or meta escape"),
        (r"(?W)\w", r"option \(\?W\)"),
        (r"(?<=(a)?)\1", "a backreference uses"),
        ("(?<=(?>a|b))", "atomic group"),
        ("(?<=ab+)c", "unbounded length"),
        (r"(?<=\B.?)", "varying length"),
        ("(?<=ab{0,99})", "more than 64 ways"),
        ("(?i)(?<=ss)", "case fold"),
        ("(?i)s(?:s)", "case fold"),
        (r"(?i)(a)\1", "ignores case"),
        (r"(a\1?)", "does not end before"),
        (r"(?:^a?|b){2}", "can match nothing"),
        ("(?:ab){1}+", r"group with \{1\}"),
        (r"(?:a\K)+", "inside a group"),
    ],
)
def test_what_has_no_exact_translation_is_refused_by_name(source, construct):
    assert oniguruma_answers(source, []) is not None
    with pytest.raises(PatternError, match=construct):
        compile_pattern(source)


@pytest.mark.parametrize(
    ("cases", "least"), [(random_cases(7, 500), 375), (scrambled_cases(7, 3000), 1100)]
)
@pytest.mark.slow
def test_random_patterns_match_as_in_the_reference(cases, least):
    compared = 0
    for source, texts in cases:
        try:
            regex = compile_pattern(source)
        except PatternError:
            continue
        assert answers(regex, texts) == oniguruma_answers(source, texts), source
        compared += 1
    assert compared >= least
