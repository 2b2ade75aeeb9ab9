import random

from tokweb.pipeline.models import merging


def plain_merge(symbols, ranks):
    while pairs := [
        (ranks[pair], at)
        for at in range(len(symbols) - 1)
        if (pair := symbols[at] + symbols[at + 1]) in ranks
    ]:
        at = min(pairs)[1]
        symbols[at : at + 2] = [symbols[at] + symbols[at + 1]]
    return symbols


def test_merging_in_windows_equals_the_plain_algorithm(monkeypatch):
    monkeypatch.setattr(merging, "WINDOW", 17)
    rng = random.Random(11)
    proved = 0
    for _ in range(600):
        tokens = ("".join(rng.choices("aab", k=rng.randint(2, 5))) for _ in range(12))
        ranks = {token: rng.randrange(6) for token in tokens}
        rules = (
            lambda left, right, ranks=ranks: ranks.get(left + right, merging.NO_MERGE),
            lambda left, right, _: left + right,
        )
        word = rng.choices("aab", k=rng.randrange(18, 70))
        proved += merging._merge_in_windows(list(word), *rules) is not None
        symbols = list(word)
        assert [symbols[at] for at in merging.merge(symbols, *rules)] == plain_merge(word, ranks)
    assert 200 < proved < 600
