"""Runs jobs in Chromium, where each peer has a worker of its own."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from scripts.benchmark.checkouts import add_sites
from scripts.benchmark.errors import TrialError
from scripts.benchmark.jobs import NPM_PACKAGES, PATIENCE_SECONDS, Job, Outcome
from tests.support import real_files
from tests.support.browser import launch_chromium, serve

_PACKAGE = Path(__file__).parent
_EXPOSE_GC = "--js-flags=--expose-gc"
_RUN = "async ([job, patience]) => (await import('./workers.js')).run(job, patience)"


@dataclass(frozen=True, slots=True)
class Chromium:
    page: Page

    def run(self, job: Job) -> Outcome:
        answer = self.page.evaluate(_RUN, [asdict(job), PATIENCE_SECONDS])
        if "error" in answer:
            raise TrialError(answer["error"])
        return Outcome(**answer)


@contextmanager
def launched() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch_chromium(playwright, _EXPOSE_GC) as browser:
        yield browser


@contextmanager
def workers(browser: Browser, workspace: Path) -> Iterator[Chromium]:
    """A page whose workers start on first use and end with it."""
    if not (workspace / "trial.py").exists():
        _add_programs(workspace)
    with serve(workspace) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        yield Chromium(page)


def add_pages(workspace: Path) -> None:
    shutil.copytree(_PACKAGE / "web", workspace, dirs_exist_ok=True)


def _add_programs(workspace: Path) -> None:
    add_pages(workspace)
    shutil.copy(_PACKAGE / "trial.py", workspace)
    for peer, package in NPM_PACKAGES.items():
        shutil.copytree(real_files.npm_package(package) / "dist", workspace / peer)
    # Python runs from the same precompiled files as each checkout's page.
    add_sites(workspace)
