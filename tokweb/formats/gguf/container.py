"""GGUF's header: typed values under string keys. The tensors after it are never touched."""

import struct
import sys
from array import array
from collections.abc import Mapping
from typing import Any, BinaryIO

from tokweb.errors import LoadError
from tokweb.formats.node import quote

MAGIC = b"GGUF"
METADATA_LIMIT = 256 * 2**20

_STRING, _ARRAY = 8, 9
_BOOL, _UINT32 = 7, 4
# The `struct` code of each scalar type. `array` shares them, but for booleans.
_CODES = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_TYPES = {code: number for number, code in _CODES.items()}
_LENGTH = struct.Struct("<Q")
_VERSION = 3
_ALIGNMENT = 32
_CHUNK = 2**20
_DEEPEST_ARRAY = 8


class _Reader:
    """Reads only bytes that must be metadata, and a chunk at a time, whatever a length claims."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream = stream
        self._name = name
        self._consumed = 0
        self.place = "the header"

    def error(self, cause: str) -> LoadError:
        return LoadError(f"{self._name}: {self.place} {cause}")

    def expect(self, size: int) -> None:
        if self._consumed + size > METADATA_LIMIT:
            raise self.error(
                f"claims {size:,} more bytes, which is past the limit of 256 MB for metadata: "
                "the file is damaged or too large"
            )

    def take(self, size: int) -> bytes:
        self.expect(size)
        chunks = []
        while size:
            chunk = self._stream.read(min(size, _CHUNK))
            if not chunk:
                raise LoadError(
                    f"{self._name} is cut off or damaged: it ends after {self._consumed:,} bytes, "
                    f"in {self.place}"
                )
            chunks.append(chunk)
            self._consumed += len(chunk)
            size -= len(chunk)
        return b"".join(chunks)

    def scalar(self, code: str) -> Any:
        return struct.unpack("<" + code, self.take(struct.calcsize(code)))[0]

    def value(self, kind: int, depth: int = 0) -> object:
        if kind in _CODES:
            return self.scalar(_CODES[kind])
        if kind == _STRING:
            return self.take(self.scalar("Q"))
        if kind != _ARRAY:
            raise self.error(f"has the unknown value type {kind}")
        kind, count = self.scalar("I"), self.scalar("Q")
        if kind in _CODES:
            items = array(_CODES[kind].replace("?", "B"))
            items.frombytes(self.take(count * items.itemsize))
            if sys.byteorder == "big":
                items.byteswap()
            return items
        if kind == _STRING:
            return self._strings(count)
        if kind != _ARRAY:
            raise self.error(f"has the unknown item type {kind}")
        if depth == _DEEPEST_ARRAY:
            raise self.error(f"has arrays nested more than {_DEEPEST_ARRAY} deep")
        self.expect(count * _LENGTH.size)
        # No tokenizer setting is a nested array, so it is only stepped over.
        for _ in range(count):
            self.value(_ARRAY, depth + 1)
        return ()

    def _strings(self, count: int) -> list[bytes]:
        self.expect(count * _LENGTH.size)
        strings = []
        data, position = b"", 0
        for left in range(count, 0, -1):
            # Every string still to come has a length field, so that much is safe to read ahead.
            if position + 8 > len(data):
                data = data[position:]
                data, position = data + self.take(min(8 * left, _CHUNK) - len(data)), 0
            start = position + 8
            position = start + _LENGTH.unpack_from(data, position)[0]
            if position > len(data):
                strings.append(data[start:] + self.take(position - len(data)))
                data, position = b"", 0
            else:
                strings.append(data[start:position])
        return strings


def read_metadata(stream: BinaryIO, name: str, prefixes: tuple[str, ...]) -> dict[str, object]:
    """The values whose keys start with one of `prefixes`. Strings are left as bytes."""
    reader = _Reader(stream, name)
    if reader.take(len(MAGIC)) != MAGIC:
        raise LoadError(f"{name} is not a GGUF file: it does not start with GGUF")
    version = reader.scalar("I")
    if version in (2 << 24, 3 << 24):
        raise LoadError(f"{name} is a big-endian GGUF file: only little-endian is supported")
    if version not in (2, 3):
        raise LoadError(f"{name} is GGUF version {version}: only 2 and 3 are supported")
    _tensor_count, count = reader.scalar("Q"), reader.scalar("Q")
    reader.expect(count * _LENGTH.size)
    metadata: dict[str, object] = {}
    for index in range(count):
        reader.place = f"metadata key {index}"
        key = reader.take(reader.scalar("Q")).decode(errors="replace")
        if not key:
            raise reader.error("is empty: the file is damaged")
        reader.place = quote(key)
        if key in metadata:
            raise reader.error("appears twice")
        value = reader.value(reader.scalar("I"))
        if key.startswith(prefixes):
            metadata[key] = value
    return metadata


def pack(metadata: Mapping[str, object]) -> bytes:
    """A file with no tensors. Values are strings, booleans, ids, arrays or lists of strings."""
    parts = [MAGIC, struct.pack("<IQQ", _VERSION, 0, len(metadata))]
    for key, value in metadata.items():
        parts.append(_string(key))
        if isinstance(value, str):
            parts += struct.pack("<I", _STRING), _string(value)
        elif isinstance(value, bool):
            parts.append(struct.pack("<I?", _BOOL, value))
        elif isinstance(value, int):
            parts.append(struct.pack("<II", _UINT32, value))
        elif isinstance(value, array):
            layout = f"<IIQ{len(value)}{value.typecode}"
            parts.append(struct.pack(layout, _ARRAY, _TYPES[value.typecode], len(value), *value))
        else:
            assert isinstance(value, list)
            parts += struct.pack("<IIQ", _ARRAY, _STRING, len(value)), *map(_string, value)
    data = b"".join(parts)
    return data + bytes(-len(data) % _ALIGNMENT)


def _string(text: str) -> bytes:
    data = text.encode()
    return _LENGTH.pack(len(data)) + data
