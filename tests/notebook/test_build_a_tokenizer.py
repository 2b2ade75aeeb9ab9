"""The second notebook gives one result in an ordinary Jupyter, Pyodide 0.27 and JupyterLite."""

import json
import shutil
import subprocess

import nbformat
import pytest
import tokenizers
from nbclient import NotebookClient

from tests.in_pyodide.test_same_results import installed_pyodide
from tests.site.driver import new_page
from tests.support import browser, real_files
from tests.support.training import saved
from tokweb.sitebuild.lite import LESSON

pytestmark = pytest.mark.slow

SAVED = "my-tokenizer.json"
PATIENCE = 240_000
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
# Runs the open notebook, or `source` in place of its cells, and gives it back with its outputs.
RUN_ALL = """async (source) => {
    const { model } = jupyterapp.shell.currentWidget;
    if (source) {
        model.sharedModel.insertCell(0, { cell_type: "code", source });
        model.sharedModel.deleteCellRange(1, model.cells.length);
    }
    await jupyterapp.commands.execute("notebook:run-all-cells");
    return model.toJSON();
}"""
NEW_NOTEBOOK = """
import tokweb
tok = tokweb.Tokenizer.from_pretrained("openai-community/gpt2")
auto = tokweb.AutoTokenizer.from_pretrained("bert-base-uncased")
print(tokweb.to_arrays(tok.encode("Hello world"))["input_ids"].tolist())
print(auto("Hello world", return_tensors="np")["input_ids"].tolist())
chat = [{"role": "user", "content": "Hi"}]
print(auto.apply_chat_template(chat, chat_template="{{ messages[0].content }}!", tokenize=False))
print(tokweb.widget(tok).tokenizer.get_vocab_size())
"""
# Notebooks that people have saved start by installing, which must do no harm.
OLDER_NOTEBOOK = """
%pip install tokweb numpy ipywidgets jinja2
import numpy
print(numpy.arange(4).sum())
"""


def outputs_of(notebook):
    outputs = [o for cell in notebook["cells"] for o in cell.get("outputs", ())]
    assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    return outputs


def drawings(notebook):
    data = [output.get("data", {}) for output in outputs_of(notebook)]
    return ["".join(each["text/html"]) for each in data if "text/html" in each]


def printed(notebook):
    return "".join("".join(output.get("text", "")) for output in outputs_of(notebook))


@pytest.fixture(scope="module")
def in_jupyter(tmp_path_factory):
    """The notebook as it is after running, and the file that it saved."""
    folder = tmp_path_factory.mktemp("jupyter")
    notebook = nbformat.read(LESSON, as_version=4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, kernel_name="python3", resources=resources).execute()
    return notebook, folder / SAVED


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


def test_the_sites_jupyterlite_has_all_it_needs_and_gives_the_same(in_jupyter, profile, tmp_path):
    expected, path = in_jupyter
    site = browser.shared_site(notebook=True)
    with browser.serve(site) as url, new_page(profile, url) as page:
        tab = page.browser_page
        tab.set_default_timeout(PATIENCE)
        tab.goto(f"{url}lite/lab/index.html?path={LESSON.name}")
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        tab.wait_for_function(f"() => {session}?.isReady")

        notebook = tab.evaluate(RUN_ALL)
        assert drawings(notebook) == drawings(expected)
        assert "543 / 543" in printed(notebook)

        # That installed nothing, so this kernel has only what a new notebook finds.
        gpt2, bert = (
            tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(name)))
            for name in ("gpt2", "bert-base-uncased")
        )
        ids = [str([tok.encode("Hello world").ids]) for tok in (gpt2, bert)]
        lines = printed(tab.evaluate(RUN_ALL, NEW_NOTEBOOK)).splitlines()
        assert lines == [*ids, "Hi!", str(gpt2.get_vocab_size())]
        assert printed(tab.evaluate(RUN_ALL, OLDER_NOTEBOOK)) == "6\n"

        # Whoever changes a cell and runs the notebook again saves over the file.
        assert printed(tab.evaluate(RUN_ALL, f"gpt2.save({SAVED!r})")) == ""
        tab.locator(".jp-DirListing-item", has_text=SAVED).click(button="right")
        with tab.expect_download() as download:
            tab.get_by_role("menuitem", name="Download", exact=True).click()
        download.value.save_as(tmp_path / SAVED)
        assert (tmp_path / SAVED).read_bytes() == path.read_bytes()
    assert page.outside_requests() == []
