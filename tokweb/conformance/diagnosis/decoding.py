"""What a wrongly decoded text shows."""

import re

from tokweb.conformance.diagnosis.verdict import Verdict

_SPELLINGS = ("▁", "Ġ", "Ċ", "##", "</w>", "<0x")
_SPACE_BEFORE_SIGN = re.compile(" (?=[.,?!']|n't)")


def verdict(expected: str, got: str) -> Verdict:
    return Verdict("decoder", *_cause(expected, got))


def _cause(expected: str, got: str) -> tuple[str, str]:
    if got.count("\ufffd") > expected.count("\ufffd"):
        return "bytes not joined", "Join the bytes of all tokens before reading them as UTF-8."
    for spelling in _SPELLINGS:
        if got.count(spelling) > expected.count(spelling):
            return "spelling left in", f"The vocabulary's {spelling!r} is still in the text."
    if _SPACE_BEFORE_SIGN.sub("", got) == _SPACE_BEFORE_SIGN.sub("", expected):
        if len(got) < len(expected):
            return "spaces removed", "The port takes away the spaces before punctuation."
        return "spaces added", "The port leaves spaces before punctuation."
    if got.strip() == expected.strip():
        return "spaces at the ends", "The texts differ only in whitespace at their ends."
    if got.replace(" ", "") == expected.replace(" ", ""):
        if len(got) < len(expected):
            return "spaces removed", "Spaces are missing between the tokens."
        return "spaces added", "There are more spaces between the tokens than should be."
    if len(got) < len(expected):
        return "text lost", "The port's text is shorter than should be."
    return "other text", "The port's text has other characters."
