"""What the page says of a folder whose files do not fit together."""

import tokenizers
from playwright.sync_api import expect

from tests.site.references import EXAMPLE
from tests.support import real_files


def test_the_file_tab_checks_the_models_configs_and_they_outlast_a_reload(page, tmp_path):
    tok = tokenizers.Tokenizer.from_file(str(EXAMPLE))
    (tmp_path / "config.json").write_text(f'{{"vocab_size": {tok.get_vocab_size()}}}')
    (tmp_path / "generation_config.json").write_text('{"eos_token_id": 99}')
    (tmp_path / "chat_template.jinja").write_text(
        "{% for m in messages %}{{ m.content }}<|done|>{% endfor %}"
    )
    tok.add_tokens(["Gebühr", "<|done|>"])
    tok.add_special_tokens(["Zyloprim"])
    tok.save(str(tmp_path / "tokenizer.json"))
    page.drop(tmp_path)
    found = [
        "Id past embedding",
        "Stop token missing",
        "Added token garbled",
        "Word marked special",
    ]
    for reloads in (False, True):
        if reloads:
            page.reload()
        page.browser_page.get_by_role("tab", name="The file").click()
        expect(page.find("#panel-file .findings strong")).to_have_text(found)


def test_berts_config_is_not_attached_to_a_byte_level_tokenizer(page):
    page.open(EXAMPLE)
    page.drop(real_files.hub_file("bert-base-uncased", "tokenizer_config.json"))
    expect(page.notice("attached")).to_contain_text("Did not attach tokenizer_config.json")
    expect(page.notice("lowercase")).to_have_count(0)
    assert "config" not in page.find("#tokenizer-facts").get_attribute("title")


def test_vocabulary_files_of_another_split_rule_ask_for_it(page, tmp_path):
    vocab = {token: id for id, token in enumerate([*"abc.", ".a", ".b", ".c"])}
    model = tokenizers.models.BPE(vocab, [(".", letter) for letter in "abc"])
    model.save(str(tmp_path))
    page.type("a.b")
    page.drop(tmp_path, state="error")
    expect(page.hook("error").get_by_role("button", name="gpt2")).to_have_count(0)
    page.hook("error").get_by_role("button", name="cl100k").click()
    page.settle()
    assert page.ids() == [vocab["a"], vocab[".b"]]
