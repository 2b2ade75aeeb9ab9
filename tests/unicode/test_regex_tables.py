"""The generated tables hold what the references match, whatever the interpreter's Unicode."""

import pytest
from tokenizers import Regex
from tokenizers.normalizers import Replace

from tests.support.regex_reference import MARK, release_1_answers
from tokweb.unicode.regex import charset, compile_pattern, properties
from tokweb.unicode.regex.dialects import read

EVERY_CHARACTER = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))


def reference_without(source, text):
    return Replace(Regex(source), "").normalize_str(text)


def edges(members):
    """The characters on both sides of each bound, and a sprinkling of all the others."""
    codes = {code for bound in members for code in (bound - 1, bound)}
    valid = (code for code in sorted(codes) if 0 <= code < 0xD800 or 0xE000 <= code < 0x110000)
    return "".join(map(chr, valid)) + EVERY_CHARACTER[:0x20000:211]


def outside(members, text):
    return "".join(char for char in text if not charset.contains(members, ord(char)))


@pytest.mark.parametrize("source", [r"\P{L}+", r"\P{N}+", r"\P{M}+", r"\S+", r"\W+"])
def test_the_classes_of_real_patterns_are_right_on_every_assigned_character(source):
    # Planes 4 to 13 are unassigned, and 15 and 16 are private.
    text = EVERY_CHARACTER[:0x34000] + EVERY_CHARACTER[0xDF000:0xE1000]
    assert compile_pattern(source).replace(text, "") == reference_without(source, text)


@pytest.mark.parametrize(
    ("kind", "least"),
    [("CATEGORY", 75), ("POSIX", 14), ("SCRIPT", 320), ("BINARY", 110), ("BLOCK", 330)],
)
def test_every_named_set_starts_and_stops_where_the_references_does(kind, least):
    names = properties.steps_by_name(kind)
    assert len(names) >= least
    for name in names:
        source = f"[[:{name}:]]" if kind == "POSIX" else rf"\p{{{name}}}"
        members = read(source, "oniguruma")[0].members
        text = edges(members)
        assert outside(members, text) == reference_without(source, text), source


def test_fancy_regex_has_the_same_categories_scripts_and_properties():
    names = [*properties.steps_by_name("CATEGORY"), *properties.steps_by_name("BINARY")]
    sources = [rf"\p{{{name}}}" for name in [*names[::3], "Han", "Latin", "Common", "Inherited"]]
    sets = {source: read(source, "fancy_regex")[0].members for source in [*sources, r"\w", r"\d"]}
    cases = [(source, [edges(members).replace("\ue000", "")]) for source, members in sets.items()]
    compared = 0
    for (source, (text,)), reference in zip(cases, release_1_answers(cases), strict=True):
        if reference is not None:
            rest = reference[0][1].replace(MARK, "")
            assert outside(sets[source], text).replace(MARK, "") == rest, source
            compared += 1
    assert compared >= 60


def test_every_cased_character_matches_what_it_does_in_the_reference():
    cased = reference_without(r"\P{Changes_When_Casemapped}+", EVERY_CHARACTER[:0x20000])
    for start in range(40):
        some = cased[start::40]
        text = cased + "".join(f" {char.casefold()} {char.upper()}" for char in some)
        for source in (f"(?i)[{some}]", f"(?i){'|'.join(some)}"):
            assert compile_pattern(source).replace(text, "") == reference_without(source, text)
