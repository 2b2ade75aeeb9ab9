"""One action overtaken or undone by another: the user's last word stands, and nothing is lost."""

import shutil

from playwright.sync_api import expect

from tests.site.references import checkpoint, reference
from tests.support import real_files

BERT = "bert-base-uncased"
SLOW_FILES = """() => {
    const read = FileReader.prototype.readAsText;
    FileReader.prototype.readAsText = function (file) {
        if (file.name !== "slow.txt") return read.call(this, file);
        FileReader.prototype.readAsText = read;
        setTimeout(() => read.call(this, file), 500);
    };
}"""
DISMISS_ON_ENCODING = """() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (call) {
        const dismiss = document.querySelector("#error .close");
        if (call.request.name === "encode" && dismiss) {
            Worker.prototype.postMessage = post;
            dismiss.click();
        }
        post.call(this, call);
    };
}"""


def test_the_later_of_two_text_files_wins(page, tmp_path):
    page.browser_page.evaluate(SLOW_FILES)
    for name in ("slow", "quick"):
        (tmp_path / f"{name}.txt").write_text(name)
        page.hook("text-file").set_input_files(tmp_path / f"{name}.txt")
    page.settle()
    assert page.decoded() == "quick"


def test_typed_text_that_files_replace_can_be_brought_back(page, tmp_path):
    page.type("mine")
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_text(name)
        page.drop(tmp_path / f"{name}.txt")
    assert page.button("Undo").count() == 1
    page.click("Undo")
    assert page.decoded() == "mine"


def test_a_tokenizer_and_a_text_are_dropped_together(page, tmp_path):
    (tmp_path / "notes.txt").write_text("Hello there")
    page.drop(tmp_path / "notes.txt", *checkpoint(BERT))
    assert page.ids() == reference(BERT).encode("Hello there").ids


def test_a_renamed_vocabulary_does_not_replace_the_text(page, tmp_path):
    page.type("mine")
    page.drop(shutil.copy(real_files.hub_file(BERT, "vocab.txt"), tmp_path / "bert.txt"))
    assert (page.name(), page.decoded()) == ("bert.txt", "mine")


def test_pasted_ids_decode_while_a_setting_is_wrong(page):
    page.click("gpt2")
    page.control("Decode ids").fill("15496")
    page.set(pad_to=1_000_001, state="error")
    expect(page.hook("round-trip")).to_have_css("opacity", "0.45", timeout=2000)
    page.control("Decode ids").fill("995")
    page.settle("error")
    assert page.find("#pasted-text").text_content() == " world"


def test_an_error_dismissed_before_the_ids_are_back_leaves_the_page_ready(page, tmp_path):
    page.browser_page.evaluate(DISMISS_ON_ENCODING)
    (tmp_path / "tokenizer.json").write_text("{")
    page.open(tmp_path / "tokenizer.json")
    assert page.hook("error").is_hidden()


def test_a_fixed_length_turns_off_padding_to_the_longest(page):
    page.set(pad_to=4)
    assert page.control("Pad to the longest line").is_disabled()
    page.set(pad_to=None)
    assert page.control("Pad to the longest line").is_enabled()


def test_a_batch_with_an_empty_line_agrees_with_its_own_ids(page):
    page.click("gpt2")
    page.type("Hello\n\nHello")
    page.set(batch=True)
    page.find("#tab-check").click()
    page.find("#check-ids").fill("[[15496], [], [15496]]")
    page.settle()
    verdict = page.find("#panel-check").inner_text()
    page.find("#check-ids").fill("")
    page.click("Close")
    assert "The same" in verdict


def test_choosing_another_tokenizer_leaves_the_link(page):
    page.click("Share link")
    page.click("Example")
    assert page.browser_page.url == page.url


def test_while_python_starts_typing_is_undisturbed_and_a_file_sets_the_lengths(fresh_page):
    page = fresh_page
    python = page.hold("**/*.wasm")
    script = page.hold("**/main.js")
    page.browser_page.goto(page.url, wait_until="commit")
    page.hook("text").focus()
    script().continue_()
    expect(page.find("[data-setting=pad_token]")).to_have_value("<pad>")
    page.browser_page.keyboard.type("mine")
    page.hook("max-length").fill("2")
    page.hook("tokenizer-file").set_input_files(real_files.tokenizer_json(BERT))
    python().continue_()
    page.settle()
    assert (page.text(), page.hook("max-length").input_value()) == ("mine", "")
    assert page.ids() == reference(BERT).encode("mine").ids


def test_the_focus_goes_to_the_pad_token_that_was_picked(page):
    page.set(pad_token="")
    page.click("Pad with <pad>")
    expect(page.find("#pad-token")).to_be_focused()
