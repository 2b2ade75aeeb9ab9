"""Parquet, Arrow files and Arrow's objects give the rows that were put in."""

import gzip
import io

import pytest

from tests.data.test_readers import ROWS, read
from tokweb.data import readers
from tokweb.data.errors import DataError

pytestmark = pytest.mark.slow

CALL = {"name": "add", "arguments": {"b": 1.0, "a": [None, "é"]}}
CHATS = [
    {"messages": [{"role": "user", "content": "Hi", "call": None}], "tools": None},
    {"messages": [{"role": "assistant", "content": [{"a": 1}], "call": CALL}], "tools": [{"b": 2}]},
]


def saved(table, format):
    from pyarrow import ipc, parquet

    out = io.BytesIO()
    if format == "parquet":
        parquet.write_table(table, out, row_group_size=2)
    else:
        with getattr(ipc, f"new_{format}")(out, table.schema) as writer:
            writer.write_table(table, max_chunksize=2)
    return out.getvalue()


@pytest.mark.parametrize("format", ["parquet", "file", "stream"])
def test_a_column_that_is_not_read_keeps_its_name(format):
    import pyarrow

    table = pyarrow.Table.from_pylist(ROWS)
    data = saved(table, format)
    expected = {at: {**row, "id": ...} for at, row in enumerate(ROWS, 1)}
    assert read("part-0", data) == read("a.gz", gzip.compress(data)) == expected
    assert read("a", data, field="ID")[2] == {"id": "1", "text": ...}
    for empty in (table.slice(0, 0), pyarrow.table({})):
        assert read("a", saved(empty, format)) == {}


def test_a_file_of_no_bytes_has_no_rows():
    assert read("a.parquet", b"") == read("a.arrow", b"") == {}


def test_json_columns_are_parsed_wherever_they_come_from(tmp_path):
    import pyarrow.dataset
    from datasets import Dataset, Features, Json, List, Value

    call = {"name": Value("string"), "arguments": Json()}
    message = {"role": Value("string"), "content": Json(), "call": call}
    features = Features({"messages": List(message), "tools": List(Json())})
    dataset = Dataset.from_list(CHATS, features=features)
    dataset.to_parquet(tmp_path / "a.parquet")
    dataset.save_to_disk(tmp_path / "saved")
    table = dataset.data.table
    sources = [tmp_path / "a.parquet", *tmp_path.glob("saved/*.arrow"), dataset, table]
    sources += [dataset.with_format("arrow"), dataset.with_format("pandas"), table.to_reader()]
    sources += [pyarrow.dataset.dataset(tmp_path / "a.parquet"), table.to_batches()[0]]
    sources += [dataset.to_iterable_dataset()]
    for rows in sources:
        with readers.opened(rows) as source:
            assert repr([record.row() for record in source.records]) == repr(CHATS), rows


def test_a_cell_of_broken_json_costs_its_row_and_a_map_is_an_object():
    import pyarrow

    cells = pyarrow.array(["{", '"a"'], pyarrow.json_())
    maps = pyarrow.array([[], [("k", 1)]], pyarrow.map_(pyarrow.string(), pyarrow.int8()))
    found = read("a", saved(pyarrow.table({"text": cells, "tools": maps}), "parquet"))
    assert found[1].startswith("bad: it is not JSON")
    assert found[2] == {"text": "a", "tools": {"k": 1}}


def test_damage_in_an_arrow_file_is_named():
    import pyarrow

    table = pyarrow.table({"text": ["one", "two", "three", "four"]})
    data = saved(table, "stream")
    offsets = b"\0\0\0\0\5\0\0\0\x09\0\0\0"
    for damaged in (data[:-20], data.replace(offsets, b"\0\0\0\0\5\0\0\x70\x09\0\0\0")):
        *whole, last = read("a.arrow", damaged).values()
        assert whole == [{"text": "one"}, {"text": "two"}]
        assert last.startswith("bad: the Arrow file is damaged")
    with pytest.raises(DataError, match="cannot be read as Arrow"):
        read("a.arrow", saved(table, "file")[:-20])
