"""`Encoding.pad`, `truncate` and `merge`, and `post_process`, equal the reference."""

import copy
import json
import pickle
import random
import warnings
from collections import Counter
from functools import partial

import pytest
import tokenizers

import tokweb
from tests.support import random_pipelines
from tests.support.reference import fields, outcome

SIDES = ("left", "right")
WRAPS_WINDOWS_OF_WINDOWS = 335


def edited(library, tok, seed):
    """Encodings after a few random edits, which are the same for the same seed."""
    rng = random.Random(seed)
    pool = []
    for _ in range(2):
        texts = [random_pipelines.text(rng, 8) for _ in range(rng.choice([1, 1, 2]))]
        pool.append(tok.encode(*texts, add_special_tokens=rng.random() < 0.5))
    for _ in range(3):
        one, other, special = rng.choice(pool), rng.choice([None, *pool]), rng.random() < 0.8
        # Windows multiply with each edit.
        if sum(len(encoding.overflowing) for encoding in pool) > 12:
            break
        assert one.offsets is not None  # What was read before an edit must not linger.
        match rng.choice(["pad", "truncate", "merge", "post_process", "process", "number"]):
            case "pad":
                one.pad(rng.randrange(12), direction=rng.choice(SIDES), pad_id=3, pad_type_id=2)
            case "truncate":
                one.truncate(rng.randrange(8), rng.choice([0, 0, 1]), rng.choice(SIDES))
            case "merge":
                parts = rng.choices(pool, k=rng.randrange(4))
                pool.append(library.Encoding.merge(parts, growing_offsets=special))
            case "post_process":
                pool.append(tok.post_process(one, other, special))
            case "process" if tok.post_processor is not None:
                pool.append(tok.post_processor.process(one, other, special))
            case "number":
                one.set_sequence_id(0)
    return pool


def check(seed):
    document = random_pipelines.document(rng := random.Random(seed))
    document |= {"normalizer": None, "added_tokens": []}
    document["model"] |= {"byte_fallback": False}
    if rng.random() < 0.5:
        document["truncation"] = None
    results = []
    for library in (tokweb, tokenizers):
        tok = library.Tokenizer.from_str(json.dumps(document))
        pool = outcome(partial(edited, library, tok, seed))
        results.append(
            outcome(lambda pool=pool: [*map(fields, pool)]) if type(pool) is list else pool
        )
    ours, theirs = results
    if isinstance(theirs, BaseException):
        assert isinstance(ours, tokweb.TokwebError), seed
        return "failed"
    assert ours == theirs, seed
    return "same"


@pytest.mark.slow
def test_random_edits_equal_the_reference():
    with warnings.catch_warnings(action="ignore"):
        endings = Counter(map(check, [*range(150), WRAPS_WINDOWS_OF_WINDOWS]))
    assert endings["same"] > 100


@pytest.fixture
def tok():
    return tokweb.builders.whitespace(["a", "b", "c", "[UNK]"])


def test_an_edit_leaves_copies_and_inputs_alone(tok):
    encoding = tok.encode("a b c")
    twin, merged = copy.copy(encoding), tokweb.Encoding.merge([encoding, encoding])
    encoding.truncate(1)
    assert (encoding.ids, twin.ids, merged.ids) == ([0], [0, 1, 2], [0, 1, 2] * 2)


def test_an_edited_encoding_pickles(tok):
    merged = tokweb.Encoding.merge([tok.encode("a b"), tok.encode("c c")])
    merged.truncate(3)
    merged.pad(4)
    assert merged.offsets == [(0, 1), (2, 3), (3, 4), (0, 0)]
    assert fields(pickle.loads(pickle.dumps(merged))) == fields(merged)


def test_thousands_of_encodings_merge(tok):
    merged = tokweb.Encoding.merge(tok.encode_batch(["a b"] * 3000))
    assert (len(merged), merged.offsets[-1], merged.overflowing) == (6000, (8999, 9000), [])
