"""What holds for every result."""

import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from tests.support.analysis_inputs import random_cases, real
from tests.support.real_files import hub_file
from tokweb import AddedToken, show
from tokweb.analysis import compare, diff_ids, diff_tokenizers, explain, lint, round_trip, summary
from tokweb.analysis.diff_ids.causes import CauseName
from tokweb.analysis.diff_tokenizers.difference import Part
from tokweb.analysis.lint import CHECKS
from tokweb.analysis.lint.transformers import DIFFERS, NOT_CHECKED
from tokweb.analysis.round_trip.changes import STAGES
from tokweb.analysis.summary import TOKEN_TYPES
from tokweb.checkpoint import load_as_transformers
from tokweb.tokenizer import backend

ROOT = Path(__file__).parents[2]


def results(tok, text):
    return [
        round_trip(tok, text),
        explain(tok, text),
        diff_ids(tok, text, [1, 2]),
        compare({text: tok, "other": tok}, text),
        diff_tokenizers(tok, backend(tok).with_spec(decoders=())),
        summary(tok),
        lint(tok),
    ]


@pytest.mark.slow
def test_no_question_changes_the_tokenizer_and_every_answer_prints():
    for tok, text in random_cases(seed=6, pipelines=80, texts=1):
        before = dict(vars(tok))
        for result in results(tok, text):
            assert all(line.isprintable() for line in repr(result).split("\n"))
        json.dumps(summary(tok).to_dict())
        assert vars(tok) == before


def test_results_are_frozen_and_safe_to_show():
    hostile = "\x1b[2J\u202e<script>"
    tok = real("bert-base-uncased")
    tok.add_special_tokens([AddedToken(hostile)])
    for result in results(tok, f"A{hostile} {hostile[1:]}"):
        assert not re.search("[\x1b\u202e]", repr(result))
        assert "<script>" not in result._repr_html_()
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, dataclasses.fields(result)[0].name, None)


def test_an_auto_tokenizer_gets_the_answers_of_the_tokenizer_inside():
    files = ("tokenizer.json", "tokenizer_config.json")
    auto = load_as_transformers({f: hub_file("bert-base-uncased", f).read_bytes() for f in files})
    answers = [[*results(tok, "Hé"), show(tok, "Hé")] for tok in (auto, auto.backend_tokenizer)]
    assert list(map(repr, answers[0])) == list(map(repr, answers[1]))


def test_a_long_text_prints_briefly():
    for result in results(real("bert-base-uncased"), "Many Words " * 500):
        assert len(repr(result).split("\n")) < 40


def test_the_first_ids_do_not_wait_for_any_analysis_to_be_imported():
    code = (
        "import sys, tokweb.page.handler; "
        "print([name for name in sys.modules if name.startswith('tokweb.analysis')])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.stdout.strip() == "[]"


def test_the_docs_list_every_fixed_name():
    manual = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")
    names = (
        *STAGES,
        *get_args(CauseName),
        *get_args(Part),
        *CHECKS,
        DIFFERS,
        NOT_CHECKED,
        *TOKEN_TYPES,
    )
    assert [name for name in names if f"`{name}`" not in manual] == []
