"""Each finding where it must fire, and on sound rows beside it where it must not."""

import json
import shutil

import pytest

import tokweb
from tests.support import trl_reference
from tests.support.chat_templates import (
    CHATML,
    EXAMPLE,
    TOOLS,
    conversation,
    folder,
    published,
    real,
    tool_use,
    trained_texts,
)
from tokweb.chat import TemplateError

SMOL = "SmolLM2-135M-Instruct"
TALK = conversation("Hi", "Hello", "Bye", "Farewell")


def found(row, name="qwen3", **options):
    options.setdefault("template", published()["qwen3"] if name == "qwen3" else None)
    report = tokweb.audit(real(name), [row], **options)
    return {name: finding.severity for name, finding in report.findings.items()}


def calling(arguments, **properties):
    schema = {"type": "object", "properties": {"town": {"type": "string"}, **properties}}
    tool = {"type": "function", "function": {"name": "weather", "parameters": schema}}
    return {"messages": tool_use(arguments), "tools": [tool]}


def saying(turn, text):
    messages = [{"role": "system", "content": "Be brief."}, *tool_use({})]
    messages[turn]["content"] = text
    return {"messages": messages}


@pytest.mark.parametrize(
    "row",
    [
        calling({"town": "Oslo"}),
        calling({"day": None}, day={"type": ["string", "null"]}),
        calling({"day": None}, day={"anyOf": [{"type": "string"}, {"type": "null"}]}),
        calling({}, day={"type": "string", "default": None}),
        saying(0, "Think inside <think> and call inside <tool_call>."),
        saying(1, "Is <b>this</b> a <table>?"),
        saying(4, '<tool_call>\n{"name": "weather"}\n</tool_call>'),
        {"messages": [TALK[0], {"role": "assistant", "tool_calls": tool_use({})[1]["tool_calls"]}]},
        {"messages": TALK, "tools": "[]", "chat_template_kwargs": {"enable_thinking": False}},
        {"messages": TALK, "chat_template_kwargs": {"filled_by_arrow": None}},
        {"text": "The end.<|im_end|>"},
        {"chosen": "The sky is blue", "rejected": "The sky is black"},
        {"prompt": "Hi", "chosen": TALK[:2], "rejected": conversation("Hi", "Go away")},
        {"input_ids": [40, 41, 151645, 198, 151644], "labels": [-100, 41, 151645, 198, -100]},
    ],
)
def test_a_sound_row_raises_no_alarm(row):
    assert found(row) == {}


@pytest.mark.parametrize(
    ("row", "name", "severity"),
    [
        (calling({"town": "Oslo", "day": None}, day={"type": "string"}), "null keys", "error"),
        (calling({"town": {"name": "Oslo", "zip": None}}), "null keys", "error"),
        (calling({}, day=None), "null keys", "error"),
        (calling('{"town": "Osl'), "malformed call", "error"),
        (saying(1, "</think>"), "typed special token", "error"),
        (saying(3, "</tool_response>"), "typed special token", "error"),
        (saying(0, "<|im_start|>"), "typed special token", "error"),
        (saying(4, "Done.<|im_end|>"), "typed special token", "error"),
        (calling({}, day={"description": "<tool_call>"}), "typed special token", "error"),
        ({"text": "One.<|im_end|>Two."}, "typed special token", "warning"),
        ({"messages": conversation("Hi", "<think>\nHm.\n</think>\n\n")}, "empty answer", "error"),
        ({"prompt": "Hi", "completion": " "}, "empty answer", "error"),
        ({"prompt": "Hi", "chosen": " you", "rejected": ""}, "empty answer", "warning"),
        ({"chosen": TALK, "rejected": TALK}, "nothing to train on", "error"),
        ({"messages": [TALK[0], {**TALK[1], "weight": 0}]}, "nothing to train on", "error"),
        ({"messages": [TALK[0], {**TALK[1], "loss_weight": 0.0}]}, "nothing to train on", "error"),
        ({"messages": TALK, "system": "Be brief."}, "repaired", "warning"),
        ({"messages": [{"from": "human", "value": "Hi"}, TALK[1]]}, "repaired", "warning"),
        ({"messages": [{"Role": "user", "Content": "Hi"}, TALK[1]]}, "repaired", "warning"),
        ({"prompt": TALK[:1], "completion": TALK[:2]}, "repaired", "warning"),
        ({"messages": [{**TALK[0], "tools": TOOLS}, TALK[1]]}, "content dropped", "error"),
        (
            {"messages": [TALK[0], {**TALK[1], "tool_call": {"name": "f", "arguments": {}}}]},
            "repaired",
            "warning",
        ),
        (
            {"messages": [{"role": "user", "content": [{"text": "Hi"}]}, TALK[1]]},
            "repaired",
            "warning",
        ),
        (
            {"messages": [TALK[0], {**TALK[1], "tool_calls": [{"function": {"arguments": {}}}]}]},
            "malformed call",
            "error",
        ),
        (calling({"<|im_end|>": 1}), "typed special token", "error"),
        ({"messages": conversation("Hi", "<think>So")}, "malformed reasoning", "error"),
        ({"instruction": None, "output": "Hello"}, "empty question", "warning"),
        ({"chosen": TALK[:2], "rejected": TALK[2:]}, "malformed preference", "error"),
        (
            {"prompt": TALK[:1], "chosen": TALK[1:2], "rejected": TALK[2:3]},
            "malformed preference",
            "error",
        ),
        (json.dumps({"messages": TALK}), "unparsed row", "warning"),
        (
            {"input_ids": [9, 8], "attention_mask": [1, 0], "labels": [9, 8]},
            "labels misaligned",
            "error",
        ),
        ({"input_ids": [9, 9, 8], "attention_mask": [0, 1, 1]}, "repaired", "warning"),
        ({"input_ids": [40, 41, 42], "assistant_masks": [0, 1]}, "labels misaligned", "error"),
        ({"input_ids": [40, 41, 151645], "completion_mask": [0, 1, 0]}, "end not trained", "error"),
    ],
)
def test_a_broken_row_has_its_finding_and_no_other(row, name, severity):
    assert found(row) == {name: severity}


def test_tools_are_dropped_even_where_the_text_names_one():
    row = {"messages": conversation("What is the weather?", "Fine."), "tools": TOOLS}
    assert found(row, SMOL) == {"content dropped": "error"}
    only_names = "{% for tool in tools or [] %}{{ tool.function.name }}{% endfor %}" + CHATML
    assert found(row, SMOL, template=only_names) == {"content dropped": "error"}
    assert found(row, SMOL, template="{{ tools | tojson(true) }}" + CHATML) == {}


def test_an_image_that_a_template_for_strings_cannot_hold_is_dropped():
    parts = [{"type": "image_url", "value": "a.jpg"}, {"type": "text", "value": "Who?"}]
    row = {"messages": [{"role": "user", "content": parts}, TALK[1]]}
    assert found(row, SMOL) == {"content dropped": "error", "repaired": "warning"}


def test_parts_of_reasoning_and_calls_become_the_fields_that_templates_read():
    call = {"name": "weather", "arguments": {"town": "Oslo"}}
    parts = [
        {"type": "reasoning", "value": "Hm."},
        {"type": "tool_call", "value": json.dumps(call)},
    ]
    chat = tokweb.render_chat(real("qwen3"), [TALK[0], {"role": "assistant", "content": parts}])
    meant = {"role": "assistant", "content": "", "reasoning_content": "Hm."}
    meant["tool_calls"] = [{"type": "function", "function": call}]
    reference = trl_reference.Reference("qwen3")
    assert chat.ids == reference.apply_chat_template([TALK[0], meant])["input_ids"]


def test_an_object_becomes_json_for_a_template_that_would_print_it_as_python():
    calls = "{% for c in m.tool_calls %}{{ c.function.name }}{{ c.function.arguments }}{% endfor %}"
    messages = tool_use({"town": "Oslo"})
    messages[2]["content"] = {"is_dry": True}
    template = CHATML.replace("{{ m.content }}", "{{ m.content }}" + calls)
    text = tokweb.render_chat(real(SMOL), messages, template=template).text
    assert 'weather{"town": "Oslo"}' in text
    assert '{"is_dry": true}' in text


def test_the_forms_of_a_preference_give_the_ids_of_trl():
    prompt, chosen, rejected = TALK[:3], TALK[3:], [{"role": "assistant", "content": "No"}]
    plain = {"prompt": prompt, "chosen": chosen, "rejected": rejected}
    [theirs] = trl_reference.dpo(trl_reference.Reference(SMOL), [plain])
    trained = len(theirs["chosen_ids"] + theirs["rejected_ids"])
    for row in (
        plain,
        {"chosen": prompt + chosen, "rejected": prompt + rejected},
        {"chosen_messages": prompt + chosen, "rejected_messages": prompt + rejected},
        {
            "input": {"messages": prompt},
            "preferred_output": chosen,
            "non_preferred_output": rejected,
        },
        {"instruction": "Bye", "history": [["Hi", "Hello"]], "chosen": chosen, "rejected": "No"},
        {name: theirs[name] for name in ("prompt_ids", "chosen_ids", "rejected_ids")},
    ):
        report = tokweb.audit(real(SMOL), [row])
        assert not report.findings
        assert (report.tokens, report.trained_tokens) == (
            2 * len(theirs["prompt_ids"]) + trained,
            trained,
        )


def test_fields_that_are_not_read_are_listed_in_a_note():
    rows = [{"messages": [TALK[0], {**TALK[1], "refusal": "No."}], "id": 1, "empty": None}]
    report = tokweb.audit(real(SMOL), rows + [{"messages": TALK}] * 30 + [{"text": "a", "late": 0}])
    assert not report.findings
    assert "'id', 'late', 'messages[].refusal'." in report.notes["unread fields"].message


def test_an_answer_that_kto_marks_as_bad_is_noted():
    rows = [{"messages": TALK, "label": label} for label in (True, False)]
    report = tokweb.audit(real(SMOL), [*rows, {"text": "A review.", "label": False}])
    assert (report.findings, report.notes["kto label"].rows) == ({}, [2])


def test_a_key_is_unread_even_where_the_template_spells_its_name():
    report = tokweb.audit(real(SMOL), [[{**TALK[0], "name": "Ann"}, TALK[1]]])
    assert report.unread_fields == ["messages[].name"]


@pytest.mark.parametrize("field", ["instruction", "question"])
def test_a_question_with_two_answers_is_a_chat(field):
    row = {"system": "Be kind.", field: "Hi", "chosen": "Hello", "rejected": "No"}
    chats = {
        side: conversation("Hi", row[side], system="Be kind.") for side in ("chosen", "rejected")
    }
    assert tokweb.audit(real(SMOL), [row]).lengths == tokweb.audit(real(SMOL), [chats]).lengths


def test_a_prompt_is_kept_though_a_later_turn_repeats_its_words():
    row = {"prompt": "Bye", "completion": TALK[1:]}
    expected = tokweb.audit(real(SMOL), [conversation("Bye", "Hello", "Bye", "Farewell")])
    assert tokweb.audit(real(SMOL), [row]).lengths == expected.lengths


def test_a_string_becomes_parts_for_a_template_that_takes_only_those():
    template = CHATML.replace("{{ m.content }}", "{% for p in m.content %}{{ p.text }}{% endfor %}")
    assert found({"instruction": "Hi", "output": "Hello"}, SMOL, template=template) == {}


def test_a_template_that_runs_away_is_one_error():
    template = "{{ 'a' * 10**9 }}"
    with pytest.raises(TemplateError, match="limit"):
        tokweb.audit(real(SMOL), [TALK], template=template)


def test_the_end_of_a_users_turn_is_no_lost_end_token():
    size = tokweb.audit(real(SMOL), [TALK[:3]]).tokens
    for train_on in ("assistant", "all"):
        options = {"max_length": size - 2, "too_long": "cut", "train_on": train_on}
        assert found(TALK[:3], SMOL, **options) == {"too long": "warning"}


def test_a_weight_of_0_holds_inside_generation_tags():
    messages = [TALK[0], {**TALK[1], "weight": 0}, *TALK[2:]]
    chat = tokweb.render_chat(real("qwen3"), messages, template=published()["qwen2_5_training"])
    assert trained_texts(chat) == ["Farewell<|im_end|>\n"]


@pytest.mark.parametrize("load", [tokweb.load, tokweb.AutoTokenizer.from_pretrained])
@pytest.mark.parametrize(
    ("stops", "severities"), [(None, ["note"]), (["<pad>"], []), (["</s>"], ["warning"])]
)
def test_generation_config_says_whether_an_end_token_stops(load, stops, severities, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    if stops:
        ids = list(map(tokweb.load(EXAMPLE).token_to_id, stops))
        (tmp_path / "generation_config.json").write_text(json.dumps({"eos_token_id": ids}))
    template = CHATML.replace("<|im_start|>", "<s>").replace("<|im_end|>", "<pad>")
    chat = tokweb.render_chat(load(tmp_path), TALK, template=template)
    assert [f.severity for f in chat.findings + chat.notes if f.name == "end-not-eos"] == severities


def test_a_report_says_when_transformers_reads_the_folder_otherwise():
    assert "GPT2Tokenizer" in tokweb.audit(real(SMOL), [TALK]).notes["transformers differs"].message
    assert not tokweb.audit(tokweb.AutoTokenizer.from_pretrained(folder(SMOL)), [TALK]).notes


def test_render_chat_follows_the_settings_that_apply_chat_template_follows():
    auto = tokweb.AutoTokenizer.from_pretrained(EXAMPLE)
    chat = tokweb.render_chat(auto, TALK, variables={"continue_final_message": True})
    assert chat.ids == auto.apply_chat_template(TALK, continue_final_message=True)["input_ids"]
    assert (trained_texts(chat), chat.findings) == (["Hello</s>", "Farewell"], [])
    assert chat.turns[3].text.endswith("Farewell")
    whole = tokweb.render_chat(auto, TALK).ids
    auto.split_special_tokens = True
    assert (
        whole != tokweb.render_chat(auto, TALK).ids == auto.apply_chat_template(TALK)["input_ids"]
    )


@pytest.mark.parametrize(
    ("messages", "turn", "advice"),
    [([*TALK[:3], *TALK[2:]], 3, "join it to the turn before"), (TALK[1:], 0, "put a user's turn")],
)
def test_a_templates_error_names_the_turn_and_what_to_change(messages, turn, advice):
    with pytest.raises(TemplateError, match=f"turn {turn} .*{advice}") as raised:
        tokweb.render_chat(real(SMOL), messages, template=published()["gemma3"])
    assert raised.value.turn == turn


def test_a_printed_chat_cannot_steer_the_terminal():
    messages = [{"role": "\x1b[2J", "content": "\x1b]0;x\x07"}, {**TALK[1], "\x1b": "\u202e"}]
    assert not {"\x1b", "\x07", "\u202e"} & set(str(tokweb.render_chat(real(SMOL), messages)))
