"""Normalizers: text in, text out. Each also says where its output's characters came from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol

from tokweb import spec
from tokweb.pipeline import byte_alphabet, patterns, sentencepiece
from tokweb.pipeline.alignment import Origins, follow, per_byte
from tokweb.unicode import case, classes, forms
from tokweb.unicode.alignment import replacement_script, walk
from tokweb.unicode.charsmap import Charsmap
from tokweb.unicode.patterns import CONTROLS
from tokweb.unicode.translation import LazyTable, translate

_NMT_DELETES = {*range(0x01, 0x09), 0x0B, *range(0x0E, 0x20), 0x7F, 0x8F, 0x9F}
_NMT_SPACES = "\t\n\f\r\u1680\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2581\ufeff\ufffd"


class Normalizer(Protocol):
    def normalize(self, text: str, /) -> str: ...

    def sources(self, text: str, /) -> Origins:
        """For each character of `normalize(text)`, the index in `text` that it points at."""


@dataclass(frozen=True, slots=True)
class Functions:
    """A normalizer whose two halves are implemented elsewhere."""

    normalize: Callable[[str], str]
    sources: Callable[[str], Origins]


class CharacterMap:
    """Rewrites each character alone, by `rule`."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._table = LazyTable[int](lambda code: rule(chr(code)))
        self._scripts = LazyTable[int](lambda code: replacement_script(1, len(rule(chr(code)))))

    def normalize(self, text: str) -> str:
        return translate(text, self._table)

    def sources(self, text: str) -> Origins:
        return walk(translate(text, self._scripts))


@dataclass(frozen=True, slots=True)
class Chain:
    """Several normalizers in turn."""

    steps: tuple[Normalizer, ...]

    def normalize(self, text: str) -> str:
        for step in self.steps:
            text = step.normalize(text)
        return text

    def sources(self, text: str) -> Origins:
        origins: Origins = range(len(text))
        for at, step in enumerate(self.steps):
            if at:
                text = self.steps[at - 1].normalize(text)
            origins = follow(origins, step.sources(text), 0)
        return origins


@dataclass(frozen=True, slots=True)
class Strip:
    options: spec.Strip

    def normalize(self, text: str) -> str:
        kept = self.sources(text)
        return text[kept.start : kept.stop]

    def sources(self, text: str) -> range:
        start = len(text) - len(text.lstrip(classes.WHITESPACE)) if self.options.left else 0
        stop = len(text.rstrip(classes.WHITESPACE)) if self.options.right else len(text)
        return range(start, max(start, stop))


@dataclass(frozen=True, slots=True)
class Prepend:
    """Put the prefix before any text that is not empty."""

    options: spec.Prepend

    def normalize(self, text: str) -> str:
        return self.options.prefix + text if text else text

    def sources(self, text: str) -> Origins:
        if not text:
            return range(0)
        # With nothing to prepend, the reference cuts the first character loose from its source.
        first = [0] * (len(self.options.prefix) + 1) if self.options.prefix else [-1]
        return [*first, *range(1, len(text))]


@dataclass(frozen=True, slots=True)
class Replace:
    options: spec.Replace

    def normalize(self, text: str) -> str:
        return patterns.replace(self.options, text)

    def sources(self, text: str) -> Origins:
        pattern, size = self.options.pattern, len(self.options.content)
        if pattern.dialect == "literal" and len(pattern.source) == size == 1:
            return range(len(text))
        sources: list[int] = []
        done = 0
        for start, end in patterns.compiled(pattern).spans(text):
            sources += range(done, start)
            # What is put in points at the last character that was matched.
            sources += [end - 1] * size
            done = end
        sources += range(done, len(text))
        return sources


def _unicode_form(form: spec.Form) -> Normalizer:
    return Functions(partial(forms.normalize, form), partial(forms.sources, form))


@cache
def _without(set_name: str) -> Normalizer:
    deleting = CharacterMap(lambda char: "" if classes.contains(set_name, char) else char)
    return Functions(lambda text: patterns.any_of(set_name).replace(text, ""), deleting.sources)


@cache
def _bert(options: spec.BertNormalizer) -> Normalizer:
    def is_control(char: str) -> bool:
        if options.cleans_by_category:
            return bool(patterns.compiled(spec.Pattern(CONTROLS)).matches(char))
        return classes.contains("control", char)

    def space(char: str) -> str:
        if options.clean_text and is_control(char):
            return ""
        if options.clean_text and char in classes.WHITESPACE:
            return " "
        is_apart = options.handle_chinese_chars and classes.contains("cjk", char)
        return f" {char} " if is_apart else char

    steps: list[Normalizer] = [CharacterMap(space)]
    if options.strips_accents and options.keeps_first_part:
        steps.append(CharacterMap(lambda char: forms.normalize("NFD", char)[0]))
    elif options.strips_accents:
        steps += [_unicode_form("NFD"), _without("nonspacing_mark")]
    if options.lowercase:
        steps.append(_LOWERCASE)
    return Chain(tuple(steps))


def _nmt(char: str) -> str:
    if ord(char) in _NMT_DELETES:
        return ""
    return " " if char in _NMT_SPACES else char


def _lowercase_sources(text: str) -> Origins:
    return _LOWERCASE_MAP.sources(text) if "İ" in text else range(len(text))


# Only "İ" changes length when it is lowercased.
_LOWERCASE_MAP = CharacterMap(case.lower)
_LOWERCASE = Functions(case.lower, _lowercase_sources)

_NORMALIZERS: dict[type, Callable[[Any], Normalizer]] = {
    spec.UnicodeForm: lambda options: _unicode_form(options.form),
    spec.Lowercase: lambda _: _LOWERCASE,
    spec.Strip: Strip,
    spec.StripAccents: lambda _: _without("combining_mark"),
    spec.Replace: Replace,
    spec.Prepend: Prepend,
    spec.BertNormalizer: _bert,
    spec.Nmt: lambda _: CharacterMap(_nmt),
    spec.Precompiled: lambda options: Charsmap(options.charsmap),
    spec.ByteLevelNormalizer: lambda _: Functions(
        byte_alphabet.spell, lambda text: per_byte(range(len(text)), text)
    ),
    spec.SentencePieceNormalizer: lambda options: Functions(
        partial(sentencepiece.normalize, options), partial(sentencepiece.sources, options)
    ),
}


def build_normalizer(description: spec.Normalizer) -> Normalizer:
    return _NORMALIZERS[type(description)](description)
