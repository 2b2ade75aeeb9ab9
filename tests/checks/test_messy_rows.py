"""Rows as people really have them. Their tokens are TRL's; the rest is model-labelled."""

import json
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest

import tokweb
from tests.support import chat_templates, trl_reference
from tokweb.chat import ChatRenderer
from tokweb.chat.conversation import read_pasted
from tokweb.checks.render_chat import render_row
from tokweb.checks.table import CHECKS

LINES = (Path(__file__).parents[1] / "data" / "messy_rows.jsonl").read_text("utf-8").splitlines()
CASES = {case["name"]: case for case in map(json.loads, LINES)}
CHATS = [name for name, case in CASES.items() if "trained" in case]
IN_A_CHAT = {check.name: check.name_in_a_chat for check in CHECKS}


@cache
def auto(name):
    return tokweb.AutoTokenizer.from_pretrained(chat_templates.folder(name))


def template_of(case):
    return chat_templates.published().get(case.get("template"), case.get("template"))


@pytest.mark.parametrize("name", CASES)
def test_the_audit(name):
    case = CASES[name]
    report = tokweb.audit(auto(case["tokenizer"]), [case["row"]], template=template_of(case))
    assert (report.tokens, report.trained_tokens) == (case["tokens"], case["trained_tokens"])
    assert list(report.findings) == case["findings"]


@pytest.mark.parametrize("name", CHATS)
def test_one_chat_is_read_as_the_audit_reads_it(name):
    case = CASES[name]
    tok, row = auto(case["tokenizer"]), read_pasted(json.dumps(case["row"]))
    chat = render_row(ChatRenderer(tok, template_of(case)), row, False)
    runs = (list(run) for is_trained, run in groupby(chat.labels, lambda id: id >= 0) if is_trained)
    assert list(map(tok.decode, runs)) == case["trained"]
    assert {f.name for f in chat.findings} == {IN_A_CHAT[each] for each in case["findings"]}


@pytest.mark.parametrize("name", CASES)
def test_the_ids_are_those_that_trl_gives_the_row_as_meant_and_as_cleaned(name, tmp_path):
    case = CASES[name]
    reference = trl_reference.Reference(case["tokenizer"], template_of(case))
    options = {"template": template_of(case), "keep": case["findings"]}
    written = []
    for as_rows in (False, True):
        out = tmp_path / "out.jsonl"
        tokweb.prepare(auto(case["tokenizer"]), [case["row"]], out, as_rows=as_rows, **options)
        written.append(json.loads(out.read_text("utf-8")))
    ids, clean = written
    is_preference = "chosen_ids" in ids
    columns = ("prompt_ids", "chosen_ids", "rejected_ids") if is_preference else ("input_ids",)
    for row in (case.get("means", case["row"]), clean):
        [theirs] = (trl_reference.dpo if is_preference else trl_reference.sft)(reference, [row])
        assert [ids[column] for column in columns] == [theirs[column] for column in columns]
