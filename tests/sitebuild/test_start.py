"""How the real page starts Python: from the snapshot, through micropip, or not at all."""

import gzip
import json
import os
import shutil

import pytest
import tokenizers
from playwright.sync_api import expect

from tests.site.driver import new_page
from tests.support.browser import serve
from tokweb.sitebuild.cache import cache_folder

TEXT = "Héllo, 世界!"
RENDER = """
import tokweb
tok = tokweb.builders.bpe(list("&ltgb;"), [])
messages = [{"role": "user", "content": "<b>"}]
tokweb.render_chat(tok, messages, template="{{ messages[0].content | e }}").text
"""
WITH_JINJA = """async ([root, code]) => {
    const { Python } = await import(`${root}engine/python.js`);
    const python = await Python.start(() => {});
    try {
        return `Jinja2 was there from the start: ${python.pyodide.runPython(code)}`;
    } catch (error) {
        if (error.type !== "MissingExtraError") throw error;
        await python.installExtra(error.message);
        return python.pyodide.runPython(code);
    }
}"""


@pytest.fixture
def site(built_site, tmp_path):
    """A copy of the site, whose files may be removed or replaced but not written to."""
    return shutil.copytree(built_site, tmp_path / "site", copy_function=os.symlink)


def settings(site):
    return json.loads((site / "site.json").read_text())


def used_micropip(page):
    return any("micropip" in request.url for request in page.requests)


def assert_encodes(page, site):
    page.type(TEXT)
    reference = tokenizers.Tokenizer.from_file(str(site / "example/tokenizer.json"))
    assert page.ids() == reference.encode(TEXT).ids


def test_the_page_starts_from_the_snapshot(chromium, built_site):
    with serve(built_site) as url, new_page(chromium, url) as page:
        page.visit()
        assert_encodes(page, built_site)
        assert not used_micropip(page)


def test_a_snapshot_that_cannot_be_restored_gives_way_to_micropip(chromium, site):
    snapshot = site / settings(site)["snapshot"]["url"]
    snapshot.unlink()
    snapshot.write_bytes(gzip.compress(bytes(64)))
    with serve(site) as url, new_page(chromium, url) as page:
        page.visit()
        assert_encodes(page, site)
        assert used_micropip(page)


@pytest.mark.parametrize("pattern", ["wheels/page/tokweb-*", "pyodide/*.wasm", "panels/ids.js"])
def test_a_missing_file_is_named(chromium, site, pattern):
    (missing,) = site.glob(pattern)
    missing.unlink()
    with serve(site) as url, new_page(chromium, url) as page:
        page.browser_page.goto(url)
        expect(page.hook("error")).to_contain_text(missing.relative_to(site).as_posix())


def test_the_snapshot_says_nothing_of_the_machine_that_made_it(built_site):
    memory = gzip.decompress((built_site / settings(built_site)["snapshot"]["url"]).read_bytes())
    assert b"tokweb.page.handler" in memory
    assert b"node_runner" not in memory
    assert str(cache_folder()).encode() not in memory


def test_jinja_and_parquet_come_on_first_use_even_offline(chromium, built_site):
    with new_page(chromium, "", service_workers="allow") as page:
        with serve(built_site) as page.url:
            page.visit()
            page.browser_page.wait_for_function("() => navigator.serviceWorker.controller")
        page.reload()
        assert_encodes(page, built_site)
        rendered = page.browser_page.workers[0].evaluate(WITH_JINJA, [page.url, RENDER])
        assert rendered == "&lt;b&gt;"
        names = "async () => Object.keys(await import('./libraries/parquet.js'))"
        assert "parquetReadObjects" in page.browser_page.evaluate(names)
