import json
from html.parser import HTMLParser

import pytest
import tokenizers

import tokweb
from tests.support import real_files, texts

MARKUP = "<img/src=x/onerror=alert(1)>\"'&amp;</span><script>"
VIEWS = {
    "show": tokweb.show,
    "encode": lambda tok, text: tok.encode(text),
    "round_trip": tokweb.round_trip,
    "explain": tokweb.explain,
    "diff_ids": lambda tok, text: tokweb.diff_ids(tok, text, [10**9, *tok.encode(text).ids]),
    "compare": lambda tok, text: tokweb.compare({MARKUP: tok, "same": tok}, text),
    "summary": lambda tok, text: tokweb.summary(tok),
    "lint": lambda tok, text: tokweb.lint(tok),
}


class Drawn(HTMLParser):
    """A view as a browser would parse it. Only plain, balanced, inline-styled markup passes."""

    def __init__(self, result):
        super().__init__()
        self.html, self.open, self.pieces, self.titles = result._repr_html_(), [], [], []
        self.feed(self.html)
        self.close()
        assert not self.open
        self.text = "".join(self.pieces)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        assert tag in ("div", "span", "table", "tbody", "tr", "th", "td")
        assert attrs.keys() <= ({"style", "title"} if self.open else {"class"})
        # The theme's own text colour is the only one that reads on both backgrounds.
        assert not any(rule.startswith("color") for rule in attrs.get("style", "").split(";"))
        self.open.append(tag)
        self.titles += filter(None, [attrs.get("title")])

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.pieces.append(data)


@pytest.fixture(scope="module")
def real():
    names = ("gpt2", "bert-base-uncased", "t5-small")
    return {name: tokweb.load(real_files.tokenizer_json(name)) for name in names}


@pytest.fixture(scope="module")
def bert(real):
    return real["bert-base-uncased"]


@pytest.mark.parametrize("view", VIEWS)
def test_markup_in_text_tokens_and_names_stays_text(view):
    reference = tokenizers.Tokenizer(tokenizers.models.WordLevel({MARKUP: 0}, MARKUP))
    reference.normalizer = tokenizers.normalizers.Replace("x", MARKUP)
    reference.add_special_tokens([MARKUP])
    reference.enable_padding(length=4, pad_token=MARKUP)
    config = json.dumps({"pad_token": MARKUP, "eos_token": MARKUP}).encode()
    tok = tokweb.load(
        {"tokenizer.json": reference.to_str().encode(), "tokenizer_config.json": config}
    )
    assert "<img/src=x/onerror" in Drawn(VIEWS[view](tok, MARKUP + " x")).text


@pytest.mark.parametrize("view", VIEWS)
def test_hard_and_empty_text_draws_with_nothing_hidden(real, view):
    for tok in real.values():
        for text in ["", " ", "\u202eevil\x1b[0m\x00", *texts.hard_strings(10, seed=6)]:
            result = VIEWS[view](tok, text)
            assert not set(Drawn(result).text + repr(result)) & set("\u202e\x1b\x00\ufeff")
            assert " at 0x" not in repr(result)
            if view in ("summary", "lint"):
                break


@pytest.mark.parametrize("view", ["show", "encode", "round_trip", "explain", "compare"])
@pytest.mark.parametrize("text", [texts.english()[:30_000], "Ab" * 3000], ids=["prose", "word"])
def test_long_input_is_cut_short_with_a_note(real, view, text):
    for tok in real["gpt2"], real["t5-small"]:
        drawn = Drawn(VIEWS[view](tok, text))
        assert len(drawn.html) < 300_000
        assert "Cut short" in drawn.text or " more" in drawn.text


def test_each_token_has_the_references_id_beneath_it(bert):
    reference = tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json("bert-base-uncased")))
    expected = reference.encode("Unaffable?", "Yes.")
    pairs = [str(x) for pair in zip(expected.tokens, expected.ids, strict=True) for x in pair]
    for result in bert.encode("Unaffable?", "Yes."), tokweb.show(bert, "Unaffable?", "Yes."):
        drawn = Drawn(result)
        assert drawn.pieces[-len(pairs) :] == pairs
        assert "characters {} to {}".format(*expected.offsets[2]) in drawn.titles[2]


def test_show_spells_spaces_and_partial_characters(real):
    assert Drawn(tokweb.show(real["gpt2"], " a海")).text.endswith("·a257‹E6›‹B5›38184‹B7›115")


def test_padding_and_truncation_are_told(bert):
    tok = tokweb.Tokenizer(bert.spec)
    tok.enable_truncation(4)
    tok.enable_padding(length=7)
    text = Drawn(tok.encode("one two three")).text
    assert "3 of the tokens are padding · truncated, with 1 overflow window" in text


def test_the_round_trip_names_its_culprits(real, bert):
    text = Drawn(tokweb.round_trip(bert, "A café")).text
    assert all(part in text for part in ("Changed", "lowercased", "A → a", "accent stripped"))
    assert Drawn(tokweb.round_trip(real["gpt2"], "A café")).text.startswith("Exact")


def test_an_explanation_has_the_models_own_steps(real):
    merges = json.loads(real_files.tokenizer_json("gpt2").read_bytes())["model"]["merges"]
    rank = merges.index("h e")
    assert f"h + e (rank {rank})" in Drawn(tokweb.explain(real["gpt2"], "he")).text


def test_a_difference_in_ids_shows_its_place_and_cause(bert):
    text = Drawn(tokweb.diff_ids(bert, "hello", [101, 7592])).text
    assert all(part in text for part in ("index 2", "[SEP]102", "end", "special tokens missing"))
    assert Drawn(tokweb.diff_ids(bert, "hello", [101, 7592, 102])).text.startswith("Same")
