"""BPE dropout: the odds of each result against `tokenizers`, and where it must not apply."""

import json
import pickle
import random
from collections import Counter

import pytest
import tokenizers

import tokweb
from tests.support.chat_templates import CHATML, EXAMPLE, conversation
from tokweb import PreTrainedTokenizerFast, Tokenizer

MERGES = [("a", "b"), ("b", "c"), ("a", "a"), ("ab", "c"), ("a", "bc"), ("aa", "b"), ("abc", "ab")]
VOCAB = {token: id for id, token in enumerate(dict.fromkeys([*"abc", *map("".join, MERGES)]))}
TEXT = "The rules of the game are the rules of the house. " * 3


def example(dropout):
    document = json.loads((EXAMPLE / "tokenizer.json").read_bytes())
    document["model"]["dropout"] = dropout
    return Tokenizer.from_str(json.dumps(document))


@pytest.fixture(autouse=True)
def seeded():
    state = random.getstate()
    random.seed(0)
    yield
    random.setstate(state)


@pytest.mark.parametrize(
    ("word", "dropout"), [("abcab", 0.1), ("abcab", 0.5), ("aaabc", 0.3), ("aabcabc", 0.7)]
)
def test_each_result_is_as_likely_as_in_the_reference(word, dropout):
    model = tokenizers.models.BPE(VOCAB, MERGES, dropout=dropout, ignore_merges=True)
    theirs = tokenizers.Tokenizer(model)
    ours = Tokenizer.from_str(theirs.to_str())
    size = 8000
    found, expected = (
        Counter(tuple(row.ids) for row in tok.encode_batch([word] * size)) for tok in (ours, theirs)
    )
    # The reference cannot be seeded. Chance passes six standard deviations once in 500 million.
    for ids in found.keys() | expected.keys():
        assert abs(found[ids] - expected[ids]) <= 6 * (found[ids] + expected[ids]) ** 0.5, ids


@pytest.mark.parametrize("dropout", [0.0, 1.0])
def test_the_certain_cases_equal_the_reference(dropout):
    ours = example(dropout)
    theirs = tokenizers.Tokenizer.from_str(ours.to_str())
    for texts, as_words in ((["é😀 the </s>", TEXT], False), ([TEXT.split(), ["é", ""]], True)):
        found, expected = (tok.encode(*texts, is_pretokenized=as_words) for tok in (ours, theirs))
        for detail in ("ids", "tokens", "offsets", "word_ids", "type_ids"):
            assert getattr(found, detail) == getattr(expected, detail)


def test_every_call_draws_again_and_a_seed_repeats_it():
    tok = example(0.3)
    wrapped = PreTrainedTokenizerFast(tokenizer_object=tok)

    def draws():
        random.seed(1)
        rows = [tok.encode(TEXT), tok.encode(TEXT), *tok.encode_batch([TEXT] * 2)]
        return [*(row.ids for row in rows), *wrapped([TEXT] * 2)["input_ids"]]

    assert draws() == draws()
    assert len(set(map(tuple, draws()))) == 6


def test_details_that_are_read_later_belong_to_the_ids():
    tok = example(0.5)
    rows = [tok.encode(TEXT, add_special_tokens=False) for _ in range(5)]
    for row in [*rows, *pickle.loads(pickle.dumps(rows))]:
        assert row.tokens == list(map(tok.id_to_token, row.ids))
        spelled = [tok.decode([id]).strip() for id in row.ids]
        assert [TEXT[start:end].strip() for start, end in row.offsets] == spelled
        assert len(row.word_ids) == len(row.ids)


def test_it_can_be_turned_off_and_is_still_saved():
    tok = example(1.0)
    tok.applies_dropout = False
    assert pickle.loads(pickle.dumps(tok)).encode(TEXT).ids == example(None).encode(TEXT).ids
    assert json.loads(tok.to_str())["model"]["dropout"] == 1


TALK = conversation(TEXT, TEXT)
ONE_ANSWER = {
    "explain": lambda tok: [t.id for word in tokweb.explain(tok, TEXT).words for t in word.tokens],
    "round_trip": lambda tok: str(tokweb.round_trip(tok, TEXT)),
    "diff_ids": lambda tok: str(tokweb.diff_ids(tok, TEXT, example(None).encode(TEXT).ids)),
    "compare": lambda tok: str(tokweb.compare({"one": tok, "two": tok}, TEXT)),
    "audit": lambda tok: str(tokweb.audit(tok, [{"text": TEXT}])),
    "chunks": lambda tok: str(list(tokweb.chunks(tok, TEXT, 16))),
    "vectors": lambda tok: [
        case.ids for case in tokweb.vectors(PreTrainedTokenizerFast(tokenizer_object=tok))
    ],
    "render_chat": lambda tok: tokweb.render_chat(tok, TALK, template=CHATML).labels,
    "mask": lambda tok: dict(
        PreTrainedTokenizerFast(tokenizer_object=tok, chat_template=CHATML).apply_chat_template(
            TALK, return_assistant_tokens_mask=True
        )
    ),
}


@pytest.mark.parametrize("name", ONE_ANSWER)
def test_what_needs_one_answer_runs_without_it_and_says_so(name):
    tok = example(1.0)
    with pytest.warns(UserWarning, match="dropout"):
        found = ONE_ANSWER[name](tok)
    assert found == ONE_ANSWER[name](example(None))
    assert tok.applies_dropout
