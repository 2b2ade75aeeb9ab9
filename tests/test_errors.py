"""An error names its remedy, and each front end words that."""

import pickle
import re
from typing import get_args

import pytest

import tokweb
from tests.support import binary_files
from tokweb.cli import main, terminal
from tokweb.errors import IN_PYTHON, LoadError, Remedy, SaveError
from tokweb.page.remedies import ON_THE_PAGE

PYTHON = r"\w=|tokweb\.\w|Tokenizer\b|\w\("
FLAG = r"--\w"


@pytest.mark.parametrize(
    ("wording", "foreign"),
    [(IN_PYTHON, FLAG), (terminal.IN_A_TERMINAL, PYTHON), (ON_THE_PAGE, f"{PYTHON}|{FLAG}")],
)
def test_each_front_end_words_every_remedy_in_its_own_terms(wording, foreign):
    assert set(wording) == set(get_args(Remedy))
    assert [words for words in wording.values() if re.search(foreign, words)] == []


def test_a_prefix_and_pickling_keep_the_fields():
    error = LoadError("no rule", remedy="split", details={"rules": "a, b"})
    for moved in (error.prefixed("f"), pickle.loads(pickle.dumps(error.recast(SaveError, "f")))):
        assert (moved.fact, moved.remedy) == ("f: no rule", "split")
        assert str(moved) == "f: no rule: pass split= one of a, b"
    assert type(moved) is SaveError


def test_a_command_leaves_a_file_name_that_looks_like_an_argument_alone(tmp_path, capsys):
    assert main(["info", str(tmp_path / "split=train.json")]) == 1
    assert "split=train.json: no such file" in capsys.readouterr().err


def test_a_warning_is_worded_for_its_reader(tmp_path, capsys):
    (tmp_path / "tokenizer.model").write_bytes(binary_files.model_of([("a", -1)]))
    with pytest.warns(UserWarning, match="use AutoTokenizer$") as caught:
        tokweb.load(tmp_path)
    terminal.warn(caught[0].message)
    assert capsys.readouterr().err.endswith("use --as transformers\n")
