import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import pytest

from tests.support.chat_templates import EXAMPLE, conversation, example

ROWS = [{"messages": conversation("Hi", "Yes")}, {"messages": conversation("Hi", "")}]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.jsonl", "b.jsonl"):
        (tmp_path / name).write_text("\n".join(map(json.dumps, ROWS)))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_several_files_become_one_with_their_rejects(run, tmp_path):
    files = ("a.jsonl", "b.jsonl", "-o", "out.jsonl", "--rejects", "bad.jsonl")
    status, out, err = run("prepare", EXAMPLE, *files)
    assert (status, err, "Of 4 rows, out.jsonl has 2" in out) == (0, "", True)
    written = lines(tmp_path / "out.jsonl")
    assert [(row["file"], row["row"]) for row in written] == [("a.jsonl", 1), ("b.jsonl", 1)]
    assert example().decode([id for id in written[0]["labels"] if id >= 0], False) == "Yes</s>"
    assert [row["findings"] for row in lines(tmp_path / "bad.jsonl")] == [["empty answer"]] * 2
    result = json.loads(run("prepare", EXAMPLE, *files, "--keep", "empty answer", "--json")[1])
    assert (result["written"], result["rejected"]) == (4, 0)


def test_rows_and_variables(run, tmp_path):
    run("prepare", EXAMPLE, "a.jsonl", "-o", "out.jsonl", "--rows", "--var", "brief=true")
    expected = {**ROWS[0], "chat_template_kwargs": {"brief": True}, "row": 1}
    assert lines(tmp_path / "out.jsonl") == [expected]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "a.jsonl"], "one of the inputs"),
        (["-o", "out.jsonl", "--rejects", EXAMPLE / "tokenizer.json"], "one of the inputs"),
        (["-o", "out.jsonl", "--rejects", "out.jsonl"], "a file of their own"),
        (["-o", "out.csv"], "must end in"),
        (["-o", "nowhere/out.jsonl"], "make the folder first"),
    ],
)
def test_a_target_that_will_not_do_is_named_and_nothing_is_written(run, options, cause):
    status, out, err = run("prepare", EXAMPLE, "a.jsonl", *options)
    assert (status, out, cause in err, sorted(os.listdir())) == (
        1,
        "",
        True,
        ["a.jsonl", "b.jsonl"],
    )


def test_writing_no_row_is_a_failure(run):
    assert run("prepare", EXAMPLE, "a.jsonl", "-o", "out.jsonl", "--max-length", 2)[0] == 1


def command(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "tokweb", *map(str, arguments)], **options)


@pytest.mark.slow
def test_a_verdict_survives_a_closed_pipe(tmp_path):
    tok = example().with_spec()
    tok.enable_truncation(5)
    tok.save(tmp_path / "cut.json")
    for arguments in (("audit", EXAMPLE, "a.jsonl", "--strict"), ("lint", "cut.json")):
        reading, writing = os.pipe()
        os.close(reading)
        assert command(*arguments, stdout=writing, stderr=writing).wait() == 1
        os.close(writing)


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["Ctrl+C twice", signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_the_command(stop):
    """They inherit its standard output, so that closes only once every one of them has ended."""
    arguments = ("prepare", EXAMPLE, "-", "-o", "out.jsonl", "--jobs", 2)
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    # Tests that run in the background would hand down their own deafness to Ctrl+C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with command(*arguments, **pipes, start_new_session=True, preexec_fn=hear) as process:
        # The command has read most of this, and so started its workers, when the write returns.
        process.stdin.write((json.dumps({"text": "word " * 2000}) + "\n").encode() * 100)
        process.stdin.flush()
        if isinstance(stop, str):
            for _ in range(2):
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGINT)
                time.sleep(0.2)
        else:
            process.send_signal(stop)
        process.wait(timeout=60)
        assert process.communicate(timeout=60)[0] == b""
    left = [name for name in os.listdir() if stop != signal.SIGKILL or not name.endswith(".tmp")]
    assert sorted(left) == ["a.jsonl", "b.jsonl"]


def test_a_row_that_is_nested_too_deeply_is_its_own_fault_with_jobs(run, tmp_path):
    (tmp_path / "deep.json").write_text(f'[{{"text": "a"}},\n{{"text": {"[" * 900}{"]" * 900}}}]')
    report = json.loads(run("audit", EXAMPLE, "deep.json", "--jobs", 2, "--json")[1])
    assert (report["rows"], report["findings"]["unreadable row"]["rows"]) == (1, [2])
