"""How Oniguruma spells characters and sets of them: escapes, properties and classes."""

from functools import cache

from tokweb.unicode.regex import charset, folding, properties
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.limits import FOLDING_WORK, unsupported
from tokweb.unicode.regex.notes import Note
from tokweb.unicode.regex.parser import CONTROL_ESCAPES, Parser
from tokweb.unicode.regex.tree import (
    Node,
    choice,
)

_SHORTHANDS = {"d": "digit", "h": "xdigit", "s": "space", "w": "word"}
_BYTE = r"x(?!\{)([0-9a-fA-F]{1,2})|([0-7]{1,3})"


@cache
def bare_word() -> CharSet:
    # Outside a class, characters below U+0100 are looked up in a Latin-1 table with these too.
    return charset.union(properties.named("POSIX", "word"), charset.of("²³¹¼½¾"))


class CharacterParser(Parser):
    def escaped_set(self, *, bare: bool) -> CharSet | None:
        letter = self.peek()
        negated = letter.isupper()
        if letter.isascii() and letter.lower() in _SHORTHANDS:
            self.position += 1
            name = _SHORTHANDS[letter.lower()]
        elif self.peek(2) in ("p{", "P{"):
            braces = self.take_match(r"[pP]\{(\^?)([^{}]*)\}")
            if not braces:
                raise self.malformed(r"a \p{ that is never closed")
            negated ^= bool(braces[1])
            name = braces[2]
        else:
            return None
        members = self.known_property(name, "CATEGORY", "POSIX", "SCRIPT", "BINARY", "BLOCK")
        if letter in "hH":
            self.notes.append(Note.HEX_DIGIT)
        elif properties.loose(name) == "word":
            self.notes.append(Note.WORD)
            members = bare_word() if bare else members
        elif properties.loose(name) in ("graph", "print"):
            self.notes.append(Note.POSIX)
        return charset.invert(members) if negated else members

    def escaped_char(self) -> str:
        if self.peek() in CONTROL_ESCAPES:
            return CONTROL_ESCAPES[self.next_char("an escape")]
        if code := self.take_match(r"x\{([0-9a-fA-F]{1,8})\}|u([0-9a-fA-F]{4})"):
            return self.code_point(int(code[1] or code[2], 16))
        if code := self.take_match(r"o\{([0-7]{1,11})\}"):
            return self.code_point(int(code[1], 8))
        if byte := self.take_match(_BYTE):
            return self.encoded_char(byte[1], byte[2])
        if self.peek() in ("x", "u") or self.peek(2) == "o{":
            raise self.malformed(f"\\{self.peek()} without the digits of one character")
        if self.peek() in ("c", "C", "M"):
            raise unsupported(f"the control or meta escape \\{self.peek()}")
        char = self.next_char("an escape")
        if char in "pPUQE<>":
            self.notes.append(Note.PLAIN_ESCAPE)
        return char

    def encoded_char(self, hexadecimal: str | None, octal: str) -> str:
        r"""\xNN and \NNN are bytes, and several in a row spell one character in UTF-8."""
        values = [int(hexadecimal, 16) if hexadecimal else int(octal, 8)]
        following = r"\\x([0-9a-fA-F]{2})" if hexadecimal else r"\\([0-7]{3})"
        for threshold in (0xC0, 0xE0, 0xF0):
            if values[0] >= threshold and (byte := self.take_match(following)):
                values.append(int(byte[1], 16 if hexadecimal else 8))
                self.notes.append(Note.BYTES)
        try:
            return bytes(values).decode()
        except ValueError:
            cause = r"a byte escape that is not UTF-8 (write \x{e9} for U+00E9)"
            raise self.malformed(cause) from None

    # Classes

    def bracket_node(self, start: int) -> Node:
        members, negated = self.bracket()
        longer: list[Node] = []
        if "i" in self.flags:
            self.budget.spend(FOLDING_WORK)
            longer = [] if negated else folding.spelled_out(members)
            members = folding.closure(members)
        if longer:
            self.notes.append(Note.LONG_FOLD)
        members = charset.invert(members) if negated else members
        return choice([self.chars_since(start, members), *longer])

    def bracket(self) -> tuple[CharSet, bool]:
        """What a class lists, and whether it is negated. Its `[` has been taken."""
        self.descend()
        negated = self.take("^")
        members = self.class_union([self.class_range("]")] if self.take("]") else [])
        while self.take("&&"):
            self.notes.append(Note.SET_OPERATIONS)
            members = charset.intersect(members, self.class_union([]))
        self.position += 1
        self.depth -= 1
        return members, negated

    def class_union(self, items: list[CharSet]) -> CharSet:
        while self.peek() != "]" and self.peek(2) != "&&":
            item = self.class_item()
            items.append(self.class_range(item) if isinstance(item, str) else item)
        return charset.union(*items)

    def starts_range(self) -> bool:
        return self.peek() == "-" and self.peek(2) != "-]" and self.peek(3) != "-&&"

    def class_range(self, first: str) -> CharSet:
        if not self.starts_range():
            return charset.between(first, first)
        self.position += 1
        last = self.class_item()
        if not isinstance(last, str):
            raise self.malformed("a range that ends in a class")
        if last < first:
            raise self.malformed("a range that runs backwards")
        return charset.between(first, last)

    def class_item(self) -> CharSet | str:
        if self.peek(2) in ("--", "~~") or self.source.startswith("--", self.position - 1):
            self.notes.append(Note.NO_DIFFERENCE)
        members: CharSet | None
        if self.peek(2) == "[:" and (posix := self.take_match(r"\[:(\^?)([A-Za-z]+):\]")):
            self.notes.append(Note.POSIX)
            if not posix[2].islower():
                raise self.malformed(f"the POSIX class {posix[2][:60]!r} is unknown")
            members = self.known_property(posix[2], "POSIX")
            members = charset.invert(members) if posix[1] else members
        elif self.take("["):
            self.notes.append(Note.SET_OPERATIONS)
            members, negated = self.bracket()
            return charset.invert(members) if negated else members
        elif not self.take("\\"):
            return self.next_char("a class")
        elif (members := self.escaped_set(bare=False)) is None:
            return "\b" if self.take("b") else self.escaped_char()
        if self.starts_range():
            raise self.malformed("a range that starts with a class")
        return members
