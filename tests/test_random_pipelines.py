"""Random components and options equal the reference, but for docs/compatibility.md's list."""

import json
import random
import warnings
from collections import Counter
from functools import partial

import pytest
import tokenizers

from tests.support import random_pipelines
from tests.support.reference import FIELDS, fields, outcome
from tokweb import LoadError, Tokenizer, TokwebError
from tokweb.errors import EncodeError

UNANCHORED = "inserts text ahead of the first character"


def compared_fields(model):
    # Byte fallback spells the affixes too, and the reference's offsets then leave the word.
    has_affix = model.get("continuing_subword_prefix") or model.get("end_of_word_suffix")
    spells_affix = has_affix and model.get("byte_fallback")
    return [name for name in FIELDS if not (spells_affix and name == "offsets")]


def encoded(tok, batch, names, options):
    return [fields(encoding, names) for encoding in tok.encode_batch(batch, **options)]


def compare(ours, theirs, context):
    """Returns how the case ended: both gave the same, both failed, or tokweb said why not."""
    if isinstance(ours, EncodeError) and UNANCHORED in str(ours):
        return "refused"
    if isinstance(theirs, BaseException):
        assert isinstance(ours, TokwebError), context
        return "failed"
    assert ours == theirs, context
    return "same"


def check_pipeline(seed):
    rng = random.Random(seed)
    document = random_pipelines.document(rng)
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        ours = outcome(partial(Tokenizer.from_str, json.dumps(document)))
    if warned or (isinstance(ours, LoadError) and UNANCHORED in str(ours)):
        assert all("`tokenizers`" in str(warning.message) for warning in warned), seed
        yield "refused"
        return
    theirs = outcome(partial(tokenizers.Tokenizer.from_str, json.dumps(document)))
    if isinstance(theirs, BaseException):
        assert isinstance(ours, LoadError), seed
        yield "failed"
        return
    assert ours.get_vocab() == theirs.get_vocab(), seed
    names = compared_fields(document["model"])
    for _ in range(12):
        ours.encode_special_tokens = theirs.encode_special_tokens = rng.random() < 0.2
        options = {"add_special_tokens": rng.random() < 0.7, "is_pretokenized": rng.random() < 0.15}
        texts = [random_pipelines.text(rng) for _ in range(rng.choice([1, 1, 2]))]
        if options["is_pretokenized"]:
            texts = [text.split("a") for text in texts]
        batch = [tuple(texts)] if len(texts) == 2 and rng.random() < 0.8 else texts
        results = [outcome(partial(encoded, tok, batch, names, options)) for tok in (ours, theirs)]
        yield compare(*results, (seed, batch, options))

        ids = rng.choices(list(range(theirs.get_vocab_size() + 2))[-120:], k=rng.randint(1, 6))
        skip = rng.random() < 0.5
        decoded = [outcome(partial(tok.decode, ids, skip)) for tok in (ours, theirs)]
        # With no token left the reference's BPEDecoder can panic, where tokweb gives "".
        if decoded[0] != "" or not isinstance(decoded[1], BaseException):
            yield compare(*decoded, (seed, ids, skip))


@pytest.mark.slow
def test_token_to_sequence_equals_the_reference_where_that_has_one_answer():
    compared = 0
    for seed in range(150):
        rng = random.Random(seed)
        document = json.dumps(random_pipelines.document(rng))
        texts = [random_pipelines.text(rng) for _ in range(rng.choice([1, 2]))]

        def sequences(library, document=document, texts=texts):
            encoding = library.from_str(document).encode(*texts)
            windows = [encoding, *encoding.overflowing]
            return [[w.token_to_sequence(at) for at in range(len(w) + 2)] for w in windows]

        with warnings.catch_warnings(action="error"):
            ours = outcome(partial(sequences, Tokenizer))
        if isinstance(ours, list):
            # Where a template makes the two texts' ranges overlap, a hash map's order decides.
            answers = [sequences(tokenizers.Tokenizer) for _ in range(12)]
            if all(answer == answers[0] for answer in answers):
                assert ours == answers[0], seed
                compared += 1
    assert compared > 90


@pytest.mark.parametrize(
    "first_seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(200, 1200, 200))]
)
def test_random_pipelines_equal_the_reference(first_seed):
    seeds = range(first_seed, first_seed + 200)
    endings = Counter(ending for seed in seeds for ending in check_pipeline(seed))
    assert endings["same"] > 0.85 * endings.total()
