import json

import pytest

from tests.support.chat_templates import EXAMPLE, conversation, example

TALK = json.dumps(conversation("Hi", "Yes")).encode()
TEXT = "<s>user\nHi</s>\n<s>assistant\nYes</s>\n"


def test_the_text_is_printed_exactly_and_findings_apart(run):
    status, out, err = run("chat", EXAMPLE, stdin=TALK)
    assert (status, out) == (0, TEXT)
    assert "double-bos: turn 0 (user)" in err


def test_ids_mask_and_labels_agree(run):
    ids, mask, labels = (
        list(map(int, run("chat", EXAMPLE, view, stdin=TALK)[1].split()))
        for view in ("--ids", "--mask", "--labels")
    )
    assert ids == example().encode(TEXT, add_special_tokens=False).ids
    assert example().decode([id for id in labels if id != -100], False) == "Yes</s>"
    assert mask == [int(label != -100) for label in labels]
    assert json.loads(run("chat", EXAMPLE, "--json", stdin=TALK)[1])["labels"] == labels
    assert "⟦Yes</s>⟧" in run("chat", EXAMPLE, "--marked", "--as", "transformers", stdin=TALK)[1]


def test_a_template_file_with_variables(run, tmp_path):
    (tmp_path / "t.jinja").write_text("{{ a is false }} {{ b }} {{ add_generation_prompt }}")
    (tmp_path / "talk.json").write_bytes(TALK)
    options = ["--template", tmp_path / "t.jinja", "--var", "a=False", "--var", "b=x=y"]
    result = run("chat", EXAMPLE, *options, "--generation-prompt", tmp_path / "talk.json")
    assert result[:2] == (0, "True x=y True")


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ([EXAMPLE], b"Hi", "not JSON"),
        ([EXAMPLE / "tokenizer.json"], TALK, "no chat template"),
        ([EXAMPLE, "--template", "rag"], TALK, "neither a file nor"),
        ([EXAMPLE, "--var", "thinking"], TALK, "NAME=VALUE"),
    ],
)
def test_an_error_is_one_line(run, arguments, stdin, cause):
    status, out, err = run("chat", *arguments, stdin=stdin)
    assert status
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.slow
def test_the_template_survives_conversion_to_gguf(run, tmp_path):
    assert run("convert", EXAMPLE, tmp_path / "example.gguf")[0] == 0
    assert run("chat", tmp_path / "example.gguf", stdin=TALK)[:2] == (0, TEXT)
