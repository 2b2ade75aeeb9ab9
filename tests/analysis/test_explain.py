import math

import pytest

import tokweb
from tests.support import real_files, texts
from tests.support.analysis_inputs import document, random_cases, real, reference
from tokweb import builders
from tokweb.analysis import explain
from tokweb.analysis.explain import explain_span


def replayed(word):
    """The symbols that are left after making the word's merges in order."""
    left = {at: (symbol, at + 1) for at, symbol in enumerate(word.symbols)}
    for merge in word.merges:
        first, middle = left[merge.start]
        second, end = left.pop(middle)
        assert (first, second, end) == (merge.left, merge.right, merge.end)
        left[merge.start] = merge.result, end
    return [symbol for symbol, _ in left.values()]


def assert_ends_in_encode(tok, text):
    explanation, encoding = explain(tok, text), tok.encode(text)
    assert explanation.ids == encoding.ids
    assert list(explanation.stages[-1].pieces) == encoding.tokens
    tokens = [token for word in explanation.words for token in word.tokens]
    skip = tok.encode_special_tokens
    assert [token.id for token in tokens] == tok.pipeline.ids(text, skip)
    assert [token.span for token in tokens] == tok.pipeline.offsets(text, skip)
    for word in explanation.words:
        spelled = [token.text for token in word.tokens]
        if word.method == "merges" and isinstance(tok.spec.model, tokweb.spec.Bpe):
            assert replayed(word) == spelled
        elif word.method == "merges":
            assert "".join(replayed(word)) == word.text
        elif word.method == "best path":
            assert "".join(step.piece for step in word.path) == word.text
        elif word.method == "longest match" and word.matches[-1].token is not None:
            assert [match.token for match in word.matches] == spelled
    return explanation


@pytest.mark.parametrize("name", ["gpt2", "bert-base-uncased", "t5-small", "llama2"])
def test_the_trace_ends_in_the_reference_s_ids(name):
    for text in [*texts.hard_strings(80, seed=2), texts.code()[:2000], ""]:
        assert assert_ends_in_encode(real(name), text).ids == reference(name).encode(text).ids


@pytest.mark.slow
def test_the_trace_ends_in_the_ids_of_encode_for_any_pipeline():
    cases = random_cases(seed=2, pipelines=250)
    methods = {word.method for case in cases for word in assert_ends_in_encode(*case).words}
    assert methods == {
        *("merges", "whole word", "longest match", "too long", "best path", "added token")
    }


def test_merges_by_score_carry_the_score():
    scores = {"a": -1.0, "b": -1.0, "ab": -2.0, "bb": -1.5, "abb": -9.0}
    vocab = {token: id for id, token in enumerate(["<unk>", *scores])}
    tok = tokweb.Tokenizer(tokweb.spec.Spec(tokweb.spec.ScoredBpe(vocab, scores, "<unk>")))
    (word,) = assert_ends_in_encode(tok, "abb?").words
    assert [(merge.result, merge.score) for merge in word.merges] == [("bb", -1.5), ("abb", -9.0)]
    assert [(token.text, token.steps) for token in word.tokens] == [
        ("abb", (0, 3)),
        ("<unk>", (3, 4)),
    ]


def test_a_sentencepiece_model_is_explained_too():
    tok = tokweb.load(real_files.hub_file("t5-small", "spiece.model"))
    for text in texts.hard_strings(40, seed=3):
        assert_ends_in_encode(tok, text)


def test_each_stage_shows_what_the_reference_s_stage_gives():
    tok, theirs, text = real("bert-base-uncased"), reference("bert-base-uncased"), "Héllo,  Zorb"
    tok.enable_truncation(4)
    tok.enable_padding(length=5)
    normal = theirs.normalizer.normalize_str(text)
    words = tuple(word for word, _ in theirs.pre_tokenizer.pre_tokenize_str(normal))
    assert [(stage.kind, stage.pieces) for stage in explain(tok, text).stages] == [
        ("input", (text,)),
        ("normalizer", (normal,)),
        ("pre-tokenizer", words),
        ("model", tuple(theirs.encode(text, add_special_tokens=False).tokens)),
        ("post-processor", tuple(theirs.encode(text).tokens)),
        ("truncation", ("[CLS]", "hello", ",", "[SEP]")),
        ("padding", ("[CLS]", "hello", ",", "[SEP]", "[PAD]")),
    ]


def test_a_rank_is_the_merge_s_place_in_the_file():
    listed = document("gpt2")["model"]["merges"]
    (word,) = explain(real("gpt2"), " tokenizers").words
    assert len(word.merges) == len(" tokenizers") - 2
    assert [listed[m.rank] for m in word.merges] == [f"{m.left} {m.right}" for m in word.merges]


def test_a_path_s_scores_are_the_file_s():
    scores = dict(document("t5-small")["model"]["vocab"])
    (word,) = explain(real("t5-small"), "Unbelievable海").words
    assert [step.known for step in word.path] == [True, True, False]
    for step in word.path:
        assert math.isclose(step.score, scores.get(step.piece, min(scores.values()) - 10))


def test_a_dead_end_shows_the_matches_that_were_thrown_away():
    tok = builders.wordpiece(["[UNK]", "[CLS]", "[SEP]", "u", "un", "##ab"])
    (word,) = explain(tok, "unabx").words
    assert [token.text for token in word.tokens] == ["[UNK]"]
    assert [(match.rest, match.token) for match in word.matches] == [
        ("unabx", "un"),
        ("##abx", "##ab"),
        ("##x", None),
    ]


def test_neighbouring_spans_hold_each_token_once():
    for tok, text in random_cases(seed=3, pipelines=120):
        spans = [(0, len(text) // 2), (len(text) // 2, len(text))] if len(text) > 1 else []
        parts = [explain_span(tok, text, span, float) for span in spans or [(0, len(text))]]
        found = [token.id for part in parts for word in part.words for token in word.tokens]
        assert found == tok.pipeline.ids(text, tok.encode_special_tokens)
