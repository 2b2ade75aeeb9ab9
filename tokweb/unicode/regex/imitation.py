"""What `tokenizers` 1.0 runs for a pattern marked `oniguruma`: fancy-regex, partly imitating it."""

from tokweb.unicode.regex import anchors, properties
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.fancy import BLANKS, FancyParser
from tokweb.unicode.regex.limits import unsupported
from tokweb.unicode.regex.oniguruma_chars import bare_word
from tokweb.unicode.regex.tree import Atomic, Node


class ImitationParser(FancyParser):
    line_start: Node = anchors.START_OF_NONEMPTY_REST

    def parse(self) -> Node:
        self.flags = frozenset("m")
        return super().parse()

    def word(self, *, bare: bool) -> CharSet:
        return bare_word() if bare else properties.named("POSIX", "word")

    def escape(self, start: int) -> Node:
        if self.peek() in ("<", ">"):
            return self.literal(self.next_char("an escape"))
        return super().escape(start)

    def repeat(self, body: Node) -> Node:
        """Quantifiers stack, and a `+` after an interval is one more of them."""
        outer_depth = self.depth
        while True:
            start, is_interval = self.position, self.peek() == "{"
            node = self.quantified(body)
            if self.position == start:
                self.depth = outer_depth
                return body
            if not is_interval and self.take("+"):
                node = Atomic(node)
            self.descend()
            if self.depth - outer_depth > 5:
                raise unsupported("a row of more than five quantifiers")
            self.skip_ignored(BLANKS)
            body = node
