"""The Data tab's requests. The browser's part is in tests/site/test_data.py."""

import csv
import io
import json

import pytest

from tests.page.client import Client
from tests.support import documents
from tests.support.chat_templates import CHATML, TOOLS, conversation
from tokweb.page.tabs.data import reading, run


def begin(client, slots=(("main", "Example"),), **options):
    defaults = {"max_length": None, "field": None, "template": None}
    client.ask("data.begin", slots=slots, **defaults | options)


def read(client, name, content, encoding=None):
    if isinstance(content, list):
        content = "".join(f"{json.dumps(row)}\n" for row in content)
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    opened = client.ask("data.read_file", files={name: file}, encoding=encoding)
    while not (opened["refusal"] or client.ask("data.step")["done"]):
        pass
    return opened


def listed(client):
    findings = client.ask("data.report", batch_size=8)["findings"]
    return {finding["name"]: finding["rows"] for finding in findings}


def test_each_step_leaves_a_report_of_the_rows_so_far(monkeypatch):
    monkeypatch.setattr(reading, "_STEP_SECONDS", 0)
    client = Client()
    begin(client)
    client.ask("data.read_file", files={"a.txt": io.BytesIO(b"word\n" * 1000)}, encoding=None)
    counts = []
    while not client.ask("data.step")["done"]:
        counts.append(client.ask("data.report", batch_size=8)["rows"])
    assert 0 < counts[0] < counts[-1] < 1000 == client.ask("data.report", batch_size=8)["rows"]


def test_a_refusal_names_the_page_s_controls():
    client = Client()
    begin(client)
    assert read(client, "a.csv", "id,body\n1,a\n") == {
        "fields": ["id", "body"],
        "refusal": "a.csv has no known field, only 'id', 'body': choose the one to read under "
        "Field",
    }
    assert read(client, "a.csv", b"text\0\0a")["refusal"].endswith("under Encoding")
    read(client, "a.txt", "é".encode("cp1252"))
    assert listed(client)["unreadable row"][0]["detail"].endswith("under Encoding")
    client.load_document("main", {"model": documents.characters("a")})
    begin(client)
    refusal = read(client, "a.jsonl", [{"messages": conversation("a")}])["refusal"]
    assert refusal.endswith("or drop a .jinja file on the page")


def test_a_row_opens_as_what_was_encoded():
    client = Client()
    begin(client, template=CHATML)
    bos = client.session.stored().token_to_id("<s>")
    good, bad = conversation("Hi", "Yes"), conversation("Hi", "No</s>")
    rows = [
        {"text": "a</s>b"},
        {"chosen": good, "rejected": bad, "tools": TOOLS},
        {"input_ids": [bos, bos, -1]},
        {"text": 5},
        {"messages": []},
    ]
    read(client, "a.jsonl", rows)

    def opened(row, finding):
        return tuple(client.ask("data.sample", file="a.jsonl", row=row, finding=finding).values())

    assert opened(1, "typed special token") == ("text", "a</s>b")
    kind, content = opened(2, "typed special token")
    assert (kind, json.loads(content)) == ("chat", {"messages": bad, "tools": TOOLS})
    assert opened(3, "doubled bos") == ("decoded", "<s><s>")
    assert opened(4, "unreadable row") == ("text", '{"text": 5}')
    assert opened(5, "empty") == ("text", '{"messages": []}')


def test_rows_are_kept_only_while_there_is_room(monkeypatch):
    monkeypatch.setattr(run, "_KEPT_SIZE", 20)
    client = Client()
    begin(client, max_length=3)
    read(client, "a.txt", "one two three\nfour five six\na b c d\n")
    assert [row["opens"] for row in listed(client)["too long"]] == [True, False, True]


@pytest.mark.parametrize("text", ["=1+1", " @A1", "+a", "-a", "\tx", "＝a", "1/2", "007"])
def test_the_csv_keeps_a_row_and_the_names_as_text(text):
    client = Client()
    begin(client, [("main", text)], max_length=2)
    read(client, f"{text}.txt", text)
    content = client.ask("data.download", format="csv", batch_size=8, complete=True)
    lines = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    [line] = [line for line in lines if line["item"] == "too long"]
    assert line["tokenizer"] == line["start of the row"] == f"'{text}"
    assert line["file"][0] not in "=+-@\t＝"


def test_tokenizers_of_one_name_each_have_a_column():
    client = Client()
    client.load_document("other", {"model": documents.bpe("a")})
    begin(client, [("main", "tokenizer.json"), ("other", "tokenizer.json")])
    read(client, "a.txt", "abc")
    report = client.ask("data.report", batch_size=8)
    assert report["comparison"][0] == ["", "tokenizer.json", "tokenizer.json (2)"]
    assert ["Unknown tokens", "0", "2"] in report["comparison"]


def test_a_fresh_worker_asks_for_the_file_to_be_read_again():
    assert "Press Check again" in Client().reply("data.step")["error"]["message"]
