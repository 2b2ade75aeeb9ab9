"""Data mode's requests, held against the library. The browser's part is in tests/site/."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest
import transformers

import tokweb
from tests.page.client import Client
from tests.site.references import EXAMPLE, reference
from tests.support import documents
from tests.support.chat_templates import CHATML, TOOLS, conversation, folder
from tokweb.page.data import reading, training_files

DEFAULTS = {
    **dict.fromkeys(("max_length", "template", "field", "prompt_as_chat")),
    "train_on": "assistant",
    "too_long": "drop",
    "pack": False,
    "add_eos": True,
    "keep": [],
    "variables": "",
}
ALL = {"kind": "all"}
MESSY = [
    *({"messages": conversation("Hi " * n, "Yes", "And?", "No " * n)} for n in range(1, 30)),
    {"messages": conversation("Hi", "")},
    {"messages": conversation("Hi", "Sure"), "tools": TOOLS, "chat_template_kwargs": {"t": 1.0}},
    {"prompt": "One", "completion": " two"},
    {"text": 5},
    {"chosen": conversation("Hi", "Yes"), "rejected": conversation("Hi", "No")},
    {"system": "Be brief.", "user": "Hi", "assistant": "Yes", "id": 7},
]


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(reading, "_PART_SIZE", 1000)
    monkeypatch.setattr(training_files, "_SLICE_BYTES", 100)


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


class DataClient(Client):
    """What site/data/ does. A worker of the pool takes every second part."""

    def send(self, request, blobs, /, **args):
        return self.ask(request, files={k: io.BytesIO(v) for k, v in blobs.items()}, **args)

    def results(self, purpose):
        other = DataClient()
        other.send("data.take_job", {"job": self.ask("data.job", purpose=purpose)})
        workers = [self, other]
        for name, content in self.files.items():
            self.opened = self.send(
                "data.read_file", {name: content}, purpose=purpose, encoding=None
            )
            while not self.opened["refusal"] and (
                part := self.ask("data.next_part", purpose=purpose)
            ):
                workers.reverse()
                done = workers[0].send("data.work", {"part": part}, purpose=purpose)
                yield {"part": part, "done": done}

    def audit(self, files, slots=(("main", "Example"),), **options):
        self.files = {"a.jsonl": lines(files)} if isinstance(files, list) else files
        self.ask("data.begin", slots=slots, options=DEFAULTS | options)
        self.parts = []
        for result in self.results("audit"):
            self.send("data.add", result)
            self.parts.append(result["part"])
        self.ask("data.finish")
        return self.ask("data.report", batch_size=8)

    def report_file(self, format):
        return self.ask("data.report_file", format=format, batch_size=8, complete=True)

    def write(self, writes):
        self.ask("data.begin_download", writes=writes, names_files=len(self.files) > 1)
        slices, rejects = [], b""
        for result in self.results("download"):
            slices.append(self.send("data.write", result))
            rejects += self.ask("data.rejects")
        slices += iter(lambda: self.ask("data.write_packs"), b"")
        self.totals = totals = self.ask("data.end_download")
        filled = (self.send("data.fill", {"lines": s}, fillers=totals["fillers"]) for s in slices)
        return b"".join(filled), rejects, totals["metadata"].encode()

    def row(self, position, filter=ALL):
        place = self.ask("data.find_row", filter=filter, position=position)
        part = {"part": self.parts[place["part"]]}
        return self.send("data.open_row", part, index=place["index"], filter=filter)

    def numbers(self, **filter):
        count = self.ask("data.find_row", filter=filter, position=0)["count"]
        return [self.row(position, filter)["number"] for position in range(count)]

    def tokens(self, sequence=0):
        return self.ask("data.tokens", sequence=sequence, start=0, end=10**6)


def assert_as_the_library(client, tok, files, options):
    for name, content in files.items():
        Path(name).write_bytes(content)
    paths = list(map(Path, files))
    variables = json.dumps(options["variables"]) if "variables" in options else ""
    client.audit(files, **options | {"variables": variables})
    expected = tokweb.audit(tok, paths, **options).to_dict()
    assert json.loads(client.report_file("json")) == expected | {"complete": True}
    for writes, changes in (("ids", {}), ("rows", {"as_rows": True, "pack": False})):
        tokweb.prepare(tok, paths, "out.jsonl", rejects="no.jsonl", **options | changes)
        written = (Path(name).read_bytes() for name in ("out.jsonl", "no.jsonl", "out.jsonl.meta"))
        assert client.write(writes) == tuple(written)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_length": 90, "pack": True, "keep": ["empty answer", "content dropped"]},
        {"max_length": 60, "too_long": "cut", "train_on": "each", "add_eos": False},
        {"template": CHATML, "prompt_as_chat": False, "train_on": "all", "variables": {"v": 1.0}},
    ],
)
def test_the_report_and_the_files_are_the_library_s(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    client = DataClient()
    client.load(*EXAMPLE.parent.iterdir())
    files = {"a.jsonl": lines(MESSY) + b"\nbroken\n", "b.jsonl": lines(MESSY[::-1])}
    assert_as_the_library(client, tokweb.load(EXAMPLE.parent), files, options)


def test_the_reader_switch_gives_auto_tokenizer_s_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checkpoint = folder("SmolLM2-135M-Instruct")
    client = DataClient(reader="transformers")
    client.load(*checkpoint.iterdir())
    tok = tokweb.AutoTokenizer.from_pretrained(checkpoint)
    assert_as_the_library(client, tok, {"a.jsonl": lines(MESSY[-8:])}, {})


def test_the_note_on_transformers_names_the_switch(tmp_path):
    (config := tmp_path / "tokenizer_config.json").write_text(
        '{"tokenizer_class": "GPT2Tokenizer"}'
    )
    document = json.loads(EXAMPLE.read_bytes()) | {"normalizer": {"type": "Lowercase"}}
    (file := tmp_path / "tokenizer.json").write_text(json.dumps(document))
    client = DataClient()
    client.load(file, config)
    note = client.audit([{"text": "Hi"}])["findings"][-1]
    assert (note["name"], note["severity"]) == ("transformers differs", "note")
    assert "As transformers loads it" in note["message"]
    client.type("", reader="transformers")
    assert note["name"] not in [each["name"] for each in client.audit(["Hi"])["findings"]]


@pytest.mark.parametrize(
    ("options", "is_chat"),
    [
        ({}, False),
        ({"prompt_as_chat": True}, True),
        ({"template": CHATML}, True),
        ({"template": CHATML, "prompt_as_chat": False}, False),
    ],
)
def test_a_prompt_and_its_completion_are_a_chat_if_the_user_says_so(options, is_chat):
    client = DataClient()
    client.load(*EXAMPLE.parent.iterdir())
    client.audit([{"prompt": "One", "completion": " two"}], add_eos=False, **options)
    client.row(0)
    tok = transformers.AutoTokenizer.from_pretrained(EXAMPLE.parent)
    chat = tok.apply_chat_template(
        conversation("One", " two"), chat_template=options.get("template")
    )
    expected = chat["input_ids"] if is_chat else reference().encode("One two").ids
    assert [token["piece"]["id"] for token in client.tokens()] == expected


def test_every_row_is_reached_by_its_finding_its_fate_or_its_length():
    texts = ["word " * (n % 9) + "end" for n in range(70)]
    sizes = {n: len(reference().encode(text)) for n, text in enumerate(texts, 1)}
    long = [number for number, size in sizes.items() if size > sizes[4]]
    client = DataClient()
    rows = [*({"text": text} for text in texts), {"text": 5}, {"text": "a", "id": 1}]
    report = client.audit(rows, max_length=sizes[4])
    assert len(long) > 20 and len(client.parts) > 2
    assert client.numbers(kind="all") == list(range(1, 73))
    assert client.numbers(kind="finding", name="too long") == long
    assert client.numbers(kind="rejected") == [*long, 71]
    assert client.numbers(kind="written") == [n for n in range(1, 73) if n not in [*long, 71]]
    assert client.numbers(kind="note", name="unread fields") == [72]
    assert client.numbers(kind="finding", name="unread fields") == []
    sizes[72] = len(reference().encode("a"))
    for start, stop, _ in (bar.values() for bar in report["bars"]):
        within = [number for number, size in sizes.items() if start <= size < stop]
        assert client.numbers(kind="lengths", start=start, stop=stop) == within
    assert client.row(10**12)["number"] == 72


@pytest.mark.parametrize("name", [None, "bert-base-uncased"])
def test_the_tokens_on_screen_are_those_that_are_written(name):
    client = DataClient(name)
    ready = {"input_ids": list(range(30)), "labels": [-100] * 3 + list(range(3, 30))}
    chat = {"messages": conversation("Hi", "Yes " * 40)}
    rows = [{"prompt": "One", "completion": " two" * 40}, ready, chat]
    keep = ["end not trained", "split marker", "typed special token"]
    client.audit(
        rows, max_length=28, too_long="cut", template=CHATML, prompt_as_chat=False, keep=keep
    )
    written = [json.loads(line) for line in client.write("ids")[0].splitlines()]
    assert len(written) >= 2
    for line in written:
        [sequence] = client.row(line["row"] - 1)["sequences"]
        tokens = client.tokens()
        kept = [token for token in tokens if not token["is_cut"]]
        assert [token["piece"]["id"] for token in kept] == line["input_ids"]
        assert [token["label"] for token in kept] == line["labels"]
        assert [token["mark"]["trained"] for token in kept] == [n != -100 for n in line["labels"]]
        assert sequence["cut_at"] == [token["is_cut"] for token in tokens].index(True)


def test_a_row_opens_on_the_side_that_has_the_finding_and_says_its_fate():
    client = DataClient()
    good, bad = conversation("Hi", "Yes"), conversation("Hi", "No</s>")
    rows = [{"text": "a"}, {"chosen": good, "rejected": bad}, {"chosen": "a b", "rejected": "a c"}]
    client.audit({"a.jsonl": lines(rows) + b"broken"}, template=CHATML, keep=["end not trained"])
    row = client.row(0, {"kind": "finding", "name": "typed special token"})
    assert row["sequences"][row["first_shown"]]["title"] == "Rejected"
    assert {token["mark"]["role"] for token in client.tokens(1)} >= {"user", "assistant"}
    mixed = client.row(2)
    assert (mixed["is_rejected"], mixed["findings"][-1]["name"]) == (True, "mixed rows")
    broken = client.row(3)
    assert (broken["source"], broken["sequences"], broken["is_rejected"]) == ("broken", [], True)


def test_a_row_names_each_place_that_has_a_finding():
    client = DataClient()
    client.load(*EXAMPLE.parent.iterdir())
    client.audit([{"messages": conversation("Hi", "", "And?", "", "Well?", "Yes")}])
    [finding] = [each for each in client.row(0)["findings"] if each["name"] == "empty answer"]
    places = [detail.partition(":")[0] for detail in finding["message"].split("; ")]
    assert places == ["turn 1 (assistant)", "turn 3 (assistant)"]


def test_clean_rows_say_what_the_audit_could_not():
    client = DataClient()
    client.load(*EXAMPLE.parent.iterdir())
    client.audit([{"text": "a"}, {"messages": conversation("Hi", "Yes")}])
    client.write("ids")
    assert client.totals["surprises"] == []
    client.write("rows")
    assert [each.partition(":")[0] for each in client.totals["surprises"]] == ["Mixed rows (1 row)"]


def test_the_cost_of_a_length_follows_what_is_done_with_longer_rows():
    client = DataClient()
    client.load(*EXAMPLE.parent.iterdir())
    client.audit([{"input_ids": [50] * size} for size in (2, 4, 14)])

    def cost(too_long, keep=(), max_length=4):
        options = {"max_length": max_length, "too_long": too_long, "keep": list(keep)}
        return client.ask("data.try_length", batch_size=3, **options)

    padding = "Shuffled batches of 3, each padded to its longest, are {} padding.".format
    assert cost("cut") == [
        "A maximum length of 4 cuts 1 row (33.3%) and loses 10 tokens (50.0%).",
        padding("16.7%"),
    ]
    assert cost("drop") == [
        "A maximum length of 4 drops 1 row (33.3%) and loses 14 tokens (70.0%).",
        padding("25.0%"),
    ]
    assert cost("drop", ["too long"]) == [
        "A maximum length of 4 is too short for 1 row (33.3%), kept whole in spite of it.",
        padding("52.4%"),
    ]
    assert cost("drop", max_length=14) == ["A maximum length of 14 drops no row.", padding("52.4%")]
    client.audit([{"chosen": conversation("Hi", "Yes"), "rejected": conversation("Hi", "No")}])
    assert cost("drop") == ["A maximum length of 4 drops 1 row (100.0%)."]


def test_a_tokenizer_s_file_is_told_from_data():
    client = DataClient()
    client.load(*EXAMPLE.parent.iterdir())
    for name in ("tokenizer.json", "tokenizer_config.json"):
        client.audit({name: (EXAMPLE.parent / name).read_bytes()})
        assert client.opened == {
            "fields": [],
            "refusal": f"{name} seems to be a tokenizer's file, and no data set: drop it on the "
            "page, or use Open files",
        }


def test_a_file_that_breaks_off_is_not_complete():
    client = DataClient()
    packed = gzip.compress(lines({"text": "a", "n": str(n**30)} for n in range(1500)))
    assert client.audit({"a.jsonl.gz": packed[:-100]})["damaged"] == ["a.jsonl.gz"]
    assert json.loads(client.report_file("json"))["complete"] is False


def test_a_refusal_names_the_page_s_controls():
    client = DataClient()
    client.audit({"a.csv": b"id,body\n1,a\n"})
    assert client.opened == {
        "fields": ["id", "body"],
        "refusal": "a.csv has no known field, only 'id', 'body': choose the one to read under "
        "Field",
    }
    client.audit({"a.csv": b"text\0\0a"})
    assert client.opened["refusal"].endswith("under Encoding")
    [finding] = client.audit({"a.txt": "é".encode("cp1252")})["findings"]
    assert finding["examples"][0]["detail"].endswith("under Encoding")
    client.load_document("main", {"model": documents.characters("a")})
    client.audit([{"messages": conversation("a")}])
    assert client.opened["refusal"].endswith("or drop a .jinja file on the page")
    for typed in ("a=1", "[1]"):
        reply = client.reply("data.begin", slots=[], options=DEFAULTS | {"variables": typed})
        assert reply["error"]["kind"] == "SettingError"


@pytest.mark.parametrize("text", ["=1+1", " @A1", "+a", "-a", "\tx", "＝a", "1/2", "007"])
def test_the_csv_keeps_a_row_and_the_names_as_text(text):
    client = DataClient()
    client.audit({f"{text}.txt": text.encode()}, [("main", text)], max_length=2)
    sheet = csv.DictReader(io.StringIO(client.report_file("csv").decode("utf-8-sig"), newline=""))
    [line] = [line for line in sheet if line["item"] == "too long"]
    assert line["tokenizer"] == line["start of the row"] == f"'{text}"
    assert line["file"][0] not in "=+-@\t＝"


def test_tokenizers_of_one_name_each_have_a_column():
    client = DataClient()
    client.load_document("other", {"model": documents.bpe("a")})
    slots = [("main", "tokenizer.json"), ("other", "tokenizer.json")]
    report = client.audit({"a.txt": b"abc"}, slots)
    assert report["comparison"][0] == ["", "tokenizer.json", "tokenizer.json (2)"]
    assert ["Unknown tokens", "0", "2"] in report["comparison"]


def test_a_fresh_worker_asks_for_the_file_to_be_read_again():
    assert "Press Check again" in Client().reply("data.finish")["error"]["message"]
