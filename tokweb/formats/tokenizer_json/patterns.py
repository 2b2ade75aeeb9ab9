"""The `pattern` of Split and Replace."""

from tokweb import spec
from tokweb.errors import LoadError, PatternError
from tokweb.formats.node import Node

_SYNTAXES: dict[str, spec.Dialect] = {"oniguruma": "oniguruma", "fancy_regex": "fancy_regex"}


def read(node: Node) -> spec.Pattern:
    from tokweb.unicode.regex import compile_pattern, from_format_2

    keys = list(node.members())
    if keys not in (["String"], ["Regex"]):
        raise node.error('expected an object with one key, "String" or "Regex"')
    written = node.field(keys[0])
    dialect: spec.Dialect = "literal" if keys == ["String"] else "oniguruma"
    names_its_syntax = keys == ["Regex"] and node.version == 2
    if names_its_syntax:
        dialect = written.field("syntax").choice(_SYNTAXES, "regex syntax")
    source = (written.field("pattern") if names_its_syntax else written).text()
    try:
        if names_its_syntax and dialect == "oniguruma":
            # Format 2.0's reference only imitates Oniguruma, and reads some constructs otherwise.
            source = from_format_2(source)
        compile_pattern(source, dialect)
    except PatternError as error:
        raise error.recast(LoadError, written.where) from None
    return spec.Pattern(source, dialect)


def read_replace(node: Node) -> spec.Replace:
    return spec.Replace(read(node.field("pattern")), node.field("content").text())
