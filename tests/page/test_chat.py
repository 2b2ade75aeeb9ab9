"""Chat mode's requests. The expected texts are written out, and their ids are `tokenizers`'."""

import json

import pytest
import transformers

from tests.page.client import BERT, Client, causes, checked
from tests.site.references import EXAMPLE, checkpoint, reference
from tests.support.chat_templates import CHATML, TOOLS, conversation, folder

TALK = conversation("Hi 🙂", "Hello there", "Bye")
BEFORE = "<s>user\nHi 🙂</s>\n<s>assistant\n"
TRAINED = "Hello there</s>"
AFTER = "\n<s>user\nBye</s>\n"
TEXT = BEFORE + TRAINED + AFTER


def ids_of(text):
    return reference().encode(text, add_special_tokens=False).ids


IDS = ids_of(TEXT)
LABELS = [-100] * len(ids_of(BEFORE)) + ids_of(TRAINED) + [-100] * len(ids_of(AFTER))


@pytest.fixture
def client():
    """With inputs of Text mode that must count for nothing."""
    client = Client(text="plain\ntext", pair="second", batch=True, special_tokens=True)
    client.load(EXAMPLE, EXAMPLE.with_name("tokenizer_config.json"))
    client.session.update({"mode": "chat", "conversation": json.dumps(TALK)})
    return client


def shown_text(client):
    blocks = client.ask("chat.blocks", start=0, end=client.ask("chat.report")["blocks"])
    return "".join(stretch["text"] for block in blocks for stretch in block)


def test_every_panel_works_on_the_rendered_text(client):
    overview = client.ask("encode")
    assert (overview["rows"], overview["trained"]) == (1, len(ids_of(TRAINED)))
    assert json.loads(client.ask("export.ids")) == IDS
    assert json.loads(client.ask("chat.labels")) == client.grid()[0]["labels"] == LABELS
    assert client.ask("chat.text").decode() == shown_text(client) == TEXT
    assert client.ask("round_trip.verdict")["exact"] == [True]
    assert client.ask("check.verdict", ids=str(IDS))["verdict"]["kind"] == "same"
    assert client.ask("explain.stages")["stages"][-1]["ids"] == IDS
    download = json.loads(client.ask("export.result"))
    assert (download["chat"]["messages"], download["rows"][0]["labels"]) == (TALK, LABELS)

    client.session.update({"mode": "text"})
    assert client.ask("encode")["rows"] == 2
    assert client.grid()[0]["labels"] is None


def test_tokens_and_text_are_marked_by_turn(client):
    client.session.update({"generation_prompt": True})
    [block] = client.ask("token_blocks", start=0, end=1, size=1000)
    assert [mark["trained"] for mark in block["marks"]][: len(IDS)] == [x != -100 for x in LABELS]
    [stretches] = client.ask("chat.blocks", start=0, end=1)
    assert [(each["start"], each["text"], *each["mark"].values()) for each in stretches] == [
        (0, "<s>user\nHi 🙂</s>\n", 0, "user", False),
        (18, "<s>assistant\n", 1, "assistant", False),
        (31, TRAINED, 1, "assistant", True),
        (46, "\n", 1, "assistant", False),
        (47, "<s>user\nBye</s>\n", 2, "user", False),
        (63, "<s>assistant\n", None, "template", False),
    ]


def test_a_long_text_comes_in_blocks_that_add_up(client):
    texts = ["word " * 700 + "end", "x" * 2500, "🙂\n" * 900 + "."]
    client.session.update({"conversation": json.dumps(conversation(*texts)), "template": CHATML})
    roles = ("user", "assistant", "user")
    turns = [f"<|im_start|>{r}\n{t}<|im_end|>\n" for r, t in zip(roles, texts, strict=True)]
    assert shown_text(client) == "".join(turns)


def test_padding_is_never_trained_and_a_cut_is_counted(client):
    length = len(ids_of(BEFORE)) + 1
    padding = {"pad_to": length + 2, "pad_side": "left", "pad_token": "</s>"}
    client.type("", max_length=length, **padding)
    row, overflow = client.grid()
    assert row["labels"] == [-100, -100, *LABELS[:length]]
    assert overflow["labels"][-len(LABELS[length:]) :] == LABELS[length:]
    assert client.ask("chat.report")["trained_cut"] == len(ids_of(TRAINED)) - 1


def test_my_ids_are_explained_by_the_rendering_too(client):
    assert "special" in "".join(causes(client, reference().encode(TEXT).ids))
    prompted = ids_of(TEXT + "<s>assistant\n")
    assert list(causes(client, prompted)) == ["generation prompt"]
    assert list(causes(client, [IDS[0], *prompted, 0, 0])) == [
        "generation prompt",
        "special tokens added",
        "padding",
    ]
    (difference,) = checked(client, [IDS[0], *prompted])["differences"]
    assert difference["notes"][0].startswith("So your ids start with '<s>' twice")
    client.session.update({"generation_prompt": True})
    assert list(causes(client, IDS)) == ["generation prompt"]
    client.session.update({"template": CHATML, "generation_prompt": False})
    assert list(causes(client, prompted)) == ["another template", "generation prompt"]


def test_my_labels_are_held_against_the_mask(client):
    assert checked(client, LABELS)["kind"] == "same"
    assert causes(client, [IDS[0]] + [-100] * (len(IDS) - 1)) == {
        "another mask": "It trains on 1 token that this page leaves out, and leaves out "
        f"{len(ids_of(TRAINED))} tokens that this page trains on."
    }
    mask = [label != -100 for label in LABELS]
    row = {"input_ids": IDS, "labels": LABELS, "assistant_masks": mask}
    assert checked(client, row)["kind"] == "same"
    for wrong in ({"labels": IDS}, {"assistant_masks": [1] * len(IDS)}):
        assert list(causes(client, row | wrong)) == list(causes(client, {"labels": IDS}))
        assert list(causes(client, row | wrong)) == ["another mask"]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([*LABELS[1:], -100], "shifted labels"),
        (LABELS[1:], "shifted labels"),
        ([-100, *LABELS[:-1]], "shifted labels"),
        ([*LABELS, -100, -100], "padding"),
        ([-100, *LABELS], "padding"),
        (LABELS[:-1], "truncation"),
        (LABELS[:-3], "truncation"),
        ([-100, -100, 5], "another length"),
        ([5 if label == IDS[len(ids_of(BEFORE))] else label for label in LABELS], "other tokens"),
    ],
)
def test_only_shifted_labels_are_called_shifted(client, labels, cause):
    assert list(causes(client, labels)) == [cause]


def test_a_chat_follows_the_choice_of_reader(client):
    client.load(*checkpoint("SmolLM2-135M-Instruct"))
    messages = conversation("a  1", "b")
    client.session.update({"conversation": json.dumps(messages)})
    client.type("", reader="transformers")
    theirs = transformers.AutoTokenizer.from_pretrained(folder("SmolLM2-135M-Instruct"))
    assert json.loads(client.ask("export.ids")) == theirs.apply_chat_template(messages)["input_ids"]
    assert client.ask("chat.report")["findings"] == []


def test_a_mask_that_cannot_be_told_leaves_the_text_and_the_ids(client):
    template = "{% for m in messages | reverse %}{{ m.role }}: {{ m.content }}</s>{% endfor %}"
    client.session.update({"template": template})
    assert client.ask("encode")["trained"] is client.grid()[0]["labels"] is None
    assert shown_text(client) == "user: Bye</s>assistant: Hello there</s>user: Hi 🙂</s>"
    assert client.ask("chat.report")["findings"][0]["name"] == "mask-unknown"
    assert "cannot be told" in client.reply("chat.labels")["error"]["message"]


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"template": "\n{% for %}"}, "chat template, line 2: syntax error"),
        ({"template": "{{ raise_exception('No.') }}"}, "chat template, line 1: No."),
        ({"template": "default"}, "no Jinja"),
        ({"conversation": "[{'role': 'user'}]"}, "not JSON"),
        ({"conversation": '[{"role": "user", "content": "\\ud800"}]'}, "surrogate"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_template_readable(client, inputs, cause):
    client.session.update(inputs)
    error = client.reply("encode")["error"]
    assert cause in error["message"]
    assert error["kind"] != "InternalError"
    assert client.ask("chat.usual_template") == {"name": "default"}


def test_a_held_template_is_never_rendered(client):
    client.session.update({"held_template": "{{ raise_exception('It ran.') }}"})
    assert shown_text(client) == TEXT


def test_tools_choose_among_named_templates(client):
    templates = {"default": "{{ 1 }}", "tool_use": "{{ 2 }}"}
    client.session.put("main", client.session.stored().with_spec(chat_templates=templates))
    client.session.update({"conversation": json.dumps({"messages": TALK, "tools": TOOLS})})
    assert client.ask("chat.own_templates") == templates
    assert client.ask("chat.usual_template") == {"name": "tool_use"}
    assert shown_text(client) == "2"


def test_templates_are_compared_turn_by_turn(client):
    own = client.ask("chat.own_templates")["default"]
    tagged = f"{{% generation %}}{own}{{% endgeneration %}}"
    louder = own.replace("| trim", "| trim ~ '!' * (message.role == 'assistant')")
    client.load(EXAMPLE, slot="b")
    sources = (own, tagged, louder, "{% if %}")
    others = [{"slot": "main", "template": source} for source in sources]
    others.append({"slot": "b", "template": None})
    answer = client.ask("templates.verdicts", others=others)
    assert [column["verdict"] for column in answer["columns"]] == [
        None,
        {"kind": "same", "at": 0},
        {"kind": "mask", "at": 0},
        {"kind": "text", "at": len(BEFORE + "Hello there")},
        None,
        None,
    ]
    assert "line 1" in answer["columns"][4]["problem"]
    assert "no chat template" in answer["columns"][5]["problem"]
    rows = client.ask("templates.rows", others=others[2:], start=0, end=9)
    assert [row["differs"] for row in rows] == [False, True, False]
    assert "".join(part["text"] for row in rows for part in row["cells"][0]) == TEXT


@pytest.mark.parametrize("pasted", ["{}", "labels=tensor({})", '{{"labels": {}}}'])
def test_labels_decode_with_their_gaps(pasted):
    bert = Client(BERT)
    args = {"ids": pasted.format([-100, -100, 7592, -100, 2088, -100]), "skip_special": False}
    counts = bert.ask("decode", **args)
    assert (counts["count"], counts["ignored"], counts["unknown"]) == (6, 4, [])
    [parts] = bert.ask("decode_blocks", start=0, end=1, **args)
    shown = [part.get("ignored") or part["text"] for part in parts]
    assert list(filter(None, shown)) == [2, "hello", 1, " world", 1]
