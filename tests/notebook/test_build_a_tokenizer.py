"""The second notebook gives one result in an ordinary Jupyter and in Pyodide 0.27."""

import ast
import json
import random
import re
import shutil
import subprocess

import pytest
import tokenizers

from tests.in_pyodide.test_same_results import installed_pyodide
from tests.support.notebooks import SAVED, drawings, printed
from tests.support.training import saved
from tokweb.sitebuild.lite import LESSON

pytestmark = pytest.mark.slow

RUN_IN_PYODIDE = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
const [job, wheel] = process.argv.slice(1);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/job", job);
pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "wheel", { extractDir: "/wheel" });
pyodide.runPython(`
import json, os, pathlib, sys
from pyodide.code import eval_code
sys.path.append("/wheel")
os.chdir("/job")
names = {}
cells = json.loads(pathlib.Path("lesson.ipynb").read_text())["cells"]
values = [eval_code("".join(c["source"]), names) for c in cells if c["cell_type"] == "code"]
drawn = [value._repr_html_() for value in values if hasattr(value, "_repr_html_")]
pathlib.Path("drawn").write_text(json.dumps(drawn))
`);
"""


def test_it_saves_what_the_reference_learns_from_the_same_text(in_jupyter):
    notebook, path = in_jupyter
    paragraphs = list(filter(None, LESSON.with_name("river.txt").read_text("utf-8").splitlines()))
    del paragraphs[4::5]
    reference = tokenizers.ByteLevelBPETokenizer()
    reference.train_from_iterator(paragraphs, 800, 0, False, ["<|endoftext|>"])
    assert saved(tokenizers.Tokenizer.from_file(str(path))) == saved(reference)
    assert str(reference.encode("The Café's unhurried swimmers!").ids) in printed(notebook)
    assert "Compute merges  [####################] 543 / 543" in printed(notebook)


def chinese():
    """Lines with more different characters than any of the lesson's fixed sizes."""
    pick = random.Random(0)
    words = ["".join(chr(0x4E00 + pick.randrange(2000)) for _ in "ab") for _ in range(800)]
    return "\n".join("".join(pick.choices(words, k=40)) + "。" for _ in range(40))


@pytest.mark.parametrize(
    "text",
    [chinese(), "你好，世界。", "One short line of text.", "a\n \nb\nc\nd\ne", "Hi"],
    ids=["Chinese", "short Chinese", "one line", "no pairs", "one word"],
)
def test_it_runs_to_the_save_on_any_text(text, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text(text, "utf-8")
    names = {}
    for cell in json.loads(LESSON.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            code = re.sub("(?m)^source = .*", "source = Path('mine.txt')", "".join(cell["source"]))
            *statements, last = ast.parse(code).body
            exec(ast.unparse(statements), names)
            value = (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), names)
            getattr(value, "_repr_html_", str)()
    reference = tokenizers.ByteLevelBPETokenizer()
    reference.train_from_iterator(names["seen"], 800, 0, False, ["<|endoftext|>"])
    assert saved(tokenizers.Tokenizer.from_file(SAVED)) == saved(reference)
    merges = json.loads(reference.to_str())["model"]["merges"]
    assert (
        " ".join(["the first make:", *map("".join, merges[:20])]) + "\n" in capsys.readouterr().out
    )


def test_pyodide_0_27_draws_and_saves_the_same(in_jupyter, built_site, tmp_path):
    notebook, path = in_jupyter
    shutil.copy(LESSON, tmp_path / "lesson.ipynb")
    wheel = built_site / "wheels/latest/tokweb-0-py3-none-any.whl"
    command = ["node", "--input-type=module", "-e", RUN_IN_PYODIDE, tmp_path, wheel]
    done = subprocess.run(command, cwd=installed_pyodide("0.27.8"), capture_output=True, text=True)
    assert (done.returncode, done.stderr[-3000:]) == (0, "")
    assert json.loads((tmp_path / "drawn").read_text()) == drawings(notebook) != []
    assert (tmp_path / SAVED).read_bytes() == path.read_bytes()
