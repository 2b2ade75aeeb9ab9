"""The benchmark's arithmetic, and its marking of wrong ids. Nothing here depends on speed."""

import json

import pytest
import tokenizers

from scripts.benchmark import options, rounds, tables
from scripts.benchmark.cpython import CPython
from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import AGAINST, JAVASCRIPT, KITOKEN, REFERENCE, TOKWEB, Job, Outcome
from scripts.benchmark.report import Report
from scripts.benchmark.samples import Sample, Samples
from scripts.benchmark.trial import fingerprint
from tests.support import real_files

PEERS = (TOKWEB, JAVASCRIPT, KITOKEN)


def cold(text, peer, *seconds, tokenizer="gpt2", wrong=()):
    return [Sample("browser", tokenizer, text, peer, {"cold": s}, wrong) for s in seconds]


def test_table_has_ratios_of_medians_their_geometric_mean_and_a_mark_for_wrong_ids():
    samples = Samples(
        cold("english", TOKWEB, 0.1, 9.0, 0.2)
        + cold("english", JAVASCRIPT, 1.6, 1.7, 0.1)
        + cold("english", KITOKEN, 0.1, 0.1)
        + cold("english", KITOKEN, 0.1, wrong=("cold",))
        + cold("cjk", TOKWEB, 2.0)
        + cold("cjk", JAVASCRIPT, 1.0)
        + [Sample("browser", "gpt2", "cjk", KITOKEN, error="unreachable")]
    )
    assert tables.encoding(samples, "cold", PEERS).splitlines()[2:] == [
        "| GPT-2 | English | 3 | 200 ms | 1,600 ms (8.00×) | 100 ms (0.500×) † |",
        "| GPT-2 | CJK | 1 | 2,000 ms | 1,000 ms (0.500×) | failed |",
        "| Geometric mean |  |  |  | 2.00× | 0.500× † |",
    ]
    report = Report({}, samples, {})
    assert "- `kitoken`, browser, GPT-2, CJK: `unreachable`" in report.markdown()
    assert json.loads(report.json())["samples"][8]["wrong"] == ["cold"]


def test_starts_are_set_beside_the_other_checkouts():
    figures = {TOKWEB: {"return": 1, "heap": 150e6}, AGAINST: {"return": 4, "heap": 200e6}}
    samples = Samples(Sample("starts", "example", "sample", *each) for each in figures.items())
    assert tables.starts(samples).splitlines()[2:] == [
        "| Return visit | 1 | 1,000 ms | 4,000 ms | 0.250× |",
        "| Its heap, with the English text | 1 | 150 MB | 200 MB | 0.750× |",
    ]
    assert "| Return visit | 1 | 1,000 ms |\n" in tables.starts(samples.where(peer=TOKWEB))


def test_the_round_trip_is_set_beside_ids_with_offsets():
    samples = Samples(
        Sample("round-trip", "bert", "english", TOKWEB, figures)
        for figures in ({"verdict": 3}, {"cold": 0.5, "offsets": 1.5})
    )
    (table,) = tables.tables(samples)
    assert table.endswith("| BERT | 2,000 ms | 1.50× | 3,000 ms |")


def test_a_file_under_features_is_a_section_that_runs_only_when_named(monkeypatch):
    monkeypatch.setattr(options, "feature_names", lambda: ["audit", "chat"])
    chosen = options.parse(["--section", "chat", "starts"])
    assert (chosen.sections, chosen.features) == (["starts"], ["chat"])
    assert options.parse(["--section", "features"]).features == ["audit", "chat"]
    assert options.parse([]).features == []


def test_spare_time_goes_to_the_quickest_cells():
    costs = {"quick": 1, "middling": 4, "slow": 20}
    cells = [rounds.Cell("browser", "gpt2", name, []) for name in costs]
    for cell in rounds.schedule(cells, None, allowance=35):
        cell.runs += 1
        cell.seconds += costs[cell.text]
    assert [cell.runs for cell in cells] == [5, 2, 1]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(real_files, "CACHE", tmp_path / "cache")
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "a": 1, "b": 2}, "?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.enable_padding(length=8, pad_token="?")
    tokenizer.save(str(tmp_path / "small.json"))
    (tmp_path / "first.txt").write_text("a b a")
    (tmp_path / "second.txt").write_text("a c b a")
    return tmp_path


def measured(runtime, workspace, *peers):
    jobs = [Job(p, "small.json", {"cold": "first.txt", "edited": "second.txt"}) for p in peers]
    return list(rounds.measure(runtime, workspace, [rounds.Cell("", "", "", jobs)], 1, 0))


@pytest.mark.slow
def test_real_trials_agree_with_the_reference_and_a_crash_is_recorded(workspace):
    own, peer, unknown = measured(CPython(workspace), workspace, TOKWEB, REFERENCE, "nobody")
    for sample in (own, peer):
        assert (sample.wrong, sample.error) == ((), None)
        assert list(sample.figures) == ["load", "cold", "edited"]
    assert "nobody" in unknown.error


def test_the_other_checkout_is_the_one_that_runs(workspace):
    (workspace / AGAINST).mkdir()
    (workspace / AGAINST / "tokweb.py").write_text("raise SystemExit('the other one')")
    (sample,) = measured(CPython(workspace), workspace, AGAINST)
    assert "the other one" in sample.error


def test_a_peer_that_misses_the_edit_is_marked(workspace):
    class Stale:
        def run(self, job):
            return Outcome({}, dict.fromkeys(job.texts, fingerprint([1, 2, 1])))

    assert [sample.wrong for sample in measured(Stale(), workspace, KITOKEN)] == [("edited",)]


def test_a_job_that_failed_is_not_run_again(workspace):
    class Silent:
        def run(self, job):
            raise TrialError("no answer")

    cell = rounds.Cell("", "", "", [Job(KITOKEN, "small.json", {"cold": "first.txt"})])
    samples = rounds.measure(Silent(), workspace, [cell], 3, 0)
    assert [sample.error for sample in samples] == ["no answer"]
