"""From navigation to first ids. These are medians, which is what a visitor meets."""

from functools import partial

from playwright.sync_api import Browser

from scripts.benchmark import corpus, markdown
from scripts.benchmark.run import Run
from scripts.benchmark.slow_line import served_slowly
from scripts.benchmark.timing import BenchError, Figures, in_turn
from scripts.benchmark.visit import first_visit

STEPS = {
    "return": "Return visit",
    "first": "First visit, from loopback",
    "slow": "First visit, at 20 Mbit/s with gzip",
    "stored": "Return visit, with SigLIP 2 stored",
    "heap": "Its heap, with the English text",
    "bare": "Stock Pyodide alone, from loopback",
}


def report(run: Run) -> str:
    with run.chromium() as (browser, url), served_slowly(run.folder / "sites") as slow_url:
        jobs = {peer: partial(_visits, run, browser, url, slow_url, peer) for peer in run.peers()}
        results = in_turn(jobs, run.repeat)
    rows = []
    for step, label in STEPS.items():
        spell = markdown.megabytes if step == "heap" else markdown.milliseconds
        rows.append([label, *markdown.compared((r.median(step) for r in results.values()), spell)])
    return markdown.table(["Visit", *results], rows)


def _visits(run: Run, browser: Browser, url: str, slow_url: str, peer: str) -> Figures:
    with first_visit(browser, f"{url}sites/{peer}/") as visit:
        figures = {"first": visit.figure("firstIds")}
        visit.come_back()
        figures["return"] = visit.figure("firstIds")
        visit.wait()
        visit.open("tokenizer", run.tokenizer_file("siglip2"))
        ids = visit.ids()
        visit.come_back()
        figures["stored"] = visit.figure("firstIds")
        if visit.ids() != ids:
            raise BenchError("the stored tokenizer came back with other ids")
        visit.wait()
        visit.open("text", run.text_file(corpus.text("english", run.size)))
        figures["heap"] = visit.heap()
    for step, address in (("slow", f"{slow_url}{peer}/"), ("bare", f"{url}bare.html")):
        with first_visit(browser, address) as visit:
            figures[step] = visit.figure("firstIds")
    return figures
