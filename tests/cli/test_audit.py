import gzip
import io
import json
import sys

import pytest

from tests.support import analysis_inputs, documents, real_files

ROWS = '{"text": "ab"}\n\n{"text": "abcabc"}\nbroken\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """A tokenizer with a token for each of a, b and c, another that drops all but a, and rows."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "abc.json").write_text(json.dumps({"model": documents.characters("abc")}))
    (tmp_path / "a.json").write_text(json.dumps({"model": documents.bpe("a")}))
    (tmp_path / "rows.jsonl").write_text(ROWS)
    (tmp_path / "rows.csv").write_bytes("id;Body\r\n1;abé\r\n".encode("cp1252"))
    (tmp_path / "clean.txt").write_text("abc")


def test_json_has_the_counts_and_each_finding_s_rows(run):
    status, out, err = run("audit", "abc.json", "rows.jsonl", "--max-length", 4, "--json")
    report = json.loads(out)
    assert (status, err, report["rows"], report["tokens"]) == (0, "", 2, 8)
    assert report["cut"] == {"rows": 1, "tokens": 2}
    assert {name: (f["count"], f["rows"]) for name, f in report["findings"].items()} == {
        "too long": (1, [3]),
        "unreadable row": (1, [4]),
    }


def test_several_files_and_standard_input_are_one_data_set(run):
    arguments = ("audit", "abc.json", "rows.jsonl", "-", "--json", "--jobs", 2)
    report = json.loads(run(*arguments, stdin=gzip.compress(ROWS.encode()))[1])
    assert report["tokens"] == 16
    assert report["findings"]["unreadable row"]["files"] == ["rows.jsonl", "standard input"]


def test_only_strict_fails_on_a_finding_or_on_no_rows(run):
    status, out, _ = run("audit", "abc.json", "rows.jsonl", "--strict")
    assert (status, "rows.jsonl, row 4: it is not JSON" in out, "####" in out) == (1, True, True)
    assert run("audit", "abc.json", "clean.txt", "--strict")[0] == 0
    assert run("audit", "abc.json", "-", "--strict")[0] == 1


def test_a_field_and_an_encoding_are_asked_for_by_their_options(run):
    assert "--encoding" in run("audit", "abc.json", "rows.csv")[1]
    status, _, err = run("audit", "abc.json", "rows.csv", "--encoding", "cp1252")
    assert (status, err.endswith("'Body': name the one to read with --field NAME\n")) == (1, True)
    out = run("audit", "abc.json", "rows.csv", "--encoding", "cp1252", "--field", "body")[1]
    assert out.startswith("1 row, 3 tokens")


def test_a_template_comes_from_a_file(run, tmp_path):
    stdin = json.dumps({"messages": [{"role": "user", "content": "ab"}]}).encode()
    assert "with --template FILE" in run("audit", "abc.json", "-", stdin=stdin)[2]
    (tmp_path / "t.jinja").write_text("{% for m in messages %}c{{ m.content }}{% endfor %}")
    out = run("audit", "abc.json", "-", "--template", "t.jinja", stdin=stdin)[1]
    assert out.startswith("1 row, 3 tokens")
    for wrong, cause in (("abc.json", "takes a Jinja file"), ("t.jinga", "neither a file nor")):
        assert cause in run("audit", "abc.json", "-", "--template", wrong, stdin=stdin)[2]


def test_tokenizers_are_shown_side_by_side(run):
    arguments = ("audit", "abc.json", "clean.txt", "--compare", "a.json")
    assert "a.json loses text" in run(*arguments)[1]
    each = json.loads(run(*arguments, "--json")[1])["tokenizers"]
    assert {name: r["unknown_tokens"] for name, r in each.items()} == {"abc.json": 0, "a.json": 2}


def test_a_terminal_shows_progress(run, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    run("audit", "abc.json", "rows.jsonl")
    assert "0%|" in terminal.getvalue()


def test_count_reads_like_wc(run):
    assert run("count", "abc.json", stdin=b"ab\r\n") == (0, "4\n", "")
    status, out, err = run("count", "abc.json", "clean.txt", "missing", "rows.jsonl")
    assert out == f" 3 clean.txt\n{len(ROWS)} rows.jsonl\n{len(ROWS) + 3} total\n"
    assert (status, err) == (1, "tokweb: missing: No such file or directory\n")


def test_count_leaves_out_the_file_s_truncation(run):
    path, text = real_files.tokenizer_json("all-MiniLM-L6-v2"), "word " * 300
    expected = len(analysis_inputs.reference("bert-base-uncased").encode(text))
    assert json.loads(run("count", path, "--json", stdin=text.encode())[1])["tokens"] == expected
    assert run("count", path, "--no-special-tokens", stdin=text.encode())[1] == "300\n"
