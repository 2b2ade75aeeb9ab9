import json
import random
import warnings
from functools import partial

import pytest

from tests.support import random_pipelines
from tests.support.reference import outcome
from tokweb import Tokenizer
from tokweb.pipeline.models import build_model
from tokweb.pipeline.pipeline import Pipeline


@pytest.mark.slow
def test_random_pipelines_give_the_words_of_the_plain_one():
    compared = 0
    for seed in range(300):
        rng = random.Random(seed)
        document = random_pipelines.document(rng) | {"added_tokens": []}
        with warnings.catch_warnings(action="ignore"):
            tok = outcome(partial(Tokenizer.from_str, json.dumps(document)))
        if isinstance(tok, Exception):
            continue
        plain = Pipeline(tok.spec, build_model(tok.spec.model))
        for text in (random_pipelines.text(rng) for _ in range(6)):
            segments = outcome(partial(plain.segments, text, False))
            if not isinstance(segments, Exception):
                expected = [word for segment in segments for word in segment.pieces]
                assert tok.pipeline.words(text, False) == expected, (seed, text)
                assert "" not in expected
                compared += 1
    assert compared > 1000
