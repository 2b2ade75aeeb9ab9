"""The tabs' requests, through the worker's entry point."""

import weakref

import pytest

import tokweb
from tests.page.client import BERT, Client
from tests.support import texts
from tests.support.analysis_inputs import document, reference
from tokweb.page.tabs.shared import vocabulary_of


def stage(answer, kind):
    return next((each for each in answer["stages"] if each["kind"] == kind), None)


@pytest.mark.parametrize("name", ["gpt2", "llama2"])
def test_the_parts_of_a_long_text_hold_its_ids_once_each(name):
    text = texts.multilingual()[::97][:900] + texts.code()[:600]
    client = Client(name, text)
    parts = [
        client.ask("explain.stages", part=n) for n in range(client.ask("explain.stages")["parts"])
    ]
    assert len(parts) > 4
    assert "".join(stage(part, "input")["pieces"][0] for part in parts) == text
    ids = [id for part in parts for id in stage(part, "model")["ids"]]
    assert ids == reference(name).encode(text, add_special_tokens=False).ids


def test_a_token_clicked_on_the_first_screen_is_found_in_its_part():
    text = "Some 海鸥 words,  spaced. " * 14
    client, theirs = Client("roberta-base", text), reference("roberta-base").encode(text)
    for id, (start, _) in list(zip(theirs.ids, theirs.offsets, strict=True))[1:-1]:
        answer = client.ask("explain.stages", at=start, id=id)
        assert stage(answer, "model")["ids"][answer["selected"]] == id


def test_a_merge_tree_tiles_its_token():
    detail = Client("gpt2", "a token").ask("explain.origin", index=1)
    assert (detail["facts"]["bytes"], detail["facts"]["type"]) == (
        b" token".hex(" ").upper(),
        "normal",
    )
    cells = [
        (row, column)
        for box in detail["tree"]
        for row in range(*box["rows"])
        for column in range(*box["columns"])
    ]
    assert sorted(cells) == [(row, column) for row in range(4) for column in range(6)]


def test_part_of_a_character_has_bytes_but_no_code_point():
    detail = Client("gpt2", "鸥").ask("explain.origin", index=0)["facts"]
    assert (detail["bytes"], detail["code_points"], detail["stray_bytes"]) == ("E9", "", 1)


def test_explain_follows_the_page_s_settings():
    answer = Client(BERT, "a b c", special_tokens=False, max_length=2).ask("explain.stages")
    assert stage(answer, "post-processor") is None
    assert stage(answer, "truncation")["pieces"] == ["a", "b"]
    answer = Client(BERT, "a\nb", "c\nd", batch=True).ask("explain.stages", row=1, sequence=1)
    assert stage(answer, "model")["pieces"] == ["d"]
    assert stage(Client(BERT).ask("explain.stages", part=9), "model")["pieces"] == []


def test_a_refusal_offers_the_nearest_thing_and_names_no_python_argument():
    client = Client(BERT)
    changed = document(BERT) | {"pre_tokenizer": {"type": "Digits", "individual_digits": True}}
    client.load_document("main", changed)
    answer = client.ask("file.convert", format="gguf")
    assert answer["has_nearest"]
    assert "GGUF cannot express" in answer["refusal"]
    assert "lossy" not in answer["refusal"]
    nearest = tokweb.load(client.ask("file.converted", format="gguf", lossy=True))
    assert nearest.get_vocab_size() == reference(BERT).get_vocab_size()


def test_the_vocabulary_outlasts_a_keystroke_but_not_its_tokenizer():
    client = Client(BERT)
    kept = weakref.ref(vocabulary_of(client.session))
    client.session.update({"text": "new"})
    assert vocabulary_of(client.session) is kept()
    client.session.drop("main")
    assert kept() is None
