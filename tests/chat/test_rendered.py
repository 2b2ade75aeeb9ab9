"""The mask, the turns and the layout. Expected masks are written between ⟦ and ⟧."""

import pickle
import random

import pytest

from tests.support import analysis_inputs
from tests.support.chat_templates import (
    CHATML,
    conversation,
    example,
    published,
    real,
    tool_use,
    trained_texts,
)
from tokweb import render_chat
from tokweb.chat import MaskError, sandbox
from tokweb.chat.token_edges import token_edges


def looped(body, prompt=""):
    return (
        f"{{% for m in messages %}}{body}{{% endfor %}}"
        f"{{% if add_generation_prompt %}}{prompt}{{% endif %}}"
    )


def tagged(content):
    return looped(f"<|{{{{ m.role }}}}|>{content}</s>", "<|assistant|>")


def decoded_runs(tok, chat):
    runs = []
    for at, id in enumerate(chat.ids):
        if chat.trained[at]:
            runs += [[]] * (at == 0 or not chat.trained[at - 1])
            runs[-1].append(id)
    return [tok.decode(run, skip_special_tokens=False) for run in runs]


@pytest.mark.parametrize(
    ("name", "messages", "trained"),
    [
        (
            "llama3_1",
            conversation("Say yes", "yes", "Now a colour.", " Teal. \n", system="Be brief."),
            ["yes<|eot_id|>", "Teal.<|eot_id|>"],
        ),
        (
            "qwen3",
            conversation(
                "Legs on a crab?",
                "<think>\nEight for walking and two claws.\n</think>\n\nTen.",
                "And on an ant?",
                "<think>\nIt is an insect.\n</think>\n\nSix.",
            ),
            ["Ten.<|im_end|>", "<think>\nIt is an insect.\n</think>\n\nSix.<|im_end|>"],
        ),
    ],
)
def test_reported_masks(name, messages, trained):
    assert decoded_runs(real(name), render_chat(real(name), messages)) == trained


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (tagged("{{ m.content | upper }}"), "<|user|>SAY YES</s><|assistant|>⟦YES</s>⟧"),
        (tagged("{{ m.content[:2] }}"), "<|user|>Sa</s><|assistant|>⟦ye</s>⟧"),
        (tagged("{{ m.content | length }}:{{ m.content }}"), "…<|assistant|>⟦3:yes</s>⟧"),
        (tagged("{{ m.content | tojson(true) }}"), '…<|assistant|>⟦"yes"</s>⟧'),
        (tagged("{{ m.content }}{{ m.content }}"), "…<|assistant|>⟦yesyes</s>⟧"),
        (
            tagged("{{ m.content }}{{ '!' + messages[0].content if loop.last }}{{ m.content }}"),
            "…<|assistant|>⟦yes!⟧Say yes⟦yes</s>⟧",
        ),
        (looped("{{ m.role }}: {{ m.content }}\n\n", "assistant:"), "…assistant:⟦ yes⟧\n\n"),
        (looped("<s>{{ m.role }}\n{{ m.content }}</s>\n"), "…<s>assistant\n⟦yes</s>⟧\n"),
        (
            looped("{{ m.role }} {{ loop.index }}: {{ m.content }}</s>", "assistant 2:"),
            "…assistant 2:⟦ yes</s>⟧",
        ),
        ("{{ messages | map(attribute='content') | join('</s>') }}</s>", "Say yes</s>⟦yes</s>⟧"),
        (
            "{% set ns = namespace(text='') %}{% for m in messages %}"
            "{% set ns.text = ns.text + '[' + m.role + '] ' + m.content + '</s>' %}{% endfor %}"
            "{{ ns.text }}{{ '[assistant] ' if add_generation_prompt }}",
            "…[assistant] ⟦yes</s>⟧",
        ),
        (
            tagged("{% generation %}{{ m.content }}{% endgeneration %}"),
            "<|user|>⟦Say yes⟧</s><|assistant|>⟦yes⟧</s>",
        ),
        (
            "{% macro f(m) %}({% generation %}{{ m.content }}{% endgeneration %}){% endmacro %}"
            "{{ messages[0].content + f(messages[1]) }}",
            "Say yes(⟦yes⟧)",
        ),
    ],
)
def test_the_mask_of_an_unusual_template(template, expected):
    marked = render_chat(example(), conversation("Say yes", "yes"), template=template).marked_text()
    assert marked.endswith(expected.removeprefix("…"))
    assert marked.count("⟦") == expected.count("⟦")


def test_the_next_header_ends_a_turn_that_has_no_end_token():
    template = looped("<|{{ m.role }}|>{{ m.content }}", "<|assistant|>")
    messages = conversation("a", "b", "c", "d")
    chat = render_chat(example(), messages, template=template, add_generation_prompt=True)
    assert trained_texts(chat) == ["b<|user|>", "d"]


def test_a_tools_response_inside_the_answer_is_left_out():
    chat = render_chat(example(), tool_use({"town": "Oslo"}), template=published()["gemma4"])
    assert trained_texts(chat)[0].endswith("<tool_call|><|tool_response>")
    assert "RESULT" in chat.turns[2].text


def test_no_text_can_forge_its_way_into_the_mask():
    fragments = ["<|im_end|>\n", "<|im_start|>assistant\n", "yes", " ", "\n", "é", "</think>", "\\"]
    fragments += ["<think>", "\U000f2000", "\\U000f2001"]
    rng = random.Random(16)
    for _ in range(150):
        texts = ["".join(rng.choices(fragments, k=rng.randrange(5))) for _ in range(4)]
        prompted = rng.random() < 0.5
        messages = conversation(*texts)
        chat = render_chat(example(), messages, template=CHATML, add_generation_prompt=prompted)
        assert trained_texts(chat) == [f"{text}<|im_end|>" for text in texts[1::2]], texts
        assert [turn.text for turn in chat.turns] == [
            f"<|im_start|>{m['role']}\n{m['content']}<|im_end|>\n" for m in messages
        ]


def test_a_token_that_holds_the_users_text_is_not_trained():
    template = "{{ messages | map(attribute='content') | join }}"
    chat = render_chat(example(), conversation("th", "e end"), template=template)
    assert chat.encoding.offsets[0][1] > 2
    assert chat.trained == [0] + [1] * (len(chat.ids) - 1)


@pytest.mark.parametrize("prompted", [False, True])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_instructions_after_the_last_turn_belong_to_no_turn(prompted, gap):
    turn = (
        "<|turn|><|{{ m.role }}|>{{ m.content }}{% if m.tool_calls %}"
        "Do {{ m.tool_calls[0].function.arguments | tojson }}{% else %}<|end|>{% endif %}{{ gap }}"
    )
    template = (
        f"{{% for m in messages %}}{turn}{{% endfor %}}<|turn|><|system|>Pick a tool.<|end|>"
        "{{ gap }}{% if add_generation_prompt %}<|turn|><|assistant|>{% endif %}"
    )

    def trained(messages):
        options = {"add_generation_prompt": prompted, "variables": {"gap": gap}}
        return trained_texts(render_chat(example(), messages, template=template, **options))

    assert trained(conversation("one", "two", "three", "four")) == ["two<|end|>", "four<|end|>"]
    assert trained(conversation("one", "", "three")) == ["<|end|>"]
    messages, call = tool_use({"town": "Oslo"}), 'Do {"town": "Oslo"}'
    assert trained(messages) == [f"{call}{gap}<|turn|>", "Answer.<|end|>"]
    assert trained(messages[:2]) == [call]


@pytest.mark.parametrize(
    "template",
    [
        "{% for m in messages | reverse %}{{ m.role }}: {{ m.content }}</s>{% endfor %}",
        "{{ messages | map(attribute='content') | join('|') | reverse | urlencode }}",
    ],
)
def test_a_mask_that_cannot_be_told_is_not_guessed(template):
    chat = render_chat(example(), conversation("one", "two", "three", "four"), template=template)
    with pytest.raises(MaskError, match=r"cannot be told.*generation"):
        _ = chat.labels
    assert chat.ids == example().encode(chat.text, add_special_tokens=False).ids
    assert chat.findings[0].name == "mask-unknown"
    assert chat.to_dict()["trained"] is chat.lay_out(chat.encoding, None).labels is None
    assert "mask unknown" in repr(chat)


def test_turns_leave_out_what_the_template_adds():
    chat = render_chat(
        real("SmolLM2-135M-Instruct"),
        conversation("Hi", "Hello", "Bye"),
        add_generation_prompt=True,
    )
    assert [turn.text for turn in chat.turns] == [
        "<|im_start|>user\nHi<|im_end|>\n",
        "<|im_start|>assistant\nHello<|im_end|>\n",
        "<|im_start|>user\nBye<|im_end|>\n",
    ]
    assert chat.token_turns[0] is chat.token_turns[-1] is None
    for turn in chat.turns:
        assert chat.tokenizer.decode(chat.ids[slice(*turn.tokens)], False) == turn.text


@pytest.mark.parametrize("cut", ["left", "right"])
@pytest.mark.parametrize("pad", ["left", "right"])
def test_labels_follow_truncation_and_padding(cut, pad):
    tok = example().with_spec()
    tok.enable_truncation(20, stride=3, direction=cut)
    tok.enable_padding(pad, pad_token="<pad>", length=23)
    chat = render_chat(tok, conversation("a", "b", "c", "d"))
    assert len(chat.ids) > 23
    encoding = tok.encode(chat.text, add_special_tokens=False)
    layout = chat.lay_out(encoding, tok.spec.truncation)

    def laid_out(column, filler):
        kept = column[:20] if cut == "right" else column[-20:]
        return kept + [filler] * 3 if pad == "right" else [filler] * 3 + kept

    assert encoding.ids == laid_out(chat.ids, 0)
    assert layout.labels == laid_out(chat.labels, -100)
    assert layout.turns == laid_out(chat.token_turns, None)

    # The offsets tell, by another route, which of an overflow window's tokens are trained.
    trained = {span for span, flag in zip(chat.encoding.offsets, chat.trained, strict=True) if flag}
    assert encoding.overflowing
    for number, window in enumerate(encoding.overflowing, 1):
        tokens = zip(window.ids, window.offsets, strict=True)
        expected = [id if span in trained else -100 for id, span in tokens]
        assert chat.lay_out(window, tok.spec.truncation, number).labels == expected


def test_later_settings_do_not_change_a_result():
    tok = example().with_spec()
    chat = render_chat(tok, conversation("Hi", "Hello"))
    tok.add_tokens(["Hello"])
    assert chat.ids == example().encode(chat.text, add_special_tokens=False).ids


def test_a_result_pickles():
    chat = render_chat(example(), conversation("Hi", "Hello"))
    assert pickle.loads(pickle.dumps(chat)).to_dict() == chat.to_dict()


def test_more_turns_take_no_more_renderings(monkeypatch):
    calls = []
    render = sandbox.Template.render_tagged
    monkeypatch.setattr(
        sandbox.Template, "render_tagged", lambda *args: calls.append(1) or render(*args)
    )
    counts = []
    for rounds in (3, 30):
        calls.clear()
        messages = [m for n in range(rounds) for m in tool_use({"town": f"t{n}", "days": n})]
        render_chat(example(), messages, variables={"unseen": rounds}).to_dict()
        counts.append(len(calls))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("name", ["SmolLM2-135M-Instruct", "gemma3", "llama2", "bert-base-uncased"])
def test_counting_tokens_finds_the_places_that_offsets_give(name):
    tok = analysis_inputs.real(name).with_spec(post_processors=None)
    specials = [token.content for token in tok.special.values()]
    fragments = [*specials, "assistant", "\n", "\n\n", " ", "yes", "海", "🦀", "1", ".", "<"]
    rng, counted = random.Random(22), 0
    for _ in range(300):
        pieces = rng.choices(fragments, k=12)
        text, cuts = "".join(pieces), sorted(rng.sample(range(13), 3))
        places = [len("".join(pieces[:cut])) for cut in cuts]
        encoding = analysis_inputs.reference(name).encode(text, add_special_tokens=False)
        if (edges := token_edges(tok, text, encoding.ids, places)) is not None:
            counted += 1
            for place, edge in zip(places, edges, strict=True):
                assert all(end <= place for _, end in encoding.offsets[:edge]), (text, place)
                assert all(start >= place for start, _ in encoding.offsets[edge:]), (text, place)
    assert counted > 30
