"""Drop a tokenizer and text; see the ids, the padding and the round trip."""

import json

import pytest
from playwright.sync_api import expect

from tests.site.references import MIXED, checkpoint, reference
from tests.support import real_files
from tests.support.editor import text_of

BERT = "bert-base-uncased"
PAD_TOKENS = {
    "gpt2": "<|endoftext|>",
    BERT: "[PAD]",
    "ModernBERT-base": "[PAD]",
    "siglip2-base-patch16-224": "<pad>",
}


@pytest.fixture
def bert(page):
    page.click(BERT)
    return reference(BERT)


def open_text(page, folder, text, state="ready"):
    """Chromium takes minutes to fill an editable element with thousands of lines."""
    (folder / "text.txt").write_bytes(text.encode())
    page.hook("text-file").set_input_files(folder / "text.txt")
    page.settle(state)


def test_it_opens_on_a_working_example(page):
    text = text_of(page.hook("text"))
    assert page.name() == "Example"
    assert page.ids() == reference().encode(text).ids
    assert page.decoded() == text
    expect(page.hook("round-trip")).to_have_attribute("data-state", "exact")
    counts = f"{len(text)} characters · {len(text.encode())} bytes"
    expect(page.find("#text-counts")).to_have_text(counts)


@pytest.mark.parametrize(("name", "pad_token"), PAD_TOKENS.items())
def test_ids_padding_and_decoded_text_equal_the_reference(page, name, pad_token):
    expected = reference(name)
    page.drop(*checkpoint(name))
    page.type(MIXED)
    assert page.ids() == expected.encode(MIXED).ids

    if name == "gpt2":
        page.click(f"Pad with {pad_token}")
    padding = {"pad_token": pad_token, "pad_id": expected.token_to_id(pad_token)}
    page.set(pad_to=128)
    expected.enable_padding(length=128, **padding)
    assert (page.ids(), page.count()) == (expected.encode(MIXED).ids, 128)

    page.set(max_length=5, pad_to=7, pad_side="left")
    expected.enable_padding(length=7, direction="left", **padding)
    expected.enable_truncation(5)
    encoding = expected.encode(MIXED)
    assert page.ids() == page.grid("input-ids")[0] == encoding.ids
    assert page.grid("attention-mask")[0] == encoding.attention_mask == [0, 0, 1, 1, 1, 1, 1]

    expected.no_padding()
    expected.no_truncation()
    own_ids = expected.encode(MIXED, add_special_tokens=False).ids
    decoded = expected.decode(own_ids, skip_special_tokens=False)
    assert page.decoded() == decoded
    verdict = "exact" if decoded == MIXED else "changed"
    expect(page.hook("round-trip")).to_have_attribute("data-state", verdict)


def test_nothing_is_padded_until_a_pad_token_is_picked(page):
    page.click("gpt2")
    page.type("Hello")
    page.set(pad_to=4)
    assert page.ids() == [15496]
    expect(page.find("#pad-note")).to_contain_text("no pad token, so nothing is padded")
    page.set(pad_token="nonesuch")
    expect(page.find("#pad-note")).to_contain_text("not in the vocabulary")
    page.button("Pad with <|endoftext|>").press("Enter")
    expect(page.find("#pad-token")).to_be_focused()
    page.settle()
    assert page.ids() == [15496, 50256, 50256, 50256]
    page.set(pad_token="!")
    assert page.ids() == [15496, 0, 0, 0]


def test_stored_padding_and_truncation_show_in_the_controls(page):
    page.open(real_files.tokenizer_json("all-MiniLM-L6-v2"))
    expect(page.hook("pad-to")).to_have_value("128")
    expect(page.hook("max-length")).to_have_value("128")
    expect(page.find("#stored-note")).to_contain_text("padding to 128 and truncation at 128")
    assert page.count() == 128
    page.click("Example")
    expect(page.hook("pad-to")).to_have_value("")
    expect(page.find("#stored-note")).to_be_hidden()


def test_a_pair_shows_type_ids_overflow_and_what_was_cut(page, bert):
    page.type("one two")
    page.control("Pair").check()
    page.control("Second text").fill("red green blue pink")
    page.set(max_length=7, stride=1, strategy="only_second")
    bert.enable_truncation(7, stride=1, strategy="only_second")
    encoding = bert.encode("one two", "red green blue pink")
    windows = [encoding, *encoding.overflowing]
    assert page.grid("input-ids") == [window.ids for window in windows]
    assert page.grid("type-ids") == [window.type_ids for window in windows]
    expect(page.find("#cut")).to_contain_text("2 tokens cut from the second text: blue pink")


def test_a_batch_has_a_row_for_each_line(page, bert):
    lines = ["one", "one two three", ""]
    page.type("\n".join(lines) + "\n")
    page.set(batch=True, pad_longest=True, pad_multiple=2, special_tokens=False)
    bert.enable_padding(pad_to_multiple_of=2)
    rows = bert.encode_batch(lines, add_special_tokens=False)
    assert page.grid("input-ids") == [row.ids for row in rows]
    assert page.grid("attention-mask") == [row.attention_mask for row in rows]
    assert page.ids() == rows[0].ids
    page.click("line 2")
    assert page.ids() == rows[1].ids


def test_a_setting_that_cannot_work_is_an_error_until_it_is_mended(page):
    page.set(pad_to=1_000_001, state="error")
    expect(page.hook("error")).to_contain_text("1,000,000")
    page.set(pad_to=None, max_length=6, stride=6, state="error")
    expect(page.hook("error")).to_contain_text("stride")
    page.set(stride=None)
    expect(page.hook("error")).to_be_hidden()
    assert page.count() == 6


def test_each_difference_is_marked_and_names_its_stage(page, bert):
    page.type("Hello café")
    assert page.find("#decoded mark").all_text_contents() == ["h", "e"]
    expect(page.find("#changes .change")).to_contain_text(["lowercased", "accent stripped"])


def test_pasted_ids_decode_and_unknown_ones_are_pointed_out(page):
    page.click("gpt2")
    page.control("Decode ids").fill("tensor([[15496, 99999, 995]], device='cuda:0')")
    page.settle()
    expect(page.find("#pasted-text")).to_have_text("Hello world")
    expect(page.find("#pasted-note")).to_contain_text("99999 at position 1")
    page.control("Decode ids").fill("1, two")
    expect(page.find("#pasted-note")).to_contain_text("“two” is not an id")


def test_ids_are_copied_and_the_result_is_downloaded_as_json(page, bert):
    page.type(MIXED)
    encoding = bert.encode(MIXED)
    page.click("Copy ids")
    copied = page.browser_page.evaluate("() => navigator.clipboard.readText()")
    assert json.loads(copied) == encoding.ids
    with page.browser_page.expect_download() as download:
        page.click("Download JSON")
    result = json.loads(download.value.path().read_bytes())
    assert (result["version"], result["tokenizer"]) == (1, BERT)
    assert result["rows"][0]["tokens"] == encoding.tokens


def test_text_and_tokens_are_never_markup(page, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    tokenizer = reference()
    tokenizer.add_special_tokens([markup])
    tokenizer.save(str(tmp_path / "<img>.json"))
    page.open(tmp_path / "<img>.json")
    page.type(f"<marquee>{markup}")
    expect(page.find("#tokens .special").nth(1)).to_have_text(markup)
    assert (page.name(), page.decoded()) == ("<img>.json", f"<marquee>{markup}")
    expect(page.find("main :is(img, marquee)")).to_have_count(0)


def test_the_policy_binds_the_page_and_its_worker(page):
    # The same server under another name is another origin.
    elsewhere = page.url.replace("127.0.0.1", "localhost") + "site.json"
    attempt = "(url) => fetch(url, {mode: 'no-cors'}).then(() => 'fetched', () => 'refused')"
    for scope in (page.browser_page, page.browser_page.workers[-1]):
        assert scope.evaluate(attempt, page.url + "site.json") == "fetched"
        assert scope.evaluate(attempt, elsewhere) == "refused"
    page.requests[:] = [request for request in page.requests if request.url != elsewhere]


def test_a_max_length_below_the_template_is_pointed_out(page, bert):
    page.type("one two")
    page.set(max_length=1)
    bert.enable_truncation(1)
    assert page.ids() == bert.encode("one two").ids
    expect(page.find("#cut")).to_contain_text("over Max length")
    page.set(max_length=3)
    expect(page.find("#cut")).not_to_contain_text("over Max length")


def test_truncated_ids_are_not_called_exact(page, bert):
    page.type("a b c d e")
    expect(page.hook("round-trip")).to_have_text("Exact")
    page.set(max_length=4)
    expect(page.hook("round-trip")).to_have_text("Cut")
    expect(page.find("#verdict")).to_contain_text("Truncation cut 3 tokens.")


def test_a_rare_change_is_found_by_its_stage(page, bert, tmp_path):
    page.set(batch=True)
    open_text(page, tmp_path, "Many words\n" * 2500 + "a 𓀀 b")
    page.find("#stage").select_option("unknown token")
    expect(page.find("#verdict")).to_have_text(
        "2,501 differences: lowercased (2,500), unknown token (1)."
    )
    expect(page.find(".change")).to_have_count(1)
    page.find(".change").click()
    expect(page.find("#tokens .lit")).to_have_text("[UNK]")
    expect(page.find("#line")).to_have_value("2501")
    expect(page.find("#text .lit-box")).to_be_in_viewport()


def test_padding_to_the_longest_line_is_held_to_the_limit(page, tmp_path):
    page.set(batch=True, pad_longest=True)
    open_text(page, tmp_path, "a\n" * 4000 + "b " * 6000, state="error")
    expect(page.hook("error")).to_contain_text("limit of 20,000,000 padded positions")
    page.set(pad_longest=False)
    expect(page.hook("error")).to_be_hidden()


def test_the_grid_follows_the_chosen_line_and_keeps_the_focus(page):
    page.set(batch=True)
    page.type("\n".join(map(str, range(40))))
    page.find("#line").fill("30")
    expect(page.find("#grid .chosen button")).to_have_text("line 30")
    page.button("line 31").press("Enter")
    expect(page.find("#grid .chosen button")).to_have_text("line 31")
    expect(page.button("line 31")).to_be_focused()


def test_ids_stay_on_their_page_and_hovering_leaves_the_caret(page):
    text = "1 2 " * 1500
    page.type(text)
    page.click("Later ids")
    page.hook("text").focus()
    page.find("#ids-view").hover()
    expect(page.find("#tokens .lit")).to_have_count(1)
    page.browser_page.keyboard.type("!")
    page.settle()
    assert text_of(page.hook("text")) == text + "!"
    assert page.ids() == reference().encode(text + "!").ids[2000:4000]
