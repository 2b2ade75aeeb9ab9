"""The tabs' requests, through the worker's entry point."""

import gc
import io
import json
import weakref

import pytest
import tokenizers

import tokweb
from tests.support import real_files, texts
from tests.support.analysis_inputs import document, reference
from tokweb.page.handler import handle
from tokweb.page.session import Session
from tokweb.page.tabs.shared import vocabulary_of

BERT = "bert-base-uncased"


class Worker:
    def __init__(self, name, text="", pair=None, **settings):
        self.session = Session()
        self.session.update({"text": text, "pair": pair, "settings": settings})
        self.load("main", real_files.tokenizer_json(name).read_bytes())

    def load(self, slot, data):
        request = json.dumps({"name": "load", "args": {"slot": slot}})
        assert "result" in json.loads(handle(self.session, request, {"file": io.BytesIO(data)}))

    def reply(self, name, **args):
        reply = handle(self.session, json.dumps({"name": name, "args": args}))
        return {"result": reply} if isinstance(reply, bytes) else json.loads(reply)

    def ask(self, name, /, **args):
        reply = self.reply(name, **args)
        assert "result" in reply, reply
        return reply["result"]


def stage(answer, kind):
    return next((each for each in answer["stages"] if each["kind"] == kind), None)


@pytest.mark.parametrize("name", ["gpt2", "llama2"])
def test_the_parts_of_a_long_text_hold_its_ids_once_each(name):
    text = texts.multilingual()[::97][:900] + texts.code()[:600]
    worker = Worker(name, text)
    parts = [worker.ask("explain", part=n) for n in range(worker.ask("explain")["parts"])]
    assert len(parts) > 4
    assert "".join(stage(part, "input")["pieces"][0] for part in parts) == text
    ids = [id for part in parts for id in stage(part, "model")["ids"]]
    assert ids == reference(name).encode(text, add_special_tokens=False).ids


def test_a_token_clicked_on_the_first_screen_is_found_in_its_part():
    text = "Some 海鸥 words,  spaced. " * 14
    worker, theirs = Worker("roberta-base", text), reference("roberta-base").encode(text)
    for id, (start, _) in list(zip(theirs.ids, theirs.offsets, strict=True))[1:-1]:
        answer = worker.ask("explain", at=start, id=id)
        assert stage(answer, "model")["ids"][answer["selected"]] == id


def test_a_merge_tree_tiles_its_token():
    detail = Worker("gpt2", "a token").ask("explain_token", index=1)
    assert (detail["bytes"], detail["type"]) == (b" token".hex(" ").upper(), "normal")
    cells = [
        (row, column)
        for box in detail["tree"]
        for row in range(*box["rows"])
        for column in range(*box["columns"])
    ]
    assert sorted(cells) == [(row, column) for row in range(4) for column in range(6)]


def test_part_of_a_character_has_bytes_but_no_code_point():
    detail = Worker("gpt2", "鸥").ask("explain_token", index=0)
    assert (detail["bytes"], detail["code_points"], detail["stray_bytes"]) == ("E9", "", 1)


def test_explain_follows_the_page_s_settings():
    answer = Worker(BERT, "a b c", special_tokens=False, max_length=2).ask("explain")
    assert stage(answer, "post-processor") is None
    assert stage(answer, "truncation")["pieces"] == ["a", "b"]
    answer = Worker(BERT, "a\nb", "c\nd", batch=True).ask("explain", row=1, sequence=1)
    assert stage(answer, "model")["pieces"] == ["d"]
    assert stage(Worker(BERT).ask("explain", part=9), "model")["pieces"] == []


def test_a_batch_is_checked_line_by_line():
    theirs = tokenizers.Tokenizer.from_str(json.dumps(document("roberta-base")))
    theirs.enable_padding(pad_id=1, pad_token="<pad>")
    lines = ["one two three four", "Two"]
    worker = Worker(
        "roberta-base", "\n".join(lines), batch=True, pad_longest=True, pad_token="<pad>"
    )

    def check(typed):
        return worker.ask("check_ids", ids=str([e.ids for e in theirs.encode_batch(typed)]))

    assert check(lines)["same"]
    answer = check([line.lower() for line in lines])
    assert (answer["line"], [cause["name"] for cause in answer["causes"]]) == (2, ["lowercased"])
    assert "1 row of ids for 2 texts" in worker.reply("check_ids", ids="1 2")["error"]["message"]


def test_ids_that_no_vocabulary_holds_are_counted():
    answer = Worker(BERT, "a").ask("check_ids", ids="101, 99999, -5, 102")
    assert (answer["index"], answer["unknown_ids"], answer["causes"]) == (1, 2, [])


def test_with_one_vocabulary_other_ids_count_as_a_difference():
    swapped = document(BERT)
    vocab = swapped["model"]["vocab"]
    vocab["cat"], vocab["dog"] = vocab["dog"], vocab["cat"]
    worker = Worker(BERT, "the cat sat on a mat")
    worker.load("b", json.dumps(swapped).encode())
    query = {"slots": ["main", "b"], "differing": True}
    answer = worker.ask("compare", **query)
    assert (answer["index"], answer["shared_vocabulary"], answer["differences"]) == (1, True, 1)
    ((group,),) = worker.ask("compare_groups", **query, start=0, end=1)
    assert group["text"] == " cat"


def test_a_refusal_offers_the_nearest_thing_and_names_no_python_argument():
    worker = Worker(BERT)
    changed = document(BERT) | {"pre_tokenizer": {"type": "Digits", "individual_digits": True}}
    worker.load("main", json.dumps(changed).encode())
    answer = worker.ask("convert", format="gguf")
    assert answer["has_nearest"]
    assert "GGUF cannot express" in answer["refusal"]
    assert "lossy" not in answer["refusal"]
    nearest = tokweb.load(worker.ask("converted", format="gguf", lossy=True))
    assert nearest.get_vocab_size() == reference(BERT).get_vocab_size()


def test_the_vocabulary_outlasts_a_keystroke_but_not_its_tokenizer():
    worker = Worker(BERT)
    kept = weakref.ref(vocabulary_of(worker.session))
    worker.session.update({"text": "new"})
    assert vocabulary_of(worker.session) is kept()
    worker.session.drop("main")
    gc.collect()
    assert kept() is None
