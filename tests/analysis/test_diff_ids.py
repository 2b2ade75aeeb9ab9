"""The given ids come from `tokenizers`, with the fault applied there."""

import json
import unicodedata

import numpy as np
import pytest
import tokenizers

import tokweb
from tests.support.analysis_inputs import document, random_cases, real, reference, with_config
from tokweb.analysis import diff_ids
from tokweb.analysis.diff_ids import search

BERT = "bert-base-uncased"
TEXT = "Héllo Wörld, the ﬁrst cafe\u0301"


def names(diff):
    return [cause.name for cause in diff.causes]


def edited(name, edit=dict):
    changed = document(name)
    edit(changed)
    return tokenizers.Tokenizer.from_str(json.dumps(changed))


def test_the_same_ids_have_no_index_and_no_cause():
    ids = reference(BERT).encode(TEXT).ids
    for spelling in (ids, np.array(ids), np.array([ids], dtype=float), iter(ids)):
        diff = diff_ids(real(BERT), TEXT, spelling)
        assert (diff.same, diff.index, diff.causes) == (True, None, ())


@pytest.mark.parametrize(
    ("name", "typed", "add_special", "expected"),
    [
        (BERT, TEXT, False, ["special tokens missing"]),
        (BERT, f"[CLS]{TEXT}[SEP]", True, ["special tokens doubled"]),
        (BERT, f"{TEXT}[SEP]", True, ["special tokens doubled"]),
        (BERT, f"[CLS]{TEXT}", False, ["special tokens missing"]),
        ("gpt2", f"<|endoftext|>{TEXT}", True, ["special tokens added"]),
        ("gpt2", f" {TEXT}", True, ["prefix space added"]),
        ("gpt2", TEXT.lower(), True, ["lowercased"]),
        ("gpt2", f"{TEXT}\n", True, ["whitespace changed"]),
        *(
            ("gpt2", unicodedata.normalize(form, TEXT), True, ["unicode normalized"])
            for form in ("NFC", "NFD", "NFKC", "NFKD")
        ),
        ("t5-small", TEXT.lower(), False, ["lowercased", "special tokens missing"]),
        (
            "roberta-base",
            " " + unicodedata.normalize("NFKC", TEXT).lower(),
            False,
            ["prefix space added", "lowercased", "unicode normalized", "special tokens missing"],
        ),
    ],
)
def test_faults_in_the_call_are_named(name, typed, add_special, expected):
    given = reference(name).encode(typed, add_special_tokens=add_special).ids
    assert names(diff_ids(real(name), TEXT, given)) == expected


def drop_prepend(file):
    del file["normalizer"]["normalizers"][0]


def as_metaspace(file):
    once = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": False}
    file.update(normalizer=None, pre_tokenizer=once)


@pytest.mark.parametrize(
    ("name", "edit", "expected"),
    [
        ("llama2", drop_prepend, "prefix space missing"),
        ("llama2", as_metaspace, "prefix space missing"),
        ("gpt2", lambda f: f["pre_tokenizer"].update(add_prefix_space=True), "prefix space added"),
        (BERT, lambda f: f["normalizer"].update(lowercase=False), "not lowercased"),
        (BERT, lambda f: f["normalizer"].update(strip_accents=False), "accents kept"),
        (
            "bert-base-cased",
            lambda f: f["normalizer"].update(strip_accents=True),
            "accents stripped",
        ),
        ("t5-small", lambda f: f.update(normalizer=None), "not unicode normalized"),
        ("ModernBERT-base", lambda f: f.update(added_tokens=[]), "added tokens ignored"),
    ],
)
def test_faults_in_the_pipeline_are_named(name, edit, expected):
    text = f"{TEXT}</s>Next   <|endoftext|>one"
    assert names(diff_ids(real(name), text, edited(name, edit).encode(text).ids)) == [expected]


def test_typed_special_tokens_treated_as_text_and_the_reverse():
    tok, theirs, text = real("gpt2"), edited("gpt2"), "a<|endoftext|>b"
    matched = theirs.encode(text).ids
    theirs.encode_special_tokens = True
    assert names(diff_ids(tok, text, theirs.encode(text).ids)) == ["special tokens as text"]
    tok.encode_special_tokens = True
    assert names(diff_ids(tok, text, matched)) == ["special tokens matched"]


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(("pad_token", "pad_id"), [("[PAD]", 0), ("[SEP]", 102)])
def test_padding_and_truncation_alone_and_together(side, pad_token, pad_id):
    tok, theirs = real(BERT), edited(BERT)
    theirs.enable_padding(direction=side, pad_id=pad_id, pad_token=pad_token, length=20)
    (cause,) = diff_ids(tok, TEXT, theirs.encode(TEXT).ids).causes
    assert (
        cause.detail == f"The ids were padded to 20 on the {side}, with '{pad_token}' ({pad_id})."
    )
    theirs.enable_truncation(6, direction=side)
    assert names(diff_ids(tok, TEXT, theirs.encode(TEXT).ids)) == ["truncation", "padding"]
    theirs.no_padding()
    (cause,) = diff_ids(tok, TEXT, theirs.encode(TEXT).ids).causes
    assert cause.detail == f"The ids were cut to 6 tokens, losing some on the {side}."


def test_slicing_the_ids_is_one_cause_though_it_loses_the_last_special_token():
    diff = diff_ids(real(BERT), TEXT, reference(BERT).encode(TEXT).ids[:5])
    assert (diff.index, names(diff)) == (5, ["truncation"])


def test_labels_padded_with_a_negative_id():
    diff = diff_ids(real(BERT), TEXT, reference(BERT).encode(TEXT).ids + [-100] * 3)
    assert names(diff) == ["padding"]
    assert diff.given_tokens[-1] is None


def test_a_runtime_that_ignores_what_the_file_stores():
    name, long = "all-MiniLM-L6-v2", "word " * 200
    theirs = edited(name, lambda file: file.update(padding=None, truncation=None))
    assert names(diff_ids(real(name), TEXT, theirs.encode(TEXT).ids)) == ["padding missing"]
    assert names(diff_ids(real(name), long, theirs.encode(long).ids)) == ["truncation missing"]
    for text in (TEXT, long):
        bare = reference(name).encode(text, add_special_tokens=False).ids
        assert names(diff_ids(real(name), text, bare)) == ["special tokens missing"]


@pytest.mark.parametrize(
    ("name", "pair", "tokens", "expected"),
    [
        ("gpt2", None, "Say Ġhel lo", ["split otherwise"]),
        ("gpt2", None, "S ay Ġhello <|endoftext|>", ["split otherwise", "special tokens added"]),
        ("llama2", None, "<s> ▁Say ▁h <0x65> ll o", ["split otherwise"]),
        (BERT, None, "[CLS] say hell ##o [SEP] [PAD] [PAD]", ["split otherwise", "padding"]),
        (BERT, "hello", "[CLS] say hello [SEP] hell ##o [SEP]", ["split otherwise"]),
        (BERT, None, "[CLS] say hell o [SEP]", []),
        ("gpt2", None, "Say Ġhel lo lo", []),
    ],
)
def test_ids_that_spell_the_text_with_other_tokens_are_split_otherwise(
    name, pair, tokens, expected
):
    ids = list(map(reference(name).token_to_id, tokens.split()))
    assert names(diff_ids(real(name), "Say hello", ids, pair=pair)) == expected


def test_where_no_cause_fits_none_is_given():
    tok, theirs = real("gpt2"), reference("gpt2")
    diff = diff_ids(tok, "Say hello", theirs.encode("Say goodbye").ids)
    assert (diff.index, diff.span, diff.causes) == (1, (3, 9), ())
    assert not diff.same_text
    assert diff.complete
    assert "No known cause" in repr(diff)
    assert diff_ids(tok, "Say hello", []).causes == ()
    assert not diff_ids(tok, "Say hello", [4_000_000]).same_text


def test_an_equally_good_cause_is_an_alternative():
    name, text = "t5-small", "x y"
    never = edited(
        name, lambda f: f["pre_tokenizer"]["pretokenizers"][1].update(prepend_scheme="never")
    )
    diff = diff_ids(real(name), "x", never.encode("x").ids)
    assert names(diff) == ["prefix space missing"]
    assert [[cause.name for cause in other] for other in diff.alternatives] == [["truncation"]]
    assert diff_ids(real(name), text, never.encode(text).ids).alternatives == ()


def test_a_search_that_was_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(search, "CHARACTER_BUDGET", 0)
    diff = diff_ids(real("gpt2"), TEXT, reference("gpt2").encode(" " + TEXT.lower()).ids)
    assert (diff.causes, diff.complete) == ((), False)


def test_a_pair():
    given = reference("roberta-base").encode("one", "two", add_special_tokens=False).ids + [1] * 3
    diff = diff_ids(real("roberta-base"), "One", given, pair="Two")
    assert names(diff) == ["lowercased", "special tokens missing", "padding"]


@pytest.mark.parametrize(
    ("name", "first", "second", "add_special", "expected"),
    [
        (BERT, "[CLS]one", "two", True, "special tokens doubled"),
        (BERT, "[CLS][CLS]one", "two", True, "special tokens doubled"),
        (BERT, "[CLS]one[SEP]", "[CLS]two[SEP]", True, "special tokens doubled"),
        (BERT, "[CLS]one[SEP]", "[CLS]two[SEP]", False, "special tokens added"),
        (BERT, "[CLS]one", "two[SEP]", False, "special tokens missing"),
        (BERT, "[MASK][CLS]one[SEP]", "two[SEP]", False, "special tokens added"),
        ("roberta-base", "<s>one</s>", "two</s>", False, "special tokens missing"),
        ("gpt2", "one<|endoftext|>", "two", True, "special tokens added"),
        ("gpt2", "<|endoftext|><|endoftext|>one", "two", True, "special tokens doubled"),
    ],
)
def test_special_tokens_around_a_pair_are_not_called_padding(
    name, first, second, add_special, expected
):
    given = reference(name).encode(first, second, add_special_tokens=add_special).ids
    assert names(diff_ids(real(name), "one", given, pair="two")) == [expected]


def test_a_doubled_bos_is_likelier_than_left_padding_but_a_long_run_is_not():
    ids = reference("gpt2").encode(TEXT).ids
    diff = diff_ids(real("gpt2"), TEXT, [50256] * 2 + ids)
    assert names(diff) == ["special tokens doubled"]
    assert [[cause.name for cause in other] for other in diff.alternatives] == [["padding"]]
    assert names(diff_ids(real("gpt2"), TEXT, [50256] * 5 + ids)) == ["padding"]


def test_a_pair_cut_in_any_way():
    tok, theirs, texts = real(BERT), edited(BERT), ("a b c d e f", "g h i j k")
    cut = [theirs.encode(*texts).ids[:size] for size in (4, 10)]
    for strategy in ("longest_first", "only_first", "only_second"):
        for side in ("left", "right"):
            theirs.enable_truncation(11, strategy=strategy, direction=side)
            cut.append(theirs.encode(*texts).ids)
    for given in cut:
        assert names(diff_ids(tok, texts[0], given, pair=texts[1])) == ["truncation"]
    tok.enable_truncation(11)
    given = reference(BERT).encode(*texts).ids
    assert names(diff_ids(tok, texts[0], given, pair=texts[1])) == ["truncation missing"]


def test_the_pipeline_that_transformers_builds_comes_ahead_of_coincidences():
    tok = with_config("flan-t5-small")
    assert names(diff_ids(tok, "Hello </s>", [8774, 1, 1])) == ["transformers pipeline"]
    assert names(diff_ids(tok, "Hello </s>", [8774, 1, 1, 0])) == [
        "transformers pipeline",
        "padding",
    ]
    assert names(diff_ids(tok, "Hello", [8774, 1, 1])) == ["special tokens doubled"]


def test_the_model_sees_a_long_word_once_for_each_spelling(monkeypatch):
    text, seen, encode = "ab" * 1500, [], search.own_encoding
    monkeypatch.setattr(
        search, "own_encoding", lambda t, word: seen.append(word) or encode(t, word)
    )
    given = reference("gpt2").encode(f" {text}\n").ids
    assert names(diff_ids(real("gpt2"), text, given)) == [
        "prefix space added",
        "whitespace changed",
    ]
    assert [word for word in seen if len(word) > 1] == [text, f"Ġ{text}"]


@pytest.mark.slow
def test_a_real_fault_is_found_for_any_pipeline():
    differing = 0
    for tok, text in random_cases(seed=4, pipelines=100, texts=2):
        for typed, add_special in ((text.lower(), True), (" " + text, False)):
            try:
                given = tok.encode(typed, add_special_tokens=add_special).ids
            except tokweb.TokwebError:
                continue
            diff = diff_ids(tok, text, given)
            assert diff.same == (given == tok.encode(text).ids)
            assert diff.same or 1 <= len(diff.causes) <= 2, (tok.spec, text, typed)
            differing += not diff.same
    assert differing > 100


@pytest.mark.parametrize(
    ("ids", "error"),
    [("1, 2", TypeError), ([1.5], tokweb.TokwebError), ([[1], [2]], tokweb.TokwebError)],
)
def test_what_is_not_one_row_of_ids_is_refused(ids, error):
    with pytest.raises(error):
        diff_ids(real("gpt2"), "a", ids)
