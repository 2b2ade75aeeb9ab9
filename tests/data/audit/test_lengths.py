import random
from collections import Counter
from itertools import permutations

import pytest

from tokweb.data.audit.lengths import Lengths


def random_lengths(seed, size):
    rng = random.Random(seed)
    return [int(rng.lognormvariate(3, 1.5)) for _ in range(size)]


@pytest.mark.parametrize("size", [1, 2, 7, 100, 1000])
def test_percentiles_equal_numpy_s_nearest_rank(size):
    import numpy

    sizes = random_lengths(size, size)
    for percent in (0, 1, 50, 90, 99, 100):
        expected = numpy.percentile(sizes, percent, method="inverted_cdf")
        assert Lengths(Counter(sizes)).percentile(percent) == expected


def test_a_cut_counts_a_pair_s_row_once_and_both_its_sequences_tokens():
    lengths = Lengths()
    for sizes in ([4], [5], [9, 7], [2, 6]):
        lengths.add_row(sizes)
    assert dict(lengths) == {4: 1, 5: 1, 6: 1, 9: 1}
    assert (lengths.tokens, lengths.cut(5), lengths.cut(9)) == (33, (2, 7), (0, 0))


@pytest.mark.parametrize("batch_size", [1, 2, 4, 6, 9])
@pytest.mark.parametrize("max_length", [None, 6])
def test_padding_waste_is_the_average_over_every_shuffle(batch_size, max_length):
    sizes = [0, 3, 3, 5, 8, 20]
    slots = tokens = 0
    for order in permutations(min(size, max_length or size) for size in sizes):
        batches = [order[at : at + batch_size] for at in range(0, len(order), batch_size)]
        slots += sum(max(batch) * len(batch) for batch in batches)
        tokens += sum(order)
    found = Lengths(Counter(sizes)).padding_waste(batch_size, max_length)
    assert found == pytest.approx(1 - tokens / slots)


@pytest.mark.parametrize("seed", range(20))
def test_each_bar_counts_the_rows_in_its_range(seed):
    sizes = random_lengths(seed, 1 + seed**2)
    bars = Lengths(Counter(sizes)).histogram(12)
    assert len(bars) <= 12
    assert [bar.start for bar in bars] == [0, *(bar.stop for bar in bars[:-1])]
    assert [bar.rows for bar in bars] == [sum(a <= n < b for n in sizes) for a, b, _ in bars]
    assert sum(bar.rows for bar in bars) == len(sizes)


def test_one_huge_row_does_not_flatten_the_histogram():
    bars = Lengths(Counter([*range(200), 1_000_000])).histogram(21)
    assert bars[0] == (0, 10, 10)
    assert bars[-1] == (200, 1_000_001, 1)
