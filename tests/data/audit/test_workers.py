import json
import os
import signal

import pytest

import tokweb
from tests.support import analysis_inputs, texts
from tokweb.data import parts as part_module
from tokweb.errors import SettingError

pytestmark = pytest.mark.slow


@pytest.fixture
def rows(monkeypatch):
    """Enough rows, with every ninth broken, for some fifty small parts."""
    monkeypatch.setattr(part_module, "_ROW_COST", 10_000)
    lines = texts.english().split("\n")[:1300]
    return [{"text": 12 if at % 9 == 0 else line} for at, line in enumerate(lines)]


def test_two_processes_give_the_report_of_one(rows, tmp_path):
    tok, path = analysis_inputs.real("bert-base-uncased"), tmp_path / "rows.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    alone = tokweb.audit(tok, path, max_length=16)
    assert tokweb.audit(tok, path, max_length=16, jobs=2) == alone
    assert alone.findings["unreadable row"].count == 145
    with pytest.raises(SettingError, match="not both"):
        tokweb.audit(tok, path, jobs=2, scheduler="unused")


def test_a_cluster_that_loses_a_worker_gives_the_report_of_one_process(rows, tmp_path):
    from dask.distributed import Client, LocalCluster

    tok = analysis_inputs.real("bert-base-uncased")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        killed = []

        def rows_with_a_death():
            for at, row in enumerate(rows):
                if at == len(rows) // 2:
                    held = client.run(lambda dask_worker: (len(dask_worker.data), os.getpid()))
                    killed.append(max(held.values()))
                    os.kill(killed[0][1], signal.SIGKILL)
                yield row

        address = cluster.scheduler_address
        report = tokweb.audit(tok, rows_with_a_death(), max_length=16, scheduler=address)
        packed = {"max_length": 64, "pack": True}
        tokweb.prepare(tok, rows, tmp_path / "cluster.jsonl", scheduler=address, **packed)
    tokweb.prepare(tok, rows, tmp_path / "alone.jsonl", **packed)
    assert (
        (tmp_path / "cluster.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes() != b""
    )
    [(results_lost, _)] = killed
    assert results_lost > 0
    assert report == tokweb.audit(tok, rows, max_length=16)
