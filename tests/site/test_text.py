"""The text box: files, line ends, surrogates, and texts too long to show at once."""

import pytest
from playwright.sync_api import expect

from tests.site.references import reference
from tests.support import texts

WINDOWS_TEXT = "one\r\ntwo 🙂\r\nthree\r"


def copied_text(page):
    page.hook("text").press("Control+a")
    page.hook("text").press("Control+c")
    return page.browser_page.evaluate("() => navigator.clipboard.readText()")


@pytest.fixture
def long_text(page, tmp_path):
    text = texts.english()[:150_000]
    (tmp_path / "long.txt").write_bytes(text.encode())
    page.drop(tmp_path / "long.txt")
    return text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_dropped_file_keeps_its_line_ends(page, tmp_path, encoding):
    (tmp_path / "notes").write_bytes(WINDOWS_TEXT.encode(encoding))
    page.drop(tmp_path / "notes")
    assert page.ids() == reference().encode(WINDOWS_TEXT).ids
    assert page.decoded() == WINDOWS_TEXT


def test_editing_keeps_the_other_line_ends(page, tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"one\r\ntwo\r\nthree")
    page.hook("text-file").set_input_files(tmp_path / "notes.txt")
    page.settle()
    for key in ("Control+Home", "ArrowDown", "Backspace", "Control+End", "s"):
        page.hook("text").press(key)
    page.settle()
    assert page.decoded() == "onetwo\r\nthrees"
    page.hook("text").press("Control+z")
    page.settle()
    assert page.decoded() == "onetwo\r\nthree"


def test_bad_bytes_and_lone_surrogates_are_replaced_with_a_notice(page, tmp_path):
    (tmp_path / "latin.txt").write_bytes("café".encode("latin-1"))
    page.drop(tmp_path / "latin.txt")
    assert page.decoded() == "caf\ufffd"
    expect(page.notice("encoding")).to_contain_text("latin.txt")
    page.hook("text").evaluate(
        "(box) => { box.value = 'a\\ud83db'; box.dispatchEvent(new Event('input')); }"
    )
    page.settle()
    assert page.ids() == reference().encode("a\ufffdb").ids
    expect(page.hook("text")).to_have_value("a\ufffdb")
    expect(page.notice("surrogates")).to_contain_text("lone surrogate")


def test_a_file_past_the_limit_is_refused_and_the_text_stays(page, tmp_path):
    page.type("mine")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(32 * 2**20 + 1)
    page.drop(tmp_path / "huge.txt", state="error")
    expect(page.hook("error")).to_contain_text("32 MB")
    expect(page.hook("text")).to_have_value("mine")


def test_an_empty_text_has_only_the_template(page):
    page.type("")
    assert (page.ids(), page.decoded()) == (reference().encode("").ids, "")


def test_long_views_hold_only_what_is_in_view_and_reach_the_end(page, long_text):
    ids = reference().encode(long_text).ids
    assert (page.count(), page.ids()) == (len(ids), ids[:2000])
    assert page.find("#tokens .chip").count() < 1000
    assert 0 < len(page.decoded()) < 10_000
    assert long_text.startswith(page.decoded())

    for view in ("#tokens", "#decoded", "#grid"):
        page.find(view).evaluate("(view) => view.scrollTo(view.scrollWidth, view.scrollHeight)")
    expect(page.find(f"#tokens [data-index='{len(ids) - 1}']")).to_be_in_viewport()
    expect(page.find("#grid thead th").last).to_have_text(str(len(ids) - 1))
    page.settle()
    assert long_text.endswith(page.decoded())
    assert page.grid("input-ids")[0][-3:] == ids[-3:]
    page.click("Later ids")
    assert page.ids() == ids[2000:4000]


@pytest.mark.parametrize("view", ["#tokens", "#decoded", "#grid"])
def test_a_view_scrolled_away_and_straight_back_shows_where_it_is(page, long_text, view):
    def shown_after(places):
        page.find(view).evaluate(
            """(view, places) => {
                for (const place of places) {
                    view.scrollTo(place, place);
                    view.dispatchEvent(new Event("scroll"));
                }
            }""",
            places,
        )
        # Replies come in order, so the scrolling's have come by the time this one has.
        page.click("Later ids")
        return page.find(view).inner_text()

    first = shown_after([5000])
    middle = len(first) // 2
    assert first[middle - 40 : middle + 40] in shown_after([50_000, 5000])


def test_an_edit_to_the_part_shown_is_an_edit_to_the_whole_text(page, long_text):
    page.click("Later")
    shown = page.hook("text").input_value()
    at = long_text.index(shown)
    assert at > 0
    page.hook("text").press("Control+Home")
    page.hook("text").press("Q")
    page.settle()
    edited = f"{long_text[:at]}Q{long_text[at:]}"
    assert page.count() == len(reference().encode(edited))
    assert copied_text(page) == edited


def test_text_that_is_slow_to_lay_out_is_shown_in_smaller_parts(page, tmp_path):
    text = "".join(chr(0x4E00 + at * 7 % 3000) for at in range(20_000))
    (tmp_path / "han.txt").write_text(text, encoding="utf-8")
    page.hook("text-file").set_input_files(tmp_path / "han.txt")
    expect(page.button("Later")).to_be_visible()
    page.settle()
    assert 1000 < len(page.hook("text").input_value()) < 2000
    assert copied_text(page) == text


def test_selecting_all_means_the_whole_text(page, long_text):
    assert copied_text(page) == long_text
    page.type("short")
    assert page.decoded() == "short"
    page.hook("text").press("Control+v")
    page.settle()
    assert copied_text(page) == "short" + long_text
