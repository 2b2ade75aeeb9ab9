"""Unigram scores, to the last bit."""

import json
import random

import pytest
import tokenizers

from tokweb import LoadError, Tokenizer
from tokweb.formats.tokenizer_json import scores


def document(numbers):
    rows = ",".join(f'["p{index}",{number}]' for index, number in enumerate(numbers))
    return '{"model":{"type":"Unigram","vocab":[' + rows + "]}}"


def reference_scores(text):
    saved = json.loads(tokenizers.Tokenizer.from_str(text).to_str())
    return [score for _, score in saved["model"]["vocab"]]


def any_number(rng):
    def digits(most):
        return "".join(rng.choices("0123456789", k=rng.randint(1, most)))

    fraction = rng.choice(["", "." + digits(18), "." + digits(30), ".000000" + digits(20)])
    power = rng.choice(["", "", f"e{rng.randint(-340, 250)}", f"E+{rng.randrange(9)}"])
    return rng.choice(["", "-"]) + str(int(digits(rng.choice([2, 25])))) + fraction + power


@pytest.mark.parametrize("number", [any_number, lambda rng: repr(-1 - 20 * rng.random())])
def test_scores_are_the_references(number):
    rng = random.Random(0)
    text = document([number(rng) for _ in range(5000)])
    assert Tokenizer.from_str(text).spec.model.scores == reference_scores(text)


def test_plain_decimals_of_every_length_are_the_references_to_the_sign_of_zero():
    rng = random.Random(3)
    for size in range(1, 23):
        wholes = rng.choices(["1", "-9", "-18", "0"], k=200)
        numbers = [f"{whole}.{rng.randrange(10**size):0{size}}" for whole in wholes]
        for text in (document([*numbers, "0.0"]), document([*numbers, "-0.0"])):
            assert repr(Tokenizer.from_str(text).spec.model.scores) == repr(reference_scores(text))


def test_the_reference_reads_saved_scores_back_unchanged():
    rng = random.Random(1)
    text = document([repr(-20 * rng.random() ** 4) for _ in range(5000)])
    assert reference_scores(Tokenizer.from_str(text).to_str()) == reference_scores(text)


def test_a_spelling_is_exact_or_withheld():
    rng = random.Random(2)
    values = [rng.uniform(-1, 1) * 10.0 ** rng.randint(-300, 300) for _ in range(3000)] + [5e-324]
    spelled = [(v, n) for v, n in zip(values, scores.spell_all(values), strict=True) if n]
    assert len(spelled) > 2900
    assert reference_scores(document([n for _, n in spelled])) == [v for v, _ in spelled]


@pytest.mark.parametrize("number", ["1e999", "1" * 400, "1" * 5000, "NaN", "-Infinity"])
def test_a_score_beyond_floats_is_refused(number):
    with pytest.raises(LoadError, match="number"):
        Tokenizer.from_str(document([number]))
