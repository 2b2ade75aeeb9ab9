"""A fixed slice of the real-file comparison, inside each Pyodide, from the site's stable wheel."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import tokenizers
import transformers

from tests.in_pyodide.answers import answers, auto_answers
from tests.support import checkpoints, real_files, texts
from tokweb.sitebuild import downloads

# Byte-level BPE, BPE with byte fallback, WordPiece and Unigram. No real file is WordLevel.
REAL = (
    "gpt2",
    "ModernBERT-base",
    "deepseek_v3",
    "llama2",
    "bert-base-uncased",
    "bert-base-multilingual-cased",
    "t5-small",
    "xlm-roberta-base",
)
NAMES = (*REAL, "word-level")
PYTHONS = {downloads.PYODIDE_VERSION: [3, 14], "0.27.8": [3, 12]}

RUNNER = """
import { loadPyodide } from "pyodide";
const [job, micropip] = process.argv.slice(1);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/job", job);
await pyodide.loadPackage(micropip);
await pyodide.runPythonAsync(`
import json, pathlib, sys, micropip
await micropip.install("emfs:/job/tokweb-0-py3-none-any.whl")
sys.path.append("/job")
from answers import answers, auto_answers
from tokweb import AutoTokenizer, Tokenizer
job = pathlib.Path("/job")
texts = json.loads((job / "texts").read_text())
for path in job.glob("*.json"):
    path.with_suffix(".out").write_text(answers(Tokenizer, path, texts))
(job / "auto.out").write_text(auto_answers(AutoTokenizer, job / "folder", texts, "/tmp/saved"))
(job / "python").write_text(json.dumps([sys.platform, *sys.version_info[:2]]))
`);
"""


def installed_pyodide(version):
    def fill(folder):
        install = [
            "npm",
            "install",
            "--silent",
            "--no-audit",
            "--prefix",
            ".",
            f"pyodide@{version}",
        ]
        subprocess.run(install, cwd=folder, check=True)

    return real_files.cached(f"node-pyodide-{version}", fill)


@pytest.fixture(scope="module")
def cases():
    paragraphs = texts.multilingual().splitlines()[::20]
    prose = [texts.english()[:1500], texts.code()[:1500]]
    return [*prose, *paragraphs, *texts.hard_strings(200, seed=314)]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    paths = {name: real_files.tokenizer_json(name) for name in REAL}
    vocab = tokenizers.Tokenizer.from_file(str(paths["bert-base-multilingual-cased"])).get_vocab()
    tok = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocab, "[UNK]"))
    tok.normalizer = tokenizers.normalizers.NFKC()
    tok.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    paths["word-level"] = tmp_path_factory.mktemp("word-level") / "tokenizer.json"
    tok.save(str(paths["word-level"]))
    return paths


@pytest.fixture(scope="module")
def expected(files, cases):
    return {name: json.loads(answers(tokenizers.Tokenizer, files[name], cases)) for name in NAMES}


@pytest.fixture(scope="module", params=PYTHONS)
def finished_job(request, tmp_path_factory, built_site, files, cases):
    project, job = installed_pyodide(request.param), tmp_path_factory.mktemp("pyodide")
    lock = json.loads((project / "node_modules/pyodide/pyodide-lock.json").read_bytes())
    (micropip,) = downloads.pure_wheels([f"micropip=={lock['packages']['micropip']['version']}"])
    shutil.copy(built_site / "wheels/latest/tokweb-0-py3-none-any.whl", job)
    shutil.copy(Path(__file__).with_name("answers.py"), job)
    for name, path in files.items():
        shutil.copy(path, job / f"{name}.json")
    checkpoints.write(job / "folder", checkpoints.real_files_of("bert-base-cased"))
    (job / "texts").write_text(json.dumps(cases))
    command = ["node", "--input-type=module", "-e", RUNNER, job, micropip]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-3000:]
    assert json.loads((job / "python").read_text()) == ["emscripten", *PYTHONS[request.param]]
    return job


@pytest.mark.parametrize("name", NAMES)
def test_every_field_equals_the_reference(finished_job, expected, cases, name):
    found = json.loads((finished_job / f"{name}.out").read_text())
    for text, ours, theirs in zip([*cases, "the pair"], found, expected[name], strict=True):
        assert ours == theirs, text


def test_auto_tokenizer_equals_transformers(finished_job, cases, tmp_path):
    theirs = auto_answers(transformers.AutoTokenizer, finished_job / "folder", cases, tmp_path)
    assert json.loads((finished_job / "auto.out").read_text()) == json.loads(theirs)
