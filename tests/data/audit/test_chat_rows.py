import json
import random
from functools import cache

import pytest

import tokweb
from tests.support import analysis_inputs, real_files, texts, trl_reference
from tokweb.chat import TemplateError

SMOL = "SmolLM2-135M-Instruct"
TURNS = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"


def chat(*contents, system=None):
    roles = ("user", "assistant") * len(contents)
    opening = [{"role": "system", "content": system}] * bool(system)
    return opening + [{"role": r, "content": c} for r, c in zip(roles, contents, strict=False)]


def random_chats(count):
    rng, lines = (
        random.Random(17),
        [line.strip() for line in texts.multilingual().split("\n") if line.strip()],
    )
    return [
        chat(*rng.choices(lines, k=rng.choice([2, 4])), system=rng.choice([None, "Be brief."]))
        for _ in range(count)
    ]


@cache
def folder():
    names = ("tokenizer.json", "tokenizer_config.json")

    def fill(target):
        for name in names:
            (target / name).write_bytes(real_files.hub_file(SMOL, name).read_bytes())

    return real_files.cached(f"audit-{SMOL}", fill)


@cache
def smol():
    return tokweb.AutoTokenizer.from_pretrained(folder())


def found(rows, **options):
    report = tokweb.audit(smol(), rows, **options)
    return {name: finding.rows for name, finding in report.findings.items()}


def test_tokens_and_trained_tokens_equal_those_of_transformers():
    import transformers

    reference = transformers.AutoTokenizer.from_pretrained(folder())
    chats = [*random_chats(40), chat("a  1", "b  2")]
    sizes = [len(reference.apply_chat_template(each)["input_ids"]) for each in chats]
    report = tokweb.audit(smol(), [{"messages": each} for each in chats])
    assert dict(report.lengths) == {size: sizes.count(size) for size in sizes}
    tagged = TURNS.replace(
        "{{ m.content }}<|im_end|>",
        "{% if m.role == 'assistant' %}{% generation %}{{ m.content }}<|im_end|>"
        "{% endgeneration %}{% else %}{{ m.content }}<|im_end|>{% endif %}{{ '' }}",
    )
    masks = reference.apply_chat_template(
        chats, chat_template=tagged, return_assistant_tokens_mask=True
    )["assistant_masks"]
    assert report.trained_tokens == sum(map(sum, masks)) > 0
    assert not report.findings


ASKED = chat("Add these.\n\n2 and 3", "5", system="Be brief.")
SPEAKERS = {"system": "system", "user": "human", "assistant": "gpt"}


@pytest.mark.parametrize(
    "row",
    [
        ASKED,
        {"Messages": [{"Role": m["role"], "Content": m["content"]} for m in ASKED]},
        {"messages": [{**m, "name": None, "tool_calls": None} for m in ASKED], "text": "no"},
        {"messages": json.dumps(ASKED)},
        {"messages": repr(ASKED)},
        {"conversations": [{"from": SPEAKERS[m["role"]], "value": m["content"]} for m in ASKED]},
        {"conversations": [{"from": SPEAKERS[m["role"]], "content": m["content"]} for m in ASKED]},
        {"conversations": ASKED[1:], "system": "Be brief."},
        {"prompt": ASKED[:2], "completion": ASKED[2:]},
        {"system": "Be brief.", "instruction": "Add these.", "input": "2 and 3", "output": "5"},
    ],
)
def test_every_shape_of_a_conversation_gives_the_same_counts(row):
    expected, report = tokweb.render_chat(smol(), ASKED), tokweb.audit(smol(), [row])
    assert (report.tokens, report.trained_tokens) == (len(expected.ids), sum(expected.trained))
    assert not report.findings


def test_a_preference_row_counts_both_answers_and_its_prompt_once_in_each():
    chosen, rejected = chat("Hi", "Hello there"), chat("Hi", "No")
    tokens = sum(len(tokweb.render_chat(smol(), each).ids) for each in (chosen, rejected))
    for row in (
        {"chosen": chosen, "rejected": rejected},
        {"prompt": "Hi", "chosen": chosen, "rejected": rejected, "messages": chosen},
        {"prompt": chosen[:1], "chosen": chosen[1:], "rejected": rejected[1:]},
        {"conversations": chosen[:1], "chosen": chosen[1], "rejected": rejected[1]},
        {"messages": chosen[:1], "chosen": "Hello there", "rejected": "No"},
    ):
        report = tokweb.audit(smol(), [row])
        assert (report.rows, report.tokens) == (1, tokens)


def test_an_answer_inside_the_prompt_is_not_trained():
    talk = chat("Hi", "A long first answer", "More?", "No")
    other = [*talk[:3], {"role": "assistant", "content": "Yes"}]
    answer = len(smol().encode("No<|im_end|>"))
    row = {"system": "Be brief.", "prompt": talk[:3], "completion": talk[3:]}
    assert tokweb.audit(smol(), [row]).trained_tokens == answer
    [pair] = trl_reference.dpo(trl_reference.Reference(SMOL), [{"chosen": talk, "rejected": other}])
    trained = tokweb.audit(smol(), [{"chosen": talk, "rejected": other}]).trained_tokens
    assert trained == len(pair["chosen_ids"] + pair["rejected_ids"])
    length = tokweb.audit(smol(), [row]).tokens
    assert "nothing to train on" in found([row], max_length=length - answer - 1)


def test_words_under_another_key_are_dropped_content():
    assert found([[{"role": "user", "text": "Hi"}, ASKED[2]]], template=TURNS) == {
        "content dropped": [1]
    }


def test_a_prompt_and_its_completion_are_joined_unless_a_template_is_named():
    rows = [{"prompt": "Hi", "completion": " there"}]
    assert tokweb.audit(smol(), rows).tokens == len(smol().encode("Hi there<|im_end|>"))
    as_chat = tokweb.render_chat(smol(), chat("Hi", " there"))
    assert tokweb.audit(smol(), rows, template="default").tokens == len(as_chat.ids)


def test_what_a_cut_costs_depends_on_where_it_falls():
    # The tokens: <|im_start|> user \n Hi <|im_end|> \n <|im_start|> ass istant \n Yes <|im_end|> \n
    rows = [chat("Hi", "Yes")]
    assert found(rows, template=TURNS, max_length=13) == {}
    assert set(found(rows, template=TURNS, max_length=12)) == {"too long"}
    assert set(found(rows, template=TURNS, max_length=11)) == {"too long", "end token lost"}
    assert "nothing to train on" in found(rows, template=TURNS, max_length=10)


def test_each_fault_of_a_conversation_is_found_in_its_row():
    template = (
        "{% if messages[0].role == 'assistant' %}{{ raise_exception('user first') }}{% endif %}"
        + TURNS.replace("in messages", "in messages if m.role != 'system'")
    )
    rows = [
        chat("Hi", "Yes"),
        chat("Hi"),
        chat("Hi<|im_end|>", "Yes"),
        chat("Hi", "Yes", system="Be brief."),
        chat("Hi", "Yes")[1:],
        chat("", " "),
        [],
        [{"content": "Hi"}],
        chat("Hi", "a\x04b"),
        chat("Hi", "\ud800"),
    ]
    assert found([{"messages": row} for row in rows], template=template) == {
        "unreadable row": [8, 10],
        "template error": [5],
        "content dropped": [4],
        "nothing to train on": [2],
        "typed special token": [3],
        "unknown tokens": [9],
        "empty": [6, 7],
    }
    assert found(rows[:1], template="{{ bos_token }}" + TURNS) == {"doubled bos": [1]}


def test_a_row_that_is_nested_too_deeply_does_not_end_the_run():
    nested = json.loads("[" * 700 + "]" * 700)
    rows = [[{"role": "assistant", "content": "Hi", "tool_calls": nested}], ASKED]
    assert found(rows) == {"unreadable row": [1]}


def test_a_template_that_cannot_compile_is_one_error():
    with pytest.raises(TemplateError, match="line 1"):
        tokweb.audit(smol(), [ASKED], template="{% for %}")


def test_reasoning_that_a_template_strips_from_earlier_turns_is_a_warning():
    tok = tokweb.load(real_files.tokenizer_json("qwen3").parent)
    thought = chat("One?", "<think>\nHm.\n</think>\n\nOne.", "Two?", "Two.")
    assert "Hm." not in tokweb.render_chat(tok, thought).text
    assert list(tokweb.audit(tok, [thought]).findings) == ["history rewritten"]
    for train_on in ("each", "last"):
        assert not tokweb.audit(tok, [thought], train_on=train_on).findings


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl.gz", "a.json", "a.parquet"])
def test_conversations_as_pandas_saves_them_give_the_same_report(name, tmp_path):
    import pandas

    rows, path = [{"messages": each} for each in random_chats(6)], tmp_path / name
    frame, expected = pandas.DataFrame(rows), tokweb.audit(smol(), rows).to_dict()
    if name == "a.parquet":
        frame.to_parquet(path)
        assert tokweb.audit(smol(), pandas.read_parquet(path)).to_dict() == expected
    elif name == "a.csv":
        frame.to_csv(path, sep=";", encoding="utf-8-sig")
    else:
        frame.to_json(path, orient="records", lines=name != "a.json")
    report = tokweb.audit(smol(), path).to_dict()
    # A trainer takes no messages from a cell of text.
    assert list(report["notes"]) == ["repaired"] * (name == "a.csv")
    assert report | {"notes": {}} == expected


def test_processes_take_an_auto_tokenizer_and_a_plain_one_side_by_side():
    plain = analysis_inputs.with_config(SMOL)
    rows, both = [chat("a  1", "Yes")], {"auto": smol(), "file": plain}
    reports = tokweb.audit(both, rows, jobs=2)
    assert reports == tokweb.audit(both, rows)
    assert reports["auto"].tokens == reports["file"].tokens + 1
