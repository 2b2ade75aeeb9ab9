"""The tabs below the first screen, in Chromium on real files."""

import json

import pytest
import tokenizers
from playwright.sync_api import expect

import tokweb
from tests.site.references import EXAMPLE
from tests.support import real_files, texts
from tests.support.analysis_inputs import document, real, reference

BERT = "bert-base-uncased"
TEXT = "Unbelievable tokenizers <b>مرحبا</b> नमस्ते 你好 👩‍👧"


@pytest.fixture
def page(page):
    """The shared page is left with no tab open."""
    yield page
    page.browser_page.emulate_media(color_scheme="light")
    page.browser_page.set_viewport_size({"width": 1280, "height": 1000})
    page.browser_page.evaluate(
        """() => {
            document.querySelector("#panel-file [type=search]").value = "";
            document.querySelector(".tab-bar > .quiet").click();
        }"""
    )
    page.settle()


def start(page, name, tab, text=TEXT):
    page.open(real_files.tokenizer_json(name))
    page.type(text)
    page.browser_page.get_by_role("tab", name=tab).click()
    page.settle()


def texts_of(page, selector):
    return page.find(selector).all_text_contents()


def assert_accessible(page, selector="#inspect"):
    """In light and dark, and with nothing sticking out at a phone's width."""
    browser_page = page.browser_page
    for scheme, width in (("dark", 360), ("light", 1280)):
        browser_page.emulate_media(color_scheme=scheme)
        browser_page.set_viewport_size({"width": width, "height": 1000})
        found = page.axe(selector)["violations"]
        assert [(v["id"], v["nodes"][0]["html"], v["nodes"][0]["any"]) for v in found] == []
        assert browser_page.evaluate("() => document.documentElement.scrollWidth") <= width


def test_a_click_on_a_token_opens_its_merge_tree(page):
    page.open(real_files.tokenizer_json("gpt2"))
    page.type(TEXT)
    expected = reference("gpt2").encode(TEXT)
    page.find(f"#tokens [data-index='{expected.tokens.index('Ġtoken')}']").click()
    expect(page.find(".token-card h3")).to_contain_text(f"id {expected.ids[4]}")
    expect(page.find(".token-card h3")).to_be_in_viewport()
    page.settle()
    assert texts_of(page, "button.token small") == list(map(str, expected.ids))
    assert "20 74 6F 6B 65 6E" in page.find(".token-card").text_content()
    merges = document("gpt2")["model"]["merges"]
    ranks = [merges.index(merge) for merge in ("Ġ t", "e n", "Ġt o", "k en", "Ġto ken")]
    assert texts_of(page, ".tree small") == [f"{n} rank {r}" for n, r in enumerate(ranks, 1)]
    assert page.find("#inspect .stages b").count() == 0
    assert_accessible(page)


def test_longest_matches_and_best_paths_by_keyboard(page):
    start(page, BERT, "Explain")
    normalized = page.find("[data-kind=normalizer] .stage-text").text_content()
    assert normalized == reference(BERT).normalizer.normalize_str(TEXT)
    page.find("button.token").first.focus()
    page.browser_page.keyboard.press("ArrowRight")
    expect(page.find(".steps td:last-child")).to_have_text(["token", "##izer", "##s"])
    page.open(real_files.tokenizer_json("t5-small"))
    scores = dict(document("t5-small")["model"]["vocab"])
    expect(page.find(".steps td:last-child")).to_have_text(
        [f"{scores[piece]:.3f}" for piece in ("▁Un", "believable")]
    )
    assert_accessible(page)
    page.browser_page.get_by_role("tab", name="Explain").press("ArrowRight")
    expect(page.find("#check-ids")).to_be_visible()


def test_pasted_ids_get_their_causes(page):
    start(page, "roberta-base", "Check my ids")
    theirs, panel = reference("roberta-base"), page.find("#panel-check")

    def paste(ids):
        page.find("#check-ids").fill(f"tensor([{ids}])")
        page.settle()

    paste(theirs.encode(TEXT).ids)
    expect(panel).to_contain_text("The same")
    paste([0, 5, 6, 2])
    expect(panel).to_contain_text("No known cause fits")
    paste("[1, oops]")
    expect(panel).to_contain_text("“oops” is not an id")
    expect(panel.get_by_text("No known cause fits")).to_be_hidden()
    given = [0, *theirs.encode(TEXT.lower()).ids, 1, 1]
    paste(given)
    assert texts_of(page, ".causes strong") == ["Lowercased", "Special tokens doubled", "Padding"]
    assert texts_of(page, "td.first small") == [str(theirs.encode(TEXT).ids[1]), "0"]
    assert_accessible(page)


def test_a_doubled_opener_is_not_called_padding(page):
    start(page, BERT, "Check my ids", "one two")
    page.control("Pair").check()
    page.control("Second text").fill("three")
    page.find("#check-ids").fill('{"tokens": [101, 101, 2028, 2048, 102, 2093, 102]}')
    expect(page.find(".causes strong")).to_have_text(["Special tokens doubled"])
    page.control("Pair").uncheck()
    page.click("gpt2")
    page.find("#check-ids").fill("prompt_token_ids=[50256, 50256, 505, 734]")
    expect(page.find(".causes li")).to_contain_text(["'<|endoftext|>' (50256) twice"])


def test_each_line_and_each_column_of_a_paste_is_checked(page):
    start(page, BERT, "Check my ids", "Hi\nHello world\nCafé")
    page.set(batch=True)
    panel, box = page.find("#panel-check"), page.find("#check-ids")
    box.fill("[[101,7632,102,0],[101,7592,2088,102],[101,100,102,0]]")
    expect(page.find(".causes strong")).to_have_text(["Padding", "Accents kept", "Padding"])
    expect(panel).to_contain_text("Confirmed for line 3 only")
    assert_accessible(page)
    page.set(batch=False)
    page.type("Hi")
    badge = panel.locator(".badge").first
    box.fill("{'input_ids': [101, 7632, 102], 'labels': [7632, 102, -100], 'attention_mask': [1]}")
    expect(page.find(".causes strong")).to_have_text(["Shifted labels", "Another length"])
    box.fill("{'input_ids': [101, 7632, 102], 'labels': 1}")
    expect(badge).to_have_text("Partly checked")
    box.fill("[]")
    expect(panel).to_contain_text("This page has 3 ids, and you have 0.")


def test_a_pair_is_decoded_whole(page):
    start(page, BERT, "Check my ids", "One")
    page.control("Pair").check()
    page.control("Second text").fill("Café two")
    expect(page.hook("decoded-pair")).to_have_text("cafe two")
    page.control("Pair").uncheck()
    expect(page.hook("decoded-pair")).to_be_hidden()


def test_compare_takes_each_tokenizer_once_and_reads_it_either_way(page, tmp_path):
    page.open(EXAMPLE)
    page.browser_page.get_by_role("tab", name="Compare").click()
    panel, names = page.find("#panel-compare"), page.find(".counts .name bdi")
    wrong = tokweb.load(EXAMPLE.read_bytes())
    wrong.add_tokens(["zebra"])
    tokweb.write_gguf(wrong, tmp_path / "wrong.gguf")
    config = tmp_path / "tokenizer_config.json"
    config.write_text('{"tokenizer_class": "GPT2Tokenizer", "add_prefix_space": true}')
    (tmp_path / "cut.gguf").write_bytes((tmp_path / "wrong.gguf").read_bytes()[:500])
    ggufs = [tmp_path / "cut.gguf", tmp_path / "wrong.gguf"]
    page.find("#compare-file").set_input_files([*ggufs, EXAMPLE, config])
    expect(panel).to_contain_text("cut.gguf did not load")
    on_any_text = page.find(".verdict dd:last-child .badge")
    expect(on_any_text).to_have_text(["The same, with exceptions", "Not the same"])
    panel.get_by_role("button", name="As transformers loads it").click()
    expect(on_any_text).to_have_text(["Not the same", "Not the same"])
    panel.get_by_role("button", name="As the file says").click()
    page.settle()
    panel.get_by_role("button", name="Remove tokenizer.json").dblclick()
    page.settle()
    panel.get_by_role("button", name=BERT, exact=True).dblclick()
    page.settle()
    assert names.all_inner_texts()[1:] == ["wrong.gguf", BERT]
    assert_accessible(page)


def test_up_to_four_tokenizers_are_compared(page, tmp_path):
    start(page, "gpt2", "Compare")
    panel = page.find("#panel-compare")
    tokweb.write_gguf(real("gpt2"), tmp_path / "gpt2.gguf")
    page.find("#compare-file").set_input_files(tmp_path / "gpt2.gguf")
    expect(panel.locator(".badge")).to_have_text(["The same ids", "Agree but for rare corners"])
    panel.get_by_role("button", name=BERT, exact=True).click()
    page.settle()
    page.find("#compare-file").set_input_files(real_files.tokenizer_json("t5-small"))
    expected = [
        reference(name).encode(TEXT, add_special_tokens=False)
        for name in ("gpt2", "gpt2", BERT, "t5-small")
    ]
    expect(page.find(".counts td:nth-of-type(1)")).to_have_text([str(len(e)) for e in expected])
    page.settle()
    expect(page.find("#compare-file")).to_be_disabled()
    for row, encoding in enumerate(expected, 2):
        assert page.find(f".group > div:nth-child({row}) .chip").count() == len(encoding)
    assert_accessible(page)
    page.click("Remove gpt2.gguf")
    assert texts_of(page, ".counts td:nth-of-type(1)") == [str(len(e)) for e in expected[1:]]


def test_a_wrong_gguf_does_not_look_like_a_right_one(page, tmp_path):
    swapped = document("gpt2")
    vocab = swapped["model"]["vocab"]
    vocab["Ġcat"], vocab["Ġdog"] = vocab["Ġdog"], vocab["Ġcat"]
    tokweb.write_gguf(tokweb.load(json.dumps(swapped).encode()), tmp_path / "wrong.gguf")
    start(page, "gpt2", "Compare", "the bird")
    page.find("#compare-file").set_input_files(tmp_path / "wrong.gguf")
    badges = page.find(".verdict .badge")
    expect(badges).to_have_text(["The same ids", "Not the same"])
    assert sorted(map(int, texts_of(page, ".witness small"))) == [vocab["Ġcat"], vocab["Ġdog"]]
    page.find("#panel-compare").get_by_role("button", name=BERT, exact=True).click()
    page.settle()
    page.type("the cat")
    expect(badges).to_have_text(
        ["Different ids", "Not the same", "Different vocabularies", "Not the same"]
    )
    expect(page.find(".other-ids small")).to_have_text(str(vocab["Ġcat"]))


def test_long_text_is_drawn_a_part_at_a_time(page, tmp_path):
    text = texts.english()[:40_000]
    (tmp_path / "text.txt").write_bytes(text.encode())
    start(page, "gpt2", "Compare")
    page.hook("text-file").set_input_files(tmp_path / "text.txt")
    page.settle()
    page.find("#panel-compare").get_by_role("button", name=BERT, exact=True).click()
    expect(page.find(".group").first).to_be_visible()
    page.find(".lined-up").evaluate("(view) => view.scrollTo(0, view.scrollHeight)")
    page.browser_page.wait_for_function(
        """(end) => [...document.querySelectorAll(".group > .muted")]
            .map((source) => source.textContent).join("").replace(/[\\s↵]/g, "").endsWith(end)""",
        arg="".join(text.split())[-40:],
    )
    assert page.find(".group").count() < 1000
    page.browser_page.get_by_role("tab", name="Explain").click()
    page.settle()
    first = texts_of(page, "button.token small")
    page.click("Later ›")
    shown = list(map(int, first + texts_of(page, "button.token small")))
    assert 0 < len(first) < len(shown) < 500
    assert shown == reference("gpt2").encode(text).ids[: len(shown)]


def test_the_file_s_findings_and_downloads(page):
    name = "all-MiniLM-L6-v2"
    start(page, name, "The file")
    assert texts_of(page, "#panel-file .findings strong") == ["Stored truncation", "Stored padding"]
    assert "BertNormalizer" in texts_of(page, ".component strong")
    expected = reference(name).encode(TEXT)
    with page.browser_page.expect_download() as saved:
        page.click("tokenizer.json")
    assert tokenizers.Tokenizer.from_file(str(saved.value.path())).encode(TEXT).ids == expected.ids
    with page.browser_page.expect_download() as saved:
        page.click("GGUF")
    # llama.cpp keeps Hindi's combining marks, so there a GGUF file rightly has other ids.
    alike = TEXT.replace("नमस्ते", "")
    expected = reference(name).encode(alike)
    unpadded = expected.ids[: sum(expected.attention_mask)]
    assert tokweb.load(saved.value.path()).encode(alike).ids == unpadded
    expect(page.find("#panel-file .note.warn")).to_contain_text("combining marks")
    expect(page.find("#panel-file .note.warn")).to_contain_text("padding and truncation are not")
    assert_accessible(page)


def test_a_download_that_would_give_other_ids_is_refused(page, tmp_path):
    digits = document(BERT) | {"pre_tokenizer": {"type": "Digits", "individual_digits": True}}
    (tmp_path / "tokenizer.json").write_text(json.dumps(digits))
    page.open(tmp_path / "tokenizer.json")
    page.browser_page.get_by_role("tab", name="The file").click()
    page.click("GGUF")
    expect(page.find("#panel-file .note.warn")).to_contain_text("GGUF cannot express")
    with page.browser_page.expect_download() as saved:
        page.click("Download the nearest thing")
    assert saved.value.path().read_bytes().startswith(b"GGUF")


def test_a_vocabulary_of_262_000_is_searched_as_one_types(page):
    start(page, "gemma3", "The file")
    file = document("gemma3")
    vocab = file["model"]["vocab"] | {
        token["content"]: token["id"] for token in file["added_tokens"]
    }
    count, ids = page.find(".search [role=status]"), page.find(".entries .entry > :first-child")
    expect(count).to_have_text(f"{len(vocab):,} tokens")
    page.find(".entries").evaluate("(view) => view.scrollTo(0, view.scrollHeight)")
    expect(ids.last).to_have_text(str(max(vocab.values())))
    assert ids.count() < 50
    search = page.control("Search the vocabulary")
    search.press_sequentially("你好")
    expect(ids).to_have_count(sum("你好" in token for token in vocab))
    expect(ids.first).to_have_text(str(vocab["你好"]))
    search.fill("200000")
    expect(ids.first).to_have_text("200000")
    search.fill("")
    page.control("Token type").select_option("byte")
    expect(count).to_have_text(f"{sum(token.startswith('<0x') for token in vocab)} tokens")
