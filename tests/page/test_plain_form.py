"""Which conversations the messages editor may show, and that rewriting one for it loses nothing."""

import json

import pytest

from tests.page.client import Client

ASKED = {"role": "user", "content": "Hi"}
ANSWER = {"role": "assistant", "content": "Hello"}


def ask(name, conversation):
    return Client().ask(f"plain_form.{name}", conversation=json.dumps(conversation))


@pytest.mark.parametrize(
    ("conversation", "expected"),
    [
        ({"model": "m", "messages": [ASKED]}, True),
        ({"system": "", "messages": [{"role": "User", "content": "Hi"}]}, True),
        ({"system": "Be brief.", "messages": [ASKED]}, False),
        ({"conversations": [ASKED]}, False),
        ([{"from": "human", "value": "Hi"}], False),
        ("Hi", False),
    ],
)
def test_it_is_plain_only_if_the_editor_would_show_every_turn(conversation, expected):
    assert ask("is_plain", conversation) == expected


def test_rewriting_keeps_what_the_reader_passes_over():
    turns = [
        {"from": "human", "value": "Hi", "lang": "en"},
        {"from": "gpt", "value": "Hello", "weight": 0},
    ]
    row = {"id": 7, "source": "Hi", "system": "Be brief.", "conversations": turns}
    system = {"role": "system", "content": "Be brief."}
    messages = [system, ASKED | {"lang": "en"}, ANSWER | {"weight": 0}]
    assert json.loads(ask("rewrite", row)) == {"id": 7, "source": "Hi", "messages": messages}


def test_one_message_becomes_a_list():
    assert json.loads(ask("rewrite", ASKED | {"name": "Ann"})) == [ASKED | {"name": "Ann"}]


def test_a_second_system_prompt_is_not_dropped():
    row = {"system": "Be brief.", "instructions": "Be kind.", "messages": [ASKED]}
    reply = Client().reply("plain_form.rewrite", conversation=json.dumps(row))
    is_left_as_json = reply.get("error", {}).get("kind") == "ChatError"
    assert is_left_as_json or "Be kind." in reply["result"]
