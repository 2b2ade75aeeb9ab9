"""The text box: files, line ends, surrogates, long texts, and typing before it has loaded."""

import pytest
from playwright.sync_api import expect

from tests.site.references import reference
from tests.support import texts
from tests.support.editor import expect_text, text_of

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


@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), *(("\ufeff", f"utf-{n}") for n in ("8", "16le", "16be"))]
)
def test_a_dropped_file_keeps_its_line_ends(page, tmp_path, mark, encoding):
    (tmp_path / "notes").write_bytes((mark + WINDOWS_TEXT).encode(encoding))
    page.drop(tmp_path / "notes")
    assert page.ids() == reference().encode(WINDOWS_TEXT).ids
    assert page.decoded() == WINDOWS_TEXT
    assert page.notice("byte-order-mark").count() == len(mark)
    if mark:
        expect(page.notice("byte-order-mark")).to_contain_text(encoding[:6].upper())
        page.click("Keep the mark")
        assert page.ids() == reference().encode(mark + WINDOWS_TEXT).ids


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


@pytest.mark.parametrize(
    ("keys", "edited"),
    [
        ("End Delete", "onetwo\r\n"),
        ("ArrowDown Backspace", "onetwo\r\n"),
        ("End Enter", "one\r\n\r\ntwo\r\n"),
        ("Control+End Enter", "one\r\ntwo\r\n\r\n"),
        ("End x", "onex\r\ntwo\r\n"),
        ("End ArrowRight x", "one\r\nxtwo\r\n"),
        ("ArrowDown ArrowLeft x", "onex\r\ntwo\r\n"),
        ("Shift+ArrowDown Control+c Control+End Control+v", "one\r\ntwo\r\none\r\n"),
    ],
)
def test_a_crlf_is_one_line_end_and_undo_brings_it_back(page, tmp_path, keys, edited):
    (tmp_path / "lines.txt").write_bytes(b"one\r\ntwo\r\n")
    page.drop(tmp_path / "lines.txt")
    for key in ("Control+Home", *keys.split()):
        page.hook("text").press(key)
    page.settle()
    assert (text_of(page.hook("text")), page.ids()) == (edited, reference().encode(edited).ids)
    page.hook("text").press("Control+z")
    page.settle()
    assert page.ids() == reference().encode("one\r\ntwo\r\n").ids


def test_forgotten_text_cannot_be_undone_back(page):
    page.type("secret")
    page.type("")
    page.reset()
    before = text_of(page.hook("text"))
    for _ in range(3):
        page.hook("text").press("Control+z")
        assert text_of(page.hook("text")) == before


def test_typing_from_the_first_paint_is_kept_with_its_caret(fresh_page):
    page, held = fresh_page, []
    page.browser_page.route("**/libraries/codemirror.js", lambda route: held.append(route))
    page.browser_page.goto(page.url, wait_until="commit")
    page.find("textarea#text").press_sequentially("ac")
    page.browser_page.keyboard.press("ArrowLeft")
    while not held:
        page.browser_page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.find("#text .cm-content")).to_be_focused()
    page.browser_page.keyboard.press("b")
    page.settle()
    assert (text_of(page.hook("text")), page.ids()) == ("abc", reference().encode("abc").ids)


def test_bad_bytes_and_lone_surrogates_are_replaced_with_a_notice(page, tmp_path):
    (tmp_path / "latin.txt").write_bytes("café".encode("latin-1"))
    page.drop(tmp_path / "latin.txt")
    assert page.decoded() == "caf\ufffd"
    expect(page.notice("encoding")).to_contain_text("latin.txt")
    page.hook("text").press("Control+a")
    page.hook("text").evaluate(
        """(box) => {
            const { view } = box.getRootNode().host;
            view.dispatch(view.state.replaceSelection("a\\ud83db"));
        }"""
    )
    page.settle()
    assert page.ids() == reference().encode("a\ufffdb").ids
    expect_text(page.hook("text"), "a\ufffdb")
    expect(page.notice("surrogates")).to_contain_text("lone surrogate")


def test_a_file_past_the_limit_is_refused_and_the_text_stays(page, tmp_path):
    page.type("mine")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(32 * 2**20 + 1)
    page.drop(tmp_path / "huge.txt", state="error")
    expect(page.hook("error")).to_contain_text("32 MB")
    expect_text(page.hook("text"), "mine")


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


def test_typing_leaves_the_ids_on_their_page(page, long_text):
    page.click("Later ids")
    for key in ("Control+End", "Q"):
        page.hook("text").press(key)
    page.settle()
    assert page.ids() == reference().encode(f"{long_text}Q").ids[2000:4000]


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


def test_pointing_scrolls_the_box_but_moves_neither_caret_nor_page(page, long_text):
    page.hook("text").press("Control+End")
    page.settle()
    page.find("#ids-view").scroll_into_view_if_needed()
    page.find("#ids-view").hover(position={"x": 100, "y": 16})
    scrolled = page.browser_page.evaluate("() => scrollY")
    expect(page.find("#text .lit-box").first).to_be_in_viewport()
    assert page.browser_page.evaluate("() => scrollY") == scrolled
    page.browser_page.keyboard.press("Q")
    page.settle()
    assert text_of(page.hook("text")) == f"{long_text}Q"
    assert page.count() == len(reference().encode(f"{long_text}Q"))


def test_deleting_a_long_text_can_be_undone(page, long_text):
    for key in ("Control+a", "Delete"):
        page.hook("text").press(key)
    page.settle()
    assert page.ids() == reference().encode("").ids
    page.hook("text").press("Control+z")
    page.settle()
    assert text_of(page.hook("text")) == long_text
    assert page.count() == len(reference().encode(long_text))


def test_only_a_part_of_one_long_line_is_laid_out(page, tmp_path):
    text = "".join(chr(0x4E00 + at * 7 % 3000) for at in range(60_000))
    (tmp_path / "han.txt").write_text(text, encoding="utf-8")
    page.hook("text-file").set_input_files(tmp_path / "han.txt")
    expect_text(page.hook("text"), text)
    page.settle()
    assert 0 < len(page.hook("text").text_content()) < len(text) / 2
    assert copied_text(page) == text


def test_selecting_all_means_the_whole_text(page, long_text):
    assert copied_text(page) == long_text
    page.type("short")
    assert page.decoded() == "short"
    page.hook("text").press("Control+v")
    page.settle()
    assert copied_text(page) == "short" + long_text
