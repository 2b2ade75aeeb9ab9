import time
import tracemalloc
from dataclasses import replace
from importlib import import_module

import pytest

import tokweb
from tests.support import real_files, texts
from tests.support.analysis_inputs import random_cases, real, reference
from tokweb import builders
from tokweb.analysis import round_trip
from tokweb.analysis.round_trip.changes import STAGES

windows = import_module("tokweb.analysis.round_trip.windows")
BERT = "bert-base-uncased"


def changes(tok, text):
    return [(c.original, c.became, c.stage) for c in round_trip(tok, text).changes]


def assert_changes_give_decoded(trip, changes=None):
    parts, done = [], 0
    for change in trip.changes if changes is None else changes:
        start, end = change.span
        assert done <= start <= end
        assert trip.text[start:end] == change.original != change.became
        assert trip.decoded[slice(*change.decoded_span)] == change.became
        assert change.stage in STAGES
        parts += [trip.text[done:start], change.became]
        done = end
    assert "".join(parts) + trip.text[done:] == trip.decoded
    assert trip.exact == (not trip.changes)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (BERT, "HELLO World", [("HELLO", "hello", "lowercased"), ("W", "w", "lowercased")]),
        (BERT, "café É", [("é", "e", "accent stripped"), ("É", "e", "accent stripped")]),
        (BERT, "cafe\u0301 au", [("\u0301", "", "accent stripped")]),
        (BERT, "a\n\nB", [("\n\n", " ", "whitespace collapsed"), ("B", "b", "lowercased")]),
        (BERT, "a   b", [("  ", "", "whitespace collapsed")]),
        (BERT, "a 😀X b", [("😀X", "[UNK]", "unknown token")]),
        (BERT, "well , then", [(" ", "", "decoder clean-up")]),
        (BERT, "a-b", [("", " ", "space added"), ("", " ", "space added")]),
        (BERT, "a\x01b", [("\x01", "", "control character removed")]),
        (BERT, "hello, [MASK]!", []),
        ("t5-small", "ﬁne", [("ﬁ", "fi", "unicode normalized")]),
        ("t5-small", "a <b", [("<", "<unk>", "unknown token")]),
        ("t5-small", "a 海鸥 b", [("海鸥", "<unk>", "unknown token")]),
        ("ModernBERT-base", "海e\u0301", [("e\u0301", "é", "unicode normalized")]),
        ("roberta-base", "a <mask>", [(" ", "", "added token")]),
        ("llama2", "a▁b 𓀀", [("▁", " ", "space marker")]),
        ("SmolLM2-135M-Instruct", "é\x04é", [("\x04", "", "dropped by model")]),
        ("gpt2", " Any\r\n  text 海 <|endoftext|>", []),
    ],
)
def test_each_difference_names_its_stage(name, text, expected):
    assert changes(real(name), text) == expected


@pytest.mark.parametrize("name", [BERT, "t5-small", "ModernBERT-base", "llama2"])
def test_decoded_is_the_reference_s_and_the_changes_lead_to_it(name):
    tok, theirs = real(name), reference(name)
    for text in [*texts.hard_strings(120, seed=5), texts.multilingual()[:3000], ""]:
        trip = round_trip(tok, text)
        ids = theirs.encode(text, add_special_tokens=False).ids
        assert trip.decoded == theirs.decode(ids, skip_special_tokens=False)
        assert_changes_give_decoded(trip)


@pytest.mark.slow
def test_changes_lead_to_the_decoded_text_for_any_pipeline():
    trips = [round_trip(tok, text) for tok, text in random_cases(seed=1, pipelines=300)]
    assert sum(not trip.exact for trip in trips) > 500
    for trip in trips:
        assert_changes_give_decoded(trip)


def test_sentencepiece_s_unknown_is_one_change_with_its_spaces():
    tok = tokweb.load(real_files.hub_file("t5-small", "spiece.model"))
    assert changes(tok, "a海b") == [("海", " ⁇ ", "unknown token")]


def test_text_that_comes_from_no_character_is_placed_after_an_added_token():
    letters = builders.characters(["?", "a", "x"], unk_token="?")
    inserts = tokweb.spec.Replace(tokweb.spec.Pattern("^"), "x")
    tok = tokweb.Tokenizer(replace(letters.spec, normalizers=(inserts,)))
    tok.add_special_tokens(["<s>"])
    found = round_trip(tok, "<s>a").changes
    assert [(c.span, c.became, c.stage) for c in found] == [((3, 3), "x", "replaced")]


def test_the_user_s_lowercasing_is_a_stage_and_later_settings_do_not_reach_the_result():
    tok = real("gpt2")
    tok.lowercase = True
    trip = round_trip(tok, "Über")
    tok.lowercase = False
    assert [(c.span, c.stage, c.component) for c in trip.changes] == [
        ((0, 1), "lowercased", "Lowercase")
    ]


def test_padding_truncation_and_the_template_play_no_part():
    tok = real(BERT)
    tok.enable_truncation(3)
    tok.enable_padding(length=20)
    assert round_trip(tok, "one two three four").exact


@pytest.mark.parametrize("unit", ["Ab  ", "\x01 ", "É", "?", " "])
@pytest.mark.slow
def test_time_grows_in_step_with_the_text(unit):
    tok = builders.wordpiece(["[UNK]", "[CLS]", "[SEP]", "ab", "é", "##é"])

    def cost(count):
        started = time.process_time()
        assert_changes_give_decoded(round_trip(tok, unit * count))
        return time.process_time() - started

    # Quadratic work would take 100 times as long.
    assert cost(10_000) < 40 * max(cost(1_000), 0.005)


def test_a_long_texts_changes_need_a_few_arrays_and_no_list_of_its_words():
    tok, text = real("t5-small"), texts.english()[:200_000]
    assert changes(tok, text)
    tracemalloc.start()
    try:
        changes(tok, text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    # Each of six stages may keep ten bytes a character. One list of origins alone would take 40.
    assert peak < 60 * len(text)


@pytest.mark.parametrize("name", [BERT, "t5-small", "ModernBERT-base"])
def test_the_changes_found_by_windows_are_those_of_the_whole(monkeypatch, name):
    monkeypatch.setattr(windows, "WINDOW", 700)
    monkeypatch.delattr(windows, "_rest")  # Ordinary text never needs the whole trace.
    tok = real(name)
    late = "plain words " * 400 + "e\u0301"
    hard = " ".join(texts.hard_strings(200, seed=3))
    for text in (texts.english()[:9000], texts.multilingual()[:9000], hard, late):
        trip = round_trip(tok, text)
        assert tuple(trip.iter_changes()) == trip.changes


def test_windows_lead_to_the_decoded_text_even_where_they_cannot_be_proved(monkeypatch):
    monkeypatch.setattr(windows, "WINDOW", 20)
    monkeypatch.setattr(windows, "MARGIN", 10)
    for tok, text in random_cases(seed=2, pipelines=40):
        trip = round_trip(tok, text * 6)
        assert_changes_give_decoded(trip, list(trip.iter_changes()))


def test_a_change_wider_than_a_window_is_found_in_the_whole_text(monkeypatch):
    monkeypatch.setattr(windows, "WINDOW", 50)
    tok = builders.wordpiece(["[UNK]", "[CLS]", "[SEP]", "a"])
    found = round_trip(tok, "a  " * 40 + "b" * 900 + " a  a").iter_changes()
    expected = [(" ", "")] * 40 + [("b" * 900, "[UNK]"), (" ", "")]
    assert [(change.original, change.became) for change in found] == expected
