"""A seekable file whose bytes are fetched on demand, so that a huge one costs only what is read."""

import io
from collections.abc import Callable
from typing import Any, BinaryIO

Reader = Callable[[int, memoryview], object]
"""Fills a buffer with the bytes from an offset on."""

_BUFFER_SIZE = 2**18


def lazy_file(size: int, read_into: Reader) -> BinaryIO:
    # The buffer is allocated at once, and a folder may bring thousands of small files.
    return io.BufferedReader(_RawFile(size, read_into), min(size + 1, _BUFFER_SIZE))


class _RawFile(io.RawIOBase):
    def __init__(self, size: int, read_into: Reader) -> None:
        self._size = size
        self._read_into = read_into
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        count = max(0, min(len(buffer), self._size - self._position))
        if count:
            self._read_into(self._position, memoryview(buffer)[:count])
            self._position += count
        return count

    def readall(self) -> bytes:
        # The inherited one would cross into JavaScript for every few kilobytes.
        return self.read(max(0, self._size - self._position)) or b""
