"""One edit is made to a real file, and `tokenizers` confirms that the witness shows it."""

import json
import random
import unicodedata
from copy import deepcopy
from dataclasses import replace
from functools import cache
from itertools import pairwise, product

import pytest
import tokenizers

import tokweb
from tests.support.analysis_inputs import document, random_cases, real, reference
from tokweb.analysis import diff_tokenizers
from tokweb.analysis.diff_tokenizers import diffs_so_far
from tokweb.formats import gguf
from tokweb.pipeline.sentencepiece import BYTE_PIECES
from tokweb.unicode.patterns import CL100K, GPT2

BERT = "bert-base-uncased"
original = cache(document)


def swap_ids(one, other):
    def edit(file):
        vocab = file["model"]["vocab"]
        vocab[one], vocab[other] = vocab[other], vocab[one]

    return edit


def move_merge(file):
    merges = file["model"]["merges"]
    # "Ġvigil ant" now takes "ant" before "ant ly" can.
    merges.insert(2000, merges.pop(30_001))


def split_by(pattern):
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
    spell = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    steps = [split | {"invert": False}, spell | {"use_regex": False}]
    return lambda file: file.update(pre_tokenizer={"type": "Sequence", "pretokenizers": steps})


def replace_rare(file):
    file["normalizer"] = {"type": "Replace", "pattern": {"Regex": "[\u2e18]"}, "content": "?"}


def lower_a_score(file):
    file["model"]["vocab"][20_000][1] = -40.0


def edited(name, edit):
    file = dict(original(name))
    for key in ("normalizer", "pre_tokenizer", "post_processor", "added_tokens", "decoder"):
        file[key] = deepcopy(file[key])
    file["model"] = json.loads(json.dumps(file["model"]))
    edit(file)
    return json.dumps(file)


@pytest.mark.parametrize(
    ("name", "edit", "part"),
    [
        ("gpt2", swap_ids("Ġguiding", "Ġtheaters"), "vocabulary"),
        ("gpt2", swap_ids("ãĤ", "ðŁ"), "vocabulary"),
        (BERT, swap_ids("##ization", "##ments"), "vocabulary"),
        ("gpt2", move_merge, "merges"),
        ("gpt2", lambda file: file["model"]["merges"].pop(40_000), "merges"),
        ("t5-small", lower_a_score, "scores"),
        ("gpt2", replace_rare, "normalizer"),
        (BERT, lambda file: file["normalizer"].update(handle_chinese_chars=False), "normalizer"),
        ("gpt2", split_by(CL100K.replace("{1,3}+", "{1,3}")), "pre-tokenizer"),
        ("gpt2", split_by(GPT2.replace("|'ll", "")), "pre-tokenizer"),
        (BERT, lambda file: file["model"].update(max_input_chars_per_word=200), "model"),
        ("gpt2", lambda file: file["added_tokens"][0].update(lstrip=True), "added tokens"),
        (BERT, lambda file: file["added_tokens"][4].update(single_word=True), "added tokens"),
        (BERT, lambda file: file["added_tokens"][4].update(normalized=True), "added tokens"),
        (BERT, lambda file: file["post_processor"]["single"].pop(), "template"),
    ],
)
def test_one_edit_is_named_and_shown_by_a_short_text(name, edit, part):
    file = edited(name, edit)
    diff = diff_tokenizers(real(name), tokweb.Tokenizer.from_str(file))
    assert part in [difference.part for difference in diff.differences]
    assert not diff.same and len(diff.witness) <= (101 if part == "model" else 20)
    theirs = reference(name), tokenizers.Tokenizer.from_str(file)
    first, second = (tuple(tok.encode(diff.witness).ids) for tok in theirs)
    assert diff.ids == (first, second) and first != second


def test_a_faithful_gguf_has_only_its_corner_and_one_with_two_ids_swapped_is_caught(tmp_path):
    tok, path = real("gpt2"), tmp_path / "gpt2.gguf"
    tokweb.write_gguf(tok, path)
    diff = diff_tokenizers(tok, tokweb.load(path))
    assert (diff.same, diff.differences, diff.witness) == (False, (), None)
    assert [corner.name for corner in diff.corners] == ["new characters"]
    assert "same" not in repr(diff) and diff.corners[0].message in repr(diff)
    assert diff_tokenizers(tokweb.load(path), tokweb.load(path)).same
    wrong = tokweb.Tokenizer.from_str(edited("gpt2", swap_ids("Ġguiding", "Ġtheaters")))
    tokweb.write_gguf(wrong, path)
    assert diff_tokenizers(tok, tokweb.load(path)).witness in (" guiding", " theaters")


@pytest.mark.filterwarnings("ignore:the GGUF file")
@pytest.mark.parametrize("name", [BERT, "SmolLM2-135M-Instruct"])
def test_a_gguf_that_llama_cpp_runs_otherwise_gets_a_witness(name):
    converted = tokweb.load(gguf.write(real(name).spec))
    diff = diff_tokenizers(real(name), converted)
    assert tuple(reference(name).encode(diff.witness).ids) == diff.ids[0] != diff.ids[1]
    assert not unicodedata.combining(diff.witness[0])


def like_gemma(tokens, merges):
    vocab = {token: id for id, token in enumerate([*BYTE_PIECES, *tokens])}
    model = tokenizers.models.BPE(vocab, merges, byte_fallback=True)
    made = tokenizers.Tokenizer(model)
    made.normalizer = tokenizers.normalizers.Replace(" ", "▁")
    made.pre_tokenizer = tokenizers.pre_tokenizers.Split(" ", "merged_with_previous")
    made.add_tokens([tokenizers.AddedToken("bb", normalized=False)])
    return tokweb.Tokenizer.from_str(made.to_str())


def test_merges_and_scores_are_called_alike_only_where_every_word_agrees():
    rng = random.Random(5)
    words = ["".join(word) for size in range(1, 7) for word in product("ab ", repeat=size)]
    proven = 0
    for _ in range(40):
        tokens, merges = ["a", "b", "▁"], []
        for _ in range(rng.randint(2, 6)):
            merges.append(tuple(rng.choices(tokens, k=2)))
            tokens = list(dict.fromkeys([*tokens, "".join(merges[-1])]))
        ranked = like_gemma(tokens, merges)
        scored = tokweb.load(gguf.write(ranked.spec, lossy=True))
        if rng.random() < 0.5:
            scores = {token: rng.randrange(4) for token in scored.spec.model.scores}
            scored = tokweb.Tokenizer(
                replace(scored.spec, model=replace(scored.spec.model, scores=scores))
            )
        _, diff = next(diffs_so_far(ranked, scored))
        if not diff.parts_affecting_ids:
            proven += 1
            ids = ([each.ids for each in tok.encode_batch(words)] for tok in (ranked, scored))
            assert next(ids) == next(ids), merges
    assert 10 < proven < 40


def test_a_swapped_pair_template_is_shown_by_a_pair():
    def edit(file):
        slots = file["post_processor"]["pair"]
        slots[1]["Sequence"]["id"], slots[3]["Sequence"]["id"] = "B", "A"

    file = edited(BERT, edit)
    diff = diff_tokenizers(real(BERT), tokweb.Tokenizer.from_str(file))
    theirs = reference(BERT), tokenizers.Tokenizer.from_str(file)
    first, second = (tuple(tok.encode(*diff.pair_witness).ids) for tok in theirs)
    assert diff.ids == (first, second) and first != second
    assert diff.verdict == "The ids differ on the pair 'Hello' and 'world'."


def test_two_ways_of_writing_a_stage_are_the_same():
    def edit(file):
        file["post_processor"] = {
            "type": "BertProcessing",
            "cls": ["[CLS]", 101],
            "sep": ["[SEP]", 102],
        }
        file["normalizer"]["strip_accents"] = True

    assert diff_tokenizers(real(BERT), tokweb.Tokenizer.from_str(edited(BERT, edit))).same
    assert diff_tokenizers(
        real("gpt2"), tokweb.Tokenizer.from_str(edited("gpt2", split_by(GPT2)))
    ).same


def test_a_decoder_differs_without_a_witness():
    diff = diff_tokenizers(real(BERT), real(BERT).with_spec(decoders=None))
    assert [(each.part, each.affects_ids) for each in diff.differences] == [("decoder", False)]
    assert (diff.same, diff.witness) == (False, None)
    assert diff.verdict == "Every text gets the same ids."


def test_truncation_is_shown_by_a_text_one_token_too_long():
    tok = real(BERT)
    tok.enable_truncation(40)
    assert list(map(len, diff_tokenizers(tok, real(BERT)).ids)) == [40, 41]


@pytest.mark.slow
def test_any_two_pipelines_that_disagree_on_a_text_get_a_witness():
    cases = list(random_cases(seed=9, pipelines=60, texts=1))
    random.Random(9).shuffle(cases)
    shown = 0
    for (a, text), (b, _) in pairwise(cases):
        assert diff_tokenizers(a, a.with_spec()).same
        try:
            disagree = a.encode(text).ids != b.encode(text).ids
        except tokweb.TokwebError:
            continue
        if disagree:
            diff = diff_tokenizers(a, b)
            assert a.encode(diff.witness).ids != b.encode(diff.witness).ids
            assert all(line.isprintable() for line in repr(diff).split("\n"))
            shown += 1
    assert shown > 20
