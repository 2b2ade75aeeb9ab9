"""From the source of a pattern, in any dialect, to its tree."""

from tokweb.errors import PatternError
from tokweb.spec import Dialect
from tokweb.unicode.regex import charset
from tokweb.unicode.regex.limits import check_source
from tokweb.unicode.regex.lowering import lower
from tokweb.unicode.regex.oniguruma import OnigurumaParser
from tokweb.unicode.regex.parser import Parser
from tokweb.unicode.regex.tree import Chars, Node, series


def parser_for(source: str, dialect: Dialect) -> Parser:
    if dialect == "oniguruma":
        return OnigurumaParser(source)
    if dialect == "fancy_regex":
        from tokweb.unicode.regex.fancy import FancyParser

        return FancyParser(source)
    raise PatternError(f"{dialect!r} is not a regex dialect")


def read(source: str, dialect: Dialect) -> tuple[Node, list[str]]:
    """The lowered tree, and the constructs in it that other engines read differently."""
    if dialect == "literal":
        check_source(source)
        return series(Chars(charset.between(char, char)) for char in source), []
    parser = parser_for(source, dialect)
    tree = lower(parser.parse(), empty_round_ends_loop=dialect == "oniguruma")
    return tree, list(dict.fromkeys(parser.notes))
