"""The Compare tab's verdicts."""

import io
import json

import pytest
import tokenizers

from tests.page.client import BERT, Client
from tests.site.references import EXAMPLE
from tests.support.analysis_inputs import document, reference

SLOTS = ["main", "b"]


def with_swapped_ids(name, one, other):
    swapped = document(name)
    vocab = swapped["model"]["vocab"]
    vocab[one], vocab[other] = vocab[other], vocab[one]
    return swapped


@pytest.fixture(scope="module")
def three():
    """GPT-2, a copy in which " cat" and " dog" have changed ids, BERT, and GPT-2 again."""
    client = Client("gpt2")
    client.load_document("b", with_swapped_ids("gpt2", "Ġcat", "Ġdog"))
    client.add("c", BERT)
    client.add("d", "gpt2")
    return client


def compared(client, slots=SLOTS):
    return client.ask("compare.verdicts", slots=slots)["tokenizers"]


def groups(client, slots=SLOTS, **args):
    return client.ask("compare.groups", slots=slots, start=0, end=1, **args)[0]


def test_each_tokenizer_gets_its_own_verdict(three):
    slots = ["main", "b", "c", "d"]
    three.type("the cat sat on a mat")
    first, *verdicts = (each["on_text"] for each in compared(three, slots))
    assert first is None
    assert [verdict["kind"] for verdict in verdicts] == ["ids", "vocabulary", "same"]
    assert (verdicts[0]["places"], verdicts[0]["index"]) == (1, 1)
    wrong = [(g["text"], [t["other_ids"] for t in g["tokens"]]) for g in groups(three, slots)]
    assert [each for each in wrong if any(each[1])] == [(" cat", [False, True, False, False])]


def test_a_text_of_nothing_but_swapped_tokens_is_not_another_vocabulary(three):
    three.type(" cat dog")
    verdict = compared(three)[1]["on_text"]
    assert (verdict["kind"], verdict["places"]) == ("ids", 2)


def test_every_line_and_the_second_text_are_compared(three):
    three.type("one\ntwo", "fine\na cat", batch=True)
    first, second = compared(three)
    assert first["tokens"] == sum(
        len(reference("gpt2").encode(t)) for t in ("one", "two", "fine", "a cat")
    )
    assert second["on_text"] == {
        "kind": "ids",
        "places": 1,
        "passage": "line 2, second text",
        "index": 1,
    }
    (group,) = groups(three, differing=True)
    assert (group["opens"], group["at"], group["text"]) == ("line 2, second text", 6, " cat")
    assert [each["text"] for each in groups(three)] == ["one", "fine", "two", "a", " cat"]


def test_lowercasing_applies_to_all(three):
    three.type("HELLO There", lowercase=True)
    assert compared(three, ["main", "d"])[1]["on_text"]["kind"] == "same"
    ids = [piece["id"] for g in groups(three, ["main", "d"]) for piece in g["tokens"][1]["pieces"]]
    assert ids == reference("gpt2").encode("hello there").ids


@pytest.mark.parametrize(
    ("pair_template", "kind"),
    [
        ("[CLS] $A [SEP] [SEP] $B:1 [SEP]:1", "template"),
        ("[CLS] $A [SEP] $B:0 [SEP]", "type ids"),
        ("[CLS] $B [SEP] $A:1 [SEP]:1", "order"),
    ],
)
def test_a_template_that_differs_for_pairs_shows_with_pair_on(pair_template, kind):
    other = tokenizers.Tokenizer.from_str(reference(BERT).to_str())
    other.post_processor = tokenizers.processors.TemplateProcessing(
        "[CLS] $A [SEP]", pair_template, [("[CLS]", 101), ("[SEP]", 102)]
    )
    client = Client(BERT, "a")
    client.load_document("b", json.loads(other.to_str()))
    assert compared(client)[1]["on_text"]["kind"] == "same"
    client.type("a", "b")
    first, second = compared(client)
    assert second["on_text"]["kind"] == kind
    template = [piece if isinstance(piece, str) else piece["id"] for piece in first["template"]]
    assert template == [101, "first", 102, "second", 102]
    witness = second["on_any_text"]["witness"]
    assert second["on_any_text"]["kind"] == ("same but" if kind == "type ids" else "different")
    assert kind == "type ids" or witness["texts"] == ["Hello", "world"]


def test_swapped_ids_are_caught_whatever_the_text(three):
    three.type("Nothing to see")
    _, wrong, right = compared(three, ["main", "b", "d"])
    assert (wrong["on_text"]["kind"], right["on_text"]["kind"]) == ("same", "same")
    assert (right["on_any_text"]["differences"], right["on_any_text"]["witness"]) == ([], None)
    witness = wrong["on_any_text"]["witness"]
    swapped = tokenizers.Tokenizer.from_str(json.dumps(with_swapped_ids("gpt2", "Ġcat", "Ġdog")))
    expected = [each.encode(*witness["texts"]).ids for each in (reference("gpt2"), swapped)]
    assert [[piece["id"] for piece in side] for side in witness["pieces"]] == expected
    assert expected[0] != expected[1]


def test_stored_padding_is_named_and_is_no_witness():
    padded = tokenizers.Tokenizer.from_file(str(EXAMPLE))
    padded.enable_padding(length=64)
    client = Client()
    client.load_document("b", json.loads(padded.to_str()))
    verdict = compared(client)[1]["on_any_text"]
    assert (verdict["kind"], verdict["witness"]) == ("same but", None)
    assert verdict["exceptions"] == ["The files store different padding, which is left off here."]


def example_with(**parts):
    return json.loads(EXAMPLE.read_bytes()) | parts


def test_lowercase_neither_hides_a_difference_between_files_nor_makes_one():
    client = Client()
    client.load_document("b", example_with(normalizer={"type": "Lowercase"}))
    tokens = [
        each | {"normalized": not each["normalized"]} for each in example_with()["added_tokens"]
    ]
    client.load_document("c", example_with(added_tokens=tokens))
    verdicts = []
    for lowercase in (False, True):
        client.type("Hi", lowercase=lowercase)
        verdicts.append([each["on_any_text"] for each in compared(client, ["main", "b", "c"])[1:]])
    assert verdicts[0] == verdicts[1]
    assert [verdict["kind"] == "different" for verdict in verdicts[1]] == [True, False]


def test_a_pad_token_with_another_id_shows_while_the_page_pads(three):
    for length, kind in ((1, "same"), (4, "padding")):
        three.type("one", pad_to=length, pad_token="Ġcat")
        assert compared(three)[1]["on_text"]["kind"] == kind


def test_the_reader_counts_where_only_the_compared_tokenizer_has_a_config():
    client = Client()
    client.load_document("b", example_with())
    assert not client.ask("compare.verdicts", slots=SLOTS)["two_readers"]
    config = b'{"tokenizer_class": "GPT2Tokenizer", "add_prefix_space": true}'
    files = {"tokenizer.json": EXAMPLE.read_bytes(), "tokenizer_config.json": config}
    client.ask("load", files={name: io.BytesIO(data) for name, data in files.items()}, slot="b")
    answer = client.ask("compare.verdicts", slots=SLOTS)
    verdict = answer["tokenizers"][1]["on_any_text"]
    assert (answer["two_readers"], verdict["kind"]) == (True, "same but")
    assert verdict["exceptions"] == ["As transformers loads them, they give different ids."]
    client.type("", reader="transformers")
    assert compared(client)[1]["on_any_text"]["kind"] == "different"


@pytest.mark.parametrize(
    ("dropped", "expected"),
    [
        ("a.gguf tokenizer.json config.json", ["tokenizer.json config.json", "a.gguf"]),
        ("a.gguf config.json", ["a.gguf config.json"]),
        ("a.gguf b.gguf mmproj.gguf", ["a.gguf", "b.gguf"]),
        ("tokenizer.json tokenizer.json", ["tokenizer.json", "tokenizer.json"]),
        ("tokenizer.json tokenizer.model", ["tokenizer.json", "tokenizer.model"]),
        ("vocab.json merges.txt", ["vocab.json merges.txt"]),
        ("m/tokenizer.json m/vocab.txt m/a.gguf", ["m/tokenizer.json m/vocab.txt", "m/a.gguf"]),
        ("m/tokenizer.json n/tokenizer.json", ["m/tokenizer.json", "n/tokenizer.json"]),
        ("README.md", ["README.md"]),
    ],
)
def test_no_tokenizer_of_a_drop_is_passed_over(three, dropped, expected):
    paths = dropped.split()
    files = {str(at): io.BytesIO() for at in range(len(paths))}
    found = three.ask("compare.divide", files=files, paths=paths)
    assert [" ".join(paths[at] for at in group) for group in found] == expected
