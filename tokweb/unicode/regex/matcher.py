"""Run a pattern, picking for each text the cheapest program that is exact on it.

`re` compiles a large class slowly, and tests its ranges above U+FFFF one by one. So there are
up to three programs, each compiled on first use: for ASCII, for the Basic Multilingual Plane
with emoji, and for everything. Clipping a class to characters that the text can hold changes no
answer.
"""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate

from tokweb.unicode.regex import charset
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.emitter import bracket
from tokweb.unicode.regex.facts import may_be_empty
from tokweb.unicode.regex.program import Gapless, Program, Span, build
from tokweb.unicode.regex.seams import is_apart, is_seam
from tokweb.unicode.regex.tree import Chars, Node, Reference, Series, walk

_EMOJI = 0x1F600
_FEW_BOUNDS = 8
_MAX_SETS_FOR_STAND_INS = 100


class Regex:
    """A pattern that finds what the reference finds. Empty text never has a match."""

    def __init__(self, tree: Node) -> None:
        self._tree = tree
        self._literal = _literal_text(tree)
        self._stand_ins: dict[int, int | None] = {}

    def isolate(self, text: str) -> list[str]:
        """The matches and the gaps between them, in order, without the empty ones."""
        if text.isascii():
            return self._ascii.isolate(text)
        if self._rare is None or not self._rare.search(text):
            return self._common.isolate(text)
        program, masked, runs = self._mask(text)
        return _unmask(program.isolate(masked), text, runs)

    def matches(self, text: str) -> list[str]:
        """The matches that are not empty."""
        if text.isascii():
            return self._ascii.matches(text)
        if self._rare is None or not self._rare.search(text):
            return self._common.matches(text)
        program, masked, runs = self._mask(text)
        if isinstance(program, Gapless):
            return _unmask(program.matches(masked), text, runs)
        return list(filter(None, _unmask(program.alternate(masked), text, runs)[1::2]))

    def spans(self, text: str) -> list[Span]:
        """Where each match starts and ends, empty ones included."""
        if text.isascii():
            return self._ascii.spans(text)
        program, masked, _ = self._mask(text)
        return program.spans(masked)

    def replace(self, text: str, content: str) -> str:
        """Put `content`, taken literally, in place of every match."""
        if self._literal:
            return text.replace(self._literal, content)
        return content.join(self.alternate(text)[::2])

    def alternate(self, text: str) -> list[str]:
        """Gaps at the even places and matches at the odd ones, empty or not."""
        program, masked, runs = (self._ascii, text, []) if text.isascii() else self._mask(text)
        return _unmask(program.alternate(masked), text, runs)

    def may_match_empty(self) -> bool:
        return may_be_empty(self._tree)

    def has_seam(self, left: str, right: str) -> bool:
        """True only if cutting a text between these two characters never changes a match."""
        return is_seam(self._tree, left, right)

    def keeps_apart(self, left: str, right: str) -> bool:
        """As `has_seam`, but the cut may fall inside text that no match covers."""
        return is_apart(self._tree, left, right)

    @cached_property
    def _ascii(self) -> Program:
        return build(self._tree, charset.ASCII)

    @cached_property
    def _common(self) -> Program:
        return build(self._tree, self._common_chars)

    @cached_property
    def _complete(self) -> Program:
        return build(self._tree, charset.EVERYTHING)

    @cached_property
    def _sets(self) -> list[CharSet]:
        return list({node.members for node in walk(self._tree) if isinstance(node, Chars)})

    @cached_property
    def _bounds(self) -> list[int]:
        """The pattern cannot tell apart the characters between two neighbours in this list."""
        return sorted({0x10000, charset.END}.union(*self._sets))

    @cached_property
    def _common_chars(self) -> CharSet:
        """Plane 0, and the stretch around the emoji in which no set of the pattern changes."""
        if (
            all(len(s) - bisect_right(s, 0xFFFF) <= _FEW_BOUNDS for s in self._sets)
            or len(self._sets) > _MAX_SETS_FOR_STAND_INS
        ):
            return charset.EVERYTHING
        index = bisect_right(self._bounds, _EMOJI)
        return charset.union(charset.BMP, (self._bounds[index - 1], self._bounds[index]))

    @cached_property
    def _rare(self) -> re.Pattern[str] | None:
        """Finds the runs of characters that the common program does not know."""
        rare = charset.invert(self._common_chars)
        return re.compile("{0}{0}*".format(bracket(rare, charset.EVERYTHING))) if rare else None

    @cached_property
    def _compares_text(self) -> bool:
        return any(isinstance(node, Reference) for node in walk(self._tree))

    def _mask(self, text: str) -> tuple[Program, str, list[Span]]:
        """A program, a text of equal length that it cuts the same way, and where that differs.

        Without backreferences a pattern sees only which of its sets a character is in, so a
        rare character may be swapped for a common one that is in the same sets.
        """
        runs = [found.span() for found in self._rare.finditer(text)] if self._rare else []
        if not runs:
            return self._common, text, []
        rare = set().union(*(text[start:end] for start, end in runs))
        table = {code: self._stand_in(code) for code in map(ord, rare)}
        if self._compares_text or None in table.values():
            return self._complete, text, []
        parts: list[str] = []
        position = 0
        for start, end in runs:
            parts += (text[position:start], text[start:end].translate(table))
            position = end
        return self._common, "".join([*parts, text[position:]]), runs

    def _stand_in(self, code: int) -> int | None:
        stretch = bisect_right(self._bounds, code)
        if stretch not in self._stand_ins:
            self._stand_ins[stretch] = self._common_by_sets.get(self._sets_holding(code))
        return self._stand_ins[stretch]

    def _sets_holding(self, code: int) -> tuple[bool, ...]:
        return tuple([charset.contains(members, code) for members in self._sets])

    @cached_property
    def _common_by_sets(self) -> dict[tuple[bool, ...], int]:
        """A common character for each combination of sets that has one."""
        # Splitting the characters set by set takes far fewer steps than asking about each.
        kinds: dict[tuple[bool, ...], CharSet] = {(): self._common_chars}
        for members in self._sets:
            sides = {True: members, False: charset.invert(members)}
            kinds = {
                (*key, inside): part
                for key, chars in kinds.items()
                for inside, side in sides.items()
                if (part := charset.intersect(chars, side))
            }
        return {key: chars[0] for key, chars in kinds.items()}


def _unmask(parts: list[str], text: str, runs: list[Span]) -> list[str]:
    """Cut again from `text` those `parts` of its masked form that touch a run."""
    if runs:
        ends = list(accumulate(map(len, parts)))
        done = 0
        for start, end in runs:
            first, done = max(done, bisect_right(ends, start)), bisect_left(ends, end) + 1
            for index in range(first, done):
                parts[index] = text[ends[index] - len(parts[index]) : ends[index]]
    return parts


def _literal_text(tree: Node) -> str:
    """The one string that the pattern matches, if it is that simple, or else nothing."""
    chars = []
    for part in tree.parts if isinstance(tree, Series) else (tree,):
        if not isinstance(part, Chars) or charset.size(part.members) != 1:
            return ""
        chars.append(chr(part.members[0]))
    return "".join(chars)
