"""The round trip's verdict and changes, as the page asks for them."""

import json

import pytest

from tests.page.client import BERT, Client
from tests.support.analysis_inputs import reference
from tokweb.page import round_trip


def decoded_by(name, text):
    theirs = reference(name)
    ids = theirs.encode(text, add_special_tokens=False).ids
    return theirs.decode(ids, skip_special_tokens=False)


def decoded_parts(client, sequence=0):
    blocks = max(1, client.ask("round_trip.verdict")["blocks"][sequence])
    asked = client.ask("round_trip.decoded_blocks", start=0, end=blocks, sequence=sequence)
    return [part for block in asked for part in block]


def count_all(client):
    while not (counts := client.ask("round_trip.count_more"))["complete"]:
        pass
    return dict(counts["stages"])


def test_line_ends_between_rows_are_no_changes():
    text = "one two\r\nthree\n\nfour\r"
    client = Client(BERT, text, batch=True)
    verdict = client.ask("round_trip.verdict")
    assert (verdict["exact"], verdict["counts"]) == ([True], {"stages": [], "complete": True})
    assert decoded_parts(client) == [{"text": text}]
    exported = json.loads(client.ask("export.result"))
    assert exported["round_trip"] == {
        "exact": True,
        "decoded": text,
        "decoded_pair": None,
        "tokens_cut": 0,
    }
    client.type(text)
    assert client.ask("round_trip.verdict")["exact"] == [False]


def test_a_pair_s_second_text_is_decoded_and_counts_in_the_download():
    client = Client(BERT, "one two", "Café", max_length=5)
    second = decoded_by(BERT, "Café")
    assert "".join(part["text"] for part in decoded_parts(client, 1)) == second == "cafe"
    trip = json.loads(client.ask("export.result"))["round_trip"]
    assert trip == {"exact": False, "decoded": "one two", "decoded_pair": second, "tokens_cut": 1}


def test_the_changes_of_a_batch_are_placed_in_the_whole_text():
    lines = ["🙂 a", "plain", "Café  b", "🙂 a"]
    text = "\r\n".join(lines)
    client = Client(BERT, text, batch=True)
    parts = decoded_parts(client)
    expected = "\r\n".join(decoded_by(BERT, line) for line in lines)
    assert "".join(part["text"] for part in parts) == expected
    assert "".join(part.get("was", part["text"]) for part in parts) == text
    changes = client.ask("round_trip.changes", start=0, end=99)
    assert [change["was"] for change in changes] == ["🙂", "C", "é", " ", "🙂"]
    for change in changes:
        start, end = change["place"]["units"]
        assert text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == change["was"]


def test_a_change_in_the_second_text_is_listed_after_those_of_the_first():
    client = Client(BERT, "a B c D", "e F")
    assert client.ask("round_trip.verdict")["counts"]["stages"] == [["lowercased", 3]]
    changes = client.ask("round_trip.changes", start=1, end=9)
    assert [(each["place"]["sequence"], each["was"]) for each in changes] == [(0, "D"), (1, "F")]
    client.type("a", "F")
    assert client.ask("round_trip.verdict")["exact"] == [True, False]


@pytest.mark.parametrize("batch", [False, True])
def test_a_rare_stage_is_found_once_a_long_text_is_counted(batch):
    rows = round_trip.SHORT_TEXT // 8
    text = "Many words\n" * rows + "a 𓀀"
    client = Client(BERT, text, batch=batch)
    counts = client.ask("round_trip.verdict")["counts"]
    assert not counts["complete"]
    assert sum(count for _, count in counts["stages"]) == round_trip.FIRST_CHANGES
    (block,) = client.ask("round_trip.decoded_blocks", start=0, end=1)
    shown = "".join(part.get("was", part["text"]) for part in block)
    assert len(shown) >= 1000
    assert text.startswith(shown)
    stages = count_all(client)
    assert (stages["lowercased"], stages["unknown token"]) == (rows, 1)
    (rare,) = client.ask("round_trip.changes", start=0, end=9, stage="unknown token")
    assert rare["place"]["span"] == [len(text) - 1, len(text)]


@pytest.mark.parametrize(
    ("text", "pair", "settings", "tokens", "rows"),
    [
        ("a b c d e", None, {"max_length": 7}, 0, 0),
        ("a b c d e", None, {"max_length": 4, "pad_to": 9, "pad_token": "[PAD]"}, 3, 1),
        ("a b c d e", None, {"max_length": 4, "special_tokens": False}, 1, 1),
        ("a", "b c d e", {"max_length": 6}, 2, 1),
        ("a b c\nd\ne f g h", None, {"max_length": 4, "batch": True}, 3, 2),
    ],
)
def test_the_verdict_says_what_truncation_cut(text, pair, settings, tokens, rows):
    verdict = Client(BERT, text, pair, **settings).ask("round_trip.verdict")
    assert (verdict["tokens_cut"], verdict["rows_cut"]) == (tokens, rows)
