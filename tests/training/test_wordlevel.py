import pytest

from tests.support.training import both, saved


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"vocab_size": 200},
        {"min_frequency": 3},
        {"vocab_size": 2, "special_tokens": ["<unk>", "<a>", "<b>"]},
        {"special_tokens": ["<unk>", "the", "<a>"]},
    ],
)
def test_the_vocabulary_is_the_references(lines, options):
    ours, theirs = both("WordLevel", lines, **options)
    assert saved(ours) == saved(theirs)
    assert ours.get_vocab() == theirs.get_vocab()
