"""A release's pickled results open whole. `make_results.py` wrote the file, at commit 0313723."""

import lzma
import pickle
from pathlib import Path

MADE = pickle.loads(lzma.decompress(Path(__file__).with_name("results-1.pickle.xz").read_bytes()))


def holds(new, old):
    """Whether `new` has all that `old` had: the keys of our JSON only grow."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return new == old


def test_a_chat():
    pickled, text, labels = MADE["chat"]
    chat = pickle.loads(pickled)
    assert (chat.text, chat.labels, chat.findings) == (text, labels, [])


def test_a_report():
    pickled, as_dict = MADE["report"]
    report = pickle.loads(pickled)
    assert len(report.findings) == 3
    assert holds(report.to_dict(), as_dict)
    assert "too long: 2 rows" in str(report + report)


def test_a_lint():
    pickled, pairs = MADE["lint"]
    assert [(each.name, each.message) for each in pickle.loads(pickled)] == pairs != []
