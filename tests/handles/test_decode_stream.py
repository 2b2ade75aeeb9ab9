"""`DecodeStream` gives the reference's pieces, in linear time."""

import copy
import json
import pickle
import random
import warnings
from functools import partial

import pytest
import tokenizers

import tokweb
from tests.support import random_pipelines, real_files, texts
from tests.support.documents import BYTE_TOKENS, numbered
from tests.support.reference import both, outcome
from tokweb import decoders, models, pre_tokenizers
from tokweb.pipeline.pipeline import Pipeline


def pieces(library, tok, steps, **options):
    """What each step gives, up to the first that fails."""
    stream, found = library.decoders.DecodeStream(**options), []
    for step in steps:
        piece = outcome(partial(stream.step, tok, step))
        if isinstance(piece, BaseException):
            assert library is tokenizers or isinstance(piece, tokweb.TokwebError)
            return [*found, "failed"]
        found.append(piece)
    return found


def assert_same(ours, theirs, steps, **options):
    expected = pieces(tokenizers, theirs, steps, **options)
    assert pieces(tokweb, ours, steps, **options) == expected, (steps, options)


def random_steps(rng, ids):
    """Long runs of a few ids, so that text is held back for many steps."""
    steps = []
    for _ in range(4):
        steps += rng.choices(rng.choices(ids, k=rng.choice([1, 2, 9])), k=rng.choice([1, 3, 25]))
    return [[step, rng.choice(ids)] if rng.random() < 0.03 else step for step in steps]


@pytest.mark.slow
def test_random_decoders_equal_the_reference():
    for seed in range(150):
        document = random_pipelines.document(rng := random.Random(seed)) | {"normalizer": None}
        # The reference's BPEDecoder panics when no token is left for it.
        if "BPEDecoder" in json.dumps(document["decoder"]):
            continue
        with warnings.catch_warnings(action="ignore"):
            ours, theirs = both(document)
        ids = range(ours.get_vocab_size() + 2)
        prompt = rng.choices(ids, k=rng.choice([0, 0, 3]))
        skip = rng.random() < 0.5
        assert_same(ours, theirs, random_steps(rng, ids), ids=prompt, skip_special_tokens=skip)


def small(library, kind):
    """The ids below 256 are bytes, then come `a` and `<pad>`."""
    d = library.decoders
    spelled = pre_tokenizers.ByteLevel.alphabet() if kind == "byte-level" else BYTE_TOKENS
    tok = library.Tokenizer(library.models.WordLevel(numbered([*spelled, "▁a", "<pad>"])))
    tok.add_special_tokens(["<pad>"])
    llama = [d.Replace("▁", " "), d.ByteFallback(), d.Fuse(), d.Strip(" ", 1)]
    tok.decoder = {"byte-level": d.ByteLevel(), "fallback": d.Sequence(llama), "ctc": d.CTC()}[kind]
    return tok


@pytest.mark.parametrize("kind", ["byte-level", "fallback", "ctc"])
def test_long_runs_of_held_bytes_equal_the_reference(kind):
    ours, theirs = small(tokweb, kind), small(tokenizers, kind)
    runs = [*(list(text.encode()) for text in "\ufffdé😀a "), [0xFF], [0x80], [0xE2], [256], [257]]
    rng = random.Random(0)
    for _ in range(60):
        steps = [id for run in rng.choices(runs, k=5) for id in run * rng.choice([1, 1, 20])]
        assert_same(ours, theirs, steps, skip_special_tokens=rng.random() < 0.5)


@pytest.mark.parametrize(
    ("kind", "run", "skip"),
    [
        *((kind, [256], False) for kind in ("byte-level", "fallback", "ctc")),
        *((kind, [0xFF], False) for kind in ("byte-level", "fallback")),
        *((kind, list("\ufffd".encode()), False) for kind in ("byte-level", "fallback")),
        ("fallback", [0xFF, 0x61], False),
        ("byte-level", [257], True),
        ("byte-level", [999], False),
        ("ctc", [257], False),
    ],
)
def test_each_step_decodes_only_a_few_ids(kind, run, skip, monkeypatch):
    sizes, decode = [], Pipeline.decode
    monkeypatch.setattr(
        Pipeline, "decode", lambda p, ids, s: sizes.append(len(ids)) or decode(p, ids, s)
    )
    steps = run * 600
    assert "failed" not in pieces(tokweb, small(tokweb, kind), steps, skip_special_tokens=skip)
    assert sum(sizes) < 25 * len(steps)


@pytest.mark.parametrize("name", ["gpt2", "bert-base-uncased", "llama2"])
def test_real_tokenizers_equal_the_reference(name):
    path = str(real_files.tokenizer_json(name))
    ours, theirs = tokweb.Tokenizer.from_file(path), tokenizers.Tokenizer.from_file(path)
    for text in texts.hard_strings(40, seed=1):
        ids = theirs.encode(text).ids
        assert_same(ours, theirs, ids, skip_special_tokens=True)
        assert_same(ours, theirs, ids[3:], ids=ids[:3])


@pytest.mark.parametrize(
    "fork", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_goes_its_own_way(fork):
    tok, stream = small(tokweb, "byte-level"), decoders.DecodeStream()
    assert stream.step(tok, 0xC3) is None
    assert (fork(stream).step(tok, 0xA9), stream.step(tok, 0xA8)) == ("é", "è")


def test_a_bad_argument_is_named():
    tok = tokweb.Tokenizer(models.WordLevel({"a": 0}))
    with pytest.raises(TypeError, match="Tokenizer first"):
        decoders.DecodeStream().step(0, tok)
    with pytest.raises(tokweb.TokwebError, match="-1"):
        decoders.DecodeStream().step(tok, -1)
