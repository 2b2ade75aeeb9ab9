"""Pre-tokenizers: pieces in, smaller pieces out.

A pre-tokenizer is one or more steps, and a step works on a list of pieces. Their origins are one
flat sequence for all their characters, which a step that only cuts leaves untouched.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, Protocol

from tokweb import spec
from tokweb.pipeline import byte_alphabet, patterns
from tokweb.pipeline.alignment import Origins, Span, ink_mask, per_byte
from tokweb.pipeline.splitting import piece_spans
from tokweb.unicode import classes
from tokweb.unicode.alignment import collected
from tokweb.unicode.graphemes import graphemes
from tokweb.unicode.patterns import GPT2
from tokweb.unicode.regex import Regex, compile_pattern
from tokweb.unicode.scripts import script_runs

_NOT_WHITESPACE_RUN = re.compile(f"[^{classes.WHITESPACE}]+")


class Step(Protocol):
    """`lead` is the number of leading pieces that count as the start of the text."""

    def split(self, pieces: list[str], lead: int) -> list[str]: ...

    def realign(self, pieces: list[str], lead: int, origins: Origins) -> Origins:
        """The origins of `split(pieces, lead)`."""


def _each(split: Callable[[str], list[str]], pieces: list[str]) -> list[str]:
    parts: list[str] = []
    for piece in pieces:
        parts += split(piece)
    return parts


@dataclass(frozen=True)
class Cut:
    """Cuts each piece into parts that join back to it."""

    cut: Callable[[str], list[str]]

    def split(self, pieces: list[str], lead: int) -> list[str]:
        return _each(self.cut, pieces)

    def realign(self, pieces: list[str], lead: int, origins: Origins) -> Origins:
        return origins


@dataclass(frozen=True, slots=True)
class Keep:
    """Keeps some spans of each piece. `texts` gives the same parts without their positions."""

    spans: Callable[[str], Iterable[Span]]
    texts: Callable[[str], list[str]]

    def split(self, pieces: list[str], lead: int) -> list[str]:
        return _each(self.texts, pieces)

    def realign(self, pieces: list[str], lead: int, origins: Origins) -> Origins:
        kept = collected(origins, ())
        base = 0
        for piece in pieces:
            for start, end in self.spans(piece):
                kept.extend(origins[base + start : base + end])
            base += len(piece)
        return kept


class WhitespaceSplit:
    """Cuts at whitespace, and drops it."""

    def split(self, pieces: list[str], lead: int) -> list[str]:
        return _NOT_WHITESPACE_RUN.findall(" ".join(pieces))

    def realign(self, pieces: list[str], lead: int, origins: Origins) -> Origins:
        return collected(origins, compress(origins, ink_mask("".join(pieces))))


@dataclass(frozen=True, slots=True)
class Mark:
    """Turns spaces into `marker`, and with `prefix` makes pieces start with one."""

    marker: str
    prefix: str = "always"

    def split(self, pieces: list[str], lead: int) -> list[str]:
        marker, count = self.marker, self._prefixed(pieces, lead)
        pieces = [piece.replace(" ", marker) for piece in pieces]
        return [p if p[0] == marker else marker + p for p in pieces[:count]] + pieces[count:]

    def realign(self, pieces: list[str], lead: int, origins: Origins) -> Origins:
        realigned = collected(origins, ())
        start, marked = 0, " " + self.marker
        for piece in pieces[: self._prefixed(pieces, lead)]:
            if piece[0] not in marked:
                realigned.append(origins[start])
            realigned.extend(origins[start : start + len(piece)])
            start += len(piece)
        if not start:
            return origins
        realigned.extend(origins[start:])
        return realigned

    def _prefixed(self, pieces: list[str], lead: int) -> int:
        if self.prefix == "always":
            return len(pieces)
        return 0 if self.prefix == "never" else lead


@dataclass(frozen=True, slots=True)
class CollapseWhitespace:
    """Trims each piece and makes each inner run one space, or none before a `marker`."""

    marker: str

    def split(self, pieces: list[str], lead: int) -> list[str]:
        collapsed = (
            "".join(piece[at] if at >= 0 else " " for at in self._sources(piece))
            for piece in pieces
        )
        return list(filter(None, collapsed))

    def realign(self, pieces: list[str], lead: int, origins: Origins) -> Origins:
        kept: list[int] = []
        base = 0
        for piece in pieces:
            kept += [origins[base + abs(at)] for at in self._sources(piece)]
            base += len(piece)
        return kept

    def _sources(self, piece: str) -> Iterable[int]:
        """Indexes of the kept characters; `-n` is a space that points at the word starting at n."""
        for index, word in enumerate(_NOT_WHITESPACE_RUN.finditer(piece)):
            if index and piece[word.start()] != self.marker:
                yield -word.start()
            yield from range(*word.span())


@dataclass(frozen=True, slots=True)
class SpellBytes:
    """Spells each UTF-8 byte as one character of the byte alphabet."""

    def split(self, pieces: list[str], lead: int) -> list[str]:
        return list(map(byte_alphabet.spell, pieces))

    def realign(self, pieces: list[str], lead: int, origins: Origins) -> Origins:
        return per_byte(origins, "".join(pieces))


def _split_on(regex: Regex, behavior: spec.Behavior, invert: bool = False) -> Step:
    def spans(piece: str) -> list[Span]:
        return piece_spans(regex.spans(piece), len(piece), behavior, invert)

    def texts(piece: str) -> list[str]:
        return [piece[start:end] for start, end in spans(piece)]

    if behavior == "Isolated":
        return Cut(regex.isolate)
    if behavior == "Removed":
        return Keep(spans, regex.matches if invert else texts)
    return Cut(texts)


def _split(options: spec.Split) -> list[Step]:
    return [_split_on(patterns.compiled(options.pattern), options.behavior, options.invert)]


def _byte_level(options: spec.ByteLevel) -> list[Step]:
    steps: list[Step] = [Mark(" ")] if options.add_prefix_space else []
    if options.use_regex:
        steps.append(Cut(compile_pattern(GPT2).isolate))
    return [*steps, SpellBytes()]


def _metaspace(options: spec.Metaspace) -> list[Step]:
    steps: list[Step] = [Mark(options.replacement, options.prepend)]
    if options.collapse_whitespace:
        steps.insert(0, CollapseWhitespace(options.replacement))
    if options.split:
        up_to_next_marker = re.compile(f"(?s).[^{re.escape(options.replacement)}]*")
        steps.append(Cut(up_to_next_marker.findall))
    return steps


def _whitespace(_: spec.Whitespace) -> list[Step]:
    word = classes.bracket("word")
    return [Cut(compile_pattern(f"[{word}]+|[^{word}]+").isolate), WhitespaceSplit()]


def _digits(options: spec.Digits) -> list[Step]:
    repeat = "" if options.individual_digits else "+"
    return [Cut(compile_pattern(f"[{classes.bracket('numeric')}]{repeat}").isolate)]


def _chunks(length: int, piece: str) -> list[str]:
    return [piece[start : start + length] for start in range(0, len(piece), length)]


def _script_span(piece: str) -> list[Span]:
    # Spaces that open a piece belong to no script, and are dropped.
    return [(len(piece) - sum(map(len, script_runs(piece))), len(piece))]


_PRE_TOKENIZERS: dict[type, Callable[[Any], list[Step]]] = {
    spec.Split: _split,
    spec.ByteLevel: _byte_level,
    spec.Metaspace: _metaspace,
    spec.PrefixSpace: lambda _: [Mark(" ")],
    spec.Whitespace: _whitespace,
    spec.WhitespaceSplit: lambda _: [WhitespaceSplit()],
    spec.BertPreTokenizer: lambda _: [
        Cut(patterns.any_of("punctuation").isolate),
        WhitespaceSplit(),
    ],
    spec.Punctuation: lambda options: [_split_on(patterns.any_of("punctuation"), options.behavior)],
    spec.Digits: _digits,
    spec.CharDelimiterSplit: lambda options: [
        _split_on(compile_pattern(options.delimiter, "literal"), "Removed")
    ],
    spec.FixedLength: lambda options: [Cut(partial(_chunks, options.length))],
    spec.UnicodeScripts: lambda _: [Keep(_script_span, script_runs)],
    spec.Graphemes: lambda _: [Cut(graphemes)],
}


def build_steps(description: spec.PreTokenizer) -> list[Step]:
    """The steps that together do what one pre-tokenizer does."""
    return _PRE_TOKENIZERS[type(description)](description)
