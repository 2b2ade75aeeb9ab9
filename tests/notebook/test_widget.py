import datetime
import sys

import ipywidgets
import pytest
import tokenizers

import tokweb
from tests.support import real_files

TEXT = "Pad me, or cut me short."


def descendants(box):
    for child in getattr(box, "children", ()):
        yield child
        yield from descendants(child)


def control(playground, label):
    return next(w for w in descendants(playground) if getattr(w, "description", "") == label)


def shown(playground):
    return " ".join(w.value for w in descendants(playground) if isinstance(w, ipywidgets.HTML))


def upload(playground, content):
    facts = {"type": "", "size": len(content), "last_modified": datetime.datetime.now(datetime.UTC)}
    file = {"name": "tokenizer.json", "content": memoryview(content), **facts}
    control(playground, "Your files").value = (file,)


def reference(name):
    return tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(name)))


@pytest.fixture
def playground():
    made = tokweb.widget(tokweb.load(real_files.tokenizer_json("bert-base-uncased")))
    made.text = TEXT
    return made


def test_the_result_follows_every_control(playground):
    expected = reference("bert-base-uncased")
    assert playground.encoding.ids == expected.encode(TEXT).ids
    for label, value in ("Pad to", 12), ("Pad side", "left"), ("Max length", 5):
        control(playground, label).value = value
    expected.enable_padding(direction="left", length=12)
    expected.enable_truncation(5)
    assert playground.encoding.ids == playground.tokenizer.encode(TEXT).ids
    assert playground.encoding.ids == expected.encode(TEXT).ids
    control(playground, "Special tokens").value = False
    assert playground.encoding.ids == expected.encode(TEXT, add_special_tokens=False).ids
    assert "7 of the tokens are padding" in shown(playground)


def test_the_callers_tokenizer_is_not_changed():
    tok = tokweb.load(real_files.tokenizer_json("bert-base-uncased"))
    control(tokweb.widget(tok), "Pad to").value = 12
    assert tok.padding is None


def test_an_upload_brings_its_stored_padding_and_keeps_the_text(playground):
    upload(playground, real_files.tokenizer_json("all-MiniLM-L6-v2").read_bytes())
    assert control(playground, "Pad to").value == 128
    assert playground.encoding.ids == reference("all-MiniLM-L6-v2").encode(TEXT).ids


def test_padding_waits_for_a_pad_token_where_there_is_none(playground):
    upload(playground, real_files.tokenizer_json("gpt2").read_bytes())
    control(playground, "Pad to").value = 12
    assert playground.encoding is None
    assert "there is no pad token" in playground.error
    control(playground, "Pad token").value = "<|endoftext|>"
    assert playground.encoding.ids == (reference("gpt2").encode(TEXT).ids + [50256] * 12)[:12]


def test_a_bad_upload_is_explained_and_changes_nothing(playground):
    before = playground.encoding.ids
    upload(playground, b"version https://git-lfs.github.com/spec/v1\n")
    assert "Git LFS pointer" in shown(playground)
    assert (playground.text, playground.encoding.ids) == (TEXT, before)


def test_the_button_counts_the_files_in_use_and_does_not_hold_them(playground):
    upload(playground, real_files.tokenizer_json("bert-base-cased").read_bytes())
    upload(playground, b"{}")
    assert [bytes(file["content"]) for file in control(playground, "Your files").value] == [b""]
    assert playground.encoding.ids == reference("bert-base-cased").encode(playground.text).ids


def test_a_refused_upload_leaves_the_name_and_the_next_clears_the_error(playground):
    upload(playground, b"{}")
    assert "Not loaded" in shown(playground) and "WordPiece" in shown(playground)
    upload(playground, real_files.tokenizer_json("bert-base-cased").read_bytes())
    assert "Not loaded" not in shown(playground)


def test_an_upload_shows_progress_and_keeps_what_the_user_set(playground):
    control(playground, "Pad to").value = 12
    seen = []
    for child in descendants(playground):
        child.observe(lambda change: seen.append(shown(playground)), "value")
    upload(playground, real_files.tokenizer_json("all-MiniLM-L6-v2").read_bytes())
    assert "Loading" in seen[0] and "Loading" not in shown(playground)
    assert [control(playground, label).value for label in ("Pad to", "Max length")] == [12, 128]
    assert len(playground.encoding.ids) == 12


def test_truncated_ids_are_not_called_exact(playground):
    playground.text = "one two three"
    assert "Exact" in shown(playground)
    control(playground, "Max length").value = 3
    assert "Exact" not in shown(playground)
    assert "leaves out 2 tokens of 5" in shown(playground)


def test_padded_overflow_windows_are_not_made_just_to_be_counted(playground, monkeypatch):
    monkeypatch.delattr(tokweb.Encoding, "overflowing")
    playground.text = "word " * 300
    control(playground, "Pad to").value = 100_000
    control(playground, "Max length").value = 3
    assert len(playground.encoding) == 100_000
    assert "truncated" in shown(playground)


def test_with_no_tokenizer_it_starts_on_the_example():
    playground = tokweb.widget()
    assert playground.tokenizer.decode(playground.encoding.ids) == playground.text


def test_without_ipywidgets_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(ImportError, match='pip install "ipywidgets"'):
        tokweb.widget()
