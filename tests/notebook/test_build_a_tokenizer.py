"""The second notebook gives one result in an ordinary Jupyter and in Pyodide 0.27."""

import json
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


def test_pyodide_0_27_draws_and_saves_the_same(in_jupyter, built_site, tmp_path):
    notebook, path = in_jupyter
    shutil.copy(LESSON, tmp_path / "lesson.ipynb")
    wheel = built_site / "wheels/latest/tokweb-0-py3-none-any.whl"
    command = ["node", "--input-type=module", "-e", RUN_IN_PYODIDE, tmp_path, wheel]
    done = subprocess.run(command, cwd=installed_pyodide("0.27.8"), capture_output=True, text=True)
    assert (done.returncode, done.stderr[-3000:]) == (0, "")
    assert json.loads((tmp_path / "drawn").read_text()) == drawings(notebook) != []
    assert (tmp_path / SAVED).read_bytes() == path.read_bytes()
