"""The benchmark's arithmetic, and its handling of wrong ids. Nothing here depends on speed."""

from functools import partial

import pytest
import tokenizers

from scripts.benchmark import peers
from scripts.benchmark.run import AGAINST, Run
from scripts.benchmark.timing import TOKWEB, BenchError, Runs, in_turn
from scripts.benchmark.trial import fingerprint

TEXTS = {"cold": "a b a", "edited": "a c b a"}


def test_a_table_has_ratios_of_least_times_their_geometric_mean_and_a_mark_for_wrong_ids():
    def cold(*seconds, **more):
        return Runs({"cold": list(seconds), **more})

    grid = {
        ("gpt2", "english"): {TOKWEB: cold(9, 0.2), "a": cold(1.6, 2), "b": cold(0.1, wrong=[1])},
        ("gpt2", "cjk"): {TOKWEB: cold(2), "a": cold(1), "b": Runs()},
    }
    assert peers.grid_table(grid, "cold").splitlines()[2:] == [
        "| gpt2 | english | 200 ms | 1,600 ms (8.00×) | 100 ms (0.500×) † |",
        "| gpt2 | cjk | 2,000 ms | 1,000 ms (0.500×) | failed |",
        "| Geometric mean |  |  | 2.00× | 0.500× |",
    ]


def test_jobs_take_turns_to_go_first_and_one_that_failed_is_not_run_again():
    called = []

    def job(name):
        called.append(name)
        if name == "x":
            raise BenchError("no answer")
        return {"seconds": len(called)}

    runs = in_turn({name: partial(job, name) for name in "axb"}, 3, may_fail=True)
    assert "".join(called) == "axb" + "ba" + "ab"
    assert (runs["a"].least(), runs["a"].median("seconds"), runs["x"].least()) == (1, 5, None)
    with pytest.raises(BenchError):
        in_turn({TOKWEB: partial(job, "x")}, 1, may_fail=True)


@pytest.fixture
def run(tmp_path):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "a": 1, "b": 2}, "?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.enable_padding(length=8, pad_token="?")
    tokenizer.save(str(tmp_path / "small.json"))
    return Run(tmp_path, ["small"], [], repeat=1, size=10_000)


def on_cpython(run, peer):
    return peers.encode(run, partial(peers.on_cpython, run), peer, "small", TEXTS)


@pytest.mark.slow
def test_real_trials_agree_with_the_reference(run):
    for peer in (TOKWEB, "tokenizers-0.23.3"):
        assert list(on_cpython(run, peer)) == ["load", "cold", "edited"]


def test_the_other_checkout_is_the_one_that_runs(run):
    (run.folder / AGAINST).mkdir()
    (run.folder / AGAINST / "tokweb.py").write_text("raise SystemExit('the other one')")
    assert run.peers("kitoken") == [TOKWEB, AGAINST]
    with pytest.raises(BenchError, match="the other one"):
        on_cpython(run, AGAINST)


def test_a_missed_edit_marks_a_peer_and_fails_tokweb(run):
    def stale(job):
        return {"figures": {}, "ids": dict.fromkeys(job["texts"], fingerprint([1, 2, 1]))}

    assert "wrong" in peers.encode(run, stale, "kitoken", "small", TEXTS)
    with pytest.raises(BenchError, match="edited"):
        peers.encode(run, stale, TOKWEB, "small", TEXTS)
