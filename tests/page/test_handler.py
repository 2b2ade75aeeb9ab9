"""The page's requests, answered on CPython."""

import io
import json
import weakref

import pytest

from tests.page.client import BERT, Client
from tests.site.references import EXAMPLE, MIXED, checkpoint, reference
from tests.support import real_files, texts
from tokweb.page import passages, tokens


@pytest.fixture(scope="module")
def bert():
    return Client(BERT)


@pytest.fixture(scope="module")
def gpt2():
    return Client("gpt2")


def test_loading_reports_what_the_file_stores():
    info = Client().load(real_files.tokenizer_json("all-MiniLM-L6-v2"))
    assert (info["model"], info["vocab_size"]) == ("WordPiece", 30522)
    stored = {name: info["settings"][name] for name in ("pad_to", "max_length", "pad_token")}
    assert stored == {"pad_to": 128, "max_length": 128, "pad_token": "[PAD]"}


def test_a_config_that_agrees_about_lowercasing_is_no_disagreement(tmp_path):
    client = Client()
    (tmp_path / "tokenizer_config.json").write_text('{"do_lower_case": true}')
    assert client.load(EXAMPLE, tmp_path / "tokenizer_config.json")["lacks_lowercasing"]
    assert not client.load(*checkpoint(BERT))["lacks_lowercasing"]


def test_a_stored_pad_id_wins_over_the_stored_pad_token(tmp_path):
    expected = reference("gpt2")
    expected.enable_padding(length=3, pad_type_id=2)
    expected.save(str(tmp_path / "tokenizer.json"))
    client = Client()
    client.encode("Hello", **client.load(tmp_path / "tokenizer.json")["settings"])
    (row,) = client.grid()
    assert [piece["id"] for piece in row["pieces"]] == expected.encode("Hello").ids
    assert row["type_ids"] == expected.encode("Hello").type_ids


def test_the_previous_tokenizer_is_freed_before_the_next_is_read():
    client = Client()
    client.encode("Text", lowercase=True)
    engines = [
        weakref.ref(get().pipeline) for get in (client.session.stored, client.session.tokenizer)
    ]

    class Watching(io.BytesIO):
        def read(self, size=-1):
            assert [engine() for engine in engines] == [None, None]
            return super().read(size)

    assert client.ask("load", files={"tokenizer.json": Watching(EXAMPLE.read_bytes())})


def test_settings_do_not_leak_into_the_stored_tokenizers():
    client = Client()
    client.load(EXAMPLE, slot="b")
    client.encode("Some Text", lowercase=True, max_length=3)
    expected = reference().encode("Some Text").ids
    assert client.session.stored().encode("Some Text").ids == expected
    assert client.session.stored("b").encode("Some Text").ids == expected
    assert client.session.tokenizer().encode("Some Text").ids == reference().encode("some text").ids


def test_counts_are_of_code_points_and_utf8_bytes(gpt2):
    summary = gpt2.encode("é🙂", pad_to=9, pad_token="!")
    assert [summary[key] for key in ("characters", "bytes", "tokens", "padding")] == [2, 6, 9, 6]


@pytest.mark.parametrize(
    ("name", "text", "parts"),
    [
        ("gpt2", "a 你\n", [["a"], [" "], [0xE4, 0xBD], [0xA0], ["\n"]]),
        ("llama2", "a 𓀀", [[" a"], [" "], [0xF0], [0x93], [0x80], [0x80]]),
        ("t5-small", "a 𓀀", [[" "], ["a"], [" "], ["<unk>"]]),
        (BERT, "zorbling", [["z"], ["##or"], ["##bling"]]),
    ],
)
def test_pieces_show_spaces_and_the_bytes_of_split_characters(name, text, parts):
    client = Client(name)
    client.encode(text, special_tokens=False)
    pieces = client.pieces()
    expected = reference(name).encode(text, add_special_tokens=False)
    assert [piece["id"] for piece in pieces] == expected.ids
    assert [piece["parts"] for piece in pieces] == parts


def test_pieces_have_a_kind(bert):
    bert.encode("a [MASK] 𓀀", pad_to=6, pad_token="[PAD]")
    kinds = [piece["kind"] for piece in bert.pieces()]
    assert kinds == ["special", "text", "special", "unknown", "special", "padding"]


@pytest.mark.parametrize("name", ["gpt2", BERT])
@pytest.mark.parametrize("length", [1, 500, 3000, 3333])
def test_blocks_asked_for_one_by_one_join_to_all_the_ids(name, length, gpt2, bert):
    client, text = gpt2 if name == "gpt2" else bert, texts.english()[:length]
    count = -(-client.encode(text)["tokens"] // 70)
    blocks = [client.ask("token_blocks", start=at, end=at + 1, size=70)[0] for at in range(count)]
    assert all(block["pieces"] for block in blocks)
    assert client.ask("encode", in_view={"start": 0, "end": count, "size": 70})["blocks"] == blocks
    ids = [piece["id"] for block in blocks for piece in block["pieces"]]
    assert ids == reference(name).encode(text).ids


def test_lines_end_where_the_text_has_them_even_if_no_token_does(bert):
    bert.encode("one two\nthree\n\nfour")
    assert bert.ask("token_blocks", start=0, end=1, size=99)[0]["breaks"] == [2, 3]
    bert.encode("one\ntwo", "red\nblue", pad_to=9, pad_side="left", pad_token="[PAD]")
    assert bert.ask("token_blocks", start=0, end=1, size=99)[0]["breaks"] == [3, 6]


@pytest.mark.parametrize("name", ["gpt2", BERT])
def test_pointing_agrees_with_the_reference_in_utf16_units(name, gpt2, bert):
    client, pair = gpt2 if name == "gpt2" else bert, "🙂 and more"
    client.encode(MIXED, pair, pad_to=200, pad_side="left", pad_token="!")
    expected = reference(name)
    expected.enable_padding(length=200, direction="left")
    encoding = expected.encode(MIXED, pair)
    owned = [at for at in range(200) if not encoding.special_tokens_mask[at]]
    for sequence, text in enumerate((MIXED, pair)):
        for at in range(len(text)):
            unit = len(text[:at].encode("utf-16-le")) // 2
            found = client.ask("point_at_text", sequence=sequence, offset=unit)
            covering = [
                index
                for index in owned
                if encoding.sequence_ids[index] == sequence
                and at in range(*encoding.offsets[index])
            ]
            assert (list(range(found["start"], found["end"])) if found else []) == covering
            if found:
                start, end = (2 * edge for edge in found["source"]["units"])
                lit = text.encode("utf-16-le")[start:end].decode("utf-16-le")
                assert lit == text[slice(*encoding.offsets[covering[0]])]
    assert client.ask("point_at_token", row=0, index=0)["source"] is None


def test_a_batch_splits_at_every_kind_of_line_end(bert):
    assert bert.encode("a\r\nb c\r\rd\n", "x", batch=True)["rows"] == 4
    expected = reference(BERT).encode_batch([(line, "x") for line in ("a", "b c", "", "d")])
    assert [bert.ask("ids", row=row, start=0, end=99) for row in range(4)] == [
        each.ids for each in expected
    ]
    found = bert.ask("point_at_text", sequence=0, offset=5)
    assert (found["row"], found["start"], found["source"]["span"]) == (1, 2, [5, 6])
    assert bert.ask("point_at_text", row=1, sequence=1, offset=0)["row"] == 1


def test_overflow_follows_the_chosen_row(bert):
    bert.encode("a\nb c d e f\ng", batch=True, max_length=4, truncate_side="left")
    expected = reference(BERT)
    expected.enable_truncation(4, direction="left")
    first, second, third = expected.encode_batch(["a", "b c d e f", "g"])
    rows = bert.grid(row=1)
    assert [[piece["id"] for piece in row["pieces"]] for row in rows] == [
        each.ids for each in (first, second, *second.overflowing, third)
    ]
    labels = [(row["row"], row["window"], row["lost"]) for row in rows]
    assert labels == [(0, 0, 0), (1, 0, 3), (1, 1, 0), (1, 2, 0), (2, 0, 0)]
    assert bert.ask("grid_shape", row=1)["losses"] == [
        {"sequence": 0, "tokens": 3, "excerpt": "b c d"}
    ]


def test_a_pair_with_millions_of_overflow_windows_does_not_make_them(bert):
    bert.encode("a " * 5000, "b " * 5000, max_length=5)
    cut = bert.ask("grid_shape", row=0)
    assert (cut["windows"], [each["tokens"] for each in cut["losses"]]) == (None, [4999, 4999])


@pytest.mark.parametrize(
    "text",
    [texts.english()[:5000], "  Ünï  \x00 " * 700, "\x00", "", "A" * 90 + " " + "中" * 2500],
    ids=["prose", "deletions", "all lost", "empty", "no spaces"],
)
def test_decoded_blocks_join_to_the_reference_and_mark_every_change(bert, text):
    bert.encode(text, max_length=8)
    verdict = bert.ask("round_trip.verdict")
    blocks = bert.ask("round_trip.decoded_blocks", start=0, end=max(1, *verdict["blocks"]))
    runs = [run for block in blocks for run in block]
    expected = reference(BERT)
    ids = expected.encode(text, add_special_tokens=False).ids
    assert "".join(run["text"] for run in runs) == expected.decode(ids, skip_special_tokens=False)
    changes = bert.ask("round_trip.changes", start=0, end=len(text))
    assert [run["was"] for run in runs if "was" in run] == [change["was"] for change in changes]


def test_pasted_rows_decode_to_lines_without_their_unknown_ids(bert):
    args = {"ids": f"[[101, 7592, -1], [2088, {2**63 + 1}]]", "skip_special": True}
    unknown = [[2, "-1"], [4, str(2**63 + 1)]]
    assert bert.ask("decode", **args)["unknown"] == unknown
    assert bert.ask("decode_blocks", start=0, end=1, **args) == [[{"text": "hello\nworld"}]]


@pytest.mark.parametrize(
    ("text", "pair", "settings", "cause"),
    [
        ("a", None, {"pad_to": 1_000_001}, "1,000,000"),
        ("a", None, {"pad_multiple": 0}, "multiple"),
        ("a", None, {"max_length": 2.5}, "whole number"),
        ("a\n" * 21, None, {"batch": True, "pad_to": 10**6, "pad_token": "[PAD]"}, "limit"),
        ("a\nb\nc", "x\ny", {"batch": True}, "2 lines"),
    ],
)
def test_settings_that_cannot_work_are_refused(bert, text, pair, settings, cause):
    error = bert.encode(text, pair, **settings)
    assert error["kind"] == "SettingError"
    assert cause in error["message"]


def test_text_is_limited_by_its_bytes():
    client = Client()
    client.type("é" * (passages.MAX_TEXT_BYTES // 2 + 1))
    assert "32 MB" in client.reply("encode")["error"]["message"]


def test_the_export_holds_every_field_of_the_reference(bert):
    bert.encode("Héllo you", "two", max_length=5, pad_to=6, pad_token="[PAD]")
    expected = reference(BERT)
    expected.enable_truncation(5)
    expected.enable_padding(length=6)
    encoding = expected.encode("Héllo you", "two")
    document = json.loads(bert.ask("export.result"))
    (row,) = document["rows"]
    for name in ("ids", "tokens", "attention_mask", "type_ids", "special_tokens_mask"):
        assert row[name] == getattr(encoding, name)
    assert list(map(tuple, row["offsets"])) == encoding.offsets
    assert [each["ids"] for each in row["overflowing"]] == [e.ids for e in encoding.overflowing]
    assert document["round_trip"] == {
        "exact": False,
        "decoded": "hello you",
        "decoded_pair": "two",
        "tokens_cut": 1,
    }


@pytest.mark.parametrize(
    ("raised", "kind"), [(MemoryError, "MemoryError"), (ZeroDivisionError, "InternalError")]
)
def test_failures_become_replies(bert, monkeypatch, raised, kind):
    def fail(session):
        raise raised

    monkeypatch.setattr(tokens, "batch_of", fail)
    assert bert.reply("encode")["error"]["kind"] == kind


@pytest.mark.parametrize("name", ["nonesuch", "explain.nonesuch", "explain", "os.getcwd"])
def test_an_unknown_request_is_named(bert, name):
    assert name in bert.reply(name)["error"]["message"]
