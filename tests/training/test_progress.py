import io
import json
import sys
from types import SimpleNamespace

import pytest

import tokweb
from tests.support.training import trained


class Terminal(io.StringIO):
    def isatty(self):
        return True


def last_drawings(output):
    return [line.rpartition("\r")[2].rstrip() for line in output.split("\n")]


def train(kind="Bpe", corpus=("low lower", "low"), **options):
    trained(tokweb, kind, corpus, **{"show_progress": True, **options})


def test_a_terminal_ends_with_a_full_bar_for_each_stage(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    train()
    assert last_drawings(terminal.getvalue()) == [
        "Read texts      [####################] 2 / 2",
        "Tokenize words  [####################] 2 / 2",
        "Count pairs     [####################] 2 / 2",
        "Compute merges  [####################] 4 / 4",
        "",
    ]


def test_a_narrow_terminal_gets_no_line_that_would_wrap(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("COLUMNS", "30")
    train("Unigram")
    assert max(map(len, terminal.getvalue().splitlines())) == 29


def test_an_error_starts_on_a_line_of_its_own(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with pytest.raises(TypeError):
        train(corpus=iter(["low", None]))
    assert last_drawings(terminal.getvalue()) == ["Read texts      0", ""]


def test_a_notebook_gets_the_bars_on_standard_output(monkeypatch, capsys):
    shell = SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    train("WordLevel")
    output = capsys.readouterr()
    assert last_drawings(output.out) == ["Read texts      [####################] 2 / 2", ""]
    assert not output.err


def test_a_pipe_gets_nothing(capsys):
    train()
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("options", [{"show_progress": False}, {"progress_format": "silent"}])
def test_the_bars_can_be_turned_off(monkeypatch, options):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    train(**options)
    assert not terminal.getvalue()


def test_json_lines_are_for_programs(capsys):
    train(progress_format="json")
    reports = list(map(json.loads, capsys.readouterr().err.splitlines()))
    assert reports[-1] == {"stage": "Compute merges", "current": 4, "total": 4}
