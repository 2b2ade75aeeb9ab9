"""Start-up, reloads, share links and working offline."""

from playwright.sync_api import expect

from tests.site.driver import new_page
from tests.site.references import MIXED, reference
from tests.support import real_files
from tests.support.editor import expect_text, text_of

BERT = "bert-base-uncased"

# Users hold links and storage in these forms. Add samples; never change one.
LINK_VERSION_1 = (
    "#v=1&tokenizer=preset%3Abert-base-uncased&pad_to=12&pad_side=left&pad_token=%5BPAD%5D"
    "&max_length=9&strategy=only_second&pair=red+green+blue+pink&text=Caf%C3%A9+%26+tea"
)
STORAGE_VERSION_1 = """async (tokenizerJson) => {
    const opening = indexedDB.open("tokweb:/some/sub/path/", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("state");
    await new Promise((done) => { opening.onsuccess = done; });
    const transaction = opening.result.transaction("state", "readwrite");
    transaction.objectStore("state").put({
        version: 1, text: "Café & tea", pair: "red green blue pink",
        settings: {
            special_tokens: true, batch: false, lowercase: false, pad_to: 12, pad_longest: false,
            pad_multiple: null, pad_side: "left", pad_token: "[PAD]", max_length: 9, stride: null,
            truncate_side: "right", strategy: "only_second",
        },
    }, "inputs");
    transaction.objectStore("state").put({
        version: 1, kind: "files", name: "mine.json",
        files: [{name: "mine.json", blob: new Blob([tokenizerJson])}],
    }, "tokenizer");
    await new Promise((done) => { transaction.oncomplete = done; });
}"""
STORED_KEYS = """async () => {
    const opening = indexedDB.open("tokweb:/some/sub/path/");
    await new Promise((done) => { opening.onsuccess = done; });
    const keys = opening.result.transaction("state").objectStore("state").getAllKeys();
    await new Promise((done) => { keys.onsuccess = done; });
    return [...keys.result, ...Object.keys(localStorage)];
}"""


def ids_of_the_samples():
    bert = reference(BERT)
    bert.enable_padding(length=12, direction="left")
    bert.enable_truncation(9, strategy="only_second")
    return bert.encode("Café & tea", "red green blue pink").ids


def test_what_is_given_while_python_starts_is_kept(fresh_page):
    page, held = fresh_page, []
    page.browser_page.context.route("**/*.wasm", lambda route: held.append(route))
    page.browser_page.goto(page.url)
    page.hook("text").fill(MIXED)
    page.hook("tokenizer-file").set_input_files(real_files.tokenizer_json(BERT))
    page.hook("max-length").fill("8")
    expect(page.hook("status")).to_have_attribute("data-state", "loading")
    expect(page.find("#progress")).to_be_visible()
    while not held:
        page.browser_page.wait_for_timeout(20)
    held[0].continue_()
    page.settle()
    bert = reference(BERT)
    bert.enable_truncation(8)
    assert page.ids() == bert.encode(MIXED).ids
    assert not any("/presets/" in request.url for request in page.requests)


def test_a_failed_start_says_so_and_keeps_the_text(fresh_page):
    fresh_page.browser_page.context.route("**/*.whl", lambda route: route.fulfill(status=404))
    fresh_page.visit(state="error")
    expect(fresh_page.hook("error")).to_contain_text("Python could not start")
    fresh_page.type("mine", state="error")
    expect_text(fresh_page.hook("text"), "mine")


def test_a_reload_offline_brings_everything_back_until_it_is_forgotten(chromium, site_url):
    with new_page(chromium, site_url, service_workers="allow") as page:
        page.visit()
        sample = page.text()
        page.open(real_files.tokenizer_json(BERT))
        page.type(MIXED)
        page.set(pad_to=50)
        # The address is now a link, which names the user's file but cannot carry it.
        page.click("Share link")
        page.browser_page.evaluate("() => navigator.serviceWorker.ready.then(() => null)")
        page.browser_page.context.set_offline(True)
        page.reload()
        bert = reference(BERT)
        bert.enable_padding(length=50)
        assert page.ids() == bert.encode(MIXED).ids
        assert page.browser_page.evaluate(STORED_KEYS) != []

        page.click("Forget them")
        assert page.browser_page.evaluate(STORED_KEYS) == []
        assert page.ids() == reference().encode(sample).ids
        assert page.outside_requests() == []


def test_storage_of_version_1_is_still_read(fresh_page):
    fresh_page.browser_page.goto(fresh_page.url + "site.json")
    tokenizer = real_files.tokenizer_json(BERT).read_text(encoding="utf-8")
    fresh_page.browser_page.evaluate(STORAGE_VERSION_1, tokenizer)
    fresh_page.visit()
    assert (fresh_page.name(), fresh_page.ids()) == ("mine.json", ids_of_the_samples())


def test_a_link_of_version_1_still_opens(fresh_page):
    fresh_page.visit(LINK_VERSION_1)
    assert (fresh_page.name(), fresh_page.ids()) == (BERT, ids_of_the_samples())
    fresh_page.type("edited")
    assert fresh_page.browser_page.url == fresh_page.url


def follow(page, link):
    page.browser_page.evaluate(
        """(link) => new Promise((done) => {
            addEventListener("hashchange", () => done(null));
            location.href = link;
        })""",
        link,
    )
    page.settle()


def test_a_shared_link_holds_the_text_and_settings_and_loses_nothing(page):
    text = f"{MIXED} & a+b=100%#"
    page.click("gpt2")
    page.type(text)
    page.set(max_length=40, truncate_side="left", special_tokens=False)
    shared = page.ids()
    page.click("Share link")
    link = page.browser_page.evaluate("() => navigator.clipboard.readText()")
    assert link.startswith(page.url + "#v=2&")

    page.click(BERT)
    page.type("my own")
    follow(page, link)
    assert (page.name(), page.ids(), page.decoded()) == ("gpt2", shared, text)
    page.click("Back to my own text")
    assert (page.name(), page.decoded()) == (BERT, "my own")


def test_a_link_says_what_it_cannot_bring(page):
    follow(page, "#v=1&tokenizer=files%3Amine.json&text=hello&pad_side=up&pad_to=x")
    expect(page.notice("link")).to_contain_text("mine.json")
    assert page.ids() == reference().encode("hello").ids
    follow(page, "#v=3&text=later")
    expect(page.notice("address")).to_contain_text("newer version")
    expect_text(page.hook("text"), "hello")


def test_forgetting_also_empties_the_boxes_that_are_not_stored(page):
    page.find("#paired").check()
    page.hook("pair").fill("private")
    page.find("#paired").uncheck()
    page.find("#pasted-ids").fill("1, 2")
    page.find("#tab-check").click()
    page.find("#check-ids").fill("3, 4")
    page.settle()
    page.find("#inspect").get_by_role("button", name="Close").click()
    page.click("Forget them")
    assert text_of(page.hook("pair")) == ""
    assert [page.find(box).input_value() for box in ("#pasted-ids", "#check-ids")] == ["", ""]
