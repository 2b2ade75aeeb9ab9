from tests.unicode.reference import strings
from tokweb.unicode.translation import LONGEST_KEPT_VALUE, MOST_ENTRIES, LazyTable, translate


def test_a_table_stays_bounded_and_right():
    table = LazyTable(str)
    keys = range(3 * MOST_ENTRIES)
    assert [table[key] for key in keys] == list(map(str, keys))
    assert len(table) <= MOST_ENTRIES


def test_long_values_are_not_kept():
    table = LazyTable(lambda length: "x" * length)
    assert table[LONGEST_KEPT_VALUE + 1] == "x" * (LONGEST_KEPT_VALUE + 1)
    assert not table


def test_translating_in_blocks_changes_nothing():
    rules = {ord("a"): "", ord("b"): "cc", ord("é"): "e"}
    table = LazyTable(lambda code: rules.get(code, chr(code)))
    for text in strings(["ab", "xyz", "é😀"], 20, seed=1, longest=5000):
        assert translate(text, table) == text.translate(rules)
