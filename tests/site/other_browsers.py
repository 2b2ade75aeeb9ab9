"""The main job, copying, storage and offline use in Firefox and WebKit.

Playwright drives neither as a system ships it, so these tests use WebDriver. They need programs
that the other tests do not, so only `scripts/test-browsers` runs them.
"""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import JavascriptException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.site.references import reference
from tests.support import real_files
from tests.support.browser import serve

BERT = "bert-base-uncased"
TEXT = "Hello, café 你好 1234567"
PATIENCE_SECONDS = 120


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.fail(f"{names[0]} is not on PATH: see docs/page.md", pytrace=False)


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Page:
    """The few things of driver.py that these tests need."""

    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def wait_for(self, script):
        # A script that meets a reload is cut off.
        wait = WebDriverWait(self.browser, PATIENCE_SECONDS, 0.1, [JavascriptException])
        return wait.until(lambda browser: browser.execute_script(f"return {script}"), script)

    def settle(self):
        self.wait_for(
            "document.querySelector('#status:is([data-state=ready], [data-state=error])')"
        )
        assert self.find("#status").get_attribute("data-state") == "ready", self.find("#error").text

    def visit(self, url):
        self.browser.get(url)
        self.settle()

    def reload(self):
        # WebDriver's own refresh is a forced one in Firefox, which passes the service worker by.
        self.browser.execute_script("window.leaving = true; location.reload()")
        self.wait_for("!window.leaving")
        self.settle()

    def focus(self, element):
        """WebKit's driver cannot point at what had to be scrolled to, so all goes by keyboard."""
        editable = "(arguments[0].view?.contentDOM ?? arguments[0])"
        self.browser.execute_script(f"{editable}.focus()", element)

    def click(self, label):
        self.focus(self.browser.find_element(By.XPATH, f"//button[normalize-space()='{label}']"))
        webdriver.ActionChains(self.browser).send_keys(Keys.ENTER).perform()
        self.settle()

    def press(self, selector, shortcut, text=""):
        """Focus a control, press Ctrl with `shortcut`, and type `text`."""
        self.focus(self.find(selector))
        keys = webdriver.ActionChains(self.browser)
        keys.key_down(Keys.CONTROL).send_keys(shortcut).key_up(Keys.CONTROL)
        keys.send_keys(text).perform()
        self.settle()

    def type(self, selector, text):
        self.press(selector, "a", text)

    def clipboard(self):
        """No browser lets a script read it unasked, so it is pasted into a box."""
        self.type("#hub-name", Keys.BACKSPACE)
        self.press("#hub-name", "v")
        return self.wait_for("document.getElementById('hub-name').value")

    def open(self, path):
        self.find("#tokenizer-file").send_keys(str(path))
        self.wait_for("document.getElementById('tokenizer-name').textContent !== 'Example'")
        self.settle()

    def content(self, selector):
        return self.find(selector).get_property("textContent")

    def ids(self):
        return [int(number) for number in re.findall(r"\d+", self.content("#ids"))]

    @contextmanager
    def other_tab(self, url):
        first = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        self.visit(url)
        yield
        self.browser.close()
        self.browser.switch_to.window(first)


@pytest.fixture(scope="module", params=[webkit, firefox])
def page(request):
    with request.param() as browser:
        browser.set_window_size(1280, 1000)
        yield Page(browser)


@pytest.fixture
def url(built_site):
    """Each server has a port of its own, so each test begins with empty storage."""
    with serve(built_site) as url:
        yield url


def test_the_main_job_and_copying(page, url):
    page.visit(url)
    page.open(real_files.tokenizer_json(BERT))
    # WebKit's driver always opens a private session, whose IndexedDB refuses files.
    private = isinstance(page.browser, webdriver.WebKitGTK)
    assert ("will not survive a reload" in page.content("#notices")) == private
    page.type("#text", TEXT)
    bert = reference(BERT)
    assert page.ids() == bert.encode(TEXT).ids
    assert page.content("#decoded") == bert.decode(page.ids()[1:-1], skip_special_tokens=False)
    assert page.find("#round-trip").get_attribute("data-state") == "changed"

    page.type("[data-setting=max_length]", "6")
    page.type("[data-setting=pad_to]", "8")
    bert.enable_truncation(6)
    bert.enable_padding(length=8)
    ids = bert.encode(TEXT).ids
    assert page.ids() == ids

    page.click("Copy ids")
    assert json.loads(page.clipboard()) == ids
    page.click("Share link")
    link = page.clipboard()
    assert link.startswith(url + "#v=3&")

    def assert_the_work_is_back():
        if private:
            assert "The example stands in" in page.content("#notices")
            page.open(real_files.tokenizer_json(BERT))
        assert page.ids() == ids

    with page.other_tab(url):
        assert_the_work_is_back()
        page.type("#text", "another tab")
    page.reload()
    assert_the_work_is_back()
    with page.other_tab(link):
        assert_the_work_is_back()


def test_a_link_s_preset_works_offline(page, built_site):
    with serve(built_site) as url:
        page.visit(f"{url}#v=2&tokenizer=preset:{BERT}&text=Hello+world")
        page.wait_for("navigator.serviceWorker.controller !== null")
    page.reload()
    assert page.ids() == reference(BERT).encode("Hello world").ids
    page.type("#text", TEXT)
    page.reload()
    assert page.ids() == reference(BERT).encode(TEXT).ids
    assert page.find("#inspect").is_displayed()
