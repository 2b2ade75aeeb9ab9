"""Oniguruma 6.9's syntax, with the options that `tokenizers` 0.23 gives it."""

from tokweb.unicode.regex import anchors, charset, folding
from tokweb.unicode.regex.limits import unsupported
from tokweb.unicode.regex.notes import Note
from tokweb.unicode.regex.oniguruma_chars import CharacterParser, bare_word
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
    series,
)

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


def _is_anchor(node: Node) -> bool:
    if isinstance(node, Choice):
        return any(map(_is_anchor, node.parts))
    if isinstance(node, Series):
        return {type(part) for part in node.parts} == {Look}
    return isinstance(node, Look) or node == MATCH_START


class OnigurumaParser(CharacterParser):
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
