import pytest

from tokweb.fast import memo


def test_a_memo_computes_each_key_once_and_its_misses_together():
    asked = []
    lengths = memo.Memo(lambda keys: asked.append(keys) or map(len, keys))
    assert lengths.values(["a", "bb", "a"]) == [1, 2, 1]
    assert lengths.values(["bb", "ccc"]) == [2, 3]
    assert lengths.values(["a"]) == [1]
    assert asked == [["a", "bb"], ["ccc"]]


def test_a_memo_is_bounded(monkeypatch):
    monkeypatch.setattr(memo, "CAPACITY", 1000)
    lengths = memo.Memo(lambda keys: map(len, keys))
    for number in range(5000):
        assert lengths.values([f"{number:04}"]) == [4]
        assert len(lengths.table([])) <= 1000 // memo.ENTRY_COST
    huge = "a" * 1001
    assert lengths.values([huge, "b"]) == [1001, 1]
    assert huge not in lengths.table([])


def test_a_huge_key_is_answered_but_not_kept_and_costs_the_others_nothing():
    lengths = memo.Memo(lambda keys: map(len, keys))
    huge = "a" * (memo.LONGEST_KEY + 1)
    lengths.values(["old"])
    assert lengths.values([huge, "b", "old"]) == [len(huge), 1, 3]
    assert list(lengths.table([])) == ["old", "b"]


def test_a_table_in_use_survives_the_memo_starting_afresh(monkeypatch):
    monkeypatch.setattr(memo, "CAPACITY", 100)
    lengths = memo.Memo(lambda keys: map(len, keys))
    table = lengths.table(["ab"])
    lengths.values(["c" * 200])
    assert table["ab"] == 2


def test_failed_calls_do_not_get_past_the_bound(monkeypatch):
    monkeypatch.setattr(memo, "CAPACITY", 1000)
    inverses = memo.Memo(lambda keys: (1 / int(key) for key in keys))
    for number in range(1, 500):
        with pytest.raises(ZeroDivisionError):
            inverses.values([str(number), "0"])
        assert len(inverses.table([])) <= 1000 // memo.ENTRY_COST
