"""The tour runs top to bottom on CPython, with whatever files a site gives it."""

import shutil
import subprocess
import sys

import pytest
import tokenizers

from tests.support import browser
from tokweb.sitebuild.lite import TOUR

TEXT = "Tokenizers don't read words: a Café costs 1234 €."
RUN_ON_IPYTHON = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        result = shell.run_cell("".join(cell["source"]))
        result.raise_error()
        if hasattr(result.result, "_repr_html_"):
            assert result.result._repr_html_().startswith("<div")
print("compared:", len(set(map(repr, shell.user_ns["rivals"].values()))))
"""


def reference(path):
    return tokenizers.Tokenizer.from_file(str(path))


@pytest.fixture(scope="module")
def site():
    return browser.shared_site(notebook=True)


@pytest.mark.slow
@pytest.mark.parametrize("bundled", ["*", "example", None], ids=["presets", "example", "hub"])
def test_the_tour_runs_on_cpython(site, tmp_path, monkeypatch, bundled):
    for folder in (site / "lite/files/bundled").glob(bundled) if bundled else ():
        shutil.copytree(folder, tmp_path / "bundled" / folder.name)
    if bundled == "*":
        shutil.copy(site / "example/tokenizer.json", tmp_path / "my model.json")
        (tmp_path / "notes.json").write_text("[]")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    command = [sys.executable, "-c", RUN_ON_IPYTHON, TOUR]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    used = site / ("example" if bundled == "example" else "presets/bert-base-uncased")
    assert str(reference(used / "tokenizer.json").encode(TEXT).ids) in done.stdout
    expected = {
        "*": ["The tour uses bert-base-uncased.", "This is my model.json"],
        "example": ["no copy of openai-community/gpt2", "The tour uses the site's example."],
        None: ["This section uses SmolLM2.", "no tokenizer of yours"],
    }
    assert all(sentence in done.stdout for sentence in expected[bundled]), done.stdout
    assert f"compared: {2 if bundled == 'example' else 3}" in done.stdout
