import json

import pytest

from tests.support.chat_templates import TOOLS, conversation, tool_use
from tokweb.chat import ChatError, read_conversation
from tokweb.rows import Conversation

HELLO = conversation("Hi", "Hello", system="Be brief.")


@pytest.mark.parametrize(
    "given",
    [
        HELLO,
        {"model": "m", "temperature": 0, "messages": HELLO, "chat_template": "{{ 1 }}"},
        {"system": "Be brief.", "messages": HELLO[1:]},
        [{**message, "role": message["role"].title()} for message in HELLO],
        {
            "conversations": [
                {"from": role, "value": message["content"]}
                for role, message in zip(("system", "human", "gpt"), HELLO, strict=True)
            ]
        },
    ],
)
def test_forms_of_one_conversation(given):
    assert read_conversation(f"\ufeff{json.dumps(given, indent=1)}\r\n") == Conversation(HELLO)


def test_a_whole_request():
    request = {
        "messages": tool_use('{"town": "Oslo"}'),
        "tools": TOOLS,
        "chat_template_kwargs": {"enable_thinking": False},
        "add_generation_prompt": True,
    }
    assert read_conversation(json.dumps(request)) == Conversation(
        tool_use({"town": "Oslo"}), TOOLS, {"enable_thinking": False}, True
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "no conversation"),
        ("[\n{]", "line 2, column 2"),
        (repr(HELLO), "double quotes"),
        (f"{json.dumps(HELLO)}\n" * 2, "one conversation"),
        (json.dumps([HELLO]), "list of conversations"),
        ("[]", "one message or more"),
        ('"Hi"', 'no "messages"'),
        ('[{"content": "Hi"}]', r'messages\[0\] has no "role"'),
        (json.dumps({"messages": HELLO, "tools": {}}), "tools is an object, not a list"),
        pytest.param("[" * 100_000, "too deeply", id="deep"),
    ],
)
def test_what_is_no_conversation_is_named(text, cause):
    with pytest.raises(ChatError, match=cause):
        read_conversation(text)


@pytest.mark.parametrize(
    "text",
    [
        '[{"from": "human", "value": "é"}]',
        '{"system": "S", "input": "Hi", "tools": [], "documents": [1.0], "model": "m"}',
        '{"messages": [{"role": "user"}], "add_generation_prompt": false}',
    ],
)
def test_a_conversation_is_written_as_it_is_read(text):
    conversation = read_conversation(text)
    assert read_conversation(conversation.to_json()) == conversation


def test_a_sharegpt_row_with_tools():
    speakers = ("human", "function_call", "observation", "gpt")
    row = {"conversations": [{"from": speaker, "value": '{"name": "x"}'} for speaker in speakers]}
    read = read_conversation(json.dumps({**row, "tools": json.dumps(TOOLS)}))
    assert [m["role"] for m in read.messages] == ["user", "assistant", "tool", "assistant"]
    assert read.tools == TOOLS
    assert read_conversation(json.dumps({**row, "tools": ""})).tools is None
