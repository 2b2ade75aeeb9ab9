import re
from itertools import pairwise

import pytest
from tokenizers import Regex, normalizers, pre_tokenizers

from tests.unicode.reference import build_charsmap, characters, strings
from tokweb.unicode.graphemes import graphemes, oniguruma_source
from tokweb.unicode.regex import compile_pattern

GROUPS = [
    "a \r\n\0\u200b",
    "\u0301\u200c\u200d\ufe0f\u0903\u0e33",
    "\u0600\u0d4e\U000110bd",
    "\u1100\u1161\u11a8가각",
    "कष\u094d\u093c\u200d",
    "👩©\u200d🏽",
    "🇩🇪",
]
CONTROL = "\r\n\0\u200b"
CONJUNCT_EXTEND = "\u0301\ufe0f\u094d\u093c🏽"
EXTEND = CONJUNCT_EXTEND + "\u200c"
JOINING_RULES = {
    "GB6": ("\u1100", "\u1100\u1161가각"),
    "GB7": ("[가\u1161]", "\u1161\u11a8"),
    "GB8": ("[각\u11a8]", "\u11a8"),
    "GB9, GB9a": (".", EXTEND + "\u200d\u0903\u0e33"),
    "GB9b": ("[\u0600\u0d4e\U000110bd]", "".join(GROUPS)),
    "GB9c": (f"[कष][{CONJUNCT_EXTEND}\u200d]*\u094d[{CONJUNCT_EXTEND}\u200d]*", "कष"),
    "GB11": (f"[👩©][{EXTEND}]*\u200d", "👩©"),
    "GB12, GB13": ("(?<![🇩🇪])([🇩🇪]{2})*[🇩🇪]", "🇩🇪"),
}


def joins(before, char):
    """The standard's rules, one boundary at a time, for the characters of GROUPS."""
    if before[-1] in CONTROL or char in CONTROL:
        return before[-1] + char == "\r\n"
    rules = JOINING_RULES.values()
    return any(char in right and re.search(left + r"\Z", before) for left, right in rules)


@pytest.mark.parametrize(
    "clusters",
    [
        [],
        ["a", "b"],
        ["\r", "\r\n", "\n", "\u0301"],
        ["e\u0301", "a\u1acf", "か\u3099"],
        ["🇩🇪", "🇫🇷", "🇩"],
        ["👩🏽\u200d👩\u200d👧", "a\u200d", "👧"],
        ["क्षि", "क्\u200c", "ष"],
        ["\u1100\u1161\u11a8", "가\u1161", "각", "\u1161"],
        ["\u0600\u06001", "\u0600", "\n"],
    ],
)
def test_text_is_cut_into_what_a_reader_sees(clusters):
    assert graphemes("".join(clusters)) == clusters


def test_hard_strings_follow_the_rules_of_annex_29():
    for text in strings(GROUPS, 10_000, seed=1, longest=12):
        cuts = [0, *(i for i in range(1, len(text)) if not joins(text[:i], text[i])), len(text)]
        assert graphemes(text) == [text[a:b] for a, b in pairwise(cuts)], ascii(text)


def test_the_oniguruma_pattern_cuts_the_same_clusters_in_both_engines():
    reference = pre_tokenizers.Split(Regex(oniguruma_source()), "isolated")
    pattern = compile_pattern(oniguruma_source())
    syllables = "\u1161".join(map(chr, range(0xAC00, 0xD7A4)))
    for text in [syllables, *strings(GROUPS, 3000, seed=2, longest=12)]:
        assert [piece for piece, _ in reference.pre_tokenize_str(text)] == graphemes(text)
        assert pattern.matches(text) == graphemes(text)


def test_the_same_characters_extend_a_cluster_as_in_the_reference():
    # The rule for `a` swallows whatever is in its cluster.
    reference = normalizers.Precompiled(build_charsmap({"a": "a"}))
    text = "".join(f"a{char}\n" for char in characters())
    kept = "".join("a" if cluster[0] == "a" else cluster for cluster in graphemes(text))
    assert kept.split("\n") == reference.normalize_str(text).split("\n")


@pytest.mark.parametrize("char", "\u0301\u094d\u200d\u0600\u1100")
def test_a_very_long_cluster_stays_whole(char):
    assert graphemes(char * 200_000) == [char * 200_000]
