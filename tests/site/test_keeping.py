"""Start-up, storage that the release wrote, and working offline."""

import json
from pathlib import Path
from urllib.parse import parse_qs

from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.site.driver import offline_page
from tests.site.references import MIXED, reference
from tests.support import real_files
from tests.support.editor import expect_text, text_of

BERT = "bert-base-uncased"

# What each release put in IndexedDB and in its share links, with each Blob as its text. Users hold
# storage and links in these forms. Add samples; never change one.
VERSION_1, VERSION_2 = (
    json.loads((Path(__file__).parent / "released" / f"version_{number}.json").read_bytes())
    for number in (1, 2)
)
PUT_RECORDS = """async (records) => {
    const opening = indexedDB.open("tokweb:/some/sub/path/", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("state");
    await new Promise((done) => { opening.onsuccess = done; });
    const transaction = opening.result.transaction("state", "readwrite");
    for (const [key, record] of Object.entries(records)) {
        for (const file of record.files ?? []) file.blob = new Blob([file.blob]);
        transaction.objectStore("state").put(record, key);
    }
    await new Promise((done) => { transaction.oncomplete = done; });
}"""
STORED_KEYS = """async () => {
    const opening = indexedDB.open("tokweb:/some/sub/path/");
    await new Promise((done) => { opening.onsuccess = done; });
    const keys = opening.result.transaction("state").objectStore("state").getAllKeys();
    await new Promise((done) => { keys.onsuccess = done; });
    return [...keys.result, ...Object.keys(localStorage)];
}"""


def ids_of_the_samples(tokenizer):
    tokenizer.enable_padding(length=12, direction="left", pad_id=tokenizer.token_to_id("[PAD]"))
    tokenizer.enable_truncation(9, strategy="only_second")
    return tokenizer.encode("Café & tea", "red green blue pink gold teal grey").ids


def test_what_is_given_while_python_starts_is_kept(fresh_page):
    page = fresh_page
    python = page.hold("**/*.wasm")
    page.browser_page.goto(page.url)
    page.hook("text").fill(MIXED)
    page.hook("tokenizer-file").set_input_files(real_files.tokenizer_json(BERT))
    page.hook("max-length").fill("8")
    expect(page.hook("status")).to_have_attribute("data-state", "loading")
    expect(page.find("#progress")).to_be_visible()
    python().continue_()
    page.settle()
    bert = reference(BERT)
    bert.enable_truncation(8)
    assert page.ids() == bert.encode(MIXED).ids
    assert not any("/presets/" in request.url for request in page.requests)


def test_a_failed_start_says_so_and_keeps_the_text(fresh_page):
    fresh_page.browser_page.context.route("**/*.whl", lambda route: route.fulfill(status=404))
    fresh_page.visit(state="error")
    expect(fresh_page.hook("error")).to_contain_text("Python could not start")
    expect(fresh_page.hook("error")).to_contain_text(".whl")
    fresh_page.type("mine", state="error")
    expect_text(fresh_page.hook("text"), "mine")


def test_a_link_s_preset_and_one_s_own_work_come_back_offline_until_forgotten(profile, built_site):
    with offline_page(profile, built_site, VERSION_1["preset_link"]) as page:
        expected = (BERT, ids_of_the_samples(reference(BERT)))
        assert (page.name(), page.ids()) == expected
        page.reload()
        assert (page.name(), page.ids()) == expected
        # With no other work to keep, the changed link becomes the user's own.
        page.type("edited")
        assert page.browser_page.url == page.url

        page.open(real_files.tokenizer_json(BERT))
        page.find("#paired").uncheck()
        page.type(MIXED)
        page.set(pad_to=50)
        # The address is now a link, which names the user's file but cannot carry it.
        page.click("Share link")
        page.reload()
        bert = reference(BERT)
        bert.enable_padding(length=50)
        assert page.ids() == bert.encode(MIXED).ids
        # They are the catalogue, the workspace, the preset and the user's file.
        assert len(page.browser_page.evaluate(STORED_KEYS)) == 4

        page.click("gpt2", state="error")
        expect(page.hook("error")).to_have_text("gpt2 could not be downloaded. Are you offline?")

        page.forget()
        assert page.browser_page.evaluate(STORED_KEYS) == []
        assert page.text().startswith("Tokenizers turn text into numbers")
        assert page.ids() == reference().encode(page.text()).ids
        assert page.outside_requests() == []


def test_storage_and_links_of_version_1_still_open(fresh_page):
    page, records = fresh_page, VERSION_1["records"]
    files = {file["name"]: file["blob"] for file in records["tokenizer"]["files"]}
    ids = ids_of_the_samples(Tokenizer.from_str(files["tokenizer.json"]))
    page.browser_page.goto(page.url + "site.json")
    page.browser_page.evaluate(PUT_RECORDS, records)
    for arrive in (page.visit, page.reload):
        arrive()
        assert (page.name(), page.ids()) == ("tokenizer.json", ids)
        assert not {"inputs", "tokenizer"} & set(page.browser_page.evaluate(STORED_KEYS))

    # The example needs more tokens for the first text than the link's Max length leaves it.
    page.follow(VERSION_1["link"], state="error")
    assert page.name() == "Example"
    page.click("Use my tokenizer.json")
    assert page.ids() == ids


def test_storage_and_links_of_version_2_still_open(fresh_page):
    page, records = fresh_page, VERSION_2["records"]
    mine = records["record:" + parse_qs(VERSION_2["link"])["hash"][0]]
    ids = ids_of_the_samples(Tokenizer.from_str(mine["files"][0]["blob"]))
    page.browser_page.goto(page.url + "site.json")
    page.browser_page.evaluate(PUT_RECORDS, records)
    page.visit()
    assert (page.name(), page.ids()) == ("mine.json", ids)
    page.find("#tab-compare").click()
    expect(page.button("Remove other.json")).to_be_visible()
    page.find("#tab-check").click()
    expect(page.find("#check-ids")).to_have_value("3, 4")
    page.take_recent("texts", "an earlier text, which was typed over")
    assert page.text() == "an earlier text, which was typed over"

    page.follow(VERSION_2["link"])
    assert (page.name(), page.ids()) == ("mine.json", ids)
    page.follow(VERSION_2["copy_address"])
    expect(page.hook("rendered")).to_have_text("Is it kept?")
    page.follow(VERSION_2["chat_link"])
    page.click("Run the template")
    expect(page.hook("rendered")).to_have_text("Is it kept?")

    hello = reference(BERT).encode("Hello world.").ids
    page.follow(VERSION_2["preset_link"])
    assert page.ids() == [*hello, 0, 0, 0]
    # Its maker had emptied the pad token.
    page.follow(VERSION_2["unpadded_link"])
    assert page.ids() == hello
    expect(page.find("#pad-note")).to_contain_text("No pad token is chosen, so nothing is padded")
    assert page.notice("address").count() == 0


def test_typing_before_any_script_has_run_loses_neither_text(page):
    page.type("stored words")
    script = page.hold("**/main.js")
    page.browser_page.reload(wait_until="commit")
    page.hook("text").press_sequentially("early")
    script().continue_()
    page.settle()
    page.browser_page.keyboard.type(" bird")
    page.settle()
    assert page.ids() == reference().encode("early bird").ids
    expect(page.notice("typed-over")).to_contain_text("has replaced your saved text")
    assert page.recent("texts") == ["stored words"]
    page.browser_page.keyboard.press("Escape")
    page.click("Undo")
    assert page.text() == "stored words"
    page.click("Undo")
    assert page.text() == "early bird"


def test_forgetting_also_empties_the_boxes_that_are_not_stored(page):
    page.find("#paired").check()
    page.hook("pair").fill("private")
    page.find("#paired").uncheck()
    page.find("#pasted-ids").fill("1, 2")
    page.find("#tab-check").click()
    page.find("#check-ids").fill("3, 4")
    page.settle()
    page.find("#inspect").get_by_role("button", name="Close").click()
    page.forget()
    assert text_of(page.hook("pair")) == ""
    assert [page.find(box).input_value() for box in ("#pasted-ids", "#check-ids")] == ["", ""]
