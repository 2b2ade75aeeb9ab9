"""The page as a user works it."""

import json
import re
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.site.references import ROOT
from tests.support import real_files
from tests.support.browser import OnlineOnly, serve
from tests.support.editor import text_of

PATIENCE = 120_000
SETTLED = """() => {
    const { state } = document.querySelector("[data-testid=status]").dataset;
    return ["ready", "error"].includes(state) && state;
}"""
# Describing each element that passes would take most of the time.
RUN_AXE = """async (selector) => {
    const found = await axe.run(selector, { preload: false, resultTypes: ["violations"] });
    return { violations: found.violations, passed: found.passes.map((rule) => rule.id) };
}"""
expect.set_options(timeout=30_000)


class Page:
    def __init__(self, browser_page, url):
        self.browser_page = browser_page
        self.frame = browser_page.main_frame
        """Where tokweb is: a test of an embedding page points this at the iframe."""
        self.url = url
        self.requests = []
        self.crashes = []
        browser_page.set_default_timeout(PATIENCE)

        def note(request):
            if request.service_worker and request.service_worker.url.startswith(self.url):
                self.requests.append(request)

        browser_page.on("request", lambda request: self.requests.append(request))
        # Only the context hears of service workers' requests, those of other tests included.
        context = browser_page.context
        context.on("request", note)
        browser_page.on("close", lambda _: context.remove_listener("request", note))
        browser_page.on("pageerror", lambda error: self.crashes.append(str(error)))

    def hook(self, testid):
        return self.frame.get_by_test_id(testid)

    def find(self, selector):
        return self.frame.locator(selector)

    def control(self, label):
        return self.frame.get_by_label(label, exact=True)

    def button(self, name):
        return self.frame.get_by_role("button", name=name, exact=True)

    def notice(self, key):
        return self.find(f"[data-notice={key}]")

    def settle(self, state="ready"):
        # Waiting for a selector would back off to half a second between looks.
        found = self.frame.wait_for_function(SETTLED, polling=10).json_value()
        assert found == state, self.hook("error").text_content()

    def visit(self, fragment="", state="ready"):
        self.browser_page.goto(self.url + fragment)
        self.settle(state)

    def follow(self, link, state="ready"):
        """Go to a link of this site, without loading the page again."""
        self.frame.evaluate(
            """(link) => new Promise((done) => {
                addEventListener("hashchange", () => done(null));
                location.href = link;
            })""",
            link,
        )
        self.settle(state)

    def hold(self, pattern):
        """Delay the next download that matches. The function returned waits for it, and gives
        its route, to go on with or to leave hanging."""
        held = []
        self.browser_page.context.route(pattern, lambda route: held.append(route), times=1)

        def route():
            deadline = time.monotonic() + PATIENCE / 1000
            while not held:
                assert time.monotonic() < deadline, f"nothing asked for {pattern}"
                self.browser_page.wait_for_timeout(20)
            return held[0]

        return route

    def share(self):
        self.click("Share link")
        return self.frame.evaluate("() => location.href")

    @contextmanager
    def other_tab(self, fragment=""):
        """A new tab of the same browser profile, on the page."""
        with self.browser_page.context.new_page() as browser_page:
            tab = Page(browser_page, self.url)
            tab.visit(fragment)
            yield tab
            assert (tab.crashes, tab.outside_requests()) == ([], [])

    def recent(self, kind):
        """What the Recent list has of "tokenizers" or "texts". It is left open."""
        if self.find("#recent").is_hidden():
            self.button("Recent").click()
        self.find(f"#recent-{kind} li").first.wait_for()
        return self.find(f"#recent-{kind} bdi").all_text_contents()

    def take_recent(self, kind, label):
        at = self.recent(kind).index(label)
        self.find(f"#recent-{kind} button").nth(at).click()
        self.settle()

    def setting(self, name):
        return self.find(f"[data-setting={name}]").input_value()

    def reload(self, state="ready"):
        self.browser_page.reload()
        self.settle(state)

    def click(self, name, state="ready"):
        self.button(name).click()
        self.settle(state)

    def open(self, *paths, state="ready"):
        self.hook("tokenizer-file").set_input_files(paths)
        self.settle(state)

    def drop(self, *paths, state="ready", onto=None):
        """A real drag from the desktop, onto the first card unless `onto` is given.

        With no `state`, the page is not waited for.
        """
        target = onto or self.find("[data-testid=text]:visible, #data-status:visible").first
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        where = {"x": box["x"] + 30, "y": box["y"] + box["height"] / 2, "data": data}
        self.browser_page.evaluate(
            "() => { window.dropped = new Promise((done) => addEventListener('drop', done)); }"
        )
        devtools = self.browser_page.context.new_cdp_session(self.browser_page)
        for kind in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", {"type": kind, **where})
        self.browser_page.evaluate("() => window.dropped.then(() => null)")
        devtools.detach()
        if state:
            self.settle(state)

    def type(self, text, state="ready"):
        # On gaining focus the editor restores its own selection, which can undo that of `fill`.
        self.hook("text").press("ControlOrMeta+a")
        self.hook("text").fill(text)
        self.settle(state)

    def set(self, state="ready", **settings):
        for name, value in settings.items():
            control = self.find(f"[data-setting={name}]")
            if isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("(control) => control.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill("" if value is None else str(value))
        self.settle(state)

    def text(self):
        return text_of(self.hook("text"))

    def ids(self):
        return [int(number) for number in re.findall(r"\d+", self.hook("ids").text_content())]

    def count(self):
        return int(self.hook("token-count").get_attribute("data-count"))

    def decoded(self):
        return self.hook("decoded").text_content()

    def name(self):
        return self.find("#tokenizer-name").text_content()

    def grid(self, line):
        """One line (input-ids, attention-mask or type-ids) of each row of the grid in view."""
        rows = self.find(f"#grid tr.{line}").all()
        return [[int(cell) for cell in row.locator("td").all_text_contents()] for row in rows]

    def axe(self, selector):
        """axe-core's violations in that element, and the names of the rules that it passed."""
        if not self.frame.evaluate("() => 'axe' in window"):
            tools = json.loads((ROOT / "scripts/js/package.json").read_bytes())["devDependencies"]
            axe = real_files.npm_package(f"axe-core@{tools['axe-core']}")
            self.frame.evaluate((axe / "axe.min.js").read_text(encoding="utf-8"))
        return self.frame.evaluate(RUN_AXE, selector)

    def outside_requests(self):
        origin = re.match(r"https?://[^/]+/", self.url)[0]
        urls = (request.url.removeprefix("blob:") for request in self.requests)
        return [url for url in urls if not url.startswith(origin)]

    def forget(self):
        self.button("Forget them").click()
        self.click("Forget everything")

    def reset(self):
        """Back to a first visit's page, which is much quicker than starting Python again."""
        self.browser_page.evaluate("() => document.getElementById('forget-confirm').click()")
        self.settle()
        self.browser_page.evaluate(
            """() => {
                for (const close of document.querySelectorAll(".message .close")) close.click();
                document.querySelector(".tab-bar > button:not([hidden])")?.click();
                for (const well of document.querySelectorAll(".well")) well.scrollTo(0, 0);
                scrollTo(0, 0);
            }"""
        )


@contextmanager
def new_page(profile, url):
    """A new tab, which has not been to `url` yet."""
    page = Page(profile.new_page(), url)
    try:
        yield page
        assert page.crashes == []
    finally:
        profile.unroute_all(behavior="ignoreErrors")
        page.browser_page.close()


@contextmanager
def hosted_page(profile, folder):
    """A new tab for the site in `folder`, with empty storage and no service worker."""
    with serve(folder, handler=OnlineOnly) as url, new_page(profile, url) as page:
        yield page


@contextmanager
def offline_page(profile, folder, fragment=""):
    """A tab that has visited the site in `folder`, whose host has then gone for good."""
    with new_page(profile, "") as page:
        with serve(folder) as page.url:
            page.visit(fragment)
            page.browser_page.wait_for_function("() => navigator.serviceWorker.controller")
        yield page
