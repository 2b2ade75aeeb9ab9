"""Share links: what they carry, and that they open beside the user's own work."""

import shutil

from playwright.sync_api import expect

from tests.site.references import MIXED, reference, small_tokenizer


def test_a_link_holds_the_text_and_settings_and_loses_nothing(page, tmp_path):
    text = f"{MIXED} & a+b=100%#."
    page.click("gpt2")
    page.type(text)
    page.set(max_length=40, truncate_side="left", special_tokens=False)
    shared = page.ids()
    page.click("Share link")
    link = page.browser_page.evaluate("() => navigator.clipboard.readText()")
    assert link.startswith(page.url + "#v=3&")
    # Programs that make a link clickable leave out any other last character.
    assert link[-1].isalnum()
    assert page.notice("shared").count() == 0

    page.open(small_tokenizer(tmp_path, 1, "mine.json")[0])
    page.type("red")
    page.follow(link)
    assert (page.name(), page.ids(), page.decoded()) == ("gpt2", shared, text)
    page.click("Back to my own text")
    assert (page.name(), page.decoded()) == ("mine.json", "red")

    page.follow(link[:-20])
    expect(page.notice("address")).to_contain_text("has lost its end")
    page.follow(link + ".")
    assert (page.decoded(), page.notice("address").count()) == (text, 0)


def test_a_link_that_names_no_pad_token_gets_the_tokenizers_own(page):
    bert = "tokenizer=preset:bert-base-uncased&text=Hi"
    page.follow(f"#v=2&{bert}")
    assert (page.setting("pad_token"), page.find("#pad-note").is_hidden()) == ("[PAD]", True)
    page.follow(f"#v=3&{bert}&pad_to=4&end=1")
    assert page.ids() == [101, 7632, 102, 0]
    page.set(pad_token="")
    link = page.share()
    page.reset()
    page.follow(link)
    assert page.ids() == [101, 7632, 102]
    expect(page.find("#pad-note")).to_contain_text("No pad token is chosen")


def test_the_way_back_from_a_link_finds_work_that_was_done_in_another_tab(page):
    with page.other_tab() as tab:
        tab.type("written elsewhere")
    page.follow("#v=2&text=theirs")
    page.click("Back to my own text")
    assert page.text() == "written elsewhere"

    page.reset()
    page.set(max_length=9)
    page.follow("#v=2&text=theirs")
    page.click("Back to my own settings")
    assert page.setting("max_length") == "9"


def test_a_changed_link_survives_a_reload_and_the_plain_address_gives_one_s_own(page, tmp_path):
    page.open(small_tokenizer(tmp_path, 1, "mine.json")[0])
    page.type("red")
    with page.other_tab("#v=2&tokenizer=example&text=theirs") as tab:
        tab.type("theirs, changed")
        tab.reload()
        assert (tab.name(), tab.text()) == ("Example", "theirs, changed")
        tab.visit()
        assert (tab.name(), tab.text()) == ("mine.json", "red")
        assert tab.recent("texts") == ["theirs, changed"]


def test_a_link_knows_its_file_by_content_and_keeps_its_settings(page, tmp_path):
    right, tokenizer = small_tokenizer(tmp_path, 1)
    wrong, _ = small_tokenizer(tmp_path, 2)
    page.open(right)
    page.type("red green blue")
    page.set(max_length=2, pad_to=4, pad_token="[PAD]")
    ids = [*tokenizer.encode("red green").ids, 1, 1]
    link = page.share()
    expect(page.notice("shared")).to_contain_text(f"does not carry your files ({page.name()})")
    page.reset()

    page.open(wrong)
    page.follow(link)
    expect(page.notice("link")).to_contain_text("The example stands in")
    page.open(wrong)
    expect(page.notice("link")).to_contain_text("is a different file")
    page.open(shutil.copy(right, tmp_path / "renamed.json"))
    assert (page.ids(), page.notice("link").count()) == (ids, 0)

    page.click("Back to my own settings")
    page.follow(link)
    assert (page.ids(), page.notice("link").count()) == (ids, 0)


def test_a_link_says_what_it_cannot_bring(page):
    page.follow("#v=1&tokenizer=files%3Amine.json&text=hello&pad_side=up&pad_to=x")
    expect(page.notice("link")).to_contain_text("mine.json")
    assert page.ids() == reference().encode("hello").ids
    for fragment, cause in (("#v=4&text=later", "newer version"), ("#copy=00", "not stored")):
        page.follow(fragment)
        expect(page.notice("address")).to_contain_text(cause)
        assert page.text() == "hello"
