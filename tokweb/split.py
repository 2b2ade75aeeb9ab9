"""Cut text into words by a named rule, with no vocabulary."""

from functools import cache
from itertools import chain

from tokweb.errors import SettingError
from tokweb.unicode import classes, patterns
from tokweb.unicode.regex import Regex, compile_pattern

__all__ = ["pieces"]


def pieces(text: str, *rules: str) -> list[str]:
    """Cut `text` by each rule in turn: a later rule cuts the pieces of the one before.

    >>> pieces("It's 2024!", "gpt2", "digits")
    ['It', "'s", ' ', '2', '0', '2', '4', '!']

    whole                no cuts
    gpt2, cl100k, o200k  as tiktoken's encodings of those names do
    whitespace           at whitespace, which is dropped
    metaspace            before each `▁` and each space
    digits               around each numeric character
    digit-runs           around each run of numeric characters

    No piece is empty, and under every rule but `whitespace` they join back to the text.
    """
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    words = [text] if text else []
    for rule in rules:
        if not isinstance(rule, str) or rule not in patterns.RULES:
            raise SettingError(f"{rule!r} is not a split rule: use {', '.join(patterns.RULES)}")
        scan = _word_pattern(rule).matches
        words = scan(words[0]) if len(words) == 1 else list(chain.from_iterable(map(scan, words)))
    return words


@cache
def _word_pattern(rule: str) -> Regex:
    """A pattern whose matches are the rule's pieces."""
    numeric = classes.bracket("numeric")
    sources = {
        "whole": r"[\s\S]+",
        "gpt2": patterns.GPT2,
        "cl100k": patterns.CL100K,
        "o200k": patterns.O200K,
        "whitespace": r"\S+",
        "metaspace": r"[\s\S][^ ▁]*",
        "digits": f"[^{numeric}]+|[{numeric}]",
        "digit-runs": f"[^{numeric}]+|[{numeric}]+",
    }
    return compile_pattern(sources[rule])
