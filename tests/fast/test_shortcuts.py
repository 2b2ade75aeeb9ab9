"""Each shortcut gives what the plain algorithm gives. Thresholds are lowered so that all fire."""

import base64
import json
import random
import unicodedata
import warnings
from functools import partial
from itertools import product

import pytest
from tokenizers.pre_tokenizers import ByteLevel

from tests.support import random_pipelines, real_files, texts
from tests.support.analysis_inputs import random_cases
from tests.support.documents import BYTE_TOKENS, added, bpe, characters
from tests.support.reference import assert_same, both, fields, outcome
from tests.unicode.reference import build_charsmap
from tokweb import Tokenizer, spec
from tokweb.analysis import round_trip
from tokweb.fast import added_tokens, blocks, wide_words
from tokweb.fast.byte_cuts import byte_cutter
from tokweb.fast.models import bpe as bpe_module
from tokweb.fast.models import pair_ranks
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.models import build_model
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


@pytest.mark.slow
@pytest.mark.parametrize("before_normalizing", [True, False])
def test_blocks_give_what_the_whole_text_does(monkeypatch, before_normalizing):
    in_blocks = 0
    for seed in range(400):
        rng = random.Random(seed)
        document = random_pipelines.document(rng) | {"truncation": None, "post_processor": None}
        stages = [rng.choice(FIRST_STAGES), *filter(None, [document["pre_tokenizer"]])]
        document["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": stages}
        with warnings.catch_warnings(action="ignore"):
            tok = outcome(partial(Tokenizer.from_str, json.dumps(document)))
        if isinstance(tok, Exception) or tok.pipeline._seams.keep_offsets != before_normalizing:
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


def test_origins_in_arrays_give_what_lists_do(monkeypatch):
    compared = 0
    for tok, text in random_cases(17, pipelines=300, texts=5):
        results = []
        for size in (1000, 0):
            monkeypatch.setattr("tokweb.unicode.alignment.LONG_TEXT", size)
            results.append(
                outcome(lambda t=tok, x=text: (t.encode(x).offsets, round_trip(t, x).changes))
            )
        assert repr(results[0]) == repr(results[1]), text
        compared += not isinstance(results[0], Exception)
    assert compared > 800


@pytest.mark.slow
def test_blocks_under_a_charsmap_encode_as_the_whole_text_does(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 0)
    rng = random.Random(11)
    # U+0600 joins the character after it into a cluster, and U+0301 the one before.
    letters = "ab., \u0600\u0301\x01"
    in_blocks = 0
    for _ in range(200):
        keys = ["".join(rng.choices(letters, k=rng.randint(1, 2))) for _ in range(3)]
        rules = {key.encode(): rng.choice(["", "a", " ", "b.", "\u0600"]) for key in keys}
        blob = base64.b64encode(build_charsmap(rules)).decode()
        marks = {"type": "Metaspace", "replacement": "▁"}
        marks["prepend_scheme"] = rng.choice(["always", "first"])
        stages = [rng.choice(FIRST_STAGES[:3]), marks]
        ours, theirs = both(
            {
                "normalizer": {"type": "Precompiled", "precompiled_charsmap": blob},
                "pre_tokenizer": {"type": "Sequence", "pretokenizers": stages},
                "model": characters(letters + "▁"),
            }
        )
        in_blocks += ours.pipeline._seams.keep_words
        for _ in range(10):
            text = "".join(rng.choices([*letters, ". ", ", "], k=12))
            expected = outcome(lambda theirs=theirs, text=text: fields(theirs.encode(text)))
            if not isinstance(expected, BaseException):
                assert fields(ours.encode(text)) == expected, (rules, text)
    assert in_blocks > 100


def test_text_longer_than_a_batch_is_encoded_whole(monkeypatch):
    monkeypatch.setattr("tokweb.fast.pipeline.BATCH_SIZE", 3000)
    for name in ("gpt2", "t5-small"):
        document = json.loads(real_files.tokenizer_json(name).read_bytes())
        assert_same(*both(document), texts.english()[:20_000])


def test_an_edit_changes_few_blocks():
    text = texts.english()
    edited = text[:5000] + "zorbling " + text[5000:]
    before, after = ({t[a:b] for a, b in blocks.blocks(t, 0, len(t))} for t in (text, edited))
    assert len(before) > 100
    assert len(after - before) <= 3


@pytest.mark.slow
def test_words_cut_between_characters_merge_as_the_whole_does(monkeypatch):
    monkeypatch.setattr(wide_words, "WIDE_WORD", 0)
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
            cuts += len(byte_cutter(model["vocab"])([word])[0]) - 1
    assert cuts > 2000


def test_added_tokens_found_by_one_regex_are_the_references(monkeypatch):
    monkeypatch.setattr(added_tokens, "REGEX_COST_PER_CHARACTER", 0)
    rng = random.Random(16)
    letters, by_regex = "a\n|(\\", 0
    for _ in range(200):
        contents = {"".join(rng.choices(letters, k=rng.randint(1, 4))) for _ in range(5)}
        tokens = [
            added(content, normalized=rng.random() < 0.3, special=rng.random() < 0.3)
            for content in sorted(contents)
        ]
        ours, theirs = both({"model": characters(letters), "added_tokens": tokens})
        ours.encode_special_tokens = theirs.encode_special_tokens = rng.random() < 0.2
        for _ in range(10):
            assert_same(ours, theirs, "".join(rng.choices(letters, k=20)))
        by_regex += "_whole_tokens" in vars(ours.pipeline._raw_matcher)
    assert by_regex > 100


@pytest.mark.slow
def test_a_batch_encodes_as_its_texts_do_alone():
    batches = 0
    for seed in range(150):
        rng = random.Random(seed)
        document = json.dumps(random_pipelines.document(rng) | {"padding": None})
        inputs = [random_pipelines.text(rng) for _ in range(6)]
        inputs += [(inputs[0], inputs[1]), inputs[2]]
        with warnings.catch_warnings(action="ignore"):
            load = partial(Tokenizer.from_str, document)
            pairs = [item if isinstance(item, tuple) else (item,) for item in inputs]
            alone = [outcome(lambda p=p, load=load: fields(load().encode(*p))) for p in pairs]
            if not any(isinstance(result, Exception) for result in alone):
                assert list(map(fields, load().encode_batch(inputs))) == alone, seed
                batches += 1
    assert batches > 80


def test_pairs_learned_on_demand_merge_as_in_the_reference(monkeypatch):
    monkeypatch.setattr(bpe_module, "FEW_MERGES", 0)
    monkeypatch.setattr(pair_ranks, "MOST_LEARNED", 20)
    rng = random.Random(12)
    on_demand = 0
    for _ in range(200):
        tokens, merges = list("abc"), []
        for _ in range(rng.randint(1, 30)):
            # Short tokens are often made in several ways, and a pair may be listed twice.
            merges.append(tuple(rng.choices([t for t in tokens if len(t) < 4], k=2)))
            tokens.append("".join(merges[-1]))
        rng.shuffle(merges)
        ours, theirs = both({"model": bpe("?abc", merges, unk_token="?")})
        on_demand += not ours.pipeline.model._pair_ranks.absent
        for size in (2, 5, 20, 200):
            assert_same(ours, theirs, "".join(rng.choices("aabbcx", k=size)))
    assert on_demand == 200


def test_words_cut_at_signs_merge_as_the_whole_does():
    rng = random.Random(13)
    letters, cuts = "ab▁.(1。", 0
    for _ in range(300):
        tokens, merges = rng.sample(letters, 6), []
        for _ in range(rng.randrange(10)):
            merges.append(tuple(rng.choices(tokens, k=2)))
            tokens.append("".join(merges[-1]))
        unknown = {"unk_token": rng.choice(["<u>", "1"]), "fuse_unk": rng.random() < 0.5}
        unknown["byte_fallback"] = rng.random() < 0.5
        model = bpe([unknown["unk_token"], *BYTE_TOKENS[:128], *tokens], merges, **unknown)
        ours, theirs = both({"model": model})
        scores = {token: -rng.randrange(4) for token in tokens if rng.random() < 0.9}
        scored = Tokenizer(spec.Spec(model=spec.ScoredBpe(model["vocab"], scores, **unknown)))
        for _ in range(10):
            word = "".join(rng.choices(letters + "x海", k=rng.randint(1, 12)))
            assert ours.encode(word).ids == theirs.encode(word).ids
            whole = build_model(scored.spec.model).tokenize(word)
            assert scored.encode(word).ids == [token.id for token in whole]
            if ours.pipeline.model.cuts:
                cuts += len(ours.pipeline.model.cuts.at_signs(word)) - 1
    assert cuts > 2000


@pytest.mark.parametrize("flags", list(product([False, True], repeat=4)))
def test_berts_normalizer_in_one_pass_equals_the_references(flags):
    names = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
    normalizer = {"type": "BertNormalizer", **dict(zip(names, flags, strict=True))}
    # The last four are marks that stripping keeps, so their order shows.
    letters = "aÉİΣ \t\x01海한\u0301\u0323\u0f73\u1b44\u302e\U0001d16d\U0001e944"
    shown = letters + unicodedata.normalize("NFD", letters + letters.lower())
    pair = both({"normalizer": normalizer, "model": characters(shown)})
    rng = random.Random(14)
    for _ in range(150):
        assert_same(*pair, "".join(rng.choices(letters[: rng.choice([12, 16])], k=8)))


def test_berts_split_of_long_ascii_equals_the_references():
    letters = "".join(map(chr, range(128)))
    pair = both({"pre_tokenizer": {"type": "BertPreTokenizer"}, "model": characters(letters)})
    assert_same(*pair, "".join(random.Random(15).choices(letters, k=3000)))


@pytest.mark.parametrize("name", ["gpt2", "llama2", "bert-base-uncased", "t5-small"])
def test_offsets_are_right_on_long_words_and_runs_of_spaces(name):
    document = json.loads(real_files.tokenizer_json(name).read_bytes())
    assert_same(*both(document), "ab" * 10_000 + " " * 20_000 + "海鸥" * 5000)
