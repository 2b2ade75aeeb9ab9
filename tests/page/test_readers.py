"""The switch between "as the file says" and "as transformers loads it", held to both references."""

import io
import json

import pytest

from tests.page.client import BERT, Client, causes, checked
from tests.site.references import EXAMPLE
from tests.support import real_files
from tests.support.analysis_inputs import reference

FLAN = "flan-t5-small"


def checkpoint(name, **settings):
    config = json.loads(real_files.hub_file(name, "tokenizer_config.json").read_bytes()) | settings
    files = {
        "tokenizer.json": io.BytesIO(real_files.tokenizer_json(name).read_bytes()),
        "tokenizer_config.json": io.BytesIO(json.dumps(config).encode()),
    }
    client = Client()
    assert client.ask("load", files=files)["settings"]["reader"] == "file"
    return client


def finished(client):
    while (difference := client.ask("readers.verdict")["difference"])["searching"]:
        pass
    return difference


def shown_ids(client):
    return client.ask("ids", row=0, start=0, end=999)


@pytest.fixture(scope="module")
def flan():
    return checkpoint(FLAN)


@pytest.mark.slow
def test_each_reader_gives_the_ids_of_its_reference(flan, tmp_path):
    import transformers

    for file in ("tokenizer.json", "tokenizer_config.json"):
        (tmp_path / file).write_bytes(real_files.hub_file(FLAN, file).read_bytes())
    theirs = transformers.AutoTokenizer.from_pretrained(tmp_path)
    difference = finished(flan)
    witness = difference["witness"]
    assert difference["class_name"] == type(theirs).__name__
    expected = {"file": reference(FLAN).encode(witness).ids, "transformers": theirs.encode(witness)}
    assert expected["file"] != expected["transformers"]
    for reader, ids in expected.items():
        flan.type(witness, reader=reader)
        assert shown_ids(flan) == difference[reader]["witness_ids"] == ids
        findings = [each["name"] for each in flan.ask("file.findings")]
        assert ("transformers differs" in findings) == (reader == "file")
    flan.type("Hello </s>", "A pair </s>", reader="transformers", lowercase=True, max_length=5)
    cut = theirs("hello </s>", "a pair </s>", truncation=True, max_length=5)
    assert shown_ids(flan) == cut.input_ids


def test_the_page_s_own_texts_are_compared(flan):
    def differ(*texts, **settings):
        flan.type(*texts, **settings)
        return flan.ask("readers.verdict")["difference"]["differ_on_text"]

    assert differ("Hello") is False
    assert differ("Hello </s>") is True
    assert differ("Hello", "Hello </s>") is True
    assert differ("Hello\nHello </s>", batch=True, reader="transformers") is True
    assert differ("Hello </s>" * 3000) is None
    assert differ("a\n" * 3000, "Hello " * 3000, batch=True) is None


def test_pasted_ids_of_the_other_reader_are_named_as_such(flan):
    def names(ids, **settings):
        flan.type("Hello </s>", **settings)
        return list(causes(flan, ids))

    assert names("8774 1 1") == ["transformers pipeline"]
    assert names("8774 3 1 1", reader="transformers") == ["the file’s pipeline"]
    assert names("8774 3 1 1 0 0", reader="transformers") == ["the file’s pipeline", "padding"]
    assert names("8774 1", special_tokens=False) == ["transformers pipeline"]
    flan.type("Hello </s>\nHello </s>", batch=True)
    assert [d["lines"] for d in checked(flan, [[8774, 1, 1]] * 2)["differences"]] == ["lines 1, 2"]


def test_a_template_that_is_switched_off_is_not_blamed_on_transformers():
    bert = checkpoint(BERT)
    bert.type("hello", special_tokens=False)
    assert list(causes(bert, "101 7592 102")) == ["special tokens added"]


def test_stored_padding_belongs_to_the_file_alone():
    difference = finished(checkpoint("all-MiniLM-L6-v2"))
    assert difference["witness"] is None
    lengths = [
        [difference[reader]["settings"][name] for name in ("pad_to", "max_length")]
        for reader in ("file", "transformers")
    ]
    assert lengths == [[128, 128], [None, None]]


def test_files_with_no_view_in_transformers_keep_their_ids_and_say_why():
    lacking = checkpoint(BERT, tokenizer_class="RoFormerTokenizer")
    problem = lacking.ask("readers.verdict")["problem"]
    assert "RoFormerTokenizer" in problem
    assert "tokweb.load" not in problem
    alone = Client(BERT)
    assert alone.ask("readers.verdict") == {"difference": None, "problem": None}
    for client in (lacking, alone):
        client.type("Hello", reader="transformers")
        assert shown_ids(client) == reference(BERT).encode("Hello").ids


def test_the_example_is_the_same_to_both_readers():
    """The page relies on this, and does not ask."""
    client = Client()
    client.load(EXAMPLE, EXAMPLE.with_name("tokenizer_config.json"))
    assert finished(client)["parts"] == []
