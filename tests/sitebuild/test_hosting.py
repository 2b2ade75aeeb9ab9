"""The real page in Chromium, hosted in the ways that the docs describe."""

import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import tokenizers
from playwright.sync_api import expect

from tests.support import browser

READY = "[data-testid=status][data-state=ready]"
PATIENCE = 120_000
REACHES = "(url) => fetch(url, { mode: 'no-cors' }).then(() => true, () => false)"


class AnyHost(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(204)
        self.end_headers()

    def log_message(self, *args):
        pass


def test_without_the_hub_neither_page_nor_worker_reaches_another_origin(profile):
    with (
        browser.running(ThreadingHTTPServer(("127.0.0.1", 0), AnyHost)) as server,
        browser.serve(browser.shared_site(presets=(), hub=None)) as url,
        profile.new_page() as page,
    ):
        other = f"http://127.0.0.1:{server.server_port}"
        page.goto(url + "site.json")
        assert page.evaluate(REACHES, other), "with no policy, that origin answers"
        page.goto(url)
        page.wait_for_selector(READY, timeout=PATIENCE)
        for scope in (page, page.workers[0]):
            assert [scope.evaluate(REACHES, host) for host in (url, other)] == [True, False]


def test_the_documented_iframe_works_from_another_origin(profile, built_site, tmp_path):
    docs = (Path(__file__).parents[2] / "docs/notebooks.md").read_text(encoding="utf-8")
    iframe = re.search("<iframe.*?</iframe>", docs, re.DOTALL)[0]
    sandbox = re.search("`(allow-scripts[^`]*)`", docs)[1]
    reference = tokenizers.Tokenizer.from_file(str(built_site / "example/tokenizer.json"))
    with (
        browser.serve(built_site) as site,
        browser.serve(tmp_path) as url,
        profile.new_page() as page,
    ):
        embedded = re.sub('src="[^"]*"', f'src="{site}" sandbox="{sandbox}"', iframe)
        (tmp_path / "index.html").write_text(embedded)
        page.goto(url)
        frame = page.frame_locator("iframe")
        frame.locator(READY).wait_for(timeout=PATIENCE)
        frame.get_by_test_id("text").fill("Framed text")
        ids = r"\D+".join(map(str, reference.encode("Framed text").ids))
        shown = re.compile(rf"^\D*{ids}\D*$")
        expect(frame.get_by_test_id("ids")).to_have_text(shown, timeout=PATIENCE)
