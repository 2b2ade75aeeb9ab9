"""What a section is given: the options, and a scratch folder that every runtime reads from."""

import compileall
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import tokenizers
from playwright.sync_api import Browser, sync_playwright

from scripts.benchmark.timing import TOKWEB, BenchError
from tests.support import real_files
from tests.support.browser import launch_chromium, serve, shared_site

AGAINST = "against"
"""The tokweb of the checkout that `--against` names."""
TOKENIZERS = {
    "gpt2": "gpt2",
    "llama3": "llama3_1",
    "siglip2": "siglip2-base-patch16-224",
    "bert": "bert-base-uncased",
    "xlmr": "xlm-roberta-base",
}
SENTENCEPIECE = {
    "siglip2.model": (TOKENIZERS["siglip2"], "tokenizer.model"),
    "t5.model": ("t5-small", "spiece.model"),
}


@dataclass(frozen=True, slots=True)
class Run:
    folder: Path
    tokenizers: list[str]
    texts: list[str]
    repeat: int
    size: int

    def peers(self, *others: str) -> list[str]:
        """tokweb, then the other checkout if there is one, or else `others`."""
        return [TOKWEB, *([AGAINST] if (self.folder / AGAINST).exists() else others)]

    def tokenizer_file(self, name: str) -> Path:
        """One of `TOKENIZERS` or `SENTENCEPIECE`, or "wordlevel": BERT's, by whole words."""
        path = self.folder / (name if name in SENTENCEPIECE else f"{name}.json")
        if path.exists():
            return path
        if name in TOKENIZERS:
            shutil.copyfile(real_files.tokenizer_json(TOKENIZERS[name]), path)
        elif name in SENTENCEPIECE:
            shutil.copyfile(real_files.hub_file(*SENTENCEPIECE[name]), path)
        else:
            bert = tokenizers.Tokenizer.from_file(str(self.tokenizer_file("bert")))
            bert.model = tokenizers.models.WordLevel(bert.get_vocab(), unk_token="[UNK]")
            bert.save(str(path))
        return path

    def text_file(self, text: str) -> Path:
        path = self.folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
        path.write_bytes(text.encode())
        return path

    def add_other_checkout(self, checkout: Path) -> None:
        """Copy it, since it may be read-only, and an installed package would have its bytecode."""
        for name in ("tokweb", "site"):
            shutil.copytree(checkout / name, self.folder / AGAINST / name)
        compileall.compile_dir(self.folder / AGAINST / "tokweb", quiet=1)

    @contextmanager
    def chromium(self) -> Iterator[tuple[Browser, str]]:
        """A browser, and the URL of the folder. Each checkout's site is at sites/PEER/."""
        if not (sites := self.folder / "sites").exists():
            shutil.copytree(Path(__file__).with_name("web"), self.folder, dirs_exist_ok=True)
            shutil.copytree(shared_site(presets=(), hub=None), sites / TOKWEB)
        if AGAINST in self.peers() and not (sites / AGAINST).exists():
            command = [
                sys.executable,
                "-P",
                "-m",
                "tokweb",
                "site",
                f"{sites}/{AGAINST}",
                "--no-hub",
            ]
            environment = os.environ | {"PYTHONPATH": str(self.folder / AGAINST)}
            if subprocess.run(command, env=environment, stdout=subprocess.DEVNULL).returncode:
                raise BenchError("the other checkout cannot build its site")
        with (
            sync_playwright() as playwright,
            launch_chromium(playwright, "--js-flags=--expose-gc") as browser,
            serve(self.folder) as url,
        ):
            print(f"Chromium {browser.version}", file=sys.stderr)
            yield browser, url


def section_report(name: str, run: Run) -> str:
    return str(import_module(f"scripts.benchmark.sections.{name}").report(run))
