"""SentencePiece's precompiled charsmap, applied as tokenizers does and as SentencePiece does."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from tokweb.unicode.alignment import replacement_script, script_sources
from tokweb.unicode.charsmap_trie import Trie, utf8
from tokweb.unicode.codepoints import decode, spell, spell_loosely
from tokweb.unicode.graphemes import joined_spans
from tokweb.unicode.translation import LazyTable, translate

_LONGEST_WHOLE_CLUSTER = 5  # In UTF-8 bytes.


class Charsmap:
    """The rules of one blob. Damage that only a walk can find raises LoadError when first met."""

    def __init__(self, blob: bytes) -> None:
        self._trie = Trie(blob)
        self._replacements = _Rewriter(partial(_replacement, self._trie))
        self._scripts = _Rewriter(partial(_script, self._trie))
        self._keeps_printable_ascii = all(
            _replacement(self._trie, char) == char for char in map(chr, range(0x20, 0x7F))
        )

    def normalize(self, text: str) -> str:
        """`text` as the Precompiled normalizer rewrites it.

        A grapheme cluster under 6 bytes is replaced whole by the rule for its shortest prefix.
        Everything else is replaced one character at a time.
        """
        if text.isascii() and self._keeps_printable_ascii and text.isprintable():
            return text
        return self._replacements.apply(text)

    def sources(self, text: str) -> Sequence[int]:
        """For each character of `normalize(text)`, the index in `text` that gives its offsets."""
        if text.isascii() and self._keeps_printable_ascii and text.isprintable():
            return range(len(text))
        return script_sources(self._scripts.apply(text))

    def longest_match(self, text: str, start: int) -> tuple[int, str] | None:
        """The length and replacement of the longest rule at `start`, as SentencePiece matches."""
        return self._trie.longest(text, start)

    def has_prefix(self, text: str) -> bool:
        """Whether some rule's key is `text` or starts with it."""
        return self._trie.has_prefix(utf8(text))


class _Rewriter:
    """Maps each cluster of a text, without segmenting the text where that cannot matter.

    From 6 bytes up, `of_cluster` must give what it gives for each character in turn.
    """

    def __init__(self, of_cluster: Callable[[str], str]) -> None:
        self._clusters = LazyTable(of_cluster)
        self._characters = LazyTable[int](lambda code: of_cluster(chr(code)))

    def apply(self, text: str) -> str:
        if not ("\r\n" in text if text.isascii() else _short_cluster_sign().search(text)):
            return translate(text, self._characters)
        parts: list[str] = []
        done = 0
        for start, end in _candidate_clusters(text):
            parts += translate(text[done:start], self._characters), self._clusters[text[start:end]]
            done = end
        parts.append(translate(text[done:], self._characters))
        return "".join(parts)


def _rules(trie: Trie, cluster: str) -> list[tuple[str, str]]:
    """The parts of one cluster, each with what it becomes."""
    key = utf8(cluster)
    replacement = trie.shortest(key) if len(key) <= _LONGEST_WHOLE_CLUSTER else None
    if replacement is not None:
        return [(cluster, replacement)]
    if len(cluster) == 1:
        return [(cluster, cluster)]
    return [rule for char in cluster for rule in _rules(trie, char)]


def _replacement(trie: Trie, cluster: str) -> str:
    return "".join([new for _, new in _rules(trie, cluster)])


def _script(trie: Trie, cluster: str) -> str:
    return "".join([replacement_script(len(old), len(new)) for old, new in _rules(trie, cluster)])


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
            if end - first <= _LONGEST_WHOLE_CLUSTER:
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
