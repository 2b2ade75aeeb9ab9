"""A token, its id and its text light one another up."""

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.support.editor import middle_of

TEXT = "🙂 Hello\nworld"
# The middle of characters `start` to `end` of an element's last text node.
MIDDLE = """(element, [start, end]) => {
    const range = new Range();
    range.setStart(element.lastChild, start);
    range.setEnd(element.lastChild, end);
    const box = range.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""


@pytest.fixture(autouse=True)
def gpt2(page):
    page.click("gpt2")
    page.type(TEXT)


def middle(page, selector, part):
    whole = page.find(selector).first.text_content()
    start = len(whole[: whole.index(part)].encode("utf-16-le")) // 2
    return page.find(selector).first.evaluate(MIDDLE, [start, start + len(part)])


def expect_world_lit(page):
    expect(page.find("#tokens .lit")).to_have_text("world")
    expect(page.find("#token-detail")).to_contain_text("id 6894 · position 4 · text 8–13")
    places = {
        "#text": middle_of(page.hook("text"), "world"),
        "#ids-view": middle(page, "#ids", "6894"),
    }
    for layer, expected in places.items():
        box = page.find(f"{layer} .lit-box").bounding_box()
        centre = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        assert centre == pytest.approx(expected, abs=1)


def test_pointing_at_a_token(page):
    page.find("#tokens .chip").last.hover()
    expect_world_lit(page)


def test_pointing_at_an_id(page):
    page.browser_page.mouse.move(*middle(page, "#ids", "6894"))
    expect_world_lit(page)


def test_pointing_at_the_text(page):
    page.hook("text").hover()
    page.browser_page.mouse.move(*middle_of(page.hook("text"), "or"))
    expect_world_lit(page)
    page.find("h1").hover()
    expect(page.find(".lit, .lit-box")).to_have_count(0)


def test_the_keyboard_steps_through_tokens(page):
    page.find("#tokens").press("Home")
    for _ in range(4):
        page.find("#tokens").press("ArrowRight")
    expect_world_lit(page)


def test_a_character_lights_all_of_its_bytes(page):
    page.hook("text").press("Control+Home")
    expect(page.find("#tokens .lit")).to_have_text(["F09F", "9982"])


def test_whitespace_is_visible(page):
    page.type("a b\tc\u00a0\n")
    assert page.find("#tokens").text_content() == "a b→cU+00A0↵"
    expect(page.find("#tokens .space")).to_have_count(1)


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [
        ("one ש ל two", ["one", " ל", " ש", " two"]),
        ("ש one two ל", [" ל", " one", " two", "ש"]),
    ],
)
def test_chips_stand_in_reading_order(page, tmp_path, text, from_the_left):
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(from_the_left)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_next")
    tokenizer.save(str(tmp_path / "words.json"))
    page.type(text)
    page.open(tmp_path / "words.json")
    chips = sorted(page.find("#tokens .chip").all(), key=lambda chip: chip.bounding_box()["x"])
    assert [chip.text_content() for chip in chips] == from_the_left
