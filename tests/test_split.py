import itertools
import random

import pytest
import regex
import tiktoken
from tiktoken_ext import openai_public
from tokenizers import Regex, pre_tokenizers

from tests.support.regex_samples import random_texts
from tests.support.texts import hard_strings
from tokweb import spec
from tokweb.errors import SettingError
from tokweb.split import pieces
from tokweb.unicode import patterns

ENCODINGS = {"gpt2": "r50k_base", "cl100k": "cl100k_base", "o200k": "o200k_base"}
SHORT = ["".join(chars) for n in range(1, 5) for chars in itertools.product("aS1 \n'/", repeat=n)]
TEXTS = [*hard_strings(200, 3), *random_texts(random.Random(3), 200), "▁a▁▁b c  ▁", "1²Ⅷ一23"]


@pytest.fixture
def published(monkeypatch):
    """The pattern of one of tiktoken's encodings, without downloading its ranks."""
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *_, **__: {})
    return lambda rule: getattr(openai_public, ENCODINGS[rule])()["pat_str"]


@pytest.mark.parametrize("rule", ENCODINGS)
def test_rule_equals_the_published_pattern_on_every_short_string(rule, published):
    # In tiktoken's engine $ is the very end, which `regex` spells \Z.
    pattern = regex.compile(published(rule).replace("$", r"\Z"))
    for text in [*SHORT, "1234567", "I'LL don't"]:
        assert pieces(text, rule) == pattern.findall(text)


@pytest.mark.parametrize("rule", ENCODINGS)
def test_rule_cuts_where_tiktoken_does(rule, published):
    # With every stretch of the texts as a token, each of tiktoken's words is one token.
    texts = [text[:24] for text in TEXTS]
    stretches = (
        text[start:end].encode()
        for text in texts
        for start, end in itertools.combinations(range(len(text) + 1), 2)
    )
    tokens = dict.fromkeys([*(bytes([byte]) for byte in range(256)), *stretches])
    ranks = {token: rank for rank, token in enumerate(tokens)}
    encoding = tiktoken.Encoding(
        rule, pat_str=published(rule), mergeable_ranks=ranks, special_tokens={}
    )
    for text in texts:
        assert pieces(text, rule) == [encoding.decode([id]) for id in encoding.encode(text)]


def reference_stage(stage):
    match stage:
        case spec.Split(pattern, "MergedWithNext"):
            return pre_tokenizers.Split(Regex(pattern.source), "merged_with_next")
        case spec.Split(pattern, "Isolated"):
            return pre_tokenizers.Split(Regex(pattern.source), "isolated")
        case spec.Digits(individual_digits):
            return pre_tokenizers.Digits(individual_digits)
        case spec.WhitespaceSplit():
            return pre_tokenizers.WhitespaceSplit()


@pytest.mark.parametrize(
    "rules",
    [*zip(patterns.RULES), ("digits", "gpt2"), ("whitespace", "digit-runs", "metaspace"), ()],
    ids="+".join,
)
def test_rules_cut_as_their_pre_tokenizers_do_in_the_reference(rules):
    stages = [reference_stage(stage) for rule in rules for stage in patterns.RULES[rule]]
    reference = pre_tokenizers.Sequence(stages)
    for text in filter(None, TEXTS):
        words = pieces(text, *rules)
        assert words == [word for word, _ in reference.pre_tokenize_str(text)]
        assert "whitespace" in rules or "".join(words) == text


@pytest.mark.parametrize(
    ("rule", "reference"),
    [
        ("gpt2", pre_tokenizers.ByteLevel(add_prefix_space=False)),
        ("metaspace", pre_tokenizers.Metaspace(prepend_scheme="never")),
    ],
)
def test_rule_cuts_where_the_stage_of_that_name_does(rule, reference):
    for text in TEXTS:
        cut = [text[start:end] for _, (start, end) in reference.pre_tokenize_str(text)]
        assert pieces(text, rule) == cut


@pytest.mark.parametrize("rule", patterns.RULES)
def test_empty_text_has_no_pieces_and_a_lone_surrogate_is_kept(rule):
    assert pieces("", rule) == []
    assert "".join(pieces("a\ud83d1𐐀", rule)) == "a\ud83d1𐐀"


@pytest.mark.parametrize("rule", patterns.RULES)
@pytest.mark.slow
def test_a_million_spaces_or_letters_are_cut_without_stalling(rule):
    assert pieces("a" * 1_000_000, rule) == ["a" * 1_000_000]
    kept = "".join(pieces(" " * 1_000_000 + "a", rule))
    assert len(kept) == (1 if rule == "whitespace" else 1_000_001)


@pytest.mark.parametrize("rule", ["gpt-2", ["gpt2"]])
def test_an_unknown_rule_is_refused_with_the_known_ones(rule):
    with pytest.raises(SettingError, match="not a split rule: use whole, gpt2, cl100k"):
        pieces("", rule)


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="not bytes"):
        pieces(b"text", "gpt2")


def test_space_marker_cuts_before_the_marker_and_nowhere_else():
    assert pieces("x▁a b▁c", "space-marker") == ["x", "▁a b", "▁c"]
    assert pieces("x▁a b▁c", "metaspace") == ["x", "▁a", " b", "▁c"]
