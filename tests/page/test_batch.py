"""A batch on the page: its padding and its limits."""

import json

import pytest
from tokenizers import Tokenizer

from tests.page.client import Client
from tests.site.references import EXAMPLE
from tokweb.page import batch
from tokweb.page.passages import MAX_ROWS

PADDINGS = [
    ({"pad_longest": True}, {}),
    ({"pad_multiple": 8}, {"pad_to_multiple_of": 8}),
    ({"pad_to": 5, "pad_side": "left"}, {"length": 5, "direction": "left"}),
    ({"pad_to": 5, "pad_multiple": 4}, {"length": 5, "pad_to_multiple_of": 4}),
]


@pytest.fixture(scope="module")
def client():
    return Client()


@pytest.mark.parametrize("max_length", [None, 9])
@pytest.mark.parametrize(("settings", "theirs"), PADDINGS)
def test_rows_are_padded_as_the_reference_pads_a_batch(
    client, monkeypatch, settings, theirs, max_length
):
    monkeypatch.setattr(batch, "_ROWS_AT_ONCE", 2)
    # The line with most characters is not the one with most tokens.
    lines = ["the the the the", "", "a", "a", "𓀀𓀁𓀂𓀃𓀄"]
    reference = Tokenizer.from_file(str(EXAMPLE))
    reference.enable_padding(pad_id=reference.token_to_id("!"), pad_token="!", **theirs)
    if max_length:
        reference.enable_truncation(max_length)
    expected = [each.ids for each in reference.encode_batch(lines)]
    overview = client.encode(
        "\n".join(lines), batch=True, pad_token="!", max_length=max_length, **settings
    )
    assert json.loads(client.ask("export.ids")) == expected
    assert overview["all_tokens"] == sum(map(len, expected))
    assert client.ask("grid_shape", row=1)["columns"] == max(map(len, expected))


@pytest.mark.parametrize(
    ("text", "pair", "settings"),
    [
        ("\n" * 30_000 + "1 " * 900, None, {"pad_longest": True}),
        ("\n" * 30_000 + "1 " * 900, None, {"pad_multiple": 2}),
        ("\n" * 30_000, "1 " * 900, {"pad_longest": True}),
        ("\n" * 30_000, None, {"pad_to": 601, "pad_multiple": 600}),
        ("\n" * 30_000, None, {"pad_multiple": 1000}),
    ],
    ids=["longest", "multiple", "second text", "rounded up", "wide multiple"],
)
def test_padding_past_the_limit_is_refused_before_the_batch_is_encoded(
    client, monkeypatch, text, pair, settings
):
    monkeypatch.setattr(batch, "measured", None)
    error = client.encode("a" + text, pair, batch=True, pad_token="!", **settings)
    assert "limit of 20,000,000 padded positions" in error["message"]


def test_a_line_of_few_characters_and_many_tokens_does_not_slip_past_the_limit(client):
    text = "𓀀" * 400 + "\n" * 30_000 + " the" * 101
    error = client.encode(text, batch=True, pad_token="!", pad_longest=True)
    assert "limit of 20,000,000 padded positions" in error["message"]


def test_padded_overflow_windows_count_towards_the_limit_of_a_download(client):
    text = ("1 " * 100 + "\n") * 200
    assert client.encode(text, batch=True, pad_token="!", pad_to=2000, max_length=3)["rows"] == 200
    assert "limit of 20,000,000 positions" in client.reply("export.result")["error"]["message"]


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n"])
def test_a_row_past_the_limit_is_refused(client, line_end):
    error = client.encode(line_end * MAX_ROWS + "a", batch=True)
    assert "1,000,001 lines are past the page's limit of 1,000,000 rows" in error["message"]


@pytest.mark.slow
def test_a_million_rows_are_within_the_limit(client):
    assert client.encode("\r\n" * MAX_ROWS, batch=True)["rows"] == 1_000_000
