import json

from playwright.sync_api import expect

import tokweb
from tests.site.references import reference
from tests.support import real_files

BERT = "bert-base-uncased"


def test_vectors_are_downloaded_and_a_dropped_failure_opens_in_the_text_view(page, tmp_path):
    path, theirs = real_files.tokenizer_json(BERT), reference(BERT)
    page.open(path)
    page.browser_page.get_by_role("tab", name="Check my ids").click()
    section = page.find("#check-port")
    with page.browser_page.expect_download() as saved:
        page.click("Download vectors")
    data = saved.value.path().read_bytes()
    # Pyodide has another Python than the tests, with another version of Unicode.
    assert data == tokweb.vectors(tokweb.load(path)).to_jsonl()

    texts = [json.loads(line)["text"].partition("\0")[0] for line in data.splitlines()]
    rows = (theirs.encode(text, add_special_tokens=False).ids for text in texts)
    (tmp_path / "answers.jsonl").write_text("".join(f"{ids}\n" for ids in rows))
    page.drop(tmp_path / "answers.jsonl", onto=section.locator("h3"))
    expect(section).to_contain_text("ends at NUL")
    assert page.axe("#check-port")["violations"] == []
    page.click("Open in the text view")
    assert page.text() == "\0a"
    assert page.ids() == theirs.encode("\0a", add_special_tokens=False).ids
    expect(section).to_contain_text("Failed")
    page.open(real_files.tokenizer_json("bert-base-cased"))
    expect(section).not_to_contain_text("Failed")
