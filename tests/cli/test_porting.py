import json

import pytest
import tokenizers

from tests.site.references import EXAMPLE

RIGHT = tokenizers.Tokenizer.from_file(str(EXAMPLE))


def test_vectors_go_out_and_answers_come_back(run, tmp_path):
    status, out, _ = run("vectors", EXAMPLE, "-o", tmp_path / "v.jsonl", "--json")
    texts = [json.loads(line)["text"] for line in (tmp_path / "v.jsonl").read_text().splitlines()]
    assert (status, json.loads(out)["cases"]) == (0, len(texts))

    def verify(change):
        rows = (RIGHT.encode(change(text), add_special_tokens=False).ids for text in texts)
        (tmp_path / "a.jsonl").write_text("".join(f"{ids}\n" for ids in rows))
        status, out, _ = run("verify", EXAMPLE, "--answers", tmp_path / "a.jsonl", "--json")
        return status, json.loads(out)

    status, report = verify(str)
    assert (status, report["ok"], report["failures"]) == (0, True, [])
    status, report = verify(lambda text: text.partition("\0")[0])
    assert (status, report["ok"], report["failures"][0]["cause"]) == (1, False, "ends at NUL")


def test_what_a_port_prints_cannot_steer_the_terminal(run):
    status, out, _ = run("verify", EXAMPLE, "--command", r"printf '\033[2J' >&2; exit 1")
    assert status == 1
    assert r"\x1b[2J" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    "options",
    [(), ("--answers", "a", "--decode"), ("--command", "a", "--timeout", "0"), ("--answers", "no")],
)
def test_options_that_cannot_work_get_one_line(run, options):
    status, out, err = run("verify", EXAMPLE, *options)
    assert (status, out, err.count("\n")) == (1, "", 1)
