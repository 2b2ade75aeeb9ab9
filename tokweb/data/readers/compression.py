"""Compressed files, each kind told by its first bytes and unpacked by its library."""

import io
import re
import sys
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from tokweb.rows import BadRow
from tokweb.runtime.extras import require

ENDINGS = (".gz", ".bz2", ".xz", ".zst", ".zstd")


class _Kind(NamedTuple):
    name: str
    magic: bytes
    module: str


_ZSTD_MODULE = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_KINDS = (
    _Kind("gzip", rb"\x1f\x8b", "gzip"),
    _Kind("bzip2", rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", "bz2"),
    _Kind("xz", rb"\xfd7zXZ\0", "lzma"),
    # The second start is a frame to skip, which the parallel compressor writes first.
    _Kind("Zstandard", rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _ZSTD_MODULE),
)


class Damage(BadRow):
    """A compressed file cannot be unpacked any further."""

    def __init__(self, kind: str, cause: str) -> None:
        super().__init__(kind, cause)
        self.kind, self.cause = kind, cause

    @property
    def fact(self) -> str:
        return f"the {self.kind} file is damaged ({self.cause})"


def unpacked(file: IO[bytes]) -> io.BufferedReader:
    """The bytes of a file, compressed or not. Reading them may raise `Damage`."""
    data: io.BufferedReader = io.BufferedReader(_Borrowed(file, file.read))
    for kind in _KINDS:
        if re.match(kind.magic, data.peek(16)):
            return io.BufferedReader(_unpacking(data, kind))
    return data


def _unpacking(data: io.BufferedReader, kind: _Kind) -> io.RawIOBase:
    # The bzip2 and xz libraries stop without a word where a joined stream starts with damage.
    # A byte is always kept back from them, so that an early stop leaves something over.
    def all_but_a_byte(size: int) -> bytes:
        return data.read(max(min(size, len(data.peek()) - 1), 1))

    library = require(kind.module, f"Reading {kind.name} files", kind.module)
    source = _Borrowed(data, data.read if kind.name == "gzip" else all_but_a_byte)
    file = library.open(source, "rb")

    def read(size: int) -> bytes:
        try:
            more: bytes = file.read(size)
        except Exception as error:  # Each library has errors of its own.
            if isinstance(error, MemoryError) or getattr(error, "errno", None):
                raise
            raise Damage(kind.name, str(error)) from None
        if not more and data.peek().strip(b"\0"):
            raise Damage(kind.name, "it goes on with bytes that cannot be unpacked")
        return more

    return _Borrowed(file, read)


class _Borrowed(io.RawIOBase):
    """A file that stays open when the readers around it are dropped: it belongs to the caller."""

    def __init__(self, file: IO[bytes], read: Callable[[int], bytes]) -> None:
        self._file = file
        self._read = read

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._file.seekable()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
