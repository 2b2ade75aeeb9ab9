"""The binary form of a charsmap: rewriting rules in a double-array trie over UTF-8.

The blob is the trie's size in bytes, the trie as 32-bit units (all little-endian), and the
replacements, each ended by a NUL. The trie is walked only for the characters that a text has.
A NUL in the text ends a walk.
"""

import sys
from array import array

from tokweb.errors import LoadError

LONGEST_RULE = 256
"""In characters. Real rules have a handful, and a trie with a cycle has endless ones."""

_IS_VALUE = 1 << 31
_LABEL = _IS_VALUE | 0xFF
_ENDS_RULE = 1 << 8


class Trie:
    """A unit holds a label, a flag and the distance to its children; or else a rule's value."""

    def __init__(self, blob: bytes) -> None:
        if not blob:
            raise _damaged("it is empty")
        size = int.from_bytes(blob[:4], "little")
        if len(blob) < 4 + size:
            raise _damaged(f"it is cut off, with {len(blob)} bytes of at least {4 + size}")
        if not size or size % 4:
            raise _damaged(f"its trie cannot have {size} bytes")
        self._units = array("I", blob[4 : 4 + size])
        if sys.byteorder == "big":
            self._units.byteswap()
        self._pool = blob[4 + size :]
        # Values have the top bit set, so the greatest unit points at the last replacement.
        last_value = max(self._units) - _IS_VALUE
        if last_value >= 0 and self._pool.find(0, last_value) < 0:
            raise _damaged("its replacements are cut off")
        try:
            self._pool.decode()
        except UnicodeDecodeError:
            raise _damaged("its replacements are not UTF-8") from None
        self._root = _distance(self._units[0])

    def shortest(self, key: bytes) -> str | None:
        """The replacement for the shortest prefix of `key` that has one."""
        units, node = self._units, self._root
        try:
            for byte in key:
                unit = units[node ^ byte] if byte else -1
                if unit & _LABEL != byte:
                    break
                node ^= byte ^ _distance(unit)
                if unit & _ENDS_RULE:
                    return self._replacement(node)
        except IndexError:
            raise _damaged("its trie points outside itself") from None
        return None

    def longest(self, text: str, start: int) -> tuple[int, str] | None:
        units, node = self._units, self._root
        length = last_node = 0
        try:
            for index in range(start, len(text)):
                if index - start > LONGEST_RULE:
                    raise _damaged(f"it has a cycle, or a rule of over {LONGEST_RULE} characters")
                unit = 0
                for byte in utf8(text[index]):
                    if unit & _ENDS_RULE:
                        raise _damaged("a rule ends in the middle of a character")
                    unit = units[node ^ byte] if byte else -1
                    if unit & _LABEL != byte:
                        return (length, self._replacement(last_node)) if length else None
                    node ^= byte ^ _distance(unit)
                if unit & _ENDS_RULE:
                    length, last_node = index + 1 - start, node
            return (length, self._replacement(last_node)) if length else None
        except IndexError:
            raise _damaged("its trie points outside itself") from None

    def has_prefix(self, key: bytes) -> bool:
        units, node = self._units, self._root
        try:
            for byte in key:
                unit = units[node ^ byte] if byte else -1
                if unit & _LABEL != byte:
                    return False
                node ^= byte ^ _distance(unit)
        except IndexError:
            raise _damaged("its trie points outside itself") from None
        return True

    def _replacement(self, node: int) -> str:
        start = self._units[node] & ~_IS_VALUE
        try:
            return self._pool[start : self._pool.index(0, start)].decode()
        except ValueError:
            raise _damaged("a rule points at no replacement") from None


def _distance(unit: int) -> int:
    return unit >> 10 << 8 if unit & 1 << 9 else unit >> 10


def _damaged(cause: str) -> LoadError:
    return LoadError(f"the precompiled charsmap is damaged: {cause}")


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
