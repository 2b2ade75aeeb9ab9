import json
import pickle

import pytest

import tokweb
from tests.support import analysis_inputs, documents, texts
from tokweb.data import parts as part_module
from tokweb.data.errors import DataError, FieldError
from tokweb.errors import SettingError

LETTERS = "abcdefgh \n"


def letters(model=None, **parts):
    """One token for each character of `LETTERS`, and `?` for any other."""
    added = [documents.added(token, special=True) for token in ("<s>", "</s>", "<pad>")]
    model = model or documents.characters(LETTERS)
    return tokweb.Tokenizer.from_str(json.dumps({"model": model, "added_tokens": added, **parts}))


def found(report):
    return {name: finding.rows for name, finding in report.findings.items()}


@pytest.mark.parametrize("name", ["gpt2", "bert-base-uncased", "t5-small", "llama2"])
def test_counts_and_cuts_equal_the_reference_s(name):
    rows = [*texts.multilingual().split("\n")[::8], *texts.hard_strings(80, seed=5)]
    reference = analysis_inputs.reference(name)
    sizes = [len(encoding) for encoding in reference.encode_batch(rows)]
    report = tokweb.audit(analysis_inputs.real(name), rows, max_length=40, add_eos=False)
    assert (report.rows, report.tokens) == (len(rows), sum(sizes))
    assert dict(report.lengths) == {size: sizes.count(size) for size in sizes}
    too_long = [number for number, size in enumerate(sizes, 1) if size > 40]
    assert report.findings["too long"].count == len(too_long)
    assert report.findings["too long"].rows == too_long[:20]
    reference.enable_truncation(40)
    try:
        kept = sum(map(len, reference.encode_batch(rows)))
    finally:
        reference.no_truncation()
    assert report.lengths.cut(40) == (len(too_long), sum(sizes) - kept)


def test_the_file_s_own_truncation_and_padding_are_neither_used_nor_changed():
    tok = analysis_inputs.real("all-MiniLM-L6-v2")
    assert dict(tokweb.audit(tok, ["a", "a " * 300]).lengths) == {3: 1, 302: 1}
    assert len(tok.encode("a")) == 128


def test_each_fault_of_a_text_is_found_in_its_row():
    rows = ["fine", "", " \n", None, "<s>twice", "a" + " b" * 20 + "</s>", 12, "\ud800"]
    report = tokweb.audit(analysis_inputs.real("llama2"), rows, max_length=10)
    assert found(report) == {
        "unreadable row": [7, 8],
        "end token lost": [6],
        "doubled bos": [5],
        "typed special token": [5],
        "too long": [6],
        "empty": [2, 3, 4],
    }
    assert report.rows == 6


def test_truncation_keeps_the_eos_that_a_template_adds():
    report = tokweb.audit(analysis_inputs.real("t5-small"), ["word " * 20], max_length=8)
    assert found(report) == {"too long": [1]}


def test_unknown_tokens_are_counted_but_not_one_that_is_typed():
    report = tokweb.audit(analysis_inputs.real("bert-base-uncased"), ["a [UNK]", "a 😀 b 🦀"])
    assert found(report) == {"typed special token": [1], "unknown tokens": [2]}
    assert report.unknown_tokens == 2
    assert report.findings["unknown tokens"].examples[0].detail == "no token spells '😀'"


def test_text_that_is_dropped_for_want_of_an_unknown_token_is_found():
    report = tokweb.audit(letters(documents.bpe("abc")), ["abc<s>", "axbyy"], add_eos=False)
    assert (report.tokens, report.unknown_tokens) == (6, 3)
    assert report.findings["unknown tokens"].examples == [(None, 2, "no token spells 'x'")]


def test_a_byte_that_a_byte_level_vocabulary_lacks_is_found():
    name = "SmolLM2-135M-Instruct"
    assert analysis_inputs.reference(name).encode("\x04").ids == []
    report = tokweb.audit(analysis_inputs.real(name), ["海鸥 😀", "a\x04b"])
    assert (found(report), report.unknown_tokens) == ({"unknown tokens": [2]}, 1)


def test_a_tokenizer_that_drops_text_does_not_look_best():
    both = tokweb.audit(
        {"whole": letters(), "lossy": letters(documents.bpe("a"))}, ["abc", "a"], add_eos=False
    )
    assert [(r.tokens, r.unknown_tokens) for r in both.values()] == [(4, 0), (2, 2)]
    assert "lossy loses text (unknown tokens)" in repr(both)
    assert ["Unknown", "tokens", "0", "2"] in [line.split() for line in repr(both).splitlines()]
    assert (both + both).to_dict()["tokenizers"]["lossy"]["unknown_tokens"] == 4


def test_bytes_per_token_are_by_each_row_s_main_script():
    rows = {"Latin": "déjà vu", "Cyrillic": "привет, my мир", "Han": "海鸥飞", "Japanese": "海の鳥"}
    rows["No letters"] = "1 + 2"
    reference = analysis_inputs.reference("llama2")
    report = tokweb.audit(analysis_inputs.real("llama2"), rows.values())
    assert report.scripts == {
        script: (1, len(text.encode()), len(reference.encode(text, add_special_tokens=False)))
        for script, text in rows.items()
    }


@pytest.mark.parametrize(
    ("row", "tokens", "trained"),
    [
        ({" TEXT ": "abc", "id": 3}, 3, 3),
        ({"Prompt": "ab ", "Completion": "cd"}, 5, 2),
        ({"instruction": "a", "input": "b", "output": "cd", "text": "not this"}, 8, 2),
        ({"instruction": "a", "input": "", "output": "cd"}, 5, 2),
        ({"prompt": "ab", "chosen": "c", "rejected": "de"}, 7, 3),
        ({"question": "ab", "chosen": "c", "rejected": "de"}, 7, 3),
        ({"instruction": "ab", "input": "", "chosen": "c", "rejected": "de"}, 7, 3),
        ({"chosen": "c", "rejected": "de"}, 3, 3),
        ({"input_ids": [1, 2, 3], "labels": [-100, 2, 3]}, 3, 2),
        ({"input_ids": "[1, 2, 3]", "labels": 1}, 3, 3),
        ({"input_ids": [1, 2, 3], "attention_mask": [1, 1, 0]}, 3, 2),
        ({"text": "abc", "messages": None, "input_ids": None}, 3, 3),
        ([1, 2], 2, 2),
    ],
)
def test_a_row_is_told_by_its_fields(row, tokens, trained):
    report = tokweb.audit(letters(), [row], add_eos=False)
    assert (report.rows, report.tokens, report.trained_tokens) == (1, tokens, trained)
    assert not report.findings


def test_a_prompt_that_fills_the_length_leaves_nothing_to_train_on():
    rows = [
        {"prompt": "a" * size, "completion": end} for size, end in [(3, "b"), (4, "b"), (2, "")]
    ]
    report = tokweb.audit(letters(), rows, max_length=4, add_eos=False)
    assert found(report) == {"nothing to train on": [2, 3], "too long": [2], "empty answer": [3]}


def test_ready_ids_are_checked_against_their_labels():
    bos, eos, pad = map(letters().token_to_id, ("<s>", "</s>", "<pad>"))
    rows = [
        ([bos, 1, eos], [-100, 1, eos]),
        ([1, 2, 3], [1, 2]),
        ([1, 2, 3], [2, 3, -100]),
        ([1, 2, 3], [1, 5, 3]),
        ([1, 2, 3], [-100] * 3),
        ([bos, bos, 1], None),
        ([1, 2, 3, eos, pad], None),
        ([1, 2, eos, pad, pad], None),
        ([1, 0, 999], None),
        ([], []),
        ([1.5], None),
    ]
    rows = [{"input_ids": ids, "labels": labels} for ids, labels in rows]
    report = tokweb.audit(letters(), rows, max_length=3)
    assert found(report) == {
        "unreadable row": [11],
        "nothing to train on": [5],
        "labels misaligned": [2, 3, 4],
        "end token lost": [7],
        "doubled bos": [6],
        "unknown tokens": [9],
        "too long": [7, 8],
        "empty": [10],
    }
    assert [example.detail for example in report.findings["labels misaligned"].examples] == [
        "it has 3 ids and 2 labels",
        "the labels are shifted by one already",
        "labels[1] is 5, and input_ids[1] is 2",
    ]


def test_rows_of_no_known_shape_ask_for_a_field():
    rows = [{"id": 1, "Body": "abc"}, {"id": 2}]
    for field in (None, "bdy"):
        with pytest.raises(FieldError, match="only 'id', 'Body': name the one") as raised:
            tokweb.audit(letters(), rows, field=field)
        assert raised.value.fields == ["id", "Body"]
    report = tokweb.audit(letters(), rows, field="body")
    assert (report.tokens, found(report)) == (4, {"unreadable row": [2]})


def test_conversations_need_a_template():
    with pytest.raises(DataError, match="has no chat template"):
        tokweb.audit(letters(), [{"messages": [{"role": "user", "content": "a"}]}])


def test_reports_add_up_to_the_report_of_the_whole(monkeypatch):
    rows = [12 if at % 9 == 0 else "abx"[: at % 4] * (at % 7) for at in range(200)]
    whole = tokweb.audit(letters(), rows, max_length=6)
    parts = [tokweb.audit(letters(), rows[at : at + 7], max_length=6) for at in range(0, 200, 7)]
    before = parts[0].to_dict()
    assert sum(parts) == whole == parts[0] + pickle.loads(pickle.dumps(sum(parts[1:])))
    assert parts[0].to_dict() == before
    monkeypatch.setattr(part_module, "_ROW_COST", 100_000)
    assert tokweb.audit(letters(), iter(rows), max_length=6) == whole
    with pytest.raises(SettingError, match="different maximum lengths"):
        whole + tokweb.audit(letters(), [])


def test_a_path_and_an_open_file_are_read_as_files(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text('{"text": "ab"}\n\n{"text": ""}\n')
    with path.open() as text, path.open("rb") as binary:
        for rows in (path, str(path), text, binary):
            report = tokweb.audit(letters(), rows)
            assert (report.tokens, found(report)) == (4, {"empty": [3]})
        assert not text.closed
    assert found(report + report) == {"empty": [3, 3]}


@pytest.mark.slow
def test_tables_in_memory_give_the_same_report_as_a_list():
    import datasets
    import pyarrow

    rows = [{"text": "abc", "input_ids": None}, {"text": None, "input_ids": [1, 2]}]
    rows.append({"text": None, "input_ids": None})
    table, data_set = pyarrow.Table.from_pylist(rows), datasets.Dataset.from_list(rows)
    expected = tokweb.audit(letters(), rows)
    assert (expected.tokens, found(expected)) == (7, {"empty": [3]})
    for each in (table, table.to_pandas(), data_set, data_set.to_iterable_dataset()):
        assert tokweb.audit(letters(), each) == expected
    with pytest.raises(TypeError, match=r"rows\['train'\]"):
        tokweb.audit(letters(), datasets.DatasetDict(train=data_set))


def test_a_report_prints_and_draws_its_user_s_text_as_text():
    report = tokweb.audit(
        letters(), [{"<i>\x1b": "a"}, {"text": "a"}, "abc" * 9], max_length=9, add_eos=False
    )
    assert repr(report).startswith("2 rows, 28 tokens, 1 trained (3.6%)\n")
    assert "drops 1 row (50.0%) and loses 27 tokens (96.4%)" in repr(report)
    cut = tokweb.audit(letters(), ["a", "abc" * 9], max_length=9, too_long="cut", add_eos=False)
    assert "cuts 1 row (50.0%) and loses 18 tokens (64.3%)" in repr(cut)
    assert "\x1b" not in repr(report)
    assert "&lt;i&gt;" in report._repr_html_()
    assert "<i>" not in tokweb.audit({"<i>": letters()}, ["x"])._repr_html_()
    nothing = tokweb.audit(letters(), [])
    assert (nothing.to_dict()["rows"], "No findings" in nothing._repr_html_()) == (0, True)


def test_a_list_of_files_is_not_silently_taken_for_texts():
    with pytest.warns(UserWarning, match="names of files"):
        tokweb.audit(letters(), [__file__])


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ({"input_ids": "[  1 200]"}, "NumPy array"),
        ({"messages": "[{'role': 'user'}\n {'role': 'assistant'}]"}, "NumPy array"),
        ({"input_ids": {"0": [1, 2]}}, 'orient="records"'),
    ],
)
def test_a_list_that_pandas_saved_badly_says_how_to_save_it(row, advice):
    assert advice in tokweb.audit(letters(), [row]).findings["unreadable row"].examples[0].detail
