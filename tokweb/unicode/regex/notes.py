"""Constructs that mean different things in different engines."""

from enum import StrEnum


class Note(StrEnum):
    # In Oniguruma patterns
    INTERVAL_PLUS = (
        "{n,m}+ repeats the interval in Oniguruma, but is possessive in tiktoken, PCRE and Python."
    )
    OPTIONAL_COUNT = "{n}? is an optional run of n in Oniguruma, but exactly n in other engines."
    OPEN_INTERVAL = "{,} is plain text in Oniguruma, but a repeat in Python and fancy-regex."
    REVERSED_INTERVAL = "{n,m} with n above m is possessive in Oniguruma, and an error elsewhere."
    LINE_ANCHORS = (
        "^ and $ match at every line in Oniguruma, but only at the ends of the text elsewhere."
    )
    DOT_OPTION = "(?m) lets the dot match a line feed in Oniguruma, but changes ^ and $ elsewhere."
    OPTION_SCOPE = (
        "An option such as (?i) groups the rest of its enclosing group in Oniguruma, "
        "so a(?i)b|c means a(?i:b|c); other engines scope it differently."
    )
    LONG_FOLD = "Ignoring case, Oniguruma lets ss match ß and the like; most engines do not."
    CASELESS_PROPERTY = (
        r"(?i) leaves \p{...} outside a class as it is in Oniguruma, but not in other engines."
    )
    HEX_DIGIT = r"\h is a hexadecimal digit in Oniguruma, but horizontal space in PCRE."
    BYTES = r"\xNN is a byte of UTF-8 in Oniguruma, but a code point in other engines."
    PLAIN_ESCAPE = (
        r"\pL, \U, \Q, \E, \< and \> are plain text in Oniguruma, but not in other engines."
    )
    NO_DIFFERENCE = "-- and ~~ in a class are plain text in Oniguruma, but operators in Rust."

    # In fancy-regex patterns
    POSSESSIVE_INTERVAL = (
        "{n,m}+ is possessive in fancy-regex, but repeats the interval in Oniguruma."
    )
    LAZY_COUNT = "{n}? is exactly n in fancy-regex, but an optional run of n in Oniguruma."
    TEXT_ANCHORS = (
        "^ and $ match only at the ends of the text in fancy-regex, but at every line in Oniguruma."
    )
    WORD_EDGES = r"\< and \> are the edges of a word in fancy-regex, but plain text in Oniguruma."
    SHORT_PROPERTY = r"\pL is a property in fancy-regex, but plain text in Oniguruma."
    CODE_POINT = r"\xNN and \U are code points in fancy-regex, but not in Oniguruma."

    # In both
    WORD = r"\w and \b follow a different set of word characters in each engine."
    POSIX = "POSIX classes such as [[:alpha:]] cover Unicode in Oniguruma, but ASCII in Rust."
    SET_OPERATIONS = (
        "Nested classes and && are set operations here, but plain characters in Python's re."
    )
    FINAL_NEWLINE = r"\Z differs between engines on the line feeds that end a text."
