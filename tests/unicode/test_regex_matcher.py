"""Each shortcut gives the plain algorithm's answer, and real patterns give the reference's."""

import json
import random
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import real_files
from tests.support.regex_reference import answers, oniguruma_answers
from tests.support.regex_samples import MODEL_STYLES, random_cases, random_texts
from tests.support.texts import hard_strings
from tokweb.errors import PatternError
from tokweb.unicode import patterns
from tokweb.unicode.regex import charset, compile_pattern, dialect_differences, escape, program
from tokweb.unicode.regex.dialects import read
from tokweb.unicode.regex.emitter import emit
from tokweb.unicode.regex.limits import MAX_DEPTH

NAMED = {"gpt2": patterns.GPT2, "cl100k": patterns.CL100K, "o200k": patterns.O200K}
TEXTS = [*hard_strings(150, 5), *random_texts(random.Random(5), 150)]


def assert_equals_the_general_program(source, texts):
    """That one has whole classes, no stand-ins and a loop in Python."""
    regex = compile_pattern(source)
    general = program.Program(emit(read(source, "oniguruma")[0], charset.EVERYTHING, final=False))
    for text in texts:
        assert regex.spans(text) == general.spans(text), (source, text)
        assert regex.isolate(text) == general.isolate(text), (source, text)
        assert regex.matches(text) == general.matches(text), (source, text)
        assert regex.replace(text, "_") == "_".join(general.alternate(text)[::2]), (source, text)


@pytest.mark.parametrize("name", [*NAMED, *MODEL_STYLES])
def test_well_known_patterns_split_as_in_the_reference(name):
    source = {**NAMED, **MODEL_STYLES}[name]
    assert answers(compile_pattern(source), TEXTS) == oniguruma_answers(source, TEXTS)
    assert_equals_the_general_program(source, ["", *TEXTS[::3], "".join(TEXTS[::10])])


@pytest.mark.parametrize("name", ["llama3_1", "qwen3", "deepseek_v3", "gptoss", "flan-t5-small"])
def test_the_patterns_of_real_files_split_as_in_the_reference(name):
    content = real_files.tokenizer_json(name).read_text(encoding="utf-8")
    sources = [json.loads(s) for s in re.findall(r'"Regex":\s*("(?:\\.|[^"\\])*")', content)]
    assert sources
    for source in sources:
        assert answers(compile_pattern(source), TEXTS) == oniguruma_answers(source, TEXTS)


@pytest.mark.slow
def test_shortcuts_change_nothing_on_random_patterns():
    compared = 0
    for source, texts in random_cases(13, 200):
        try:
            assert_equals_the_general_program(source, ["", *texts, "".join(texts)[:12] + "𐐀𝟙a𠀀"])
        except PatternError:
            continue
        compared += 1
    assert compared >= 150


@pytest.mark.parametrize("source", [r"\p{Deseret}+|\p{L}", r"𐐀\p{L}", r"(\p{L})\1"])
def test_a_character_with_no_fit_stand_in_is_matched_itself(source):
    texts = ["𐐀𐐁𐐁a𠀀𠀁𠀁", "é𐐀𐐀"]
    assert answers(compile_pattern(source), texts) == oniguruma_answers(source, texts)


@pytest.mark.parametrize("source", [*NAMED.values(), MODEL_STYLES["tekken"], MODEL_STYLES["kimi"]])
def test_real_patterns_are_proved_to_leave_no_gaps(source):
    tree, _ = read(source, "oniguruma")
    assert isinstance(program.build(tree, charset.ASCII), program.Gapless)


@pytest.mark.parametrize("source", ["a?+a|[^a]", "[^a]|a(?=b)", "[^a]|a{2}", "(?:a|b?)?+a|[^a]"])
def test_a_pattern_that_only_seems_to_cover_everything_keeps_its_gaps(source):
    assert compile_pattern(source).isolate("xax") == ["x", "a", "x"]


@pytest.mark.parametrize("unit", [" ", "\n ", "a", "A", "一A", "1", "!", "a𐐀", "😀"])
@pytest.mark.slow
def test_long_runs_take_linear_time(unit):
    text = unit * 150_000 + "\x00x"
    for source in NAMED.values():
        start = time.process_time()
        assert "".join(compile_pattern(source).isolate(text)) == text
        # A quadratic scan of this length takes minutes.
        assert time.process_time() - start < 10


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        pytest.param("a" * 100_001, "longer than", id="long"),
        pytest.param("(" * 5000 + ")" * 5000, "deep", id="groups"),
        pytest.param("[" * 5000 + "a" + "]" * 5000, "deep", id="classes"),
        pytest.param("(?:" * 5000, "deep", id="unclosed"),
        pytest.param("a{" + "9" * 5000 + "}", "above", id="count"),
        pytest.param(r"\p{L}" * 5000, "too large", id="properties"),
        pytest.param("[\u0100-\u8000]" * 5000, "too large", id="ranges"),
        pytest.param("(?<=a{1000}b)", "1,000 characters", id="lookbehind"),
        pytest.param(r"\x{110000}", "not a character", id="code"),
        pytest.param("\ud800", "surrogate", id="surrogate"),
    ],
)
@pytest.mark.parametrize("dialect", ["oniguruma", "fancy_regex"])
def test_a_pattern_past_a_limit_is_refused(source, limit, dialect):
    with pytest.raises(PatternError, match=limit):
        compile_pattern(source, dialect)


def test_stacked_repeats_and_options_count_as_nesting():
    for source in ("a" + "{2}" * 5000, "(?i)" * 5000, "(" * 15 + "a" + (")" + "{2}" * 15) * 15):
        with pytest.raises(PatternError, match="deep"):
            compile_pattern(source)


@pytest.mark.parametrize(
    "source",
    [
        "(?>x|y" * MAX_DEPTH + "z" + ")" * MAX_DEPTH,
        "(?:" * 8 + "a" + "){100000}" * 8,
        r"(?<=[^\s\S])[^\s\S]+",
        r"(?<=\ba{0}|b{1000})\d",
    ],
)
def test_a_pattern_at_the_limits_compiles_and_runs(source):
    for text in ("abc", "é", "𐐀"):
        assert compile_pattern(source).isolate(text) == [text]


@given(st.text(st.characters(max_codepoint=0xB0) | st.sampled_from("😀\u2028"), min_size=1))
def test_an_escaped_text_matches_itself(text):
    assert oniguruma_answers(rf"\A{escape(text)}\z", [text]) == [[[text], "¦"]]
    assert oniguruma_answers(f"[{escape(text)}]+", [text]) == [[[text], "¦"]]


CODES = st.sets(st.sampled_from([0, 1, 2, 3, 4, 5, 0x10FFFE, 0x10FFFF]))


@given(CODES, CODES)
def test_character_sets_act_as_python_sets(first, second):
    def of(codes):
        return charset.of("".join(map(chr, codes)))

    assert charset.union(of(first), of(second)) == of(first | second)
    assert charset.intersect(of(first), of(second)) == of(first & second)
    assert charset.subtract(of(first), of(second)) == of(first - second)
    assert charset.size(charset.invert(of(first))) == 0x110000 - len(first)


@pytest.mark.parametrize(
    ("source", "dialect", "mention"),
    [
        (r"\p{N}{1,3}+", "oniguruma", "{n,m}+"),
        (r"\p{N}{1,3}+", "fancy_regex", "{n,m}+"),
        (r"\s+$|^a", "oniguruma", "every line"),
        ("a$", "fancy_regex", "ends of the text"),
        ("[[:alpha:]]", "oniguruma", "POSIX"),
        ("a(?i)b|c", "oniguruma", "(?i)"),
        ("(?i)ss", "oniguruma", "ß"),
        (r"\pL", "oniguruma", r"\pL"),
        (r"\w\b", "oniguruma", "word characters"),
    ],
)
def test_a_construct_that_engines_read_differently_is_named_once(source, dialect, mention):
    (sentence,) = dialect_differences(source, dialect)
    assert mention in sentence


@pytest.mark.parametrize("source", NAMED.values())
def test_portable_patterns_have_no_differences(source):
    assert dialect_differences(source, "oniguruma") == []
    assert dialect_differences(source, "fancy_regex") == []
    assert dialect_differences("^a$", "literal") == []
