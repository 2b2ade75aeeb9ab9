import csv
import gzip
import io
import json
import re

import pytest

from tokweb.data import readers
from tokweb.data.errors import BadRow, DataError
from tokweb.data.readers import json_array, records
from tokweb.errors import SettingError

TEXTS = ["plain", 'a, "quoted"; one\tand | more', "two\nlines", "naïve 海鸥 \u2028 😀", "text"]
ROWS = [{"id": str(at), "text": text} for at, text in enumerate(TEXTS)]


def read(name, data, **options):
    """Each row by its number; a bad one is its message."""
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    found = {}
    for record in readers.read_file(file, name, **options).records:
        try:
            found[record.number] = record.row()
        except BadRow as error:
            found[record.number] = f"bad: {error}"
    return found


def table(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([list(rows[0]), *(row.values() for row in rows)])
    return out.getvalue()


def lines(rows=ROWS, end="\n"):
    return "".join(json.dumps(row, ensure_ascii=False) + end for row in rows)


SAVED = {
    "a.jsonl": lines(),
    "CRLF.JSONL": "\ufeff" + lines(end="\r\n") + "\r\n",
    "lines.json": lines().rstrip(),
    "no ending": lines(),
    "array.json": json.dumps(ROWS),
    "array.jsonl": "\ufeff\n" + json.dumps(ROWS, indent=2) + "\n",
    "row-on-each-line.json": "[" + ",\n".join(map(json.dumps, ROWS)) + "]",
    "from-jq.jsonl": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "a.csv": table(),
    "a.tsv": table(delimiter="\t"),
    "tabs.csv": table(delimiter="\t", lineterminator="\n"),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "typed.csv": re.sub(r"(?m)^(\w\w?),", r"\1, ", table()),
    "excel.csv": "\ufeff" + table(delimiter=";"),
    "hint.csv": "sep=;\r\n" + table(delimiter=";"),
    "title.csv": "Export of May, final;\r\n;\r\n" + table(delimiter=";"),
    "bare title.csv": "My data\n\n" + table(),
    "blank rows.csv": table().replace("\r\n", "\r\n,\r\n\r\n"),
    "empty columns.csv": table().replace("\r\n", ",,\r\n"),
    "joined.csv": table(ROWS[:2]) + "\ufeff" + table(ROWS[2:]),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("zipped", [False, True])
def test_every_way_of_saving_gives_the_same_rows(name, zipped):
    data = SAVED[name].encode()
    found = read(name + ".gz", gzip.compress(data)) if zipped else read(name, data)
    assert found == dict(enumerate(ROWS, 1))


@pytest.mark.parametrize("name", ["CRLF.JSONL", "array.json", "array.jsonl", "a.csv"])
def test_rows_do_not_depend_on_where_the_reads_end(name, monkeypatch):
    for size in range(8, 120):
        monkeypatch.setattr(readers, "_HEAD_SIZE", size)
        monkeypatch.setattr(json_array, "_READ_SIZE", size % 7 + 1)
        assert read(name, SAVED[name]) == dict(enumerate(ROWS, 1))


def test_a_row_has_the_number_of_its_line():
    found = read("a.jsonl", '{"text": "a"}\n\n{"text": \n  \n"bare"\n' + "[" * 100_000)
    assert found == {
        1: {"text": "a"},
        3: "bad: it is not JSON: Expecting value at character 10",
        5: "bare",
        6: "bad: it is nested too deeply",
    }
    assert read("a.txt", ' one \r\n\r\n{"two": 2}') == {1: " one ", 3: '{"two": 2}'}


@pytest.mark.parametrize("start", ["{", '{"messages": [', '{"messages": [{', '{"te'])
def test_a_first_line_that_is_cut_off_does_not_take_the_others_with_it(start):
    first, *others = read("a.jsonl", f"{start}\n{lines()}").values()
    assert (first[:19], others) == ("bad: it is not JSON", ROWS)


def test_lines_that_are_lists_are_rows():
    assert read("a.jsonl", "[1, 2]\n[3]\n") == {1: [1, 2], 2: [3]}


def test_an_array_goes_on_after_a_broken_value_and_says_where_it_is_cut_off():
    found = read("a.json", '[{"text": "a"}, {"text": oops, "b": "]}"}, 12, {"text": "c"}, {"te')
    assert [found[1], found[3], found[4]] == [{"text": "a"}, 12, {"text": "c"}]
    assert found[2].startswith("bad: it is not JSON")
    assert found[5].startswith("bad: the file is cut off")
    assert "array still open" in read("a.json", '[{"text": "a"},')[2]


def test_a_table_of_one_column_keeps_its_commas_and_its_empty_cells():
    found = read("a.csv", 'Text\r\none, two; three\r\n""\r\n\r\n"a ""b"""\r\n')
    assert found == {1: {"Text": "one, two; three"}, 2: {"Text": ""}, 3: {"Text": 'a "b"'}}


def test_a_value_that_spells_a_field_is_not_taken_for_the_header():
    assert read("a.csv", "kind;body\ntext;one, two\nimage;three\n")[1] == {
        "kind": "text",
        "body": "one, two",
    }


def test_a_broken_row_of_a_table_names_its_line():
    found = read("a.csv", 'id,text\n1,one, two\n2\n3,"a" b\n4,fine\n5,"open\n6,lost\n')
    assert found[1].startswith("bad: line 2 has 3 cells, and the header has 2")
    assert found[2].startswith("bad: line 3 has 1 cell,")
    assert found[3] == "bad: a quote in line 4 is not closed or not doubled"
    assert found[4] == {"id": "4", "text": "fine"}
    assert found[5] == "bad: a quote in lines 6 to 7 is not closed or not doubled"


def test_a_cell_may_be_longer_than_the_csv_module_allows_by_default():
    assert read("a.csv", "id,text\n1," + "a" * 200_000)[1]["text"] == "a" * 200_000


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_read_when_named_and_else_asked_for(encoding):
    data = "id;text\r\n1;café\r\n".encode(encoding)
    assert read("a.csv", data, encoding=encoding) == {1: {"id": "1", "text": "café"}}
    try:
        message = read("a.csv", data)[1]
    except DataError as error:
        message = str(error)
    assert "--encoding" in message


def test_rows_before_the_damage_in_a_gzip_file_are_kept():
    rows = [{"text": str(number**7)} for number in range(30_000)]
    *whole, last = read("a.jsonl.gz", gzip.compress(lines(rows).encode(), 1)[:-2000]).values()
    assert len(whole) > 20_000
    assert whole == rows[: len(whole)]
    assert "gzip file is damaged" in last


def test_a_row_over_the_limit_is_named(monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_SIZE", 100)
    monkeypatch.setattr(readers, "_HEAD_SIZE", 16)
    monkeypatch.setattr(json_array, "_READ_SIZE", 16)
    rows = [{"text": "a"}, {"text": "b" * 1000}, {"text": "é" * 60}, {"text": "d"}]
    bad = "bad: it is over the limit of 64 MB for one row"
    assert read("a.jsonl", lines(rows)) == {1: rows[0], 2: bad, 3: bad, 4: rows[3]}
    for name, data in [("a.json", json.dumps(rows)), ("a.csv", table(rows))]:
        assert read(name, data) == {1: rows[0], 2: bad + "; nothing from here on was read"}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"PK\3\4\0\0", "workbook or a zip archive"),
        ("a.jsonl", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.jsonl.zst", b"\x28\xb5\x2f\xfd\0", "Zstandard"),
        ("a.arrow", b"\xff\xff\xff\xff\x10\1\0\0", "Arrow file: save it as Parquet"),
        ("a.feather", b"ARROW1\0\0", "Arrow file"),
        ("a.pkl", b"\x80\5\x95", "pickle: save it as Parquet"),
        ("a.jsonl.gz", b"\x1f\x8b\x08\0broken", "damaged gzip file"),
        ("a.csv", b"text,text\na,b\n", "2 columns named 'text'"),
        ("a.parquet", b"PAR1\x15 and no more", "cannot be read as Parquet"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(name, data, message):
    with pytest.raises(DataError, match=message):
        read(name, data)


def test_an_unknown_encoding_is_refused():
    with pytest.raises(SettingError, match="no text encoding named 'ansi'"):
        read("a.csv", "text\n", encoding="ansi")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.txt"])
def test_an_empty_file_has_no_rows(name):
    assert read(name, "") == read(name, "\ufeff\r\n") == {}


@pytest.mark.slow
def test_parquet_gives_only_the_columns_that_are_read():
    import pandas

    data = pandas.DataFrame(ROWS).to_parquet(row_group_size=2)
    expected = {at: {"text": text} for at, text in enumerate(TEXTS, 1)}
    assert read("part-0", data) == read("a.parquet.gz", gzip.compress(data)) == expected
    assert read("a.parquet", data, field="ID")[2] == {"id": "1"}
