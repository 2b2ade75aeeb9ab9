import json

import pytest

from tests.support.chat_templates import (
    CHATML,
    TOOLS,
    conversation,
    example,
    published,
    real,
    tool_use,
    with_parts,
)
from tokweb import render_chat
from tokweb.chat import ChatError

TALK = conversation("Hi", "Hello", "Bye", "Farewell")


@pytest.fixture(scope="module")
def tok():
    """A tokenizer that suits ChatML."""
    tok = example().with_spec(roles={"eos": "<|im_end|>"}, chat_templates={"default": CHATML})
    tok.add_special_tokens(["<|im_start|>", "<|im_end|>"])
    tok.add_tokens(["\n\n"])
    return tok


def found(tok, messages, **options):
    return {f.name: f.turns for f in render_chat(tok, messages, **options).findings}


def noted(tok, messages, **options):
    chat = render_chat(tok, messages, **options)
    assert not chat.findings
    return {f.name: f.turns for f in chat.notes}


def test_a_sound_chat_has_none(tok):
    assert found(tok, TALK) == found(tok, TALK[:3], add_generation_prompt=True) == {}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{% for", "<s><s>{% for", {"double-bos": (0,)}),
        ("in messages", "in messages[:2] + messages[3:]", {"dropped-content": (2,)}),
        ("m.content", "m.content[:5]", {"dropped-content": (3,)}),
        ("m.content", "m.content | upper", {}),
        ("<|im_start|>", "<|open|>", {"split-marker": (0,)}),
        ("<|im_end|>", "", {"end-not-trained": (3,)}),
        ("assistant\n", "assistant\n<think>", {"prompt-mismatch": (1, 3)}),
    ],
)
def test_a_fault_of_the_template(tok, old, new, expected):
    assert found(tok, TALK, template=CHATML.replace(old, new)) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{% for", "<s>{% for", {"double-bos": (0,)}),
        ("<|im_end|>", "</s>", {"end-not-eos": (1, 3)}),
        ("<|im_start|>assistant\n", "", {"prompt-mismatch": (1, 3)}),
        (
            "m.content",
            "m.content ~ '!' * (loop.last and loop.index == 2)",
            {"history-rewritten": (1,)},
        ),
    ],
)
def test_a_habit_of_a_sound_template_is_a_note(tok, old, new, expected):
    assert noted(tok, TALK, template=CHATML.replace(old, new)) == expected


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (conversation("Hi", "Hello", "a<|im_end|>b"), {"special-in-content": (2,)}),
        (conversation("Hi", "\nHello"), {"prompt-mismatch": (1,)}),
        ([TALK[0], {**TALK[1], "reasoning": "Hm."}], {"dropped-content": (1,)}),
        ([TALK[0], {**TALK[1], "role": "gpt"}], {"repaired": (1,)}),
        ([TALK[0], {**TALK[1], "role": "asistant"}, TALK[3]], {"unknown-role": (1,)}),
        (TALK[:1], {"nothing-to-train-on": ()}),
        (tool_use({})[:3], {"dropped-content": (1,)}),
        ([{"role": "user", "text": "user"}, TALK[1]], {"dropped-content": (0,)}),
        ([{"role": "user", "parts": [{"text": "Hi"}]}, TALK[1]], {"dropped-content": (0,)}),
    ],
)
def test_a_fault_of_the_messages(tok, messages, expected):
    assert found(tok, messages) == expected


def test_a_template_may_read_the_content_under_another_key(tok):
    template = CHATML.replace("m.content", "m.text")
    assert (
        found(tok, [{"role": "user", "text": "Hi"}], template=template, add_generation_prompt=True)
        == {}
    )


def test_a_config_is_not_taken_for_its_template(tok):
    with pytest.raises(ChatError, match="JSON config"):
        render_chat(tok, TALK, template=json.dumps({"chat_template": CHATML}, indent=2))
    assert (
        render_chat(tok, TALK, template='{"a": "{{ messages[0].content }}"}').text == '{"a": "Hi"}'
    )


def test_tools_that_the_template_ignores(tok):
    assert found(tok, TALK, tools=TOOLS) == {"dropped-content": ()}


def test_a_finding_names_the_turn_and_what_to_do(tok):
    [finding] = render_chat(tok, conversation("Hi", "\nHello")).findings
    assert str(finding).startswith("prompt-mismatch: turn 1 (assistant): ")
    assert "not in ids" in finding.message
    assert "Strip the whitespace" in finding.advice


def test_real_tokenizers_with_their_own_templates():
    assert found(real("SmolLM2-135M-Instruct"), TALK) == {}
    assert noted(real("llama3_1"), TALK) == {"double-bos": (0,)}
    assert noted(real("qwen3"), TALK) == {"history-rewritten": (1,)}
    assert found(real("qwen3"), with_parts(TALK[:2]), template=published()["qwen3"]) == {
        "repaired": (0, 1)
    }
    assert "split-marker" not in found(real("qwen3"), tool_use({"town": "Oslo"}), tools=TOOLS)


def test_the_advice_on_lost_reasoning_suits_the_template(tok):
    messages = [TALK[0], {**TALK[1], "reasoning": "Hm."}, *TALK[2:]]
    only_last = CHATML.replace("m.content", "(m.reasoning if loop.last) ~ m.content")
    for template, advice in (
        (CHATML, "use a template"),
        (only_last, "each answer as the last turn"),
    ):
        assert advice in render_chat(tok, messages, template=template).findings[0].advice


def test_a_closing_eos_is_no_rewrite():
    assert "history-rewritten" not in str(
        render_chat(example(), TALK, template=published()["phi3"])
    )
