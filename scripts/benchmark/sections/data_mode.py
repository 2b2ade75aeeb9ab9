"""How fast the page audits a file of chats, in wall time, with its pool and with one worker."""

import time
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from scripts.benchmark import markdown
from scripts.benchmark.run import AGAINST, Run
from scripts.benchmark.sections.audit import MODEL, write_chats
from scripts.benchmark.timing import TOKWEB, BenchError, Figures, in_turn
from scripts.benchmark.visit import first_visit
from tests.support.chat_templates import folder

_ONE_CORE = "() => Reflect.defineProperty(navigator, 'hardwareConcurrency', {value: 1})"
_ENDED = "() => /complete|failed/.test(document.getElementById('data-status')?.dataset.state)"


def report(run: Run) -> str:
    write_chats(path := run.folder / "chats.jsonl", 20 * run.size)
    with run.chromium() as (browser, url):
        timed = partial(_audit, browser, path)
        ways = {
            "The pool": partial(timed, f"{url}sites/{TOKWEB}/"),
            "One worker": partial(timed, f"{url}sites/{TOKWEB}/", one_core=True),
        }
        if AGAINST in run.peers():
            ways = {"The other checkout": partial(timed, f"{url}sites/{AGAINST}/"), **ways}
        results = in_turn(ways, run.repeat)
    if len({runs.least("tokens") for runs in results.values()}) > 1:
        raise BenchError(f"the counts differ: {results}")
    size = path.stat().st_size
    times = markdown.compared(runs.least() for runs in results.values())
    rows = [
        [name, spent, f"{size / 1e6 / seconds:.2f}" if (seconds := runs.least()) else ""]
        for (name, runs), spent in zip(results.items(), times, strict=True)
    ]
    title = f"{MODEL}, {markdown.megabytes(size)}"
    return markdown.table([title, "Wall time", "MB a second"], rows)


def _audit(browser: Browser, path: Path, url: str, one_core: bool = False) -> Figures:
    """From picking the file to the whole report, the start of any further worker included."""
    with first_visit(browser, url) as visit:
        page = visit.page
        visit.wait()
        page.get_by_test_id("tokenizer-file").set_input_files(list(folder(MODEL).iterdir()))
        visit.wait()
        if one_core:
            page.evaluate(_ONE_CORE)
        start = time.perf_counter()
        page.get_by_test_id("data-file").set_input_files(path)
        page.wait_for_function(_ENDED, polling=50)
        seconds = time.perf_counter() - start
        if failure := page.locator("#data-failure").text_content():
            raise BenchError(failure)
        # Such as "7,501 rows, 2,604,118 tokens, …".
        tokens = page.locator("#data-headline").inner_text().split()[2]
        return {"seconds": seconds, "tokens": int(tokens.replace(",", ""))}
