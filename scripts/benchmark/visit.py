"""The real page, driven as a user would."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Error, Page

from scripts.benchmark.timing import PATIENCE_SECONDS, BenchError

_STOPWATCH = Path(__file__).parent / "web" / "stopwatch.js"
_AT_REST = "[data-testid=status]:is([data-state=ready], [data-state=error])"
# Long enough for the last frame, and for the browser to report a long task in it.
_SETTLE_MILLISECONDS = 200


@dataclass(frozen=True, slots=True)
class Visit:
    page: Page

    def wait(self) -> None:
        if self.page.wait_for_selector(_AT_REST) and self._status("state") == "error":
            raise BenchError(self.page.get_by_test_id("error").inner_text())

    def open(self, kind: str, file: Path) -> None:
        self.page.get_by_test_id(f"{kind}-file").set_input_files(file)
        self.wait()

    def press(self, key: str) -> None:
        self.page.keyboard.press(key)
        self.wait()

    def put_caret_at_start(self) -> None:
        self.page.get_by_test_id("text").press("ControlOrMeta+Home")
        self.wait()

    def come_back(self) -> None:
        """Leave once the page is stored for offline use, and open it again."""
        self.wait()
        self.page.wait_for_function("() => navigator.serviceWorker.controller", polling=50)
        self.page.wait_for_timeout(_SETTLE_MILLISECONDS)
        url = self.page.url
        self.page.goto("about:blank")
        self.page.wait_for_timeout(_SETTLE_MILLISECONDS)
        self.page.goto(url, wait_until="commit")

    def heap(self) -> int:
        return int(self._status("heap"))

    def ids(self) -> list[int]:
        return list(map(int, self.page.get_by_test_id("ids").inner_text().split(",")))

    def figure(self, name: str) -> float:
        """Wait for one of the stopwatch's figures, and clear it."""
        self.page.wait_for_function("name => name in benchmarkFigures", arg=name, polling=50)
        return self._take(name)

    def longest_task(self) -> float:
        """Since the last call. It is 0 if none took 50 ms, the least that browsers report."""
        self.page.wait_for_timeout(_SETTLE_MILLISECONDS)
        return self._take("longestTask")

    def _take(self, name: str) -> float:
        take = "name => [benchmarkFigures[name] ?? 0, delete benchmarkFigures[name]][0]"
        return float(self.page.evaluate(take, name))

    def _status(self, name: str) -> str:
        return self.page.get_by_test_id("status").get_attribute(f"data-{name}") or ""


@contextmanager
def first_visit(browser: Browser, url: str) -> Iterator[Visit]:
    """With nothing cached or stored."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.add_init_script(path=_STOPWATCH)
        page = context.new_page()
        try:
            page.goto(url, wait_until="commit")
            yield Visit(page)
        except Error as error:
            raise BenchError(error.message.partition("\n")[0]) from error
