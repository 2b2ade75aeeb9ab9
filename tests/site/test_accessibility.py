"""axe-core, the keyboard, and a phone's width."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.references import MIXED, ROOT
from tests.site.test_data import CHATS, audit, lines, saved

PHONE = {"width": 360, "height": 740}
MODES = re.findall(r'<button id="(\w+)-mode"', (ROOT / "site/index.html").read_text("utf-8"))
CONTROLS = "button, a[href], input, select, textarea, summary, [tabindex='0']"
# A file input and a checkbox are pressed through their labels.
SMALL_TARGETS = """(all) => all
    .map((each) => each.matches("[type=file], [type=checkbox]") ? each.closest("label") : each)
    .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => `${each.offsetWidth}x${each.offsetHeight} ${each.outerHTML.slice(0, 120)}`)"""
# A control that is not drawn itself, such as a file input or an editor, has its ring around it.
# The histogram's is on the knob of its line.
WITHOUT_RING = """(all) => all.filter((control) => {
    control.focus({ preventScroll: true });
    if (!control.matches(":focus")) return false;
    const host = control.getRootNode().host ?? control;
    const line = host.closest(".plot")?.querySelector(".cut-off");
    return ![control, host.closest(".button, .text-box"), line].some((each) => {
        const style = each && getComputedStyle(each, each === line ? "::after" : null);
        const isDrawn = each && (each === line || each.offsetWidth > 1) && style.opacity !== "0";
        return isDrawn && style.outlineStyle !== "none" && parseFloat(style.outlineWidth) >= 2;
    });
}).map((each) => each.outerHTML.slice(0, 120))"""


def fill_text_mode(page, folder):
    page.click("bert-base-uncased")
    page.type(MIXED)
    page.control("Pair").check()
    page.control("Decode ids").fill("7592 99999")
    page.set(batch=True, max_length=8, pad_to=10)


def fill_chat_mode(page, folder):
    page.follow("#v=2&mode=chat&generation_prompt=true&template=held")
    page.control("Decode ids").fill("-100 300")
    page.set(pad_token="<pad>", pad_to=64)


def fill_data_mode(page, folder):
    audit(page, saved(folder, "chats.jsonl", lines({"messages": chat} for chat in CHATS)))
    page.share()
    expect(page.notice("shared")).to_contain_text("data files")


FILLERS = {"text": fill_text_mode, "chat": fill_chat_mode, "data": fill_data_mode}


@pytest.fixture
def restyled_page(page):
    size = page.browser_page.viewport_size
    yield page
    page.browser_page.set_viewport_size(size)
    page.browser_page.emulate_media(color_scheme="light")


@pytest.fixture(params=MODES)
def full_page(restyled_page, tmp_path, request):
    """Each mode that index.html has, with every part showing, a notice and an error."""
    page = restyled_page
    (tmp_path / "marked.txt").write_text("Hi", encoding="utf-8-sig")
    (tmp_path / "tokenizer.json").touch()
    page.hook("text-file").set_input_files(tmp_path / "marked.txt")
    page.settle()
    if request.param in FILLERS:
        FILLERS[request.param](page, tmp_path)
    page.find(f"#{request.param}-mode").click()
    page.settle()
    page.open(tmp_path / "tokenizer.json", state="error")
    return page


def assert_axe_passes_in_both_themes(page, selector):
    for scheme in ("light", "dark"):
        page.browser_page.emulate_media(color_scheme=scheme)
        results = page.axe(selector)
        found = {
            each["id"]: [node["html"] for node in each["nodes"]] for each in results["violations"]
        }
        assert found == {}, scheme
        assert "color-contrast" in results["passed"]


def test_each_mode_passes_axe_shows_the_focus_and_fits_a_phone(full_page):
    assert_axe_passes_in_both_themes(full_page, "html")
    # Browsers draw rings once a key has been pressed.
    full_page.browser_page.keyboard.press("Tab")
    assert full_page.find(CONTROLS).evaluate_all(WITHOUT_RING) == []
    full_page.browser_page.set_viewport_size(PHONE)
    assert full_page.find("html").evaluate("(root) => root.scrollWidth") <= PHONE["width"]
    assert full_page.find(CONTROLS.rpartition(",")[0]).evaluate_all(SMALL_TARGETS) == []


def test_the_question_before_forgetting_passes_axe(restyled_page):
    restyled_page.button("Forget them").click()
    assert_axe_passes_in_both_themes(restyled_page, "dialog")
    restyled_page.browser_page.keyboard.press("Escape")
    expect(restyled_page.button("Forget them")).to_be_focused()


def test_a_notice_comes_into_view_and_its_buttons_give_the_focus_back(restyled_page, tmp_path):
    page = restyled_page
    page.browser_page.set_viewport_size(PHONE)
    page.type("mine")
    (tmp_path / "marked.txt").write_text("Hi", encoding="utf-8-sig")
    page.find("#pasted-ids").focus()
    page.hook("text-file").set_input_files(tmp_path / "marked.txt")
    page.settle()
    assert page.find("html").evaluate("(root) => root.scrollTop") > PHONE["height"]
    for key, name in (("byte-order-mark", "Dismiss"), ("replaced", "Undo")):
        expect(page.notice(key)).to_be_in_viewport(ratio=0.9)
        page.notice(key).get_by_role("button", name=name).press("Enter")
        expect(page.find("#pasted-ids")).to_be_focused()
    page.settle()
    assert page.text() == "mine"


def test_the_main_job_needs_no_mouse(page):
    page.button("Share link").focus()
    reached = []
    while "decoded" not in reached and len(reached) < 40:
        page.browser_page.keyboard.press("Tab")
        reached.append(
            page.find(":focus").last.evaluate("(each) => each.dataset.testid ?? each.id")
        )
    wanted = ["tokenizer-file", "text", "tokens", "copy-ids", "pad-to", "max-length", "decoded"]
    assert [name for name in reached if name in wanted] == wanted
