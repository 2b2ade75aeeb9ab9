"""What site/engine/worker.js calls, and what is done beforehand for the memory snapshot."""

import gc
import json
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, BinaryIO

from tokweb.page.handler import handle
from tokweb.page.lazy_file import lazy_file
from tokweb.page.session import Progress, Session
from tokweb.tokenizer import Tokenizer

# Between them, the stages whose tables and patterns most tokenizers need on their first text.
_COMMON_STAGES = (
    {"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}},
    {"normalizer": {"type": "NFC"}},
    {
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "lowercase": True,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
    },
)


def connect(progress: Progress) -> Callable[[str, Iterable[Any]], str | bytes]:
    """A new session, as the function that answers a request and the worker's `SlicedFile`s."""
    session = Session(progress)
    return lambda request, files: handle(
        session, request, {file.name: _opened(file) for file in files}
    )


def _opened(file: Any) -> BinaryIO:
    def read_into(at: int, buffer: memoryview) -> None:
        file.read(at, len(buffer)).assign_to(buffer)

    return lazy_file(int(file.size), read_into)


def warm_up() -> None:
    """Do the imports and build the tables that the first requests would wait for."""
    import_module("tokweb.page.tabs")
    model = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}
    for stages in _COMMON_STAGES:
        tokenizer = Tokenizer.from_str(json.dumps({"model": model, **stages}))
        for text in ("ab, ab", "Ab é 字 🙂"):
            encoding = tokenizer.encode(text)
            tokenizer.decode(encoding.ids)
            _ = encoding.offsets
    gc.collect()
