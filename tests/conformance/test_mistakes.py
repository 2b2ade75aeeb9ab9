"""Planted mistakes are caught, shrunk and named. `scripts/check-mistakes` runs the whole set."""

import pytest

from tests.support.ports import held_out
from tests.support.ports.mistakes import MISTAKES
from tests.support.ports.port import BERT, GPT2, LLAMA2, T5, Port
from tokweb.conformance.shrink import shrink

BY_NAME = {mistake.name: mistake for mistake in MISTAKES}
SMALL = (GPT2, LLAMA2, T5, BERT)


@pytest.mark.slow
def test_a_third_of_the_mistakes_in_the_small_tokenizers_are_caught():
    for mistake in [each for each in MISTAKES if each.tokenizer in SMALL][::3]:
        case, right = mistake.first_failing_case(), Port(mistake.tokenizer)
        assert case, mistake.name
        assert (right.encode(case.text), right.decode(case.ids)) == (case.ids, case.decoded)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("keeps_accents-bert-base-uncased", "accents kept"),
        ("has_no_lookahead-gpt2", "cut otherwise"),
        ("lets_the_later_path_win_a_tie-t5-small", "tie broken otherwise"),
        ("tidies_spaces_before_punctuation-gpt2", "spaces removed"),
    ],
)
def test_a_mistake_is_shrunk_and_named(name, cause):
    mistake = BY_NAME[name]
    result, port, right = mistake.verify(), mistake.port(), Port(mistake.tokenizer)
    (failure,) = result.failures
    assert (result.ok, failure.stage, failure.cause) == (False, mistake.stage, cause)
    assert failure.shrunk
    assert 0 < len(failure.text) <= 12
    assert failure.count == result.cases - result.passed
    ids = right.encode(failure.text)
    if mistake.stage == "decoder":
        assert (failure.expected, failure.got) == (right.decode(ids), port.decode(ids))
    else:
        assert (failure.expected, failure.got) == (ids, port.encode(failure.text))


def test_a_cut_after_a_curly_apostrophe_is_caught():
    (mistake,) = [each for each in held_out.MISTAKES if "curly_apostrophes" in each.name]
    assert "’" in mistake.first_failing_case().text


def test_two_mistakes_are_two_failures():
    planted = BY_NAME["ends_at_nul-gpt2"], BY_NAME["lacks_a_contraction-gpt2"]
    both = planted[0]._replace(plant=lambda port: [each.plant(port) for each in planted])
    assert {failure.text for failure in both.verify().failures} == {"\0", "'ve"}


def test_shrinking_leaves_no_character_that_can_go():
    assert shrink("the quick brown fox", lambda text: "q" in text and "x" in text) == "qx"
    assert shrink("a" * 21, lambda text: len(text) % 2 == 1 and len(text) > 2) == "aaa"
    assert len(shrink("anything", lambda text: True)) == 1
