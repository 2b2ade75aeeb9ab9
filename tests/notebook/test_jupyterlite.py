"""Both notebooks in the site's JupyterLite, which has all that they need."""

import json

from playwright.sync_api import expect

from tests.notebook.test_tour import TEXT
from tests.site.driver import new_page
from tests.site.references import reference
from tests.support import browser, real_files
from tests.support.notebooks import SAVED, drawings, outputs_of, printed
from tokweb.sitebuild.lite import LESSON, TOUR

BERT = "bert-base-uncased"
PATIENCE = 240_000
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
# Runs `cells` in place of the open notebook's, and gives it back with its outputs.
RUN_INSTEAD = """async (cells) => {
    const { model } = jupyterapp.shell.currentWidget;
    model.sharedModel.insertCells(0, cells.map(({ cell_type, source }) => ({ cell_type, source })));
    model.sharedModel.deleteCellRange(cells.length, model.cells.length);
    await jupyterapp.commands.execute("notebook:run-all-cells");
    return model.toJSON();
}"""
REMEMBER_TEXTS = """(element) => {
    window.textsShown = [];
    const remember = () => textsShown.push(element.textContent);
    new MutationObserver(remember).observe(element, { childList: true, subtree: true });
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
import inspect, os, IPython, json.decoder
print(*(os.path.exists(module.__cached__) for module in (IPython, tokweb)), inspect.__file__[-4:])
print(inspect.getsource(json.decoder.JSONDecoder.decode).split("(")[0].strip())
"""
# Notebooks that people have saved start by installing, which must do no harm.
OLDER_NOTEBOOK = """
%pip install tokweb numpy ipywidgets jinja2
import numpy
print(numpy.arange(4).sum())
"""


def test_the_tour_and_then_the_lesson(profile, in_jupyter, tmp_path):
    """A kernel is slow to start, so the lesson takes the new one that the tour's reload leaves."""
    with browser.serve(browser.shared_site(notebook=True)) as url, new_page(profile, url) as tab:
        page = tab.browser_page
        page.emulate_media(reduced_motion="reduce")
        page.set_default_timeout(PATIENCE)
        # The page comes first, as for a visitor, so its service worker is already in charge.
        page.goto(url)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        page.goto(page.locator("a[href*='lite/']").evaluate("link => link.href"))
        page.wait_for_function(f"() => {SESSION}?.isReady")
        take_the_tour(page)
        page.wait_for_function(f"() => {SESSION}?.kernelDisplayStatus === 'idle'")
        take_the_lesson(page, *in_jupyter, tmp_path)

        scopes = "async () => (await navigator.serviceWorker.getRegistrations()).map(r => r.scope)"
        assert sorted(page.evaluate(scopes)) == [url, url + "lite/"]
    assert any(request.url.endswith(".whl") for request in tab.requests)
    assert not [url for url in tab.outside_requests() if not url.startswith("data:")]


def take_the_tour(page):
    bert, gpt2 = reference(BERT), reference("gpt2")

    def run(command):
        page.evaluate("async (name) => { await jupyterapp.commands.execute(name) }", command)

    def output_of(source):
        cell = page.locator(".jp-Notebook .jp-Cell").nth(position_of(source))
        return cell.locator(".jp-OutputArea")

    def run_again(source):
        select = "(at) => { jupyterapp.shell.currentWidget.content.activeCellIndex = at }"
        page.evaluate(select, position_of(source))
        run("notebook:run-cell")

    run("notebook:run-all-cells")
    notebook = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert outputs_of(notebook)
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

    # A widget outlives a rename and a visit to another tab.
    rename = "(name) => jupyterapp.shell.currentWidget.context.rename(name)"
    page.evaluate(rename, "renamed.ipynb")
    run("launcher:create")
    run("application:close")
    widget.locator("textarea").fill("Your")
    shows(widget, f"Your{gpt2.encode('Your').ids[0]}")
    shows(widget, "Your files (1)")
    page.evaluate(rename, TOUR.name)

    run("docmanager:save")
    page.evaluate(f"() => {SESSION}.shutdown()")
    shows(widget, "This widget ended with its kernel")
    # The saved notebook still has the widget.
    page.reload()
    # The layout is saved lazily, so it may still name the notebook as it was called for a moment.
    page.wait_for_function("() => window.jupyterapp?.restored.then(() => true)")
    reopen = "async (path) => { await jupyterapp.commands.execute('docmanager:open', { path }) }"
    page.evaluate(reopen, TOUR.name)
    shows(widget, "This widget ended with its kernel")


def take_the_lesson(page, expected, path, tmp_path):
    read = "(name) => jupyterapp.serviceManager.contents.get(name, { content: true })"
    notebook = page.evaluate(RUN_INSTEAD, page.evaluate(read, LESSON.name)["content"]["cells"])
    assert drawings(notebook) == drawings(expected)
    assert "543 / 543" in printed(notebook)

    # That installed nothing, so this kernel has only what a new notebook finds.
    gpt2, bert = reference("gpt2"), reference(BERT)
    ids = [str([tok.encode("Hello world").ids]) for tok in (gpt2, bert)]
    lines = printed(run_alone(page, NEW_NOTEBOOK)).splitlines()
    assert lines == [*ids, "Hi!", str(gpt2.get_vocab_size()), "True True .pyc", "def decode"]
    assert printed(run_alone(page, OLDER_NOTEBOOK)) == "6\n"

    # Whoever changes a cell and runs the notebook again saves over the file.
    assert printed(run_alone(page, f"gpt2.save({SAVED!r})")) == ""
    page.locator(".jp-DirListing-item", has_text=SAVED).click(button="right")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Download", exact=True).click()
    download.value.save_as(tmp_path / SAVED)
    assert (tmp_path / SAVED).read_bytes() == path.read_bytes()


def run_alone(page, source):
    return page.evaluate(RUN_INSTEAD, [{"cell_type": "code", "source": source}])


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE)


def position_of(source):
    """Of the last cell that has `source` in it."""
    cells = json.loads(TOUR.read_bytes())["cells"]
    return max(at for at, cell in enumerate(cells) if source in "".join(cell["source"]))
