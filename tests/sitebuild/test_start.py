"""How the real page starts Python: from the snapshot, through micropip, or not at all."""

import gzip
import json
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler
from urllib.parse import urlencode

import pytest
import tokenizers
from playwright.sync_api import expect

from tests.site.driver import hosted_page, offline_page
from tests.support import real_files
from tokweb.sitebuild.cache import cache_folder

TEXT = "Héllo, 世界!"

NOTE_REQUESTS = """
const post = Worker.prototype.postMessage;
window.asked = [];
Worker.prototype.postMessage = function (call) {
    asked.push(call.request.name);
    post.call(this, call);
};"""
DAMAGE_COPY = """async () => {
    const resultOf = (request) => new Promise((done) => {
        request.onsuccess = () => done(request.result);
    });
    const database = await resultOf(indexedDB.open("tokweb:/some/sub/path/"));
    const records = () => database.transaction("state", "readwrite").objectStore("state");
    const copy = await resultOf(records().get("quick-copy"));
    if (!copy) return false;
    const blob = new Blob([await copy.blob.slice(0, 9000).arrayBuffer()]);
    await resultOf(records().put({ ...copy, blob }, "quick-copy"));
    return true;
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


def test_the_snapshot_gives_ids_before_the_other_modules_have_come(
    profile, built_site, tmp_path, monkeypatch
):
    line_is_back, line_breaks = threading.Event(), threading.Event()

    def send(handler, source, output):
        if handler.path.endswith((".zip", ".whl")) and not line_is_back.is_set():
            line_breaks.wait(300)
        else:
            shutil.copyfileobj(source, output)

    monkeypatch.setattr(SimpleHTTPRequestHandler, "copyfile", send)
    # Python's gzip module is not in the snapshot.
    vocab = tmp_path / "vocab.txt.gz"
    vocab.write_bytes(gzip.compress(b"[UNK]\n[CLS]\n[SEP]\nhello\n"))
    with hosted_page(profile, built_site) as page:
        try:
            page.visit()
            assert_encodes(page, built_site)
            page.type("hello")
            page.hook("tokenizer-file").set_input_files(vocab)
            expect(page.find("#progress")).to_be_visible()
        finally:
            line_breaks.set()
        expect(page.hook("error")).to_contain_text("broke off")
        line_is_back.set()
        page.open(vocab)
        assert page.ids() == [1, 3, 2]
        assert not used_micropip(page)


def test_a_large_tokenizer_comes_back_from_its_quick_copy(profile, built_site):
    path = real_files.tokenizer_json("ModernBERT-base")
    expected = tokenizers.Tokenizer.from_file(str(path)).encode(TEXT).ids

    def loads_after_a_reload():
        page.reload()
        assert (page.ids(), page.find("#tokenizer-facts").text_content()) == (expected, facts)
        return [name for name in page.browser_page.evaluate("() => asked") if "load" in name]

    with hosted_page(profile, built_site) as page:
        page.browser_page.add_init_script(NOTE_REQUESTS)
        page.visit()
        page.type(TEXT)
        page.open(path)
        facts = page.find("#tokenizer-facts").text_content()
        assert loads_after_a_reload() == ["pickles.load"]
        assert page.browser_page.evaluate(DAMAGE_COPY)
        assert loads_after_a_reload() == ["pickles.load", "load"]
        page.reset()
        assert not page.browser_page.evaluate(DAMAGE_COPY)


def test_a_snapshot_that_cannot_be_restored_gives_way_to_micropip(profile, site):
    snapshot = site / settings(site)["snapshot"]["url"]
    snapshot.unlink()
    snapshot.write_bytes(gzip.compress(bytes(settings(site)["snapshot"]["length"])))
    with hosted_page(profile, site) as page:
        page.visit()
        assert_encodes(page, site)
        assert used_micropip(page)


@pytest.mark.parametrize("pattern", ["wheels/page/tokweb-*", "pyodide/*.wasm", "main.js"])
def test_a_missing_file_is_named(profile, site, pattern):
    (missing,) = site.glob(pattern)
    missing.unlink()
    with hosted_page(profile, site) as page:
        page.browser_page.goto(page.url)
        expect(page.hook("error")).to_contain_text(missing.relative_to(site).as_posix())


def test_the_snapshot_says_nothing_of_the_machine_that_made_it(built_site):
    memory = gzip.decompress((built_site / settings(built_site)["snapshot"]["url"]).read_bytes())
    assert b"tokweb.page.handler" in memory
    assert b"node_runner" not in memory
    assert str(cache_folder()).encode() not in memory


def test_jinja_and_parquet_come_on_first_use_even_offline(profile, built_site):
    with offline_page(profile, built_site) as page:
        page.requests.clear()
        page.reload()
        assert_encodes(page, built_site)
        assert not used_micropip(page)
        conversation = json.dumps([{"role": "user", "content": "<b>"}])
        chat = {"conversation": conversation, "template": "{{ messages[0].content | e }}"}
        page.follow(f"#v=2&mode=chat&{urlencode(chat)}")
        page.click("Run the template")
        assert (page.hook("rendered").text_content(), used_micropip(page)) == ("&lt;b&gt;", True)
        names = "async () => Object.keys(await import('./libraries/parquet.js'))"
        assert "parquetReadObjects" in page.browser_page.evaluate(names)
