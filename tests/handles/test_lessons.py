"""Cells of the kind that lessons teach with give the same output once the import is changed.

Each lesson is a doctest without expected output: what it prints under `tokenizers` and
transformers is the expected output for tokweb. None prints what depends on how training breaks a
tie, since the reference does that differently from run to run.
"""

import contextlib
import doctest
import io
import re
import warnings
from pathlib import Path

import pytest

from tests.support import real_files

LESSONS = sorted(Path(__file__).with_name("lessons").glob("*.txt"))
CORPUS = Path(__file__).parents[2] / "scripts" / "example_corpus.txt"


def transcript(lesson, folder, monkeypatch, *, with_tokweb):
    folder.mkdir()
    monkeypatch.chdir(folder)
    Path("corpus.txt").write_bytes(CORPUS.read_bytes())
    namespace, outputs = {"hub_file": lambda *name: str(real_files.hub_file(*name))}, []
    for cell in doctest.DocTestParser().get_examples(lesson.read_text("utf-8")):
        source = cell.source
        if with_tokweb:
            source = re.sub(r"^from (tokenizers|transformers)", "from tokweb", source)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(source, lesson.name, "single"), namespace)
        outputs.append((cell.source, printed.getvalue()))
    return outputs


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_prints_the_same(lesson, tmp_path, monkeypatch):
    expected = transcript(lesson, tmp_path / "reference", monkeypatch, with_tokweb=False)
    with warnings.catch_warnings(action="error"):
        found = transcript(lesson, tmp_path / "tokweb", monkeypatch, with_tokweb=True)
    assert sum(bool(output) for _, output in expected) > 5
    assert found == expected
