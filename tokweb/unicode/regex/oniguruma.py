"""Oniguruma 6.9's syntax, with the options that `tokenizers` 0.23 gives it."""

from functools import cache

from tokweb.unicode.regex import anchors, charset, folding, properties
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.limits import FOLDING_WORK, unsupported
from tokweb.unicode.regex.notes import Note
from tokweb.unicode.regex.parser import CONTROL_ESCAPES, Parser
from tokweb.unicode.regex.tree import (
    MATCH_START,
    Atomic,
    Caseless,
    Chars,
    Choice,
    Look,
    Node,
    Repeat,
    Series,
    choice,
    series,
)

_SHORTHANDS = {"d": "digit", "h": "xdigit", "s": "space", "w": "word"}
_SYMBOLS: dict[str, Node] = {
    "A": anchors.TEXT_START,
    "z": anchors.TEXT_END,
    "Z": anchors.BEFORE_FINAL_LF,
    "K": MATCH_START,
    "N": anchors.NOT_LF,
    "O": anchors.ANY,
    "R": anchors.LINE_BREAK,
}
_UNSUPPORTED_ESCAPES = {
    "G": r"the search-start anchor \G",
    "X": r"the grapheme cluster \X",
    "y": r"the text-segment boundary \y",
    "Y": r"the text-segment non-boundary \Y",
}
_SIGNS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_BLANKS = " \t\n\r\f"
_BYTE = r"x(?!\{)([0-9a-fA-F]{1,2})|([0-7]{1,3})"


@cache
def bare_word() -> CharSet:
    # Outside a class, characters below U+0100 are looked up in a Latin-1 table with these too.
    return charset.union(properties.named("POSIX", "word"), charset.of("²³¹¼½¾"))


def _is_anchor(node: Node) -> bool:
    if isinstance(node, Choice):
        return any(map(_is_anchor, node.parts))
    if isinstance(node, Series):
        return {type(part) for part in node.parts} == {Look}
    return isinstance(node, Look) or node == MATCH_START


class OnigurumaParser(Parser):
    refers_by_number = False
    lookbehinds: tuple[bool, ...] = ()
    """For each lookbehind around the position, whether it is negated."""

    def parse(self) -> Node:
        node = super().parse()
        if self.refers_by_number and any(self.group_names):
            raise self.malformed("a numbered backreference in a pattern with named groups")
        return node

    def branch(self) -> Node:
        parts: list[Node] = []
        text: list[str] = []

        def end_text() -> None:
            if text:
                parts.append(self.literal("".join(text)))
                text.clear()

        while self.more_in_branch():
            if self.peek(2) == "(?" and (options := self.take_match(r"\(\?([-A-Za-z]+)\)")):
                end_text()
                parts.append(self.rest_of_group(options[1], opens_branch=not parts))
                break
            atom = self.atom()
            if not isinstance(atom, str):
                end_text()
                parts.append(self.repeats(atom))
            elif self.more_in_branch() and self.at_quantifier():
                end_text()
                parts.append(self.repeats(self.literal(atom)))
            else:
                text.append(atom)
        end_text()
        return series(parts)

    def more_in_branch(self) -> bool:
        self.skip_ignored(_BLANKS)
        return self.peek() not in ("", "|", ")")

    def literal(self, text: str) -> Node:
        if "i" not in self.flags:
            return series(Chars(charset.between(char, char)) for char in text)
        if not all(isinstance(part, Chars) for part in folding.expand(text)):
            self.notes.append(Note.LONG_FOLD)
        return Caseless(text)

    def set_flags(self, switches: str) -> None:
        if "m" in switches:
            self.notes.append(Note.DOT_OPTION)
        self.flags = self.changed_flags(switches, "imx")

    def rest_of_group(self, switches: str, *, opens_branch: bool) -> Node:
        """`a(?i)b|c` means `a(?i:b|c)`."""
        outer = self.flags
        self.set_flags(switches)
        self.descend()
        body = self.alternatives()
        self.depth -= 1
        self.flags = outer
        if (isinstance(body, Choice) and not opens_branch) or self.peek():
            self.notes.append(Note.OPTION_SCOPE)
        return body

    def special_group(self) -> Node:
        options = self.take_match("([-A-Za-z]*):")
        if not options:
            raise self.malformed(f"(?{self.peek(2)} opens no group that Oniguruma knows")
        outer = self.flags
        self.set_flags(options[1])
        body = self.group_body()
        self.flags = outer
        return body

    def lookaround(self, behind: bool, negated: bool) -> Node:
        outer = self.lookbehinds
        if outer and (not behind or (negated and not all(outer))):
            raise self.malformed("Oniguruma does not allow this lookaround in a lookbehind")
        self.lookbehinds = (*outer, negated) if behind else ()
        node = super().lookaround(behind, negated)
        self.lookbehinds = outer
        return node

    def capture(self, name: str) -> Node:
        if any(self.lookbehinds):
            raise self.malformed("a capturing group in a negative lookbehind")
        return super().capture(name)

    def atom(self) -> Node | str:
        """A node, or one literal character."""
        start = self.position
        if self.at_quantifier():
            raise self.malformed("a repeat with nothing before it")
        char = self.next_char("a group")
        if char == "(":
            return self.group()
        if char == "[":
            return self.bracket_node(start)
        if char == "\\":
            return self.escape(start)
        if char == ".":
            return anchors.ANY if "m" in self.flags else anchors.NOT_LF
        if char in "^$":
            self.notes.append(Note.LINE_ANCHORS)
            return anchors.START_OF_NONEMPTY_REST if char == "^" else anchors.LINE_END
        if char == "{" and self.peek(2) == ",}":
            self.notes.append(Note.OPEN_INTERVAL)
        return char

    # Repeats

    def at_quantifier(self) -> bool:
        start = self.position
        found = self.quantifier() is not None
        self.position = start
        return found

    def repeats(self, node: Node) -> Node:
        """The node under each quantifier that follows it."""
        outer_depth, once = self.depth, False
        while self.more_in_branch() and (quantifier := self.quantifier()):
            if _is_anchor(node):
                raise self.malformed("a repeat of an anchor or of a lookaround")
            if once and isinstance(node, Series | Caseless):
                # Oniguruma forgets the group, and repeats only its last character.
                raise unsupported("a repeat straight after a group with {1}")
            self.descend()
            low, high, greedy, possessive = quantifier
            once = low == high == 1
            node = node if once else Repeat(node, low, high, greedy)
            node = Atomic(node) if possessive else node
        self.depth = outer_depth
        return node

    def quantifier(self) -> tuple[int, int | None, bool, bool] | None:
        """The least and most repeats, and whether they are greedy and possessive."""
        if (sign := self.peek()) in _SIGNS:
            self.position += 1
            greedy = not self.take("?")
            return (*_SIGNS[sign], greedy, greedy and self.take("+"))
        interval = sign == "{" and self.take_match(r"\{(?=,?[0-9])([0-9]*)(,?)([0-9]*)\}")
        if not interval:
            return None
        low = self.count(interval[1])
        if self.peek() == "+":
            self.notes.append(Note.INTERVAL_PLUS)
        if not interval[2]:
            if self.peek() == "?":
                self.notes.append(Note.OPTIONAL_COUNT)
            return low, low, True, False
        high = self.count(interval[3]) if interval[3] else None
        if high is not None and high < low:
            self.notes.append(Note.REVERSED_INTERVAL)
            return high, low, True, True
        return low, high, not self.take("?"), False

    # Escapes

    def escape(self, start: int) -> Node | str:
        letter = self.peek()
        if letter in _UNSUPPORTED_ESCAPES:
            raise unsupported(_UNSUPPORTED_ESCAPES[letter])
        if self.peek(2) in ("g<", "g'"):
            raise unsupported(r"a subexpression call \g<...>")
        if letter in _SYMBOLS:
            self.position += 1
            if letter in "zZ" and self.lookbehinds:
                raise self.malformed(f"\\{letter} in a lookbehind")
            if letter == "Z":
                self.notes.append(Note.FINAL_NEWLINE)
            return _SYMBOLS[letter]
        if self.take("b") or self.take("B"):
            self.notes.append(Note.WORD)
            return anchors.word_boundary(bare_word(), negated=letter == "B")
        if self.peek(2) in ("k<", "k'"):
            target = self.take_match(r"k(?:<(-?\w+)>|'(-?\w+)')")
            if not target:
                raise unsupported(r"this form of the backreference \k<...>")
            return self.reference(target[1] or target[2])
        if number := self.take_match("[1-9][0-9]*"):
            if len(number[0]) == 1 or self.count(number[0]) <= len(self.group_names):
                return self.reference(number[0])
            self.position = number.start()
        members = self.escaped_set(bare=True)
        if members is None:
            return self.escaped_char()
        if "i" in self.flags and letter in "pP":
            self.notes.append(Note.CASELESS_PROPERTY)
        return self.chars_since(start, members)

    def reference(self, target: str) -> Node:
        self.refers_by_number |= target not in self.group_names
        return super().reference(target)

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
