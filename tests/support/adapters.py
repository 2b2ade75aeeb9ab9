"""The adapters of docs/porting.md, as that page has them.

As a program, this runs the one for llama.cpp, whose `llama-tokenize` is too large for CI.
"""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

import tokweb
from tests.site.references import EXAMPLE, ROOT
from tests.support import real_files
from tokweb.conformance.cases import Vectors
from tokweb.conformance.verify import verify_command


def write_adapter(language, path):
    page = (ROOT / "docs" / "porting.md").read_text(encoding="utf-8")
    (source,) = re.findall(f"(?ms)^```{language}\n(.*?)^```$", page)
    path.write_text(source, encoding="utf-8")
    return str(path)


def tokenizers_js(folder, tokenizer_json):
    """The command that runs tokenizers.js on this file."""
    scope = folder / "node_modules" / "@huggingface"
    scope.mkdir(parents=True)
    (scope / "tokenizers").symlink_to(real_files.npm_package("@huggingface/tokenizers@0.2.0"))
    return shlex.join(["node", write_adapter("js", folder / "adapter.mjs"), str(tokenizer_json)])


def check_llama_cpp(program, folder):
    """Whether llama.cpp passes on ordinary text, and fails when it has another tokenizer."""
    os.environ["PATH"] = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
    tok, model = tokweb.load(EXAMPLE), folder / "model.gguf"
    tokweb.write_gguf(tok, model)
    command = shlex.join([sys.executable, write_adapter("py", folder / "adapter.py"), str(model)])
    results = [
        verify_command(each, command, vectors=Vectors(tokweb.vectors(each).cases[:count], ()))
        for each, count in ((tok, 100), (tok.with_spec(lowercase=True), 3))
    ]
    print("\nThe adapter of docs/porting.md, on the right tokenizer and then on another:")
    print(*results, sep="\n")
    return results[0].ok and not results[1].ok


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not check_llama_cpp(sys.argv[1], Path(scratch)))
