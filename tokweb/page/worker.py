"""What site/engine/worker.js calls, and what is done beforehand for the memory snapshot."""

import gc
import json
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.machinery import PathFinder
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from tokweb.page import opening, tokens
from tokweb.page.handler import Failure, handle
from tokweb.page.lazy_file import lazy_file
from tokweb.page.session import Progress, Session

_VERDICTS = ("round_trip.verdict", "readers.verdict")
_TINY_MODEL = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}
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


class ModulesNeeded(BaseException):
    """An import must wait for a download. An ImportError might be caught, as if it were final."""


class _NoImports:
    """Stands ahead of the finder that would open the archives."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> NoReturn:
        raise ModulesNeeded(name)


_NO_IMPORTS = _NoImports()


def connect(progress: Progress) -> Callable[[str, Iterable[Any]], str | bytes]:
    """A new session, as the function that answers a request and the worker's `SlicedFile`s."""
    session = Session(progress)

    def answer(request: str, files: Iterable[Any]) -> str | bytes:
        try:
            return handle(session, request, {file.name: _opened(file) for file in files})
        except ModulesNeeded as needed:
            # The request will come again, and must not go on with work that was cut short.
            session.update({})
            failure = Failure(kind="ModulesNeeded", message=str(needed), remedy=None, details={})
            return json.dumps({"error": failure})

    return answer


def _opened(file: Any) -> BinaryIO:
    def read_into(at: int, buffer: memoryview) -> None:
        file.read(at, len(buffer)).assign_to(buffer)

    return lazy_file(int(file.size), read_into)


def warm_up(example: Path) -> None:
    """Do the imports and build the tables that first requests would wait for; then allow no more.

    `example` is the folder of the tokenizer that a first visit shows.
    """
    import_module("tokweb.page.pickles")
    _visit({path.name: path.read_bytes() for path in example.iterdir()})
    for stages in _COMMON_STAGES:
        _visit({"tokenizer.json": json.dumps({"model": _TINY_MODEL, **stages}).encode()})
    gc.collect()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _NO_IMPORTS)


def _visit(files: dict[str, bytes]) -> None:
    """What the first screen asks about a tokenizer."""
    session = Session()
    session.files = {name: BytesIO(data) for name, data in files.items()}
    import_module("tokweb.page.file_kinds").identify(session, paths=list(files))
    opening.load(session)
    for text in ("ab, ab", "Ab é 字 🙂\n1"):
        session.update({"text": text})
        tokens.encode(session, in_view={"size": 100, "start": 0, "end": 1})
        tokens.point_at_token(session, row=0, index=0)
        for name in _VERDICTS:
            handle(session, json.dumps({"name": name}))


def allow_imports() -> None:
    """The archives that a snapshot imports from have come."""
    sys.meta_path.remove(_NO_IMPORTS)
