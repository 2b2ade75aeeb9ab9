import pytest

from tokweb.display.pasted_ids import divide, parse_rows, rows_in
from tokweb.errors import DecodeError


@pytest.mark.parametrize(
    "text",
    [
        "101, 7592",
        " 101\n7592\r\n",
        "101;7592,",
        "[ 101 7592]",
        "(101, 7592)",
        "tensor([[ 101, 7592]])",
        "tensor([ 101, 7592], device='cuda:0', dtype=torch.int32)",
        "tensor([1.0100e+02, 7.5920e+03], grad_fn=<MulBackward0>)",
        "array([ 101., 7592.], shape=(2,), dtype=float32)",
        "[np.int64(101), np.int64(7592)]",
        "<tf.Tensor: shape=(1, 2), dtype=int32, numpy=array([[ 101, 7592]], dtype=int32)>",
        "Array([ 101, 7592], dtype=int32)",
        "BigInt64Array(2) [101n, 7592n]",
        "(2) [101, 7592]",
        "vec![101, 7592]",
        "{101L, 7592L}",
        '["101", "7592"]',
        '{"tokens": [101, 7592]}',
        '{"count": 2, "max_model_len": 512, "tokens": [101, 7592], "token_strs": null}',
        '{"tokens": [{"id": 101, "piece": "[CLS]"}, {"id": 7592, "piece": [104, 105]}]}',
        "prompt_token_ids=[101, 7592]",
        "Out(prompt='a', prompt_token_ids=[101, 7592], outputs=[Completion(token_ids=[5])])",
        '{"prompt_token_ids": null, "token_ids": [101, 7592]}',
        "ids = [101, 7592]",
        "{'input_ids': [101, 7592], 'token_type_ids': [0, 0], 'attention_mask': [1, 1]}",
        "{'attention_mask': tensor([[1, 1]]), 'input_ids': tensor([[101, 7592]], device='cuda:0')}",
        '{"tokens": ["a", "b"], "ids": [101, 7592], "type_ids": [0, 0]}',
    ],
)
def test_usual_spellings(text):
    assert parse_rows(text) == [[101, 7592]]


def test_rows_stay_apart_even_if_empty():
    assert parse_rows("[[1, 2],\n [3, -100]]") == [[1, 2], [3, -100]]
    assert parse_rows("[]\n[1]\n[]") == parse_rows("[[], [1], []]") == [[], [1], []]
    assert (parse_rows(" [] "), parse_rows(" ")) == ([[]], [])


@pytest.mark.parametrize(
    "text",
    [
        "{'input_ids': [[1, 2], [3]], 'labels': [[-100, 2], [3]]}",
        "[{'input_ids': [1, 2], 'labels': [-100, 2]}, {'labels': [3], 'input_ids': [3]}]",
        '{"input_ids": [1, 2], "labels": [-100, 2]}\n{"input_ids": [3], "labels": [3]}',
        "{'inputs': {'input_ids': [[1, 2], [3]]}, 'labels': [[-100, 2], [3]]}",
        "tensor([[1, 2], [3]])\nlabels: [[-100, 2], [3]]",
        "input_ids: [[1, 2], [3]]\nLabels: tensor([[-100, 2], [3]], device='cuda:0')",
        "{'input_ids': <tf.Tensor: shape=(2,), numpy=array([[1, 2], [3]])>, 'mask': None,"
        " 'labels': [[-100, 2], [3]]}",
    ],
)
def test_every_record_and_every_column_is_read(text):
    paste = divide(text)
    assert rows_in(paste.ids) == [[1, 2], [3]]
    assert {name: rows_in(v) for name, v in paste.others.items()} == {"labels": [[-100, 2], [3]]}


def test_fields_in_strings_and_in_overflow_windows_are_passed_over():
    assert parse_rows('{"text": "ids: [9] }", "ids": [1], "overflowing": [{"ids": [2]}]}') == [[1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tensor([1, 2, ..., 9])", "gap"),
        ("1, 2.5", "“2.5” is not an id"),
        ("1 two 3", "“two” is not an id"),
        ("1-2", "“1-2” is not an id"),
        ("٣", "not an id"),
        ("9" * 5000, "not an id"),
        ("a." * 100_000, "not an id"),
        ("ids = " + "a" * 100_000, "not an id"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_ids_is_refused(text, cause):
    with pytest.raises(DecodeError, match=cause):
        parse_rows(text)
