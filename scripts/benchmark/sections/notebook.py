"""From navigation to the tour's first result, in the site's JupyterLite. These are medians."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from scripts.benchmark import markdown
from scripts.benchmark.run import AGAINST, TOKENIZERS, Run
from scripts.benchmark.timing import BenchError, Figures, in_turn
from scripts.benchmark.visit import first_visit
from tests.support.browser import launch_chromium, preset, serve
from tokweb.display.page_files import PACKAGE
from tokweb.sitebuild.lite import ADDRESS

STEPS = {
    "open": "The tour is open",
    "kernel": "Its kernel answers",
    "result": "The first result, a summary of BERT",
    "cpu": "CPU time of the tab's process until then",
    "bytes": "The kernel's download",
}
_SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
_RUN_FIRST_CELL = """async () => {
    const { content, sessionContext } = jupyterapp.shell.currentWidget;
    const figures = { open: performance.now() / 1000 };
    await sessionContext.session.kernel.requestExecute({ code: "", silent: true }).done;
    figures.kernel = performance.now() / 1000;
    content.activeCellIndex = content.widgets.findIndex(({ model }) => model.type === "code");
    await jupyterapp.commands.execute("notebook:run-cell");
    figures.result = performance.now() / 1000;
    return [figures, JSON.stringify(content.activeCell.model.outputs.toJSON())];
}"""


def report(run: Run) -> str:
    sites = {peer: _site(run, peer) for peer in run.peers()}
    with (
        sync_playwright() as playwright,
        launch_chromium(playwright) as browser,
        serve(run.folder) as url,
    ):
        jobs = {peer: partial(_visit, browser, url, site) for peer, site in sites.items()}
        results = in_turn(jobs, run.repeat)
    rows = []
    for step, label in STEPS.items():
        spell = markdown.megabytes if step == "bytes" else markdown.milliseconds
        rows.append([label, *markdown.compared((r.median(step) for r in results.values()), spell)])
    return markdown.table(["First visit, from loopback", *results], rows)


def _site(run: Run, peer: str) -> Path:
    bert, site = run.folder / TOKENIZERS["bert"], run.folder / f"notebook-{peer}"
    bert.mkdir(exist_ok=True)
    for name, content in preset(bert.name).files.items():
        (bert / name).write_bytes(content)
    checkout = run.folder / AGAINST if peer == AGAINST else PACKAGE.parent
    command = [sys.executable, "-P", "-m", "tokweb", "site", str(site), "--notebook", "--no-hub"]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    built = subprocess.run([*command, "--preset", bert], env=environment, stdout=subprocess.DEVNULL)
    if built.returncode:
        raise BenchError(f"{peer} cannot build its notebook")
    return site


def _visit(browser: Browser, url: str, site: Path) -> Figures:
    before = _cpu_seconds(browser)
    with first_visit(browser, f"{url}{site.name}/{ADDRESS}") as visit:
        visit.page.wait_for_function(f"() => {_SESSION}?.isReady", polling=50)
        figures, output = visit.page.evaluate(_RUN_FIRST_CELL)
        spent = (now - before.get(id, 0) for id, now in _cpu_seconds(browser).items())
        figures["cpu"] = sum(spent)
    if "30,522" not in output:
        raise BenchError("the tour's first cell did not give BERT's summary")
    kernel = (site / "lite" / "static" / "pyodide").iterdir()
    return {**figures, "bytes": sum(path.stat().st_size for path in kernel)}


def _cpu_seconds(browser: Browser) -> dict[int, float]:
    """Of each process that runs a tab. A busy machine changes this less than it does the wait."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return {each["id"]: each["cpuTime"] for each in processes if each["type"] == "renderer"}
