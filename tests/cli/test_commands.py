import base64
import json
import os
import pty
import struct
import subprocess
import sys

import pytest
import tokenizers

from tests.support import real_files
from tests.support.small_files import added, pretty, small, small_with
from tokweb import Encoding, cli, load

COMMAND = [sys.executable, "-m", "tokweb"]
ESCAPE = "\x1b[2J\x9b"


@pytest.fixture
def bert():
    return real_files.tokenizer_json("bert-base-uncased")


@pytest.fixture
def hostile(tmp_path):
    path = tmp_path / "tokenizer.json"
    path.write_bytes(pretty(small(added_tokens=[added(ESCAPE, special=True)])))
    return path


def test_encode_prints_ids(run, bert):
    assert run("encode", bert, "Hello world") == (0, "101 7592 2088 102\n", "")
    assert run("encode", bert, "caf\udcc3\udca9")[1] == "101 7668 102\n"
    assert run("encode", bert, "", stdin=b"hello")[1] == "101 102\n"
    assert run("encode", bert, "--no-special-tokens", "hello")[1] == "7592\n"
    assert run("encode", bert, "--no-special-tokens", "--", "-a")[1] == "1011 1037\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_standard_input_is_encoded_as_it_is(run, encoding):
    path, text = real_files.tokenizer_json("gpt2"), "é😀\r\nx\n"
    printed = json.loads(
        run("encode", path, "--json", "--pair", "b", stdin=text.encode(encoding))[1]
    )
    expected = tokenizers.Tokenizer.from_file(str(path)).encode(text, "b")
    assert printed == json.loads(json.dumps({key: getattr(expected, key) for key in printed}))
    assert {"ids", "tokens", "offsets"} <= printed.keys()


def test_truncation_stored_in_the_file_is_reported(run):
    _, out, err = run("encode", real_files.tokenizer_json("all-MiniLM-L6-v2"), "a " * 200)
    assert (len(out.split()), err) == (128, "tokweb: warning: the file truncates to 128 tokens\n")


def test_a_cut_pair_is_reported_without_laying_out_its_overflow(run, monkeypatch):
    path = real_files.tokenizer_json("all-MiniLM-L6-v2")
    monkeypatch.delattr(Encoding, "overflowing")
    for words in (62, 63):
        text = "a " * words
        expected = tokenizers.Tokenizer.from_file(str(path)).encode(text, text)
        _, out, err = run("encode", path, text, "--pair", text)
        assert list(map(int, out.split())) == expected.ids
        assert ("truncates" in err) == bool(expected.overflowing) == (words == 63)


def test_closed_streams_are_no_traceback(hostile, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.setattr(sys, "stdout", None)
    assert cli.main(["encode", str(hostile), "a"]) == 0
    assert cli.main(["encode", str(hostile)]) == 1
    assert "standard input is closed" in capsys.readouterr().err


@pytest.mark.parametrize("target", ["json", "gguf"])
def test_convert_never_replaces_weights(run, bert, tmp_path, target):
    path, model = tmp_path / "model.gguf", b"GGUF" + struct.pack("<IQQ", 3, 1, 0)
    path.write_bytes(model)
    status, _, err = run("convert", bert, path, "--to", target, "--lossy")
    assert (status, "holds model weights" in err, path.read_bytes()) == (1, True, model)


def test_decode_takes_ids_in_any_spelling(run, bert):
    assert run("decode", bert, 101, 7592, 2088) == (0, "hello world\n", "")
    assert run("decode", bert, "--keep-special-tokens", "[101,", "7592]")[1] == "[CLS] hello\n"
    piped = run("encode", bert, "hello", "--json")[1].encode()
    assert run("decode", bert, stdin=piped)[1] == "hello\n"


def test_decode_points_out_unknown_ids(run, bert):
    _, out, err = run("decode", bert, 7592, 99999, "--json")
    assert json.loads(out) == {"text": "hello", "unknown_ids": [99999]}
    assert "no token: 99999" in err


def test_info_names_the_model_and_its_size(run, bert):
    assert "WordPiece" in run("info", bert)[1]
    assert json.loads(run("info", bert, "--json")[1])["vocab_size"] == 30522


def test_convert_to_gguf_and_back(run, tmp_path):
    path, text = real_files.tokenizer_json("gpt2"), "def f():\n    return 'é'"
    assert run("convert", path, tmp_path / "a.gguf") == (0, "", "")
    assert run("convert", tmp_path / "a.gguf", tmp_path / "b", "--to", "json") == (0, "", "")
    before, after = (tokenizers.Tokenizer.from_file(str(each)) for each in (path, tmp_path / "b"))
    assert after.encode(text).ids == before.encode(text).ids
    assert load(tmp_path / "a.gguf").spec.roles["eos"] == "<|endoftext|>"


def test_a_conversion_that_changes_ids_needs_lossy(run, tmp_path):
    model, out = real_files.hub_file("t5-small", "spiece.model"), tmp_path / "t5.json"
    status, _, err = run("convert", model, out)
    assert (status, "Pass --lossy" in err, out.exists()) == (1, True, False)
    assert run("convert", model, out, "--lossy")[0] == 0
    assert tokenizers.Tokenizer.from_file(str(out)).encode("Hello").ids == [8774]


def test_a_file_is_read_with_file_and_its_bare_name_gets_a_hint(run, bert, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Hello world", "utf-16")
    assert run("encode", bert, "--file", notes) == (0, "101 7592 2088 102\n", "")
    assert "use --file" in run("encode", bert, notes)[2]
    notes.write_text('{"tokens": [7592]}')
    assert run("decode", bert, "--file", notes) == (0, "hello\n", "")
    assert "use --file" in run("decode", bert, notes)[2]


def test_diff_exits_1_with_a_witness(run, hostile, tmp_path):
    other = tmp_path / "other.json"
    other.write_bytes(pretty(small()))
    assert run("diff", other, other)[0] == 0
    status, out, _ = run("diff", hostile, other, "--json")
    assert (status, json.loads(out)["same"], json.loads(out)["witness"]) == (1, False, ESCAPE)
    assert not {"\x1b", "\x9b"} & set(run("diff", hostile, other)[1])


def test_as_transformers_and_lint_on_a_folder_where_that_matters(run, bert, tmp_path):
    for name in ("tokenizer.json", "tokenizer_config.json"):
        (tmp_path / name).write_bytes(real_files.hub_file("flan-t5-small", name).read_bytes())
    assert run("encode", tmp_path, "Hello </s>")[1] == "8774 3 1 1\n"
    assert run("encode", tmp_path, "Hello </s>", "--as", "transformers")[1] == "8774 1 1\n"
    assert run("decode", tmp_path, "--as", "transformers", 8774, 1)[1] == "Hello\n"
    status, out, _ = run("lint", tmp_path, "--json")
    assert (status, json.loads(out)["findings"][0]["name"]) == (1, "transformers differs")
    assert "transformers differs" not in run("lint", tmp_path, "--as", "transformers")[1]
    alone = tmp_path / "tokenizer.json"
    assert run("encode", alone, "Hello </s>", "--as", "transformers")[1:] == ("8774 1 1\n", "")
    assert "config beside this file was not checked" in run("lint", alone)[2]
    assert "no tokenizer_config.json" in run("encode", bert, "a", "--as", "transformers")[2]
    assert run("lint", bert) == (0, "Lint: 0 findings\n", "")


def test_as_transformers_follows_a_class_that_rewrites_the_text(run, tmp_path):
    import transformers

    (tmp_path / "tokenizer.json").write_bytes(real_files.tokenizer_json("llama2").read_bytes())
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "CodeLlamaTokenizer"}')
    command = ("encode", tmp_path, "a <FILL_ME> b", "--as", "transformers")
    expected = transformers.AutoTokenizer.from_pretrained(tmp_path).encode(command[2])
    assert list(map(int, run(*command)[1].split())) == expected
    assert "only the ids are known" in run(*command, "--json")[2]


@pytest.mark.slow
def test_diff_applies_an_option_to_the_side_that_it_suits(run, tmp_path):
    ranks, converted = tmp_path / "ranks", tmp_path / "tokenizer.json"
    lines = (b"%s %d\n" % (base64.b64encode(bytes([byte])), byte) for byte in range(256))
    ranks.write_bytes(b"".join(lines))
    assert run("convert", ranks, converted, "--split", "gpt2")[0] == 0
    assert "pre-tokenizer" not in run("diff", ranks, converted, "--split", "gpt2")[1]
    assert "pre-tokenizer" in run("diff", ranks, converted, "--split", "cl100k")[1]
    _, out, warnings = run("diff", ranks, converted, "--split", "gpt2", "--as", "transformers")
    assert out.startswith("Tokenizers: ")
    assert "ranks by itself, so it is taken as the file says" in warnings


def test_a_rank_file_needs_a_split_rule(run, tmp_path):
    tokens = [bytes([byte]) for byte in range(256)] + [b"11"]
    path = tmp_path / "ranks"
    path.write_bytes(b"".join(b"%s %d\n" % (base64.b64encode(t), n) for n, t in enumerate(tokens)))
    assert "--split" in run("encode", path, "11")[2]
    assert run("encode", path, "11", "--split", "whole")[1] == "256\n"
    assert run("encode", path, "11", "--split", "digits")[1] == "49 49\n"


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ([], "required: COMMAND"),
        (["encode", "no\nfile.json", "a"], "no such file"),
        (["encode", "FILE", "two", "words"], "put the text in quotes"),
        (["encode", "FILE", "--jsno"], "unrecognized arguments: --jsno"),
        (["encode", "FILE", "\udcff"], "the text is not UTF-8"),
        (["encode", "FILE"], "standard input is not UTF-8"),
        (["decode", "FILE", "x"], "is not an id"),
        (["decode", "FILE", "-1"], "ids run from 0"),
        (["convert", "FILE", "out.model"], "end the name in .json or .gguf"),
        (["convert", "FILE", "no/such/out.json"], "no/such/out.json: Nothing was saved"),
    ],
)
def test_an_error_is_one_line_and_exit_1(run, hostile, argv, cause):
    status, out, err = run(*(hostile if word == "FILE" else word for word in argv), stdin=b"\xe9a")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith("tokweb: ") and cause in err


def test_a_warning_is_one_line(run, tmp_path):
    (tmp_path / "t.json").write_bytes(pretty(small_with(dropout=0.5)))
    status, out, err = run("encode", tmp_path / "t.json", "ab")
    assert (status, out, err.count("\n"), "dropout" in err) == (0, "6\n", 1, True)


def test_tokens_cannot_steer_a_terminal(run, hostile):
    assert run("encode", hostile, "--tokens", ESCAPE)[1] == "8\t0:5\t\\u001b[2J\\u009b\n"
    assert json.loads(run("encode", hostile, "--json", ESCAPE)[1])["tokens"] == [ESCAPE]
    assert not {"\x1b", "\x9b"} & set(run("info", hostile)[1])
    decode = ["decode", hostile, "--keep-special-tokens", "8"]
    assert run(*decode)[1] == ESCAPE + "\n"
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as out:
        subprocess.run([*COMMAND, *decode], stdout=out, check=True)
        assert shown.read(100).strip() == b"\\u001b[2J\\u009b"


@pytest.mark.parametrize("words", [1, 20_000])
def test_a_closed_pipe_is_no_traceback(hostile, words):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as out:
        done = subprocess.run([*COMMAND, "encode", hostile, "a " * words], stdout=out, stderr=-1)
    assert (done.returncode, done.stderr) == (0, b"")
