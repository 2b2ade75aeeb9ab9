import bz2
import csv
import gzip
import io
import json
import lzma
import pickle
import random
import re
import sys

import pytest

from tokweb.data import readers
from tokweb.data.errors import DataError
from tokweb.data.readers import json_array, records
from tokweb.errors import SettingError
from tokweb.rows import BadRow
from tokweb.runtime.extras import MissingExtraError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSORS = {
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": zstd.compress,
}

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
    "commas.txt": table(),
    "tabs.txt": table(delimiter="\t"),
    "title.txt": "My data\t\r\n" + table(delimiter="\t"),
    "wrapped.json": json.dumps({"data": ROWS}),
    "wrapped.jsonl": json.dumps({"v": 2, "tags": ["a"], "data": ROWS, "n": 5}, indent=1),
    "described.json": json.dumps({"features": [{"name": "id"}], "rows": ROWS, "more": [{"a": 1}]}),
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("ending", ["", *COMPRESSORS])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_way_of_saving_gives_the_same_rows(name, ending, encoding):
    found = read(name + ending, COMPRESSORS.get(ending, bytes)(SAVED[name].encode(encoding)))
    assert found == dict(enumerate(ROWS, 1))


@pytest.mark.parametrize(
    "name", ["CRLF.JSONL", "array.json", "array.jsonl", "a.csv", "wrapped.json"]
)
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


def test_another_encoding_is_read_when_named_and_else_asked_for():
    data = "id;text\r\n1;café\r\n".encode("cp1252")
    assert read("a.csv", data, encoding="cp1252") == {1: {"id": "1", "text": "café"}}
    [record] = readers.read_file(io.BytesIO(data), "a.csv").records
    with pytest.raises(BadRow) as bad:
        pickle.loads(pickle.dumps(record)).row()
    with pytest.raises(DataError) as refused:
        read("a.csv", "text\na".encode("utf-16"), encoding="utf-8")
    assert bad.value.remedy == refused.value.remedy == "encoding"
    assert bad.value.fact == "the byte 0xE9 cannot be decoded"


def test_a_text_file_is_a_table_only_under_a_header_of_known_fields():
    assert read("a.txt", 'Text\r\n"a\nb"\r\n'.encode("utf-16")) == {1: {"Text": "a\nb"}}
    assert read("a.txt", "id\tbody\n1\ta\n", field="body") == {1: {"id": "1", "body": "a"}}
    for text in ("text\nmore", "id\tbody\n1\ta", "text, then\nmore", "one\ntwo\ntext\tthree\nfour"):
        assert list(read("a.txt", text).values()) == text.split("\n")


@pytest.mark.parametrize(
    "rows",
    [
        [{"messages": [{"role": "user", "text": "a"}]}],
        [{"turns": [{"role": "user", "content": "a"}]}],
        [{"passages": ROWS, "text": "a"}],
        [{"tags": ["a"], "body": "b"}],
        [{"passages": ROWS}] * 2,
    ],
)
def test_a_row_that_holds_a_list_is_no_wrapper(rows, monkeypatch):
    monkeypatch.setattr(readers, "_HEAD_SIZE", 16)
    assert read("a.json", lines(rows)) == dict(enumerate(rows, 1))


def test_a_wrapper_may_hold_texts_unknown_fields_or_nothing():
    assert read("a.json", '{"data": ["a", "b"]}') == {1: "a", 2: "b"}
    assert read("a.json", '{"v": 1, "data": [{"body": "a"}]}') == {1: {"body": "a"}}
    assert read("a.json", '{"data": []}') == {}


@pytest.mark.parametrize(
    ("end", "cause"),
    [
        (', "test": [{"text": "b"}]}', "'test' is a second list of rows"),
        (', "system": "Be brief."}', "a row's field, 'system'"),
        ('}\n{"train": []}', "goes on after the object"),
        ("", "cut off"),
    ],
)
def test_a_wrapper_is_streamed_and_names_what_follows_its_rows(end, cause, monkeypatch):
    monkeypatch.setattr(readers, "_HEAD_SIZE", 16)
    monkeypatch.setattr(readers, "_WRAPPER_HEAD_SIZE", 32)
    *whole, last = read("a.json", '{"train": ' + json.dumps(ROWS) + end).values()
    assert whole == ROWS
    assert cause in last


@pytest.mark.parametrize("depth", [records.MAX_DEPTH, 900])
def test_a_row_nested_too_deeply_is_its_own_fault_in_any_process(depth):
    deep = []
    for _ in range(depth - 1):
        deep = [deep]
    texts = ['{"text": "a"}', f'{{"text": {"[" * depth}{"]" * depth}}}', '{"text": "c"}']
    files = ["\n".join(texts), f"[{','.join(texts)}]", f'{{"data": [{",".join(texts)}]}}']
    sources = [readers.read_file(io.BytesIO(f.encode()), "a.json").records for f in files]
    for source in [*sources, readers.read_objects([{"text": "a"}, {"text": deep}, {"text": "c"}])]:
        first, second, third = pickle.loads(pickle.dumps(list(source)))
        assert (first.row(), third.row()) == ({"text": "a"}, {"text": "c"})
        with pytest.raises(BadRow, match=records.TOO_DEEP):
            second.row()


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_rows_before_the_damage_in_a_compressed_file_are_kept(ending):
    rows = [{"text": str(number**7)} for number in range(4000)]
    packed = COMPRESSORS[ending](lines(rows).encode())
    tail = COMPRESSORS[ending](b'{"text": "last"}\n')
    assert len(read("a.jsonl" + ending, packed + tail)) == 4001
    for damaged in (tail[:-9], b"?" + tail[1:]):
        *whole, last = read("a.jsonl" + ending, packed + damaged).values()
        assert whole[:4000] == rows[: len(whole)]
        assert len(whole) > 3000
        assert "file is damaged" in last
    with pytest.raises(DataError, match="is a damaged"):
        read("a.jsonl" + ending, tail[:12])


def test_a_missing_library_is_named(monkeypatch):
    packed = zstd.compress(b"a")
    monkeypatch.setitem(sys.modules, zstd.__name__, None)
    with pytest.raises(MissingExtraError):
        read("a.txt.zst", packed)


def test_an_oversized_cell_costs_only_its_row(monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_SIZE", 40)
    monkeypatch.setattr(readers, "_HEAD_SIZE", 8)
    rng = random.Random(0)
    for _ in range(300):
        signs = rng.choice(['a,"\n', 'a,"', "a", '"', "a\n"])
        cells = ["".join(rng.choices(signs, k=rng.randrange(*span))) for span in [(9,), (45, 200)]]
        rng.shuffle(cells)
        rows = [ROWS[0], dict(zip(ROWS[0], cells, strict=True)), ROWS[2]]
        first, second, third = read("a.csv", table(rows)).values()
        assert (first, third) == (ROWS[0], ROWS[2])
        assert second.startswith(f"bad: {records.TOO_LARGE}")
    assert read("a.csv", f'id,text\n1,5" {"a" * 99}\n2,b\n')[2] == {"id": "2", "text": "b"}


def test_a_row_over_the_limit_is_named(monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_SIZE", 100)
    monkeypatch.setattr(readers, "_HEAD_SIZE", 16)
    monkeypatch.setattr(json_array, "_READ_SIZE", 16)
    rows = [{"text": "a"}, {"text": "b" * 1000}, {"text": "é" * 60}, {"text": "d"}]
    bad = "bad: it is over the limit of 64 MB for one row"
    assert read("a.jsonl", lines(rows)) == {1: rows[0], 2: bad, 3: bad, 4: rows[3]}
    assert read("a.csv", table(rows)) == {1: rows[0], 2: bad, 3: bad, 4: rows[3]}
    stopped = bad + "; nothing from here on was read"
    assert read("a.json", json.dumps(rows)) == {1: rows[0], 2: stopped}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"PK\3\4\0\0", "workbook or a zip archive"),
        ("a.jsonl", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.jsonl.zst", b"\x28\xb5\x2f\xfd\0", "Zstandard"),
        ("a.arrow", b"\xff\xff\xff\xff\x10\1\0\0", "cannot be read as Arrow"),
        ("a.feather", b"ARROW1\0\0", "cannot be read as Arrow"),
        ("a.json", json.dumps({"train": ROWS, "test": ROWS}), "2 lists of rows, 'train', 'test'"),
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
