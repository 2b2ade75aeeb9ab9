"""The tour runs top to bottom: in the built JupyterLite, and on CPython."""

import json
import shutil
import subprocess
import sys

import pytest
import tokenizers
from playwright.sync_api import expect

from tests.site.driver import new_page
from tests.support import browser, real_files
from tokweb.sitebuild.lite import TOUR

TEXT = "Tokenizers don't read words: a Café costs 1234 €."
PATIENCE = 240_000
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
REMEMBER_TEXTS = """(element) => {
    window.textsShown = [];
    const remember = () => textsShown.push(element.textContent);
    new MutationObserver(remember).observe(element, { childList: true, subtree: true });
}"""


def reference(path):
    return tokenizers.Tokenizer.from_file(str(path))


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE)


def position_of(source):
    """Of the last cell that has `source` in it."""
    cells = json.loads(TOUR.read_bytes())["cells"]
    return max(at for at, cell in enumerate(cells) if source in "".join(cell["source"]))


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


def test_the_tour_runs_in_the_sites_jupyterlite(site, profile):
    bert = reference(real_files.tokenizer_json("bert-base-uncased"))
    gpt2 = reference(real_files.tokenizer_json("gpt2"))
    with browser.serve(site) as url, new_page(profile, url) as tab:
        page = tab.browser_page
        page.emulate_media(reduced_motion="reduce")
        page.set_default_timeout(PATIENCE)
        # The page comes first, as for a visitor, so its service worker is already in charge.
        page.goto(url)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        page.goto(page.locator("a[href*='lite/']").evaluate("link => link.href"))

        def run(command):
            page.evaluate("async (name) => { await jupyterapp.commands.execute(name) }", command)

        def output_of(source):
            cell = page.locator(".jp-Notebook .jp-Cell").nth(position_of(source))
            return cell.locator(".jp-OutputArea")

        def run_again(source):
            select = "(at) => { jupyterapp.shell.currentWidget.content.activeCellIndex = at }"
            page.evaluate(select, position_of(source))
            run("notebook:run-cell")

        session = "window.jupyterapp?.shell.currentWidget?.sessionContext"
        page.wait_for_function(f"() => {session}?.isReady")
        run("notebook:run-all-cells")
        notebook = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        outputs = [output for cell in cells for output in cell["outputs"]]
        assert not [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
        assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))

        expected = bert.encode(TEXT)
        chips = "".join(f"{t}{id}" for t, id in zip(expected.tokens, expected.ids, strict=True))
        shows(output_of("print(encoding.ids)"), str(expected.ids))
        shows(output_of("print(encoding.ids)"), chips)

        # This is what is left of a view in a saved notebook that is not trusted.
        sanitize = "(h) => jupyterapp.shell.currentWidget.content.rendermime.sanitizer.sanitize(h)"
        drawn = notebook["cells"][position_of("print(encoding.ids)")]["outputs"][-1]["data"]
        view = "".join(drawn["text/html"])
        kept = page.evaluate(sanitize, view)
        for part in ("background-color:rgba(", "display:inline-block", "display:block", "title="):
            assert kept.count(part) == view.count(part) > 0, kept

        widget = output_of("tokweb.widget(tok)")
        widget.locator("textarea").fill("Hello note")
        widget.locator("textarea").press_sequentially("book")
        widget.get_by_label("Pad to", exact=True).fill("9")
        shows(widget, "5 of the tokens are padding")
        run_again("playground.encoding.ids")
        bert.enable_padding(length=9)
        typed = bert.encode("Hello notebook").ids
        shows(output_of("playground.encoding.ids"), str(typed))

        own_file = real_files.tokenizer_json("gpt2")
        widget.evaluate(REMEMBER_TEXTS)
        with page.expect_file_chooser() as chooser:
            widget.locator("button").click()
        chooser.value.set_files(own_file)
        shows(widget, "there is no pad token")
        assert any("Loading" in text for text in page.evaluate("textsShown"))
        expect(widget.get_by_label("Pad to", exact=True)).to_have_value("9")
        widget.get_by_label("Pad token", exact=True).fill("<|endoftext|>")
        hello = gpt2.encode("Hello notebook").ids[0]
        shows(widget, f"Hello{hello}")

        save = "([name, content]) => jupyterapp.serviceManager.contents.save(name, content)"
        content = {"type": "file", "format": "text", "content": own_file.read_text("utf-8")}
        page.evaluate(save, ["mine (1).json", content])
        run_again("tokweb.show(mine")
        shows(output_of("tokweb.show(mine"), f"Your{gpt2.encode('Your').ids[0]}")
        shows(output_of("tokweb.show(mine"), "This is mine (1).json")

        run("docmanager:save")
        page.reload()
        shows(widget, "This widget ended with its kernel")
        page.wait_for_function(f"() => {session}?.kernelDisplayStatus === 'idle'")

        scopes = "async () => (await navigator.serviceWorker.getRegistrations()).map(r => r.scope)"
        assert sorted(page.evaluate(scopes)) == [url, url + "lite/"]
    assert any(request.url.endswith(".whl") for request in tab.requests)
    assert tab.outside_requests() == []
