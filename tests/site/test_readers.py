"""The notice that transformers gives other ids, and its switch, in Chromium."""

from playwright.sync_api import expect

from tests.support import real_files

AS_FILE, AS_TRANSFORMERS = "As the file says", "As transformers loads it"
# What tokenizers and transformers give for Flan-T5.
TEXT, FILE_IDS, TRANSFORMERS_IDS = "Hello </s>", [8774, 3, 1, 1], [8774, 1, 1]


def files_of(name):
    return [real_files.hub_file(name, f) for f in ("tokenizer.json", "tokenizer_config.json")]


def test_the_switch_changes_the_ids_and_goes_into_storage_and_links(page):
    notice = page.find("#readers")
    expect(notice).to_be_hidden()
    page.open(*files_of("flan-t5-small"))
    expect(notice).to_contain_text("as T5Tokenizer, and gives other ids")
    page.type("Hello")
    expect(notice).to_contain_text("Your text gets the same ids each way.")
    page.click("Try that text")
    expect(notice).to_contain_text(f"gives {page.ids()} as the file says")
    page.type(TEXT)
    expect(notice).to_contain_text("Your text gets other ids each way.")
    assert page.ids() == FILE_IDS

    page.find("#tab-file").click()
    expect(page.find("#panel-file")).to_contain_text("Transformers differs")
    page.click(AS_TRANSFORMERS)
    assert page.ids() == TRANSFORMERS_IDS
    expect(page.button(AS_TRANSFORMERS)).to_be_focused()
    expect(page.find("#panel-file")).not_to_contain_text("Transformers differs")
    page.button("Share link").click()
    link = page.browser_page.wait_for_function("() => navigator.clipboard.readText()").json_value()
    page.reload()
    assert page.ids() == TRANSFORMERS_IDS
    expect(page.button(AS_TRANSFORMERS)).to_have_attribute("aria-pressed", "true")

    page.click("Example")
    expect(notice).to_be_hidden()
    page.find("#undo-tokenizer").click()
    page.settle()
    assert page.ids() == TRANSFORMERS_IDS

    # To someone without the files, the example stands in, and is not passed off as transformers'.
    page.reset()
    page.visit(link[link.index("#") :])
    expect(notice).not_to_contain_text("T5Tokenizer")
    page.open(*files_of("flan-t5-small"))
    assert page.ids() == TRANSFORMERS_IDS
    page.click(AS_FILE)
    assert page.ids() == FILE_IDS


def test_stored_padding_goes_with_the_switch_and_the_user_s_settings_stay(page):
    page.open(*files_of("all-MiniLM-L6-v2"))
    page.type("one two three")
    page.set(max_length=4)
    expect(page.find("#readers")).to_contain_text("leaves off the padding and truncation")
    assert page.count() == 128
    page.click(AS_TRANSFORMERS)
    assert page.ids() == [101, 2028, 2048, 102]
    page.click(AS_FILE)
    assert page.count() == 128
    expect(page.hook("max-length")).to_have_value("4")
