"""Named bytes from a path, a folder, a mapping or an archive. Nothing is read until it is asked."""

import io
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from tokweb.errors import LoadError
from tokweb.formats.node import printable

SIZE_LIMIT = 256 * 2**20
HEAD_SIZE = 64 * 2**10
SUBFOLDER = "tokenizer"
TEMPLATE_FOLDER = "additional_chat_templates"

Content = bytes | bytearray | memoryview | str | BinaryIO


class MissingFileError(LoadError, FileNotFoundError):
    """A path names nothing. It may be caught as either kind of error."""


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """The path within its folder or archive, with forward slashes."""
    opener: Callable[[], AbstractContextManager[BinaryIO]]
    compressed: bool = False
    """Finding the size of such a file means unpacking all of it."""

    def __post_init__(self) -> None:
        # Names reach messages, and an archive's names are anybody's text.
        object.__setattr__(self, "name", printable(self.name))

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def base(self) -> str:
        return self.name.rpartition("/")[2]

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with self.opener() as stream:
                yield stream
        except LoadError:
            raise
        except OSError as error:
            raise LoadError(f"{self.name} cannot be read: {error.strerror or error}") from None

    def seeks_cheaply(self) -> bool:
        """A caller's stream may unpack or download everything again each time it goes back."""
        with self.open() as stream:
            return isinstance(stream, io.BytesIO | io.FileIO) or type(stream) is io.BufferedReader

    def head(self, size: int = HEAD_SIZE) -> bytes:
        with self.open() as stream:
            return read_up_to(stream, size)

    def read(self) -> bytes:
        with self.open() as stream:
            if self.compressed:
                data = read_up_to(stream, SIZE_LIMIT + 1)
                size = len(data)
            else:
                size = stream.seek(0, os.SEEK_END)
                stream.seek(0)
                data = read_up_to(stream, size, step=size) if size <= SIZE_LIMIT else b""
        if size > SIZE_LIMIT:
            raise too_large(self.name, compressed=self.compressed)
        return data


def too_large(name: str, *, compressed: bool = False) -> LoadError:
    verb = "unpacks to more" if compressed else "is larger"
    return LoadError(f"{name} {verb} than the limit of {SIZE_LIMIT >> 20} MB for a tokenizer file")


def in_memory(name: str, content: Content) -> File:
    if isinstance(content, str):
        try:
            content = content.encode()
        except UnicodeEncodeError as error:
            raise LoadError(
                f"{name}: character {error.start} is a lone surrogate, which is not a character"
            ) from None
    if isinstance(content, bytes | bytearray | memoryview):
        return File(name, partial(io.BytesIO, bytes(content)))
    if not hasattr(content, "read") or isinstance(content, io.TextIOBase):
        raise TypeError(f"{name}: expected bytes or a binary file, not {type(content).__name__}")
    if not content.seekable():
        return _drained(name, content)
    return File(name, partial(_rewound, content))


def from_mapping(contents: Mapping[str, Content]) -> list[File]:
    return [in_memory(os.fspath(name).replace("\\", "/"), data) for name, data in contents.items()]


def on_disk(path: str, name: str) -> File:
    if not os.path.exists(path):
        raise _nothing_at(path)
    if os.path.isdir(path):
        raise LoadError(f"{path} is a folder: use tokweb.load, or name the file in it")
    file = File(name, partial(_open, path))
    if os.path.isfile(path):
        return file
    with file.open() as pipe:
        return _drained(name, pipe)


def in_folder(path: str) -> list[File]:
    """The files of a folder and of its `tokenizer/`, with the named chat templates of each."""
    found = []
    for prefix in ("", f"{TEMPLATE_FOLDER}/", f"{SUBFOLDER}/", f"{SUBFOLDER}/{TEMPLATE_FOLDER}/"):
        folder = os.path.join(path, prefix) or "."
        try:
            names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        except OSError as error:
            raise LoadError(f"{folder} cannot be read: {error.strerror}") from None
        for name in names:
            child = os.path.join(folder, name)
            # A dangling link stays, so that a lost tokenizer.json is reported and not passed over.
            if os.path.isfile(child) or not os.path.exists(child):
                found.append(File(prefix + name, partial(_open, child)))
    return found


def _nothing_at(path: str) -> MissingFileError:
    if not path:
        return MissingFileError("the path is empty: name a file or a folder")
    if path.lstrip().startswith("{"):
        return MissingFileError("this is JSON and not a path", remedy="json text")
    if path.startswith(("http://", "https://")):
        fact = f"{path} is an address and not a path: download the file"
        return MissingFileError(fact, remedy="hub")
    like_hub_name = path.count("/") <= 1 and not os.path.splitext(path)[1][1:].isalpha()
    fact = f"{path}: no such file or folder"
    return MissingFileError(fact, remedy="hub" if like_hub_name else None)


def _open(path: str) -> BinaryIO:
    return open(path, "rb")


def _rewound(stream: BinaryIO) -> AbstractContextManager[BinaryIO]:
    stream.seek(0)
    return nullcontext(stream)


def _drained(name: str, pipe: BinaryIO) -> File:
    return in_memory(name, read_up_to(pipe, SIZE_LIMIT + 1))


def read_up_to(stream: BinaryIO, size: int, step: int = 2**20) -> bytes:
    """Reads in steps, because asking for the limit at once would allocate the limit."""
    first = stream.read(min(size, step))
    if len(first) == size:
        return first
    buffer = io.BytesIO()
    buffer.write(first)
    while chunk := stream.read(min(size - buffer.tell(), step)):
        buffer.write(chunk)
    return buffer.getvalue()
