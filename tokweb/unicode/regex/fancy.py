"""The syntax of Rust's fancy-regex 0.19, which leaves classes to the regex-syntax crate."""

from functools import cache

from tokweb.unicode.regex import anchors, charset, folding, properties
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.limits import FOLDING_WORK, unsupported
from tokweb.unicode.regex.notes import Note
from tokweb.unicode.regex.parser import CONTROL_ESCAPES, Parser
from tokweb.unicode.regex.tree import (
    EMPTY,
    Atomic,
    Chars,
    Look,
    Node,
    Repeat,
    series,
)

_SYMBOLS: dict[str, Node] = {
    "A": anchors.TEXT_START,
    "z": anchors.TEXT_END,
    "Z": anchors.BEFORE_FINAL_LFS,
    "N": anchors.NOT_LF,
    "O": anchors.ANY,
    "R": anchors.LINE_BREAK,
}
_UNSUPPORTED_ESCAPES = {
    "G": r"the search-start anchor \G",
    "K": r"the match reset \K",
    "g": r"a subexpression call \g<...>",
    "b{": r"the word boundary \b{...}",
    "B{": r"the word boundary \B{...}",
}
_SHORTHANDS = {"d": "digit", "h": "xdigit", "s": "space"}
_PROPERTY_KEYS: dict[str, tuple[properties.Kind, ...]] = {
    "": ("CATEGORY", "SCRIPT", "BINARY"),
    "gc": ("CATEGORY",),
    "generalcategory": ("CATEGORY",),
    "sc": ("SCRIPT",),
    "script": ("SCRIPT",),
}
_SIGNS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
BLANKS = " \t\n\r"
_HEX_LENGTHS = {"x": 2, "u": 4, "U": 8}
_OPERATORS = ("&&", "--", "~~")


@cache
def _word() -> CharSet:
    return charset.union(properties.named("POSIX", "word"), charset.of("\u200c\u200d"))


class FancyParser(Parser):
    line_start: Node = anchors.LINE_START

    def word(self, *, bare: bool) -> CharSet:
        """The word characters, outside a class or in one."""
        return _word()

    def branch(self) -> Node:
        parts = []
        self.skip_ignored(BLANKS)
        while self.peek() not in ("", "|", ")"):
            atom = self.atom()
            self.skip_ignored(BLANKS)
            parts.append(self.repeat(atom))
            self.skip_ignored(BLANKS)
        return series(parts)

    def special_group(self) -> Node:
        if named := self.take_match(r"P<(\w+)>"):
            return self.capture(named[1])
        if target := self.take_match(r"P=(\w+)\)"):
            return self.reference(target[1])
        options = self.take_match(r"(?!-?\)|-:)([A-Za-z]*-?[A-Za-z]*)([:)])")
        if not options:
            raise self.malformed(f"(?{self.peek(2)} opens no group that fancy-regex knows")
        outer = self.flags
        self.flags = self.changed_flags(options[1], "imsUx")
        if options[2] == ")":
            # Only the end of a (?:...) group undoes this; that of any other group does not.
            return EMPTY
        body = self.group_body()
        self.flags = outer
        return body

    def atom(self) -> Node:
        start = self.position
        char = self.next_char("a group")
        if char in _SIGNS:
            raise self.malformed("a repeat with nothing before it")
        if char == "(":
            return self.group()
        if char == "[":
            return self.chars_since(start, self.bracket())
        if char == "\\":
            return self.escape(start)
        if char == ".":
            return anchors.ANY if "s" in self.flags else anchors.NOT_LF
        if char in "^$":
            if "m" in self.flags:
                self.notes.append(Note.DOT_OPTION)
                return self.line_start if char == "^" else anchors.LINE_END
            self.notes.append(Note.TEXT_ANCHORS)
            return anchors.TEXT_START if char == "^" else anchors.TEXT_END
        return self.literal(char)

    def literal(self, char: str) -> Node:
        return folding.either_case(char) if "i" in self.flags else Chars(charset.of(char))

    def repeat(self, body: Node) -> Node:
        start = self.position
        node = self.quantified(body)
        return Atomic(node) if self.position > start and self.take("+") else node

    def quantified(self, body: Node) -> Node:
        high: int | None
        sign = self.peek()
        if sign in _SIGNS:
            self.position += 1
            low, high = _SIGNS[sign]
        elif interval := self.take_match(r"\{(?!\})([0-9]*)(,?)([0-9]*)\}"):
            low = self.count(interval[1])
            high = self.count(interval[3]) if interval[3] else None if interval[2] else low
            if high is not None and high < low:
                raise unsupported("{n,m} with n above m")
            if self.peek() == "+":
                self.notes.append(Note.POSSESSIVE_INTERVAL)
            elif self.peek() == "?" and not interval[2]:
                self.notes.append(Note.LAZY_COUNT)
        elif sign == "{" and ("x" in self.flags or "(?#" in self.source):
            raise unsupported("a { that is no plain repeat, in a pattern with comments or (?x)")
        else:
            return body
        if body == EMPTY or isinstance(body, Look):
            raise self.malformed("a repeat of nothing, of an anchor or of a lookaround")
        self.skip_ignored(BLANKS)
        greedy = self.take("?") == ("U" in self.flags)
        return body if low == high == 1 else Repeat(body, low, high, greedy)

    # Escapes

    def escape(self, start: int) -> Node:
        letter = self.peek()
        for opening, construct in _UNSUPPORTED_ESCAPES.items():
            if self.take(opening):
                raise unsupported(construct)
        if letter in _SYMBOLS:
            self.position += 1
            if letter == "Z":
                self.notes.append(Note.FINAL_NEWLINE)
            return _SYMBOLS[letter]
        if self.take("b") or self.take("B"):
            self.notes.append(Note.WORD)
            return anchors.word_boundary(self.word(bare=True), negated=letter == "B")
        if self.take("<") or self.take(">"):
            self.notes.append(Note.WORD_EDGES)
            return anchors.word_edge(self.word(bare=True), (letter == ">", letter == "<"))
        if target := self.take_match(r"k<(-?\w+)>|k'(-?\w+)'|([0-9]+)"):
            return self.reference(target[1] or target[2] or target[3])
        members = self.escaped_set(bare=True)
        if members is None:
            return self.literal(self.escaped_char())
        return self.chars_since(start, members)

    def escaped_set(self, *, bare: bool) -> CharSet | None:
        letter = self.peek()
        negated = letter.isupper()
        if letter.isascii() and letter.lower() in _SHORTHANDS:
            self.position += 1
            members = self.known_property(_SHORTHANDS[letter.lower()], "POSIX")
            if letter in "hH":
                self.notes.append(Note.HEX_DIGIT)
        elif self.take("w") or self.take("W"):
            self.notes.append(Note.WORD)
            members = self.word(bare=bare)
            self.budget.spend(len(members))
        elif found := self.take_match(r"[pP](?:\{(\^?)(?:([\w -]+)[=:])?([^}]*)\}|([A-Za-z]))"):
            if found[4]:
                self.notes.append(Note.SHORT_PROPERTY)
            negated ^= bool(found[1])
            kinds = _PROPERTY_KEYS.get(properties.loose(found[2] or ""))
            if kinds is None:
                raise unsupported(f"the property {found[2][:60]}=")
            name = (found[4] or found[3]).lower().removeprefix("is")
            members = self.folded(self.known_property(name, *kinds))
        else:
            return None
        return charset.invert(members) if negated else members

    def escaped_char(self) -> str:
        char = self.next_char("an escape")
        if char in _HEX_LENGTHS:
            digit = "[0-9a-fA-F]"
            code = self.take_match(rf"({digit}{{{_HEX_LENGTHS[char]}}})|\{{({digit}{{1,8}})\}}")
            if not code:
                raise self.malformed(f"\\{char} without the digits of one character")
            value = int(code[1] or code[2], 16)
            if char == "U" or (char == "x" and code[1] and value >= 0x80):
                self.notes.append(Note.CODE_POINT)
            return self.code_point(value)
        if char.isascii() and char.isalnum() and char not in CONTROL_ESCAPES:
            raise self.malformed(f"the escape \\{char} is unknown or out of place")
        return CONTROL_ESCAPES.get(char, char)

    # Classes

    def folded(self, members: CharSet) -> CharSet:
        """Case is folded before each negation and each set operation."""
        if "i" not in self.flags:
            return members
        self.budget.spend(FOLDING_WORK)
        return folding.closure(members)

    def bracket(self) -> CharSet:
        """The members of a class whose `[` has been taken."""
        self.descend()
        negated = self.take("^")
        opening = self.take_match(r"\]|-*")
        members = self.class_union([charset.of(opening[0] if opening else "")])
        while not self.take("]"):
            operator = self.next_char("a class") + self.next_char("a class")
            self.notes.append(Note.SET_OPERATIONS if operator == "&&" else Note.NO_DIFFERENCE)
            other = self.class_union([])
            self.budget.spend(len(members))
            shared = charset.intersect(members, other)
            if operator == "~~":
                members = charset.union(members, other)
            members = shared if operator == "&&" else charset.subtract(members, shared)
        self.depth -= 1
        return charset.invert(members) if negated else members

    def class_union(self, items: list[CharSet]) -> CharSet:
        while self.peek() != "]" and self.peek(2) not in _OPERATORS:
            items.append(self.nested_class() if self.peek() == "[" else self.class_range())
        return self.folded(charset.union(*items))

    def nested_class(self) -> CharSet:
        posix = self.take_match(r"\[:(\^?)([a-z]+):\]")
        if not posix:
            self.notes.append(Note.SET_OPERATIONS)
            self.position += 1
            return self.bracket()
        self.notes.append(Note.POSIX)
        members = charset.intersect(self.known_property(posix[2], "POSIX"), charset.ASCII)
        return charset.invert(self.folded(members)) if posix[1] else members

    def class_range(self) -> CharSet:
        first = self.class_item()
        if self.peek() != "-" or self.peek(2) in ("-]", "--"):
            return charset.of(first) if isinstance(first, str) else first
        self.position += 1
        if self.peek() == "[":
            raise unsupported("a range that ends in an unescaped [")
        last = self.class_item()
        if not (isinstance(first, str) and isinstance(last, str)):
            raise self.malformed("a range that starts or ends with a class")
        if last < first:
            raise self.malformed("a range that runs backwards")
        return charset.between(first, last)

    def class_item(self) -> CharSet | str:
        if not self.take("\\"):
            return self.next_char("a class")
        members = self.escaped_set(bare=False)
        if members is not None:
            return members
        return "\b" if self.take("b") else self.escaped_char()
