"""One trial: load a tokenizer, then encode some texts, timing each step.

It runs inside Pyodide or as a CPython process of its own, so it imports nothing of the project.
"""

import gc
import hashlib
import json
import re
import sys
from array import array
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any

Encode = Callable[[str], Any]
Load = Callable[[bytes], Encode]

_modules_before_any_trial = set(sys.modules)


def fingerprint(ids: Sequence[int]) -> str:
    return hashlib.sha256(array("I", ids).tobytes()).hexdigest()


def run(request: str) -> str:
    """Both are JSON. A job has a `peer`, a `tokenizer` file, and `texts`: a file for each step.

    The answer has each step's seconds in `figures`, and the fingerprints of its `ids`.
    """
    job = json.loads(request)
    _forget_earlier_trials()
    load, data = LOADERS[job["peer"]](), Path(job["tokenizer"]).read_bytes()
    start = perf_counter()
    encode = load(data)
    figures, fingerprints = {"load": perf_counter() - start}, {}
    for step, path in job["texts"].items():
        text = Path(path).read_bytes().decode()
        start = perf_counter()
        encoding = encode(text)
        ids, offsets = encoding.ids, step == "with offsets" and encoding.offsets
        figures[step], fingerprints[step] = perf_counter() - start, fingerprint(ids)
        del encoding, ids, offsets  # Or the next step would pay for freeing them.
    return json.dumps({"figures": figures, "ids": fingerprints})


def _forget_earlier_trials() -> None:
    """Pyodide is too slow to start for each trial. Lazy imports, tables and patterns go instead."""
    for name in sys.modules.keys() - _modules_before_any_trial:
        del sys.modules[name]
    re.purge()
    gc.collect()


def _tokweb() -> Load:
    load_any_format = import_module("tokweb").load

    def load(data: bytes) -> Encode:
        tokenizer = load_any_format(data)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return lambda text: tokenizer.encode(text, add_special_tokens=False)

    return load


def _tokenizers_0() -> Load:
    from_buffer = import_module("tokenizers").Tokenizer.from_buffer

    def load(data: bytes) -> Encode:
        tokenizer = from_buffer(data)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # Unlike `encode`, this does no work for offsets.
        return lambda text: tokenizer.encode_batch_fast([text], add_special_tokens=False)[0]

    return load


def _tokenizers_1() -> Load:
    tokenizers = import_module("tokenizers")
    # This release shares one text among threads, and reads no environment variable about it.
    tokenizers.set_max_threads(1)

    def load(data: bytes) -> Encode:
        editable = tokenizers.Tokenizer.from_str(data.decode())
        editable.padding = editable.truncation = None
        tokenizer = editable.compile()
        return lambda text: tokenizer.encode(text, add_special_tokens=False)

    return load


LOADERS = {
    "tokweb": _tokweb,
    "against": _tokweb,
    "tokenizers-0.23.3": _tokenizers_0,
    "tokenizers-1.0.0": _tokenizers_1,
}

if __name__ == "__main__":
    print(run(sys.argv[1]))
