"""The benchmark's arithmetic, and its marking of wrong ids. Nothing here depends on speed."""

import json

import pytest
import tokenizers

from scripts.benchmark import rounds, tables
from scripts.benchmark.cpython import CPython
from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import JAVASCRIPT, KITOKEN, REFERENCE, TOKWEB, Job, Outcome
from scripts.benchmark.report import Report
from scripts.benchmark.samples import Sample, Samples
from scripts.benchmark.targets import targets
from scripts.benchmark.trial import fingerprint
from tests.support import real_files

PEERS = (TOKWEB, JAVASCRIPT, KITOKEN)


def cold(text, peer, *seconds, tokenizer="gpt2", wrong=()):
    return [Sample("browser", tokenizer, text, peer, {"cold": s}, wrong) for s in seconds]


def full_grid(own, peer):
    return Samples(
        sample
        for tokenizer in ("gpt2", "llama3", "siglip2", "bert", "xlmr")
        for text in ("english", "code", "languages", "cjk")
        for name, seconds in ((TOKWEB, own), (JAVASCRIPT, peer))
        for sample in cold(text, name, seconds, tokenizer=tokenizer)
    )


def target(samples, words, full_size=True):
    (found,) = (t for t in targets(Samples(samples), full_size=full_size) if words in t.name)
    return found.reached, found.verdict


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
    assert target(samples, "cold, worst cell") == ("0.500× (GPT-2, CJK)", "missed (partial run)")
    report = Report({}, samples, full_size=True)
    assert "- `kitoken`, browser, GPT-2, CJK: `unreachable`" in report.markdown()
    assert json.loads(report.json())["samples"][8]["wrong"] == ["cold"]


def test_a_target_is_met_only_by_a_whole_run_with_right_ids():
    words = "cold, geometric mean"
    assert target(full_grid(1, 3), words) == ("3.00×", "met")
    assert target(full_grid(1, 2), words) == ("2.00×", "missed")
    assert target(full_grid(1, 3)[2:], words)[1] == "met (partial run)"
    assert target(full_grid(1, 3), words, full_size=False)[1] == "met (partial run)"
    spoiled = full_grid(1, 3) + cold("code", TOKWEB, 1, wrong=("edited",))
    assert target(spoiled, words)[1] == "void: tokweb gave wrong ids"


@pytest.mark.parametrize(
    ("section", "figures", "words", "expected"),
    [
        ("cpython", {"cold": 2, "offsets": 7}, "offsets", ("4.50× (GPT-2, code)", "missed")),
        ("scaling", {"small": 2, "large": 30}, "ten times", ("15.0× (GPT-2, code)", "met")),
        ("memory", {"loaded": 4e8, "20 swaps": 5e8}, "Heap", ("400 MB", "met")),
        ("memory", {"loaded": 4e8, "20 swaps": 5e8}, "Growth", ("100 MB", "missed")),
        ("keystroke", {"keystroke": 0.05}, "Keystroke", ("50.0 ms (GPT-2)", "missed")),
        ("blocking", {"pasting": 0, "typing": 0.12}, "main-thread", ("120 ms", "missed")),
        ("blocking", {"typing": 0}, "main-thread", ("under 50 ms", "met")),
    ],
)
def test_other_targets(section, figures, words, expected):
    reached, verdict = target([Sample(section, "gpt2", "code", TOKWEB, figures)], words)
    assert (reached, verdict.split()[0]) == expected


def test_start_is_the_pages_time_over_bare_pyodides():
    times = {TOKWEB: 3, "pyodide": 2}
    samples = [Sample("start", "example", "sample", p, {"start": s}) for p, s in times.items()]
    assert target(samples, "Navigation") == ("1.50×", "missed")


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


def test_real_trials_agree_with_the_reference_and_a_crash_is_recorded(workspace):
    own, peer, unknown = measured(CPython(workspace), workspace, TOKWEB, REFERENCE, "nobody")
    for sample in (own, peer):
        assert (sample.wrong, sample.error) == ((), None)
        assert list(sample.figures) == ["load", "cold", "edited"]
    assert "nobody" in unknown.error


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
