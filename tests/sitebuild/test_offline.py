"""The service worker, behind a small stand-in for the page that reports which build it runs."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import serve
from tokweb.sitebuild import site, wheel
from tokweb.sitebuild.downloads import PYODIDE_FILES
from tokweb.sitebuild.presets import Preset
from tokweb.sitebuild.site import build_site

INDEX = """<!doctype html><head>
<meta http-equiv="Content-Security-Policy" content="connect-src 'self'">
<script type="module" src="main.js"></script></head><body><p>html {0}</p></body>"""
MAIN = """
import {{ keepOffline }} from "./engine/offline.js";
const site = await (await fetch("site.json")).json();
window.get = async (url) => (await fetch(url)).text();
window.askWorker = () => new Promise((resolve) => {{
  const script = new URL(`engine/worker.js?build=${{site.build}}`, document.baseURI);
  const blob = new Blob([`import("${{script}}")`], {{ type: "text/javascript" }});
  new Worker(URL.createObjectURL(blob), {{ type: "module" }}).onmessage = (e) => resolve(e.data);
}});
document.querySelector("p").append(", script {0}");
if (location.hash === "#preset") await get("presets/tiny/vocab.txt");
keepOffline();
"""
WORKER = """import {{ part }} from "./part.js";
const data = await fetch(new URL("data.txt", import.meta.url));
postMessage(`worker {0}, ${{part}}, ${{await data.text()}}`);
"""
STORED = """async () => {
  const names = await caches.keys();
  const keys = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
  return keys.flat().map((request) => request.url);
}"""


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    # The stand-in starts no Python, and each visit would store 15 MB of it.
    runtime = tmp_path_factory.mktemp("runtime")
    for file in PYODIDE_FILES:
        (runtime / file).touch()
    folders = {}
    for name in "AB":
        scratch = tmp_path_factory.mktemp("offline")
        files = {
            "index.html": INDEX.format(name).encode(),
            "main.js": MAIN.format(name).encode(),
            "engine/worker.js": WORKER.format(name).encode(),
            "engine/part.js": f'export const part = "part {name}";'.encode(),
            "engine/data.txt": f"data {name}".encode(),
            **{name: wheel.page_files()[name] for name in ("sw.js", "engine/offline.js")},
        }
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(site, "bundle_scripts", lambda build, note: None)
            patch.setattr(wheel, "page_files", lambda files=files: files)
            presets = [Preset("tiny", None, {"vocab.txt": f"[UNK]\n{name}".encode()})]
            build_site(scratch / "site", presets=presets, pyodide=runtime, note=print)
        folders[name] = scratch / "site"
    return folders


@pytest.fixture
def context(chromium):
    with chromium.new_context() as context:
        yield context


@pytest.fixture
def host(builds, tmp_path):
    """The folder that is served, holding build A."""
    return shutil.copytree(builds["A"], tmp_path / "host")


def deploy(build, host, **options):
    shutil.copytree(build, host, dirs_exist_ok=True, **options)


def first_visit(context, url):
    page = context.new_page()
    page.goto(url)
    page.wait_for_function("() => navigator.serviceWorker.controller")
    return page


def assert_runs(page, name):
    expect(page.locator("p")).to_have_text(f"html {name}, script {name}")
    assert page.evaluate("askWorker()") == f"worker {name}, part {name}, data {name}"


def test_one_visit_is_enough_to_work_offline(context, host):
    with serve(host) as url:
        page = first_visit(context, url)
    assert_runs(page, "A")
    for address in (url, url + "index.html?from=bookmark#text"):
        page.goto(address)
        assert_runs(page, "A")


def test_a_preset_is_stored_only_once_chosen(context, host):
    with serve(host) as url:
        page = first_visit(context, url)
        assert not [key for key in page.evaluate(STORED) if "presets/" in key]
        assert page.evaluate("get('presets/tiny/vocab.txt')") == "[UNK]\nA"
    page.reload()
    assert_runs(page, "A")
    assert page.evaluate("get('presets/tiny/vocab.txt')") == "[UNK]\nA"


def test_a_preset_fetched_before_the_service_worker_ran_is_stored_too(context, host):
    with serve(host) as url:
        page = first_visit(context, url + "#preset")
        for _ in range(300):
            if any("presets/" in key for key in page.evaluate(STORED)):
                break
            page.wait_for_timeout(100)
    page.reload()
    assert_runs(page, "A")
    assert page.evaluate("get('presets/tiny/vocab.txt')") == "[UNK]\nA"


def test_the_first_reload_after_a_redeploy_runs_the_new_build(context, host, builds):
    with serve(host) as url:
        page = first_visit(context, url)
        deploy(builds["B"], host)
        page.reload()
        assert_runs(page, "B")
        assert page.evaluate("get('presets/tiny/vocab.txt')") == "[UNK]\nB"
    page.reload()
    assert_runs(page, "B")
    for _ in range(50):
        if len(scripts := [key for key in page.evaluate(STORED) if "main.js" in key]) == 1:
            break
        page.wait_for_timeout(100)
    assert len(scripts) == 1


def test_rolling_back_to_files_with_older_dates_is_a_redeploy_too(context, builds, tmp_path):
    host = shutil.copytree(builds["B"], tmp_path / "host")
    with serve(host) as url:
        page = first_visit(context, url)
        deploy(builds["A"], host)
        page.reload()
        assert_runs(page, "A")


def test_an_open_tab_stays_on_its_build(context, host, builds):
    with serve(host) as url:
        first = first_visit(context, url)
        second = first_visit(context, url)
        deploy(builds["B"], host)
        assert_runs(first_visit(context, url), "B")
        for old in (first, second):
            assert_runs(old, "A")
            assert old.evaluate("get('engine/data.txt')") == "data A"
            assert old.evaluate("get('presets/tiny/vocab.txt').catch(() => 'refused')") == "refused"


def test_a_half_finished_deploy_is_not_taken(context, host, builds):
    with serve(host) as url:
        page = first_visit(context, url)
        deploy(builds["B"], host, ignore=shutil.ignore_patterns("part.js"))
        page.reload()
        assert_runs(page, "A")
        deploy(builds["B"], host)
        page.reload()
        assert_runs(page, "B")


def test_a_host_may_rewrite_the_html(context, host):
    with (host / "index.html").open("a") as index:
        index.write("<!-- added by the host -->")
    with serve(host) as url:
        page = first_visit(context, url)
    page.reload()
    assert_runs(page, "A")


def test_a_removed_site_gives_its_address_back(context, host):
    with serve(host) as url:
        page = first_visit(context, url)
        shutil.rmtree(host)
        host.mkdir()
        (host / "index.html").write_text("<p>something else</p>")
        page.reload()
        expect(page.locator("p")).to_have_text("something else")
        assert page.evaluate(STORED) == []
        assert (
            page.evaluate("async () => (await navigator.serviceWorker.getRegistrations()).length")
            == 0
        )


def test_other_sites_on_the_origin_are_left_alone(context, host, builds):
    shutil.copytree(builds["B"], host / "nested")
    (host / "lite").mkdir()
    (host / "lite" / "index.html").write_text("<p>notebook</p><script>fetch('main.js')</script>")
    with serve(host, prefix="/") as url:
        outer = first_visit(context, url)
        outer.evaluate("async () => (await caches.open('theirs')).put('note', new Response(''))")
        inner = context.new_page()
        assert not inner.goto(url + "lite/").from_service_worker
        inner.goto(url + "nested/")
        inner.wait_for_function(
            "() => navigator.serviceWorker.controller?.scriptURL.includes('nested')"
        )
        deploy(builds["B"], host)
        outer.reload()
        assert_runs(outer, "B")
    inner.reload()
    assert_runs(inner, "B")
    assert url + "note" in inner.evaluate(STORED)
