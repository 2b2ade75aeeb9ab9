"""Each shortcut gives what the plain algorithm gives. Thresholds are lowered so that all fire."""

import json
import random
import warnings
from functools import partial

import pytest
from tokenizers.pre_tokenizers import ByteLevel

from tests.support import random_pipelines, real_files, texts
from tests.support.documents import bpe
from tests.support.reference import assert_same, both, fields, outcome
from tokweb import Tokenizer
from tokweb.pipeline import blocks, byte_alphabet, words
from tokweb.pipeline.byte_cuts import byte_cutter
from tokweb.unicode.patterns import CL100K, GPT2, O200K
from tokweb.unicode.regex import compile_pattern

ATOMS = [
    r"\.",
    ",",
    " ",
    "a",
    r"\s",
    r"\S",
    "[^a]",
    r"\w",
    "(?!a)",
    r"(?!\S)",
    "(?= )",
    "(?<=a)",
    "$",
]
FIRST_STAGES = [
    {"type": "Whitespace"},
    {"type": "WhitespaceSplit"},
    {"type": "BertPreTokenizer"},
    {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": False},
    {"type": "Split", "pattern": {"Regex": CL100K}, "behavior": "Isolated", "invert": False},
]


def random_pattern(rng, depth=2):
    def part():
        atom = f"(?:{random_pattern(rng, depth - 1)})" if depth and rng.random() < 0.2 else None
        atom = atom or rng.choice(ATOMS)
        is_assertion = atom[0] == "$" or atom[:3] in ("(?!", "(?=", "(?<")
        return atom + ("" if is_assertion else rng.choice(["", "", "?", "*", "+", "++"]))

    options = ["".join(part() for _ in range(rng.randint(1, 3))) for _ in range(rng.randint(1, 3))]
    return "|".join(options)


def test_a_text_cut_at_a_seam_is_split_as_the_whole_is():
    rng = random.Random(8)
    seams = 0
    for _ in range(1500):
        regex = outcome(partial(compile_pattern, random_pattern(rng) + "| "))
        if isinstance(regex, Exception) or not regex.has_seam(".", " "):
            continue
        seams += 1
        for _ in range(20):
            left, right = ("".join(rng.choices("a., \n", k=rng.randrange(4))) for _ in "lr")
            apart = regex.isolate(left + ".") + regex.isolate(" " + right)
            assert apart == regex.isolate(f"{left}. {right}")
    assert seams > 150


@pytest.mark.parametrize("source", [GPT2, CL100K, O200K])
def test_the_usual_patterns_have_seams(source):
    assert compile_pattern(source).has_seam(".", " ")


def test_blocks_encode_as_the_whole_text_does(monkeypatch):
    in_blocks = 0
    for seed in range(400):
        rng = random.Random(seed)
        document = random_pipelines.document(rng) | {"truncation": None, "post_processor": None}
        stages = [rng.choice(FIRST_STAGES), *filter(None, [document["pre_tokenizer"]])]
        document["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": stages}
        with warnings.catch_warnings(action="ignore"):
            tok = outcome(partial(Tokenizer.from_str, json.dumps(document)))
        if isinstance(tok, Exception) or not tok.engine._allows_blocks:
            continue
        in_blocks += 1
        for _ in range(10):
            text = rng.choice([". ", ", "]).join(random_pipelines.text(rng, 4) for _ in range(5))
            results = []
            for size in (0, 1000):
                monkeypatch.setattr(blocks, "BLOCK_SIZE", size)
                result = outcome(lambda tok=tok, text=text: fields(tok.encode(text)))
                results.append(type(result) if isinstance(result, Exception) else result)
            assert results[0] == results[1], (seed, text)
    assert in_blocks > 80


def test_an_edit_changes_few_blocks():
    text = texts.english()
    edited = text[:5000] + "zorbling " + text[5000:]
    before, after = ({t[a:b] for a, b in blocks.blocks(t, 0, len(t))} for t in (text, edited))
    assert len(before) > 100
    assert len(after - before) <= 3


def test_words_cut_between_characters_merge_as_the_whole_does(monkeypatch):
    monkeypatch.setattr(words, "WIDE_WORD", 0)
    rng = random.Random(9)
    letters, alphabet = "a é海鸥か😀", sorted(ByteLevel.alphabet())
    stage = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    cuts = 0
    for _ in range(200):
        merges = []
        for _ in range(rng.randrange(1, 8)):
            symbols = list(byte_alphabet.spell("".join(rng.choices(letters, k=3))))
            for _ in range(rng.randrange(len(symbols))):
                at = rng.randrange(len(symbols) - 1)
                merges.append(tuple(symbols[at : at + 2]))
                symbols[at : at + 2] = ["".join(merges[-1])]
        rng.shuffle(merges)
        used = "".join(map("".join, merges))
        known = [char for char in alphabet if char in used or rng.random() < 0.97]
        known += [byte_alphabet.spell(rng.choice(letters))]
        model = bpe(known, merges, ignore_merges=rng.random() < 0.5)
        pair = both({"model": model, "pre_tokenizer": stage | {"use_regex": False}})
        for _ in range(10):
            word = "".join(rng.choices(letters, k=rng.randint(1, 10)))
            assert_same(*pair, word)
            cuts += len(byte_cutter(model["vocab"])(word)) - 1
    assert cuts > 2000


@pytest.mark.parametrize("name", ["gpt2", "llama2", "bert-base-uncased", "t5-small"])
def test_offsets_are_right_on_long_words_and_runs_of_spaces(name):
    document = json.loads(real_files.tokenizer_json(name).read_bytes())
    assert_same(*both(document), "ab" * 10_000 + " " * 20_000 + "海鸥" * 5000)
