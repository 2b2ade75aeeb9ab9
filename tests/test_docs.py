"""The examples in the README and docs run.

A page's `python` blocks run in order in one namespace, and its `pycon` blocks are doctests in that
namespace. They run in a scratch folder that holds the files below.
"""

import doctest
import re
import shutil
import textwrap
from pathlib import Path

import pytest

from tests.support import real_files

ROOT = Path(__file__).parents[1]
CHECKPOINTS = {
    "gpt2": ("gpt2", "vocab.json", "merges.txt"),
    "bert-base-uncased": ("bert-base-uncased", "vocab.txt"),
    "t5-small": ("t5-small", "spiece.model"),
    "xlm-roberta-base": ("xlm-roberta-base",),
    "ModernBERT-base": ("ModernBERT-base",),
    "SmolLM2": ("SmolLM2-135M-Instruct",),
    "siglip2": ("siglip2-base-patch16-224",),
}
BLOCK = re.compile(r"^( *)```(python|pycon)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
PAGES = [
    path
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if BLOCK.search(path.read_text(encoding="utf-8"))
]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    # Copies, because an example may save over one of them.
    shutil.copy(real_files.tokenizer_json("bert-base-uncased"), tmp_path)
    for folder, (name, *others) in CHECKPOINTS.items():
        (tmp_path / folder).mkdir()
        for file in ("tokenizer.json", "tokenizer_config.json", *others):
            shutil.copy(real_files.hub_file(name, file), tmp_path / folder)
    monkeypatch.chdir(tmp_path)


def run_examples(path):
    """Returns doctest's report of the failures."""
    page, namespace, report = path.read_text(encoding="utf-8"), {"__name__": "__main__"}, []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for block in BLOCK.finditer(page):
        source, line = textwrap.dedent(block[3]), page.count("\n", 0, block.start(3))
        if block[2] == "python":
            exec(compile("\n" * line + source, str(path), "exec"), namespace)
        else:
            test = doctest.DocTestParser().get_doctest(source, {}, path.name, str(path), line)
            assert test.examples, f"{path.name}, line {line}: a pycon block with no >>>"
            test.globs = namespace
            runner.run(test, out=report.append, clear_globs=False)
    return "".join(report)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_pages_examples_run(path, scratch):
    report = run_examples(path)
    assert not report, report


def test_a_wrong_example_is_caught(tmp_path):
    (tmp_path / "page.md").write_text("```python\nx = 1\n```\n\n```pycon\n>>> x + 1\n3\n```\n")
    assert "Expected:\n    3\nGot:\n    2" in run_examples(tmp_path / "page.md")
