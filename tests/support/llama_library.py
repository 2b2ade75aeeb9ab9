"""llama.cpp's own tokenizer, through the library that `llama-tokenize` is a thin program around.

Starting the program for each of many thousand texts would take hours.
"""

import ctypes
import json
import subprocess
from contextlib import contextmanager
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_void_p
from functools import cache
from pathlib import Path

_SILENCE = ctypes.CFUNCTYPE(None, c_int32, c_char_p, c_void_p)(lambda *_: None)


class _ModelParams(ctypes.Structure):
    """`llama_model_params` as build 9222 lays it out. Only `vocab_only` is set here."""

    _fields_ = (
        ("before", c_void_p * 2),
        ("numbers", c_int32 * 3),
        ("after", c_void_p * 4),
        ("vocab_only", c_bool),
        ("other_flags", c_bool * 7),
    )


@cache
def _library(program):
    (path,) = [
        p for p in (Path(program).parents[1] / "lib").glob("libllama.*") if p.stem == "libllama"
    ]
    library = ctypes.CDLL(str(path))
    text, ids = [c_char_p, c_int32], [POINTER(c_int32), c_int32]
    for name, result, arguments in (
        ("llama_model_default_params", _ModelParams, []),
        ("llama_model_load_from_file", c_void_p, [c_char_p, _ModelParams]),
        ("llama_model_get_vocab", c_void_p, [c_void_p]),
        ("llama_vocab_get_add_bos", c_bool, [c_void_p]),
        ("llama_model_free", None, [c_void_p]),
        ("llama_tokenize", c_int32, [c_void_p, *text, *ids, c_bool, c_bool]),
    ):
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    library.llama_log_set(_SILENCE, None)
    return library


class Vocabulary:
    def __init__(self, library, pointer):
        self._library, self._pointer = library, pointer
        self.adds_bos = library.llama_vocab_get_add_bos(pointer)

    def encode(self, text, add_special_tokens=False):
        data = text.encode()
        # A charsmap can make 33 bytes of three.
        ids = (c_int32 * (12 * len(data) + 8))()
        count = self._library.llama_tokenize(
            self._pointer, data, len(data), ids, len(ids), add_special_tokens, True
        )
        assert count >= 0
        return ids[:count]


@contextmanager
def opened(program, path):
    """The file's vocabulary, or None if this build does not load it."""
    library = _library(program)
    params = library.llama_model_default_params()
    params.vocab_only = True
    model = library.llama_model_load_from_file(bytes(path), params)
    try:
        yield Vocabulary(library, library.llama_model_get_vocab(model)) if model else None
    finally:
        library.llama_model_free(model)


def program_ids(program, path, text):
    """What `llama-tokenize` itself prints. It adds special tokens only to a file that has a bos."""
    command = [program, "-m", path, "--stdin", "--ids", "--no-escape", "--log-disable"]
    return json.loads(
        subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    )
