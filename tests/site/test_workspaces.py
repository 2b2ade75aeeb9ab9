"""One workspace for each browser tab, and the ways back to earlier work."""

import json

from playwright.sync_api import expect

from tests.site.driver import Page
from tests.site.references import reference, small_tokenizer
from tests.support.editor import text_of

# Storage refuses whatever `refuses` picks, as it does when the disk is full.
FILL_STORAGE = """(refuses) => {
    const { prototype } = IDBObjectStore;
    window.plainPut ??= prototype.put;
    prototype.put = function (record, key) {
        if (refuses in record) throw new DOMException("", "QuotaExceededError");
        return plainPut.call(this, record, key);
    };
}"""


def test_each_tab_comes_back_with_its_own_until_one_forgets(page, tmp_path):
    first, second = (small_tokenizer(tmp_path, seed, f"{seed}.json")[0] for seed in (1, 2))
    page.open(first)
    page.type("red")
    with page.other_tab() as tab:
        assert (tab.name(), tab.text()) == ("1.json", "red")
        page.open(second)
        page.type("green")
        tab.reload()
        assert (tab.name(), tab.text()) == ("1.json", "red")
        tab.type("blue")
        page.reload()
        assert (page.name(), page.text()) == ("2.json", "green")

        page.button("Forget them").click()
        expect(page.button("Keep them")).to_be_focused()
        page.click("Keep them")
        assert (page.text(), tab.text(), tab.recent("texts")) == ("green", "blue", ["green"])

        page.forget()
        expect(tab.notice("forgotten")).to_be_visible()
        tab.settle()
        assert (tab.name(), tab.text()) == ("Example", page.text())
        assert tab.recent("texts") == tab.recent("tokenizers") == []


def test_a_hidden_second_text_is_kept_and_stays_in_its_workspace(page):
    page.type("first")
    page.find("#paired").check()
    page.hook("pair").fill("private")
    page.find("#paired").uncheck()
    page.settle()
    assert page.ids() == reference().encode("first").ids
    assert "private" not in page.share()

    page.follow("#v=2&text=theirs")
    page.find("#paired").check()
    assert text_of(page.hook("pair")) == ""
    page.click("Back to my own text")
    page.reload()
    page.find("#paired").check()
    page.settle()
    assert page.ids() == reference().encode("first", "private").ids


def test_a_duplicated_tab_does_not_write_over_its_original(page):
    page.type("original")
    # Like Duplicate, this copies sessionStorage.
    with page.browser_page.expect_popup() as opened:
        page.browser_page.evaluate("() => { open(location.href); }")
    with opened.value as browser_page:
        twin = Page(browser_page, page.url)
        twin.hook("status").wait_for()
        twin.settle()
        twin.type("twin")
        assert twin.recent("texts") == ["original"]


def test_reloads_while_a_stored_tokenizer_loads_remove_nothing(page, tmp_path):
    path, tokenizer = small_tokenizer(tmp_path, 1, "mine.json")
    page.open(path)
    page.type("red")
    python = page.hold("**/*.wasm")
    page.browser_page.reload()
    python()
    expect(page.hook("text")).to_have_text("red")
    page.hook("text").fill("red green")
    page.hook("max-length").fill("1")
    assert page.recent("tokenizers") == ["mine.json"]
    page.reload()
    assert (page.name(), page.text()) == ("mine.json", "red green")
    assert page.ids() == tokenizer.encode("red").ids


def test_loading_a_tokenizer_is_undone_with_its_settings(page, tmp_path):
    path, tokenizer = small_tokenizer(tmp_path, 1, "mine.json")
    page.open(path)
    page.type("RED green")
    page.set(lowercase=True, max_length=1)
    for way_back in (
        lambda: page.click("Undo loading Example"),
        lambda: page.take_recent("tokenizers", "mine.json"),
    ):
        page.click("Example")
        assert page.setting("max_length") == ""
        way_back()
        assert (page.name(), page.ids()) == ("mine.json", tokenizer.encode("red").ids)


def test_recent_keeps_the_last_ten_tokenizers_and_texts(page, tmp_path):
    texts = [f"{letter} is a text that is typed over {letter}" for letter in "abcdefghijkl"]
    for seed, text in enumerate(texts):
        page.open(small_tokenizer(tmp_path, seed, f"{seed}.json")[0])
        page.type(text)
    # The tenth tokenizer is the one that is open.
    assert page.recent("tokenizers") == [f"{seed}.json" for seed in range(10, 1, -1)]
    assert page.recent("texts") == texts[10:0:-1]
    page.take_recent("texts", texts[1])
    assert page.text() == texts[1]
    page.click("Undo")
    assert page.text() == texts[-1]


def test_a_reload_keeps_compare_s_tokenizers_and_stored_padding_that_was_turned_off(page, tmp_path):
    path, tokenizer = small_tokenizer(tmp_path, 1, "padded.json")
    tokenizer.enable_padding(length=300, pad_id=1)
    tokenizer.save(str(path))
    page.open(path)
    page.set(pad_to=None)
    page.find("#tab-compare").click()
    page.find("#compare-file").set_input_files(small_tokenizer(tmp_path, 2, "other.json")[0])
    page.settle()
    page.reload()
    assert (page.name(), page.setting("pad_to")) == ("padded.json", "")
    page.find("#tab-compare").click()
    page.click("Remove other.json")


def test_recent_gives_back_a_conversation_and_the_switch_to_transformers(page, tmp_path):
    path, _ = small_tokenizer(tmp_path, 1, "mine.json")
    page.open(path)
    page.follow(page.share() + "&reader=transformers")
    page.set(max_length=3)
    page.click("Example")
    assert "reader" not in page.share()
    page.take_recent("tokenizers", "mine.json")
    assert "reader=transformers" in page.share()

    page.click("Example")
    conversations = [json.dumps([{"role": "user", "content": word}]) for word in ("red", "blue")]
    for conversation in conversations:
        (tmp_path / "chat.json").write_text(conversation)
        page.drop(tmp_path / "chat.json", onto=page.find("#chat-mode"))
    page.click("Text")
    page.take_recent("texts", conversations[0])
    expect(page.control("Content of turn 0")).to_have_value("red")
    expect(page.hook("rendered")).to_be_visible()


def test_full_storage_is_said_for_as_long_as_it_is_true(page, tmp_path):
    path, tokenizer = small_tokenizer(tmp_path, 1, "mine.json")
    page.browser_page.evaluate(FILL_STORAGE, "inputs")
    page.type("red")
    expect(page.notice("unsaved")).to_contain_text("storage is full")
    page.browser_page.evaluate(FILL_STORAGE, "files")
    page.open(path)
    page.set(max_length=1)
    expect(page.notice("unsaved-tokenizer")).to_contain_text("mine.json will not survive")
    assert (page.ids(), page.notice("unsaved").count()) == (tokenizer.encode("red").ids, 0)

    page.reload()
    expect(page.notice("link")).to_contain_text("mine.json")
    page.open(path)
    assert (page.text(), page.setting("max_length")) == ("red", "1")
