"""Every form of tokenizer, and files that are none."""

import base64
import json
import shutil

import pytest
import sentencepiece
from playwright.sync_api import expect

import tokweb
from tests.site.references import EXAMPLE, MIXED, checkpoint, reference, small_tokenizer
from tests.support import real_files
from tests.support.editor import expect_text

BERT = "bert-base-uncased"
SIGLIP = "siglip2-base-patch16-224"
FIVE_GIGABYTES = 5 * 2**30


def grown(path, size):
    """A sparse file: it takes no room on disk, but reading all of it would never end well."""
    with path.open("ab") as file:
        file.truncate(size)
    return path


def test_a_bad_file_leaves_the_text_and_the_tokenizer(page, tmp_path):
    page.click(BERT)
    bert = reference(BERT)
    for content, cause in (
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS"),
        (b"<!doctype html><html></html>", "web page"),
        (EXAMPLE.read_bytes()[:9000], "cut"),
    ):
        page.type(MIXED)
        (tmp_path / "tokenizer.json").write_bytes(content)
        page.drop(tmp_path / "tokenizer.json", state="error")
        expect(page.hook("error")).to_contain_text(cause)
        expect_text(page.hook("text"), MIXED)
        assert (page.name(), page.ids()) == (BERT, bert.encode(MIXED).ids)
        page.type("still here")
        assert page.ids() == bert.encode("still here").ids


@pytest.mark.parametrize("how", ["dropped", "picked"])
def test_a_folder_loads_and_its_weights_are_left_alone(page, tmp_path, how):
    folder = tmp_path / "my-model"
    (folder / "tokenizer").mkdir(parents=True)
    shutil.copy(real_files.tokenizer_json("gpt2"), folder / "tokenizer")
    (folder / "tokenizer" / "tokenizer_config.json").write_text('{"pad_token": "!"}')
    grown(folder / "model.safetensors", FIVE_GIGABYTES)
    if how == "dropped":
        page.drop(folder)
    else:
        page.find("#tokenizer-folder").set_input_files(folder)
        page.settle()
    page.type("Hello")
    page.set(pad_to=2)
    assert (page.name(), page.ids()) == ("my-model", [15496, 0])


def test_a_dropped_folder_of_data_is_one_data_set(page, tmp_path):
    for part in ("train", "test"):
        (tmp_path / "set" / part).mkdir(parents=True)
        (tmp_path / "set" / part / "0.jsonl").write_text('{"text": "Hi"}\n')
    (tmp_path / "set" / "README.md").write_text("# A data set")
    page.drop(tmp_path / "set")
    finished = "Finished reading set/test/0.jsonl, set/train/0.jsonl with Example."
    expect(page.find("#data-status")).to_have_text(finished)
    expect(page.notice("left-out")).to_have_text("Not opened: set/README.md.")


def test_files_dropped_while_python_starts_open_and_later_settings_stay(fresh_page, tmp_path):
    page = fresh_page
    python = page.hold("**/pyodide.asm.wasm")
    page.browser_page.goto(page.url)
    held = python()
    (tmp_path / "notes.txt").write_text("Hello there")
    page.drop(tmp_path / "notes.txt", state=None)
    page.drop(real_files.tokenizer_json(BERT), state=None)
    page.find("[data-setting=pad_to]").fill("6")
    held.continue_()
    page.settle()
    assert page.ids() == [*reference(BERT).encode("Hello there").ids, 0, 0]


def test_only_the_header_of_a_huge_gguf_is_read_and_kept(page, tmp_path):
    tokweb.write_gguf(tokweb.load(real_files.tokenizer_json("gpt2")), tmp_path / "model.gguf")
    page.drop(grown(tmp_path / "model.gguf", FIVE_GIGABYTES))
    page.type(MIXED)
    assert page.ids() == reference("gpt2").encode(MIXED).ids
    (tmp_path / "model.gguf").unlink()
    page.reload()
    assert (page.name(), page.ids()) == ("model.gguf", reference("gpt2").encode(MIXED).ids)


def test_a_gguf_that_is_passed_over_for_a_tokenizer_json_is_named(page, tmp_path):
    tokweb.write_gguf(tokweb.load(EXAMPLE), tmp_path / "model.gguf")
    page.drop(tmp_path / "model.gguf", EXAMPLE)
    expect(page.notice("passed-over")).to_contain_text("Opened tokenizer.json, and not model.gguf.")
    page.drop(tmp_path / "model.gguf")
    expect(page.notice("passed-over")).to_have_count(0)


def test_sentencepiece_and_vocabulary_files_load(page):
    page.type(MIXED)
    model = real_files.hub_file("t5-small", "spiece.model")
    page.drop(model)
    page.set(special_tokens=False)
    assert page.ids() == sentencepiece.SentencePieceProcessor(model_file=str(model)).encode(MIXED)
    page.drop(*(real_files.hub_file("gpt2", name) for name in ("vocab.json", "merges.txt")))
    assert page.ids() == reference("gpt2").encode(MIXED).ids


def test_a_rank_file_asks_for_its_split_rule(page, tmp_path):
    tokens = [bytes([value]) for value in range(256)] + [b"12", b"34"]
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens))
    (tmp_path / "own.tiktoken").write_bytes(b"".join(lines))
    page.type("1234")
    for rule, ids in (("gpt2", [256, 257]), ("cl100k", [256, ord("3"), ord("4")])):
        page.drop(tmp_path / "own.tiktoken", state="error")
        page.hook("error").get_by_role("button", name=rule).click()
        page.settle()
        assert page.ids() == ids


def test_a_config_dropped_later_applies_to_the_open_tokenizer(page, tmp_path):
    config = tmp_path / "tokenizer_config (1).json"
    config.write_text('{"pad_token": {"content": "<|endoftext|>"}}')
    page.drop(config, state="error")
    assert page.name() == "Example"
    page.drop(shutil.copy(real_files.tokenizer_json("gpt2"), tmp_path / "gpt2.json"))
    page.drop(config)
    expect(page.notice("attached")).not_to_contain_text("another tokenizer")
    page.type("Hello")
    page.set(pad_to=2)
    assert (page.name(), page.ids()) == ("gpt2.json", [15496, 50256])


def test_dropout_is_reported(page, tmp_path):
    document = json.loads(EXAMPLE.read_bytes())
    document["model"]["dropout"] = 0.5
    (tmp_path / "tokenizer.json").write_text(json.dumps(document))
    for _ in range(2):
        page.open(tmp_path / "tokenizer.json")
        expect(page.notice("warnings")).to_contain_text("dropout")
        page.click("Example")
        expect(page.notice("warnings")).to_have_count(0)


def test_siglip_as_trained_is_offered_and_never_applied_unasked(page):
    text = "A Photo of a Cat. " * 20
    expected = reference(SIGLIP)
    page.type(text)
    page.open(*checkpoint(SIGLIP))
    expect(page.notice("lowercase")).to_contain_text("disagree")
    assert page.ids() == expected.encode(text).ids
    page.click("Lowercase and truncate to 64")
    expected.enable_truncation(64)
    assert page.ids() == expected.encode(text.lower()).ids

    page.drop(real_files.hub_file("gpt2", "tokenizer_config.json"))
    expect(page.notice("attached")).to_contain_text("Attached tokenizer_config.json")
    expect(page.notice("attached")).to_contain_text("may be another tokenizer’s")
    assert page.ids() == expected.encode(text.lower()).ids
    page.click(BERT)
    expect(page.control("Lowercase")).not_to_be_checked()
    expect(page.notice("lowercase")).to_have_count(0)


def test_a_config_that_does_not_fit_is_said_and_can_be_undone(page, tmp_path):
    page.open(small_tokenizer(tmp_path, 1)[0])
    page.set(lowercase=True, max_length=3, pad_token="[PAD]")
    (tmp_path / "tokenizer_config.json").write_text('{"pad_token": "<|endoftext|>"}')
    page.drop(tmp_path / "tokenizer_config.json")
    expect(page.notice("attached")).to_contain_text("this vocabulary has no <|endoftext|>")
    expect(page.control("Lowercase")).to_be_checked()
    assert (page.setting("max_length"), page.setting("pad_token")) == ("3", "[PAD]")
    page.click("Undo")
    assert "config" not in page.find("#tokenizer-facts").get_attribute("title")


def test_clicking_the_active_preset_keeps_the_settings(page):
    page.set(max_length=3)
    page.click("Example")
    assert page.count() == 3


@pytest.mark.parametrize("name", ["tokenizer.json", "mine.json"])
def test_files_of_one_name_are_told_apart(page, tmp_path, name):
    names = []
    for seed in (1, 2, 1):
        page.open(small_tokenizer(tmp_path, seed, name)[0])
        names.append(page.name())
    assert names[0] == names[2] != names[1]
    assert all(each.startswith(name) for each in names)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cat.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cat.png is a picture"),
        ("logo.svg", b'<svg xmlns="http://www.w3.org/2000/svg"/>', "logo.svg is a picture"),
        ("notes.txt", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS"),
    ],
    ids=["png", "svg", "lfs"],
)
def test_what_is_no_text_is_named_and_the_error_goes_with_the_next_edit(
    page, tmp_path, name, content, cause
):
    page.type("mine")
    (tmp_path / name).write_bytes(content)
    page.drop(tmp_path / name, state="error")
    expect(page.hook("error")).to_contain_text(cause)
    assert page.text() == "mine"
    page.type("more")
    assert page.hook("error").is_hidden()


def test_a_text_with_a_tokenizer_s_name_can_still_be_the_text(page, tmp_path):
    (tmp_path / "vocab list.txt").write_text("apple\npear")
    page.drop(tmp_path / "vocab list.txt")
    assert page.text() == "apple\npear"
    (tmp_path / "notes.json").write_text('{"note": "plum"}')
    page.drop(tmp_path / "notes.json", state="error")
    page.click("Use it as the text")
    assert page.text() == '{"note": "plum"}'


def test_utf_16_with_no_byte_order_mark_is_not_guessed_at(page, tmp_path):
    (tmp_path / "notes.txt").write_text("hi", encoding="utf-16-le")
    page.drop(tmp_path / "notes.txt")
    expect(page.notice("encoding")).to_contain_text("Save it as UTF-8")
