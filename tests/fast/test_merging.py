import random

from tokweb.fast.models import merging
from tokweb.pipeline.models.merging import NO_MERGE, merge


def merged(loop, word, rules):
    symbols = list(word)
    return [symbols[at] for at in loop(symbols, *rules)]


def test_the_heap_and_its_windows_equal_the_textbook_loop(monkeypatch):
    monkeypatch.setattr(merging, "WINDOW", 17)
    rng = random.Random(11)
    proved = 0
    for _ in range(600):
        tokens = ("".join(rng.choices("aab", k=rng.randint(2, 5))) for _ in range(12))
        ranks = {token: rng.randrange(6) for token in tokens}
        rules = (
            lambda left, right, ranks=ranks: ranks.get(left + right, NO_MERGE),
            lambda left, right, _: left + right,
        )
        word = rng.choices("aab", k=rng.randrange(18, 70))
        proved += merging._merge_in_windows(list(word), *rules) is not None
        assert merged(merging.merge_with_heap, word, rules) == merged(merge, word, rules)
        steps, textbook_steps = [], []
        merging.merge_with_heap(list(word), *rules, steps)
        merge(list(word), *rules, textbook_steps)
        assert steps == textbook_steps
    assert 200 < proved < 600
