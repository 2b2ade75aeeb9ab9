"""axe-core, the keyboard, and a phone's width."""

import pytest

from tests.site.references import MIXED

PHONE = {"width": 360, "height": 740}


@pytest.fixture(params=["text", "chat"])
def full_page(page, tmp_path, request):
    """With every part of the first screen showing."""
    size = page.browser_page.viewport_size
    if request.param == "chat":
        page.follow("#v=2&mode=chat&generation_prompt=true&template=held")
        page.control("Decode ids").fill("-100 300")
        page.set(pad_token="<pad>", pad_to=64)
    else:
        page.click("bert-base-uncased")
        page.type(MIXED)
        page.control("Pair").check()
        page.control("Decode ids").fill("7592 99999")
        page.set(batch=True, max_length=8, pad_to=10)
    (tmp_path / "tokenizer.json").touch()
    page.open(tmp_path / "tokenizer.json", state="error")
    yield page
    page.browser_page.set_viewport_size(size)
    page.browser_page.emulate_media(color_scheme="light")


def test_axe_finds_no_serious_violation_and_nothing_sticks_out_at_phone_width(full_page):
    browser_page = full_page.browser_page
    for scheme in ("light", "dark"):
        browser_page.emulate_media(color_scheme=scheme)
        results = full_page.axe("html")
        serious = {
            violation["id"]: [node["html"] for node in violation["nodes"]]
            for violation in results["violations"]
            if violation["impact"] in ("serious", "critical")
        }
        assert serious == {}, scheme
        assert "color-contrast" in results["passed"]
    browser_page.set_viewport_size(PHONE)
    assert full_page.find("html").evaluate("(root) => root.scrollWidth") <= PHONE["width"]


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
