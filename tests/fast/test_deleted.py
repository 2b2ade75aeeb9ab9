"""With `fast/` deleted, tokweb gives the same answers."""

import shutil
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

import pytest
import sentencepiece
import tokenizers

import tokweb
from tests.support import binary_files, real_files, texts, training
from tests.support.quick import needs_download
from tests.support.reference import assert_same
from tests.test_random_pipelines import check_pipeline

PROSE = "Tokens, it's said, don't  add up: 12 × 海鸥."


def explained():
    """`explain` cuts Llama 2's one long word into parts, which no reference does."""
    return repr(tokweb.explain(tokweb.load(real_files.tokenizer_json("llama2")), PROSE).words)


def check_against_the_references():
    endings = Counter(ending for seed in range(60) for ending in check_pipeline(seed))
    assert endings["same"] > 0.85 * endings.total()

    samples = [PROSE, *texts.hard_strings(30, seed=22)]
    for name in ("gpt2", "bert-base-uncased", "t5-small", "llama2"):
        path = real_files.tokenizer_json(name)
        ours, theirs = tokweb.load(path), tokenizers.Tokenizer.from_file(str(path))
        assert ours.add_tokens(["n't"]) == theirs.add_tokens(["n't"])
        for text in samples:
            assert_same(ours, theirs, text)
            ids = theirs.encode(text).ids
            assert ours.decode(ids) == theirs.decode(ids)

    path = binary_files.real_model("t5-small")
    ours, theirs = tokweb.load(path), sentencepiece.SentencePieceProcessor(model_file=str(path))
    for text in samples:
        assert ours.encode(text, add_special_tokens=False).ids == theirs.encode(text)

    lines = texts.english()[:5000].splitlines()
    ours, theirs = training.both("Bpe", lines, "ByteLevel", vocab_size=300)
    assert training.saved(ours) == training.saved(theirs)


@pytest.mark.slow
def test_only_speed_is_lost(tmp_path):
    needs_download()
    package = Path(tokweb.__file__).parent
    shutil.copytree(package, tmp_path / "tokweb")
    shutil.rmtree(tmp_path / "tokweb" / "fast")
    program = (
        f"import sys; sys.path[:0] = {[str(tmp_path), str(package.parent)]!r}\n"
        "from tests.fast.test_deleted import run_without_fast; run_without_fast()"
    )
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", program], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.decode().strip() == explained()


def run_without_fast():
    with warnings.catch_warnings(action="ignore"):
        check_against_the_references()
    print(explained())
    assert not [name for name in sys.modules if name.startswith("tokweb.fast")]
