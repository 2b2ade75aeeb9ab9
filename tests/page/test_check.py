"""Check my ids in Text mode. The other runtime is `tokenizers`, set up wrongly."""

import json

import pytest
import tokenizers

from tests.page.client import BERT, Client, causes, checked
from tests.support.analysis_inputs import reference
from tokweb.page.tabs.check.lines import MOST_LINES, MOST_SEARCHES

LINES = ["Hi", "Hello world", "Café"]


def groups(verdict):
    return [(d["lines"], [name for name, _ in d["causes"]]) for d in verdict["differences"]]


def batch_of(lines, name=BERT, **settings):
    return Client(name, "\n".join(lines), batch=True, **settings)


@pytest.mark.parametrize("column", [[None, 0, None], [[None, 0, None]], (0, 1, 2)])
def test_a_column_that_the_page_lacks_is_named_however_it_starts(column):
    pasted = {"input_ids": reference(BERT).encode("Hi").ids, "word_ids": column, "length": 3}
    verdict = checked(Client(BERT, "Hi"), pasted)
    assert verdict["kind"] == "partly checked"
    assert verdict["unchecked"] == ["Not checked: word_ids. The page has no such column."]


def test_lines_that_are_split_otherwise_share_one_cause():
    lines = ["[CLS] h ##i [SEP]", "[CLS] hell ##o world [SEP]", "[CLS] cafe [SEP]"]
    rows = [list(map(reference(BERT).token_to_id, line.split())) for line in lines]
    verdict = checked(batch_of(LINES), rows)
    assert groups(verdict) == [("lines 1, 2", ["split otherwise"])]
    assert not any(note.startswith("Confirmed") for note in verdict["differences"][0]["notes"])


def test_each_line_gets_causes_that_the_other_lines_bear_out():
    theirs = tokenizers.Tokenizer.from_str(reference(BERT).to_str())
    theirs.normalizer = tokenizers.normalizers.BertNormalizer(strip_accents=False)
    theirs.enable_padding()
    rows = [encoding.ids for encoding in theirs.encode_batch(LINES)]
    assert rows == [[101, 7632, 102, 0], [101, 7592, 2088, 102], [101, 100, 102, 0]]
    verdict = checked(batch_of(LINES), rows)
    assert verdict["summary"] == "The ids differ on 2 of 3 lines."
    assert groups(verdict) == [("line 1", ["padding"]), ("line 3", ["accents kept", "padding"])]
    assert verdict["differences"][0]["notes"][0].startswith("Confirmed for line 1 only")


def test_a_line_with_no_known_cause_is_not_covered_by_another_s():
    verdict = checked(batch_of(LINES), [[101, 7632, 102, 0], [101, 7592, 2088, 102], [101, 9, 102]])
    assert groups(verdict) == [("line 1", ["padding"]), ("line 3", [])]


@pytest.mark.parametrize(
    ("name", "rows"),
    [("gpt2", [[5303], [15496]]), (BERT, [[7632], [101, 7592, 102]])],
    ids=["lowercased", "no template"],
)
def test_a_cause_that_another_line_speaks_against_is_not_confirmed(name, rows):
    (difference,) = checked(batch_of(["Hi", "Hello"], name), rows)["differences"]
    (note,) = difference["notes"]
    assert note.startswith("For line 1,") and note.endswith("not done to line 2.")


def test_lines_past_the_limits_are_said_to_be_left():
    lines = [f"Line {number}" for number in range(MOST_LINES + 1)]
    client = batch_of(lines, "gpt2")
    verdict = checked(client, [reference("gpt2").encode(line.lower()).ids for line in lines])
    ((_, names),) = groups(verdict)
    assert names == ["lowercased"]
    assert verdict["unchecked"] == [f"No cause was sought for line {MOST_LINES + 1}."]
    verdict = checked(batch_of(lines[: MOST_SEARCHES + 1], "gpt2"), [[9]] * (MOST_SEARCHES + 1))
    assert verdict["unchecked"] == [f"No cause was sought for line {MOST_SEARCHES + 1}."]


def test_there_must_be_a_row_for_each_line():
    refusal = batch_of(LINES).reply("check.verdict", ids="1 2")["error"]["message"]
    assert refusal == "That is 1 row of ids for 3 texts. Paste a bracketed row for each line."
    records = '{"input_ids": [101, 7632, 102]}\n{"input_ids": [101, 102]}'
    assert "error" in Client(BERT, "Hi").reply("check.verdict", ids=records)


def test_an_empty_list_gets_an_answer():
    assert checked(Client(BERT, "Hi"), " ") is None
    (difference,) = checked(Client(BERT, "Hi"), "[]")["differences"]
    assert [difference["first"][side]["count"] for side in ("here", "pasted")] == [3, 0]
    assert checked(Client("gpt2", ""), "[]")["kind"] == "same"


def test_ids_that_no_vocabulary_holds_are_counted():
    (difference,) = checked(Client(BERT, "a"), "101, 99999, -5, 102")["differences"]
    assert (difference["first"]["index"], difference["causes"]) == (1, [])
    assert difference["notes"][-1].startswith("This vocabulary lacks 2 ids")


@pytest.fixture(scope="module")
def padded_pairs():
    """The page, and the columns that a collator would make of the same pairs."""
    theirs = tokenizers.Tokenizer.from_str(reference(BERT).to_str())
    theirs.enable_padding()
    rows = theirs.encode_batch([(line, "yes") for line in LINES])
    columns = {
        "input_ids": [row.ids for row in rows],
        "token_type_ids": [row.type_ids for row in rows],
        "attention_mask": [row.attention_mask for row in rows],
        "special_tokens_mask": [row.special_tokens_mask for row in rows],
        "offset_mapping": [row.offsets for row in rows],
        "labels": [[id or -100 for id in row.ids] for row in rows],
    }
    return batch_of(LINES, pair="yes", pad_longest=True, pad_token="[PAD]"), columns


def test_right_columns_are_the_same_however_they_are_printed(padded_pairs):
    client, columns = padded_pairs
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    download = client.ask("export.result").decode()
    for pasted in (columns, json.dumps(columns), records, download):
        assert checked(client, pasted)["kind"] == "same"
    assert checked(client, columns)["summary"] == (
        f"As on this page: 18 ids, {', '.join(list(columns)[1:])}."
    )


@pytest.mark.parametrize(
    "name", ["token_type_ids", "attention_mask", "special_tokens_mask", "offset_mapping", "labels"]
)
def test_one_wrong_value_in_any_column_is_found(padded_pairs, name):
    client, columns = padded_pairs
    wrong = json.loads(json.dumps(columns))
    wrong[name][2][5] = {"offset_mapping": [1, 2], "labels": 0}.get(name, 7)
    verdict = checked(client, wrong)
    found = [(d["column"], d["lines"], d["first"]["index"]) for d in verdict["differences"]]
    assert (verdict["kind"], found) == ("different", [(name, "line 3", 5)])


@pytest.mark.parametrize(
    "column",
    [
        {"labels": 1},
        {"labels": [101, 2748, 102]},
        {"labels": [-100, 7632, 102]},
        {"assistant_masks": [0, 1, 1]},
        {"position_ids": [0, 1, 2]},
        {"token_ids": [5]},
        {"attention_mask": "[1, ..., 1]"},
    ],
    ids=str,
)
def test_what_cannot_be_checked_is_named_and_is_not_called_the_same(column):
    verdict = checked(Client(BERT, "Hi"), {"input_ids": [101, 7632, 102], "text": "[1]", **column})
    assert verdict["kind"] == "partly checked"
    ((name,), (note,)) = column, verdict["unchecked"]
    assert note.startswith(f"Not checked: {name}.")


def test_a_language_model_s_labels_may_be_shifted():
    pasted = {"input_ids": [101, 7632, 102], "labels": [7632, 102, -100]}
    assert list(causes(Client(BERT, "Hi"), pasted)) == ["shifted labels"]
