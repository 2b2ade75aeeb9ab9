"""A long text's mask and turns, found without its offsets, are those that its offsets give."""

import random

import pytest

from tests.support.chat_templates import conversation, real
from tokweb import render_chat
from tokweb.chat import coarse_offsets

TEMPLATE = "{% for m in messages %}[{{ m.role }}] {{ m.content }}</s>{% endfor %}"


@pytest.mark.parametrize("name", ["llama2", "SmolLM2-135M-Instruct"])
@pytest.mark.parametrize("parts", [["a ", "the ", "tokens", "é海", "12", ".\n"], ["a"]])
def test_the_mask_and_the_turns_do_not_depend_on_what_is_left_out(name, parts, monkeypatch):
    rng = random.Random(0)
    messages = conversation(*("".join(rng.choices(parts, k=k)) for k in (301, 555, 3, 402, 333, 1)))

    def found():
        chat = render_chat(real(name), messages, template=TEMPLATE)
        return chat.trained, chat.token_turns

    expected = found()
    monkeypatch.setattr("tokweb.chat.rendered.LONG_TEXT", 0)
    assert found() == expected


def test_the_middle_of_a_stretch_shares_one_span():
    tok, text = real("llama2"), "word " * 1000
    ids = tok.encode(text, add_special_tokens=False).ids
    offsets = coarse_offsets.coarse_offsets(tok, text, ids, [2499])
    assert offsets[499:501] == [(2494, 2499), (2499, 2504)]
    assert len(set(offsets)) < 100
