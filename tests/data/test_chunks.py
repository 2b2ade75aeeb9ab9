import json
import random
from itertools import pairwise

import pytest
import regex

import tokweb
from tests.support import analysis_inputs, documents, texts
from tokweb.data import chunks as module
from tokweb.errors import EncodeError, SettingError

REAL = ["gpt2", "bert-base-uncased", "t5-small", "llama2", "all-MiniLM-L6-v2"]


def by_character(text):
    """One token for each code point, so that a count is a length."""
    return tokweb.Tokenizer.from_str(json.dumps({"model": documents.characters(text)}))


def cut(text, max_length, **options):
    return [chunk.text for chunk in tokweb.chunks(by_character(text), text, max_length, **options)]


def document():
    hard = " ".join(texts.hard_strings(40, seed=17))
    return "\n\n".join([texts.english()[:2000], texts.multilingual()[-2500:], hard])


def reference_count(name, text):
    reference = analysis_inputs.reference(name)
    if reference.truncation or reference.padding:
        reference = type(reference).from_str(reference.to_str())
        reference.no_truncation()
        reference.no_padding()
    return [len(encoding) for encoding in reference.encode_batch(text)]


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize(("max_length", "overlap"), [(12, 0), (200, 0), (48, 16)])
def test_chunks_fit_by_the_reference_and_cover_the_text(name, max_length, overlap):
    text = document()
    found = tokweb.chunks(analysis_inputs.real(name), text, max_length, overlap=overlap)
    assert [chunk.count for chunk in found] == reference_count(name, [c.text for c in found])
    assert max(chunk.count for chunk in found) <= max_length
    assert all(chunk.text == text[slice(*chunk.span)] for chunk in found)
    assert (found[0].span[0], found[-1].span[1]) == (0, len(text))
    for (start, end), (next_start, next_end) in pairwise(chunk.span for chunk in found):
        assert start < next_start <= end < next_end
    shared = [text[after.span[0] : before.span[1]] for before, after in pairwise(found)]
    [template] = reference_count(name, [""])
    assert max(reference_count(name, shared)) <= overlap + template
    assert sum(map(bool, shared)) > len(shared) * 0.8 if overlap else not any(shared)


@pytest.mark.parametrize(
    ("text", "max_length", "expected"),
    [
        ("", 5, []),
        ("short", 5, ["short"]),
        ("One.\n\nTwo. Three four.", 18, ["One.\n\n", "Two. Three four."]),
        ("One.\r\n \r\nTwo. Three four.", 18, ["One.\r\n \r\n", "Two. Three four."]),
        ("One two. Three four five", 20, ["One two. ", "Three four five"]),
        ('He said "no." Then he left', 20, ['He said "no." ', "Then he left"]),
        ("One. Two\nthree four", 15, ["One. ", "Two\nthree four"]),
        ("a = 1\nb = 2 + 3", 12, ["a = 1\n", "b = 2 + 3"]),
        ("pi is 3.14159", 10, ["pi is ", "3.14159"]),
        ("a 10\xa0km", 6, ["a ", "10\xa0km"]),
        ("今天下雨。明天晴天。", 8, ["今天下雨。", "明天晴天。"]),
        ("ab cd\n\nef", 5, ["ab cd", "\n\nef"]),
        ("abcdefg", 3, ["abc", "def", "g"]),
        ("ae\u0301e\u0301", 2, ["a", "e\u0301", "e\u0301"]),
        ("a\r\nb", 2, ["a", "\r\n", "b"]),
        ("x👩\u200d👩\u200d👧y", 5, ["x", "👩\u200d👩\u200d👧", "y"]),
        ("x👩\u200d👩\u200d👧y", 4, ["x", "👩\u200d👩\u200d", "👧y"]),
    ],
)
def test_cuts_prefer_paragraphs_then_sentences_then_words(text, max_length, expected):
    assert cut(text, max_length) == expected


def test_an_overlap_starts_at_a_word():
    assert cut("aa bb cc dd ee", 9, overlap=4) == ["aa bb cc ", "cc dd ee"]


def test_a_grapheme_is_cut_only_when_it_cannot_fit_alone():
    tok, reference = analysis_inputs.real("gpt2"), analysis_inputs.reference("gpt2")
    rng = random.Random(3)
    pieces = [
        "👩\u200d👩\u200d👧",
        "🇯🇵",
        "👍🏽",
        "e\u0301",
        "\r\n",
        " \u0301",
        "한",
        "a",
        " ",
        ". ",
    ]
    for _ in range(150):
        text, max_length = "".join(rng.choices(pieces, k=12)), rng.randrange(4, 16)
        ends = {chunk.span[1] for chunk in tokweb.chunks(tok, text, max_length)}
        for grapheme in regex.finditer(r"\X", text):
            if ends.intersection(range(grapheme.start() + 1, grapheme.end())):
                assert len(reference.encode(grapheme[0])) > max_length


@pytest.mark.slow
def test_chunks_fit_and_join_back_with_random_pipelines():
    checked = 0
    for tok, text in analysis_inputs.random_cases(seed=17, pipelines=120, texts=2):
        tok.no_truncation()
        tok.no_padding()
        max_length = tok.num_special_tokens_to_add(False) + 6
        try:
            found = tokweb.chunks(tok, text * 3, max_length)
        except (EncodeError, SettingError):
            continue
        assert "".join(chunk.text for chunk in found) == text * 3
        assert all(len(tok.encode(chunk.text)) == chunk.count <= max_length for chunk in found)
        checked += len(found) > 1
    assert checked > 50


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["a", " ", "\n", "\u0301", "a b. ", "#\n\n" + "word " * 30])
def test_the_text_encoded_grows_linearly(unit, monkeypatch):
    encoded, plain = [], module.own_encoding
    monkeypatch.setattr(module, "own_encoding", lambda t, s: encoded.append(len(s)) or plain(t, s))
    totals = []
    for size in (3_000, 24_000):
        cut("x" + unit * (size // len(unit)), 100)
        totals.append(sum(encoded))
        encoded.clear()
    assert totals[1] < 10 * totals[0]


def test_what_cannot_work_is_refused():
    bert, gpt2 = analysis_inputs.real("bert-base-uncased"), analysis_inputs.real("gpt2")
    with pytest.raises(SettingError, match="the template alone adds 2 tokens"):
        tokweb.chunks(bert, "text", 2)
    with pytest.raises(SettingError, match=r"overlap \(6\) must be below the 6 tokens"):
        tokweb.chunks(bert, "text", 8, overlap=6)
    with pytest.raises(SettingError, match="'😀', at index 2, needs 2 tokens"):
        tokweb.chunks(gpt2, "ab😀", 1)
    with pytest.raises(EncodeError, match="index 300"):
        tokweb.chunks(gpt2, "a " * 150 + "\ud800", 8)


def test_chunks_print_and_draw_their_text_as_text():
    text = "<b>\x1b[2J one"
    found = tokweb.chunks(by_character(text), text, 8)
    assert repr(found) == "2 chunks\n  0:8  8 tokens  '<b>\\x1b[2J '\n  8:11  3 tokens  'one'"
    assert "&lt;b&gt;" in found._repr_html_()
