"""The `pattern` of Split and Replace."""

from tokweb import spec
from tokweb.errors import PatternError
from tokweb.formats.node import Node

_SYNTAXES: dict[str, spec.Dialect] = {"oniguruma": "oniguruma", "fancy_regex": "fancy_regex"}


def read(node: Node) -> spec.Pattern:
    keys = list(node.members())
    if keys == ["String"]:
        return spec.Pattern(node.field("String").text(), "literal")
    if keys != ["Regex"]:
        raise node.error('expected an object with one key, "String" or "Regex"')
    regex = node.field("Regex")
    if node.version == 1:
        pattern = spec.Pattern(regex.text())
    else:
        syntax = regex.field("syntax").choice(_SYNTAXES, "regex syntax")
        pattern = spec.Pattern(regex.field("pattern").text(), syntax)

    from tokweb.unicode.regex import compile_pattern

    try:
        compile_pattern(pattern.source, pattern.dialect)
    except PatternError as error:
        raise regex.error(str(error)) from None
    return pattern


def read_replace(node: Node) -> spec.Replace:
    return spec.Replace(read(node.field("pattern")), node.field("content").text())
