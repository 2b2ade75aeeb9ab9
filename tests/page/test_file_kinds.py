"""What dropped files are taken for. docs/page.md has the table that these follow."""

import gzip
import io
import json
import lzma

import pytest

from tests.page.client import Client
from tests.site.references import EXAMPLE
from tokweb.data.readers import compression
from tokweb.page.lazy_file import lazy_file

TOKENIZER = EXAMPLE.read_bytes()
TALK = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
ROWS = '{"text": "one"}\n{"text": "two"}\n'
VOCABULARY = {"a": 0, "b": 1, "text": 2, "messages": 3, "input": 4}
WEIGHTS = b"\x10\0\0\0\0\0\0\0" + b'{"a": 1}' + bytes(100)
ZIP = b"PK\3\4" + bytes(30)


def opened(content):
    if isinstance(content, list | dict):
        content = json.dumps(content, indent=2)
    if isinstance(content, str):
        content = content.encode()
    return io.BytesIO(content) if isinstance(content, bytes) else content


def identify(files, **args):
    pairs = list(files.items()) if isinstance(files, dict) else files
    numbered = {str(at): opened(content) for at, (_, content) in enumerate(pairs)}
    paths = [path for path, _ in pairs]
    return Client().ask("file_kinds.identify", files=numbered, paths=paths, **args)


def kinds(files, **args):
    return " ".join(each["kind"] for each in identify(files, **args))


ALONE = {
    "tokenizer": {
        "tokenizer.json": b"",
        "mine.json": TOKENIZER,
        "mine.txt": TOKENIZER.decode().encode("utf-16"),
        "mine.gz": gzip.compress(TOKENIZER),
        "tokenizer (1).json": TOKENIZER[:9000],
        "tokenizer.json.xz": lzma.compress(b"{}"),
        "words.json": VOCABULARY,
        "words.json.gz": gzip.compress(json.dumps(VOCABULARY).encode()),
        "Vocab (1).txt": "apple\npear",
        "bert.txt": "[PAD]\n[UNK]\napple",
        "pairs.txt": "#version: 0.2\na b",
        "model.zip": ZIP,
        "weights.safetensors": WEIGHTS,
        "pointer.txt": "version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
        "notes.json": {"note": "plum"},
    },
    "text": {
        "notes.txt": "one\ttwo\nthree\tfour",
        "vocab list.txt": "apple\npear",
        "empty.txt": "",
        "notes": "Hello".encode("utf-16"),
        "latin": "café".encode("latin-1"),
        "page.html": "<!doctype html><p>Hi",
        "run.log": "\x1b[31mfailed\x1b[0m",
        "rows.txt": ROWS,
    },
    "template": {"mine.jinja": "{{ messages }}", "chat_template.jinja": "", "A.J2": "{{ x }}"},
    "conversation": {
        "list.json": TALK,
        "wide.json": json.dumps(TALK).encode("utf-16"),
        "numbered.json": {"id": 1, "turns": 2, "messages": TALK},
        "sharegpt.json": {"conversations": [{"from": "human", "value": "Hi"}]},
        "request.json": {"metadata": "x" * 100_000, "messages": TALK},
    },
    "data": {
        "one.jsonl": json.dumps({"messages": TALK}),
        "tokenizer.jsonl": ROWS,
        "table.CSV": "a,b\n1,2",
        "rows.parquet": "PAR1",
        "rows.arrow": "ARROW1",
        "lines.json": ROWS,
        "counted.json": '{"id": 1, "size": 2, "body": "a"}\n{"id": 2, "size": 2, "body": "b"}',
        "array.json": [{"messages": TALK}, {"messages": TALK}],
        "strings.json": ["one", "two"],
        "wrapped.json": {"data": [{"messages": TALK}]},
        "versioned.json": {"version": 1, "count": 2, "data": [{"body": "a"}, {"body": "b"}]},
        "Unicode Text.txt": "prompt\tcompletion\r\nHi\tHello\r\n".encode("utf-16"),
        "rows": ROWS,
        "rows.json.gz": gzip.compress(ROWS.encode()),
        "lines.txt.gz": gzip.compress(b"one\ntwo"),
        "rows.jsonl.zst": b"\x28\xb5\x2f\xfd",
        "rows.json.xz": lzma.compress(ROWS.encode()),
    },
    "picture": {"cat.png": b"\x89PNG\r\n\x1a\n\0", "logo.svg": "<svg/>"},
}


@pytest.mark.parametrize("kind", ALONE)
def test_a_file_by_itself(kind):
    found = {name: kinds({name: content}) for name, content in ALONE[kind].items()}
    assert found == dict.fromkeys(ALONE[kind], kind)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"tokenizer.json": TOKENIZER, "notes.txt": "Hi"}, "tokenizer text"),
        ({"tokenizer.json": TOKENIZER, "README.md": "Hi"}, "tokenizer tokenizer"),
        ({"tokenizer.json": TOKENIZER, "chat_template.jinja": "{{ x }}"}, "tokenizer tokenizer"),
        ({"tokenizer.json": TOKENIZER, "a.json": TALK, "b.csv": ""}, "tokenizer conversation data"),
        ({"mine.jinja": "{{ x }}", "talk.json": TALK}, "template conversation"),
        ({"a.json": {"messages": TALK}, "b.json": {"messages": TALK}}, "data data"),
        ({"a.jsonl": ROWS, "README.md": "Hi"}, "data other"),
        ([("a.json", ROWS), ("a.json", TOKENIZER)], "data tokenizer"),
        ({"m/tokenizer.json": TOKENIZER, "m/train.jsonl": ROWS}, "tokenizer tokenizer"),
        ({"m/mine.json": TOKENIZER, "m/train.jsonl": ROWS}, "tokenizer tokenizer"),
        ({"m/a.safetensors": WEIGHTS, "m/requirements.txt": "torch"}, "tokenizer tokenizer"),
        ({"d/a/0.parquet": "", "d/b.json": ROWS, "d/LICENSE.txt": "Hi"}, "data data other"),
        ({"d/a.jsonl": ROWS, "d/images.zip": ZIP, "d/.git/vocab.txt": ""}, "data other other"),
        ({"d/0.arrow": "", "d/state.json": {"files": [{"n": 0}, {"n": 1}]}}, "data other"),
        ({"d/a.json": {"data": [{"text": "a"}]}, "d/README.md": "Hi"}, "data other"),
        ({"d/a.txt": "one", "d/b.txt": "two", "d/README.md": "Hi"}, "data data other"),
        ({"m/tokenizer.json": TOKENIZER, "d/a.jsonl": ROWS}, "tokenizer data"),
    ],
)
def test_files_together(files, expected):
    assert kinds(files) == expected


def test_every_compression_that_the_readers_take_is_known():
    assert {kinds({f"rows.csv{ending}": ""}) for ending in compression.ENDINGS} == {"data"}


def test_plain_text_is_data_on_the_data_panel():
    assert kinds({"a.txt": "one", "b.txt": "two"}, on_data=True) == "data data"


def test_configs_get_their_usual_names_and_only_text_is_offered_as_text():
    files = ["tokenizer_config (1).json", "my_special_tokens_map.json", "chat_template (2).jinja"]
    found = identify(dict.fromkeys([*files, "m/tokenizer_config.json", "config.json"], "{}"))
    usual = ["tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja", None, None]
    assert [each["config_name"] for each in found] == usual
    for name, is_offered in {"notes.json": True, "model.zip": False, "pointer.txt": False}.items():
        assert identify({name: ALONE["tokenizer"][name]})[0]["may_be_text"] == is_offered


@pytest.mark.parametrize(
    ("name", "start", "kind"),
    [
        ("model.gguf", b"GGUF", "tokenizer"),
        ("rows.json", b'[{"text": "', "data"),
        ("rows.json", b'{"data": [{"text": "', "data"),
        ("corpus.txt", b"", "text"),
    ],
)
def test_only_the_start_of_a_large_file_is_read(name, start, kind):
    def read_into(at, buffer):
        assert at + len(buffer) <= 2**20
        buffer[:] = start[at:].ljust(len(buffer), b"a")

    assert kinds({name: lazy_file(5 * 2**30, read_into)}) == kind
