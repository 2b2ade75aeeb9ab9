from itertools import pairwise

import pytest

import tokweb
from tests.support import texts
from tests.support.analysis_inputs import random_cases, real, reference
from tokweb import builders
from tokweb.analysis import compare
from tokweb.formats import gguf


def lined_up(comparison):
    return [
        (
            comparison.text[slice(*group.span)],
            [e.tokens[slice(*r)] for e, r in zip(comparison.entries, group.ranges, strict=True)],
            group.same_cuts,
        )
        for group in comparison.groups
    ]


def test_counts_are_the_reference_s_without_template_or_padding():
    names, text = ("gpt2", "bert-base-uncased", "t5-small"), texts.multilingual()[:4000]
    tokenizers = {name: real(name) for name in names}
    tokenizers["bert-base-uncased"].enable_padding(length=9000)
    for entry, unknown in zip(compare(tokenizers, text).entries, (None, 100, 2), strict=True):
        ids = reference(entry.name).encode(text, add_special_tokens=False).ids
        assert (list(entry.ids), entry.unknowns) == (ids, ids.count(unknown))
        assert entry.bytes_per_token == len(text.encode()) / len(ids)
        assert entry.exact == (entry.name == "gpt2")


def test_groups_meet_only_where_no_token_crosses():
    letters = list("abcd")
    one = builders.bpe([*letters, "ab"], [("a", "b")])
    other = builders.bpe([*letters, "bc"], [("b", "c")])
    comparison = compare([one, other], "dabcd")
    assert lined_up(comparison) == [
        ("d", [("d",), ("d",)], True),
        ("abc", [("ab", "c"), ("a", "bc")], False),
        ("d", [("d",), ("d",)], True),
    ]
    assert (comparison.same, comparison.index) == (False, 1)
    assert comparison.counts == {"tokenizer 1": 4, "tokenizer 2": 4}


def test_a_space_in_the_token_or_dropped_is_the_same_cut():
    comparison = compare([real("gpt2"), real("bert-base-uncased")], "the cat")
    assert lined_up(comparison)[1] == (" cat", [("Ġcat",), ("cat",)], True)


def test_a_marker_that_shares_a_character_is_no_cut_after_it():
    (group,) = compare([real("t5-small"), real("bert-base-uncased")], "你好").groups
    assert (group.ranges, group.same_cuts) == (((0, 2), (0, 2)), False)


def test_a_gguf_equals_its_source():
    tok = real("gpt2")
    assert compare([tok, tokweb.load(gguf.write(tok.spec))], texts.code()[:3000]).same


@pytest.mark.slow
def test_groups_hold_the_whole_text_and_each_token_once_for_any_pipelines():
    compared = 0
    for (one, text), (other, _) in pairwise(random_cases(seed=5, pipelines=200, texts=1)):
        try:
            comparison = compare([one, other], text)
        except tokweb.errors.EncodeError:
            continue
        groups = lined_up(comparison)
        assert "".join(source for source, _, _ in groups) == text
        for at, entry in enumerate(comparison.entries):
            assert tuple(t for _, sides, _ in groups for t in sides[at]) == entry.tokens
        compared += 1
    assert compared > 100


def test_fewer_than_two_tokenizers_are_refused():
    with pytest.raises(tokweb.TokwebError, match="at least two"):
        compare([real("gpt2")], "a")
    with pytest.raises(TypeError, match="list of tokenizers"):
        compare(real("gpt2"), "a")
    with pytest.raises(TypeError, match="not a tokweb Tokenizer"):
        compare([real("gpt2"), reference("gpt2")], "a")
