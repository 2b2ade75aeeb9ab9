from tokweb.pipeline import memo


def test_a_memo_computes_each_key_once():
    asked = []
    lengths = memo.Memo(lambda key: asked.append(key) or len(key))
    assert [lengths[key] for key in ("a", "bb", "a")] == [1, 2, 1]
    assert asked == ["a", "bb"]


def test_a_memo_is_bounded(monkeypatch):
    monkeypatch.setattr(memo, "CAPACITY", 1000)
    lengths = memo.Memo(len)
    for number in range(5000):
        assert lengths[f"{number:04}"] == 4
        assert len(lengths) <= 1000 // memo.ENTRY_COST
    huge = "a" * (memo.LONGEST_KEY + 1)
    assert lengths[huge] == len(huge)
    assert huge not in lengths
