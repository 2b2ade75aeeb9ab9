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
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pathlib import Path
from time import perf_counter
from typing import Any

Encode = Callable[[str], Any]
Load = Callable[[bytes], Encode]

_PROFILE_LINES = 25
_modules_before_any_trial = set(sys.modules)


def fingerprint(ids: Sequence[int]) -> str:
    return hashlib.sha256(array("I", ids).tobytes()).hexdigest()


def run(request: str) -> str:
    """Answer a `Job` with an `Outcome`, both as JSON."""
    job = json.loads(request)
    _forget_earlier_trials()
    load = _LOADERS[job["peer"]]()
    outcome: dict[str, dict[str, Any]] = {"figures": {}, "ids": {}, "profiles": {}}

    def timed(step: str, action: Callable[[Any], Any], argument: object) -> Any:
        profiler = _profiler() if job["profile"] else nullcontext()
        with profiler:
            start = perf_counter()
            result = action(argument)
            outcome["figures"][step] = perf_counter() - start
        if job["profile"]:
            outcome["profiles"][step] = _profile_text(profiler)
        return result

    def with_ids(text: str) -> tuple[Any, list[int]]:
        encoding = encode(text)
        return encoding, encoding.ids

    encode = timed("load", load, Path(job["tokenizer"]).read_bytes())
    for step, path in job["texts"].items():
        encoding, ids = timed(step, with_ids, Path(path).read_bytes().decode())
        outcome["ids"][step] = fingerprint(ids)
        if step == "cold" and job["offsets"]:
            timed("offsets", lambda encoding: encoding.offsets, encoding)
        # Or the next step would pay for freeing them.
        del encoding, ids
    return json.dumps(outcome)


def _forget_earlier_trials() -> None:
    """Pyodide is too slow to start for each trial. Lazy imports, tables and patterns go instead."""
    for name in sys.modules.keys() - _modules_before_any_trial:
        del sys.modules[name]
    re.purge()
    gc.collect()


def _profiler() -> AbstractContextManager[Any]:
    profiler: AbstractContextManager[Any] = import_module("cProfile").Profile()
    return profiler


def _profile_text(profiler: object) -> str:
    stream = import_module("io").StringIO()
    stats = import_module("pstats").Stats(profiler, stream=stream)
    stats.sort_stats("tottime").print_stats(_PROFILE_LINES)
    return str(stream.getvalue()).strip("\n")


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


_LOADERS = {
    "tokweb": _tokweb,
    "against": _tokweb,
    "tokenizers-0.23.3": _tokenizers_0,
    "tokenizers-1.0.0": _tokenizers_1,
}

if __name__ == "__main__":
    print(run(sys.stdin.read()))
