"""The page in a sandboxed iframe of another site, with storage allowed and blocked."""

import json
import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.site.driver import Page
from tests.site.references import EXAMPLE, ROOT, reference
from tests.support.browser import launch_profile, serve

SANDBOX = re.search("`(allow-scripts[^`]*)`", (ROOT / "docs/notebooks.md").read_text("utf-8"))[1]
LINK = "#v=1&tokenizer=example&text=From+the+course"
ALLOW_THIRD_PARTIES = {"profile": {"cookie_controls_mode": 0}}
BLOCK_SITE_DATA = {"profile": {"default_content_setting_values": {"cookies": 2}}}


@contextmanager
def ordinary_profile(chromium, site_url, folder, preferences):
    """A page in an ordinary profile. In a private one, other sites' frames never get storage."""
    (folder / "profile" / "Default").mkdir(parents=True)
    (folder / "profile" / "Default" / "Preferences").write_text(json.dumps(preferences))
    with launch_profile(chromium.browser_type, folder / "profile") as context:
        page = Page(context.pages[0], site_url)
        yield page
        assert page.crashes == []


def embed(page, folder, host):
    """Visit a course page on `host` that embeds `LINK`, and work its frame from now on."""
    frame = f'<iframe src="{page.url}{LINK}" sandbox="{SANDBOX}" width="1200" height="900">'
    (folder / "index.html").write_text(frame + "</iframe>")
    with serve(folder) as url:
        page.browser_page.goto(url.replace("127.0.0.1", host))
    page.frame = page.browser_page.frames[1]
    page.settle()
    assert page.ids() == reference().encode("From the course").ids


def test_an_embedded_link_leaves_the_visitor_s_work_alone(chromium, site_url, tmp_path):
    with ordinary_profile(chromium, site_url, tmp_path, ALLOW_THIRD_PARTIES) as page:
        page.visit()
        page.type("my own")
        # A frame of the same site shares the visitor's storage; one of another site has its own.
        for host in ("localhost", "127.0.0.1"):
            embed(page, tmp_path, host)
            page.type("typed in the frame")
            assert page.notice("unsaved").count() == 0
        page.frame = page.browser_page.main_frame
        page.visit()
        assert page.text() == "my own"


def test_with_storage_blocked_the_frame_says_so_and_works(chromium, built_site, site_url, tmp_path):
    site = json.loads((built_site / "site.json").read_bytes()) | {"notebook": "lite/"}
    with ordinary_profile(chromium, site_url, tmp_path, BLOCK_SITE_DATA) as page:
        page.browser_page.context.route("**/site.json", lambda route: route.fulfill(json=site))
        page.browser_page.context.route(f"{site['hub']}/**", answer_as_the_hub)
        embed(page, tmp_path, "localhost")
        # A reload would open a link's preset again, so nothing is said to be lost.
        page.frame.evaluate("() => { location.hash = '#v=2&tokenizer=preset:gpt2&text=Hi' }")
        expect(page.hook("ids")).to_have_text(str(reference("gpt2").encode("Hi").ids[0]))
        page.settle()
        assert page.notice("unsaved-tokenizer").count() == page.notice("unsaved").count() == 0
        page.type("hello")
        expect(page.notice("unsaved")).to_contain_text("storage is blocked")

        page.control("Name on the Hugging Face Hub").fill("owner/model")
        page.click("Load from Hub")
        assert (page.name(), page.ids()) == ("owner/model", reference().encode("hello").ids)

        page.find("#notebook").click()
        expect(page.control("The notebook’s address")).to_have_value(site_url + "lite/")
        assert page.text() == "hello"


def answer_as_the_hub(route):
    found = route.request.url.endswith("/main/tokenizer.json")
    route.fulfill(
        status=200 if found else 404,
        body=EXAMPLE.read_bytes() if found else b"",
        headers={"Access-Control-Allow-Origin": "*"},
    )
