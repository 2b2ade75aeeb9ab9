"""SentencePiece's precompiled charsmap: rewriting rules in a double-array trie over UTF-8.

The blob is the trie's size in bytes, the trie as 32-bit units (all little-endian), and the
replacements, each ended by a NUL. The trie is walked only for the characters that a text has.
"""

import re
import sys
from array import array
from collections.abc import Iterator, Sequence
from functools import cache, partial

from tokweb.errors import LoadError
from tokweb.unicode.alignment import TAKE, replacement_script, script_sources
from tokweb.unicode.codepoints import decode, spell, spell_loosely
from tokweb.unicode.graphemes import joined_spans
from tokweb.unicode.translation import LazyTable, translate

LONGEST_RULE = 256
"""In characters. Real rules have a handful, and a trie with a cycle has endless ones."""

_LONGEST_WHOLE_CLUSTER = 5  # In UTF-8 bytes.
_IS_VALUE = 1 << 31
_LABEL = _IS_VALUE | 0xFF
_ENDS_RULE = 1 << 8
_PRINTABLE_ASCII = bytes(range(0x20, 0x7F)).decode()


class Charsmap:
    """The rules of one blob. Damage that only a walk can find raises LoadError when first met."""

    def __init__(self, blob: bytes) -> None:
        self._trie = _Trie(blob)
        self._replacements = LazyTable(partial(_replace_character, self._trie))
        self._scripts = LazyTable(partial(_character_script, self._trie))
        self._keeps_printable_ascii = all(
            self._replacements[ord(char)] == char for char in _PRINTABLE_ASCII
        )

    def normalize(self, text: str) -> str:
        """`text` as the Precompiled normalizer rewrites it.

        A grapheme cluster under 6 bytes is replaced whole by the rule for its shortest prefix.
        Everything else is replaced one character at a time.
        """
        if text.isascii() and self._keeps_printable_ascii and text.isprintable():
            return text
        if not _may_have_short_cluster(text):
            return translate(text, self._replacements)
        parts: list[str] = []
        done = 0
        for start, end, replacement in self._replaced_clusters(text):
            parts += translate(text[done:start], self._replacements), replacement
            done = end
        parts.append(translate(text[done:], self._replacements))
        return "".join(parts)

    def sources(self, text: str) -> Sequence[int]:
        """For each character of `normalize(text)`, the index in `text` that gives its offsets."""
        if text.isascii() and self._keeps_printable_ascii and text.isprintable():
            return range(len(text))
        if not _may_have_short_cluster(text):
            return script_sources(translate(text, self._scripts))
        parts = []
        done = 0
        for start, end, replacement in self._replaced_clusters(text):
            parts.append(translate(text[done:start], self._scripts))
            parts.append(replacement_script(end - start, len(replacement)))
            done = end
        parts.append(translate(text[done:], self._scripts))
        return script_sources("".join(parts))

    def longest_match(self, text: str, start: int) -> tuple[int, str] | None:
        """The length and replacement of the longest rule at `start`, as SentencePiece matches."""
        return self._trie.longest(text, start)

    def has_prefix(self, text: str) -> bool:
        """Whether some rule's key is `text` or starts with it."""
        return self._trie.has_prefix(_utf8(text))

    def _replaced_clusters(self, text: str) -> Iterator[tuple[int, int, str]]:
        for start, end in _candidate_clusters(text):
            key = _utf8(text[start:end])
            if len(key) <= _LONGEST_WHOLE_CLUSTER:
                replacement = self._trie.shortest(key)
                if replacement is not None:
                    yield start, end, replacement


class _Trie:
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
                for byte in _utf8(text[index]):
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


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _replace_character(trie: _Trie, code: int) -> str:
    char = chr(code)
    replacement = trie.shortest(_utf8(char))
    return char if replacement is None else replacement


def _character_script(trie: _Trie, code: int) -> str:
    length = len(_replace_character(trie, code))
    return TAKE if length == 1 else replacement_script(1, length)


def _may_have_short_cluster(text: str) -> bool:
    return "\r\n" in text if text.isascii() else _short_cluster_sign().search(text) is not None


def _candidate_clusters(text: str) -> Iterator[tuple[int, int]]:
    """Spans of clusters, among them every one of several characters and under 6 bytes."""
    done = 0
    while sign := _short_cluster_sign().search(text, done):
        if sign[0] == "\r\n":
            yield sign.span()
            done = sign.end()
            continue
        # A cluster always ends at a line feed, so only this line needs segmenting.
        start = max(done, text.rfind("\n", done, sign.start()) + 1)
        done = text.find("\n", sign.start()) + 1 or len(text)
        for first, end in joined_spans(text[start:done]):
            yield start + first, start + end


@cache
def _short_cluster_sign() -> re.Pattern[str]:
    """Matches in every cluster of several characters and under 6 bytes, and seldom elsewhere.

    Two neighbours in such a cluster cannot both be from U+0800 up, which rules out Hangul, flags
    and nearly all Indic text. That leaves CRLF, a prepended character, and an extending one that
    is below U+0800 or follows one that is.
    """
    from tokweb.unicode.tables import GRAPHEMES

    kinds = ("Prepend", "Extend", "Conjunct_Extend", "Linker", "ZWJ", "SpacingMark")
    joining = spell_loosely(bounds for kind in kinds for bounds in decode(GRAPHEMES[kind]))
    prepended = spell(decode(GRAPHEMES["Prepend"]))
    return re.compile(
        rf"[\r{joining}](?:(?<=\r)\n|(?<=[\x80-\u07ff{prepended}])|(?<=[\0-\u07ff][^\r]))"
    )
