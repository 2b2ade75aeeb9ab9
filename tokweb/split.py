"""Cut text into words by a named rule, with no vocabulary."""

from functools import cache

from tokweb.errors import SettingError
from tokweb.pipeline.pre_tokenizers import Step, build_steps
from tokweb.unicode.patterns import RULES

__all__ = ["pieces"]


def pieces(text: str, *rules: str) -> list[str]:
    """Cut `text` by each rule in turn: a later rule cuts the pieces of the one before.

    >>> pieces("It's 2024!", "gpt2", "digits")
    ['It', "'s", ' ', '2', '0', '2', '4', '!']

    whole                no cuts
    gpt2, cl100k, o200k  as tiktoken's encodings of those names do
    whitespace           at whitespace, which is dropped
    metaspace            before each `▁` and each space
    space-marker         before each `▁`, and nowhere else
    digits               around each numeric character
    digit-runs           around each run of numeric characters

    No piece is empty, and under every rule but `whitespace` they join back to the text.
    """
    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    words = [text] if text else []
    for rule in rules:
        if not isinstance(rule, str) or rule not in RULES:
            raise SettingError(f"{rule!r} is not a split rule: use {', '.join(RULES)}")
        for step in _steps(rule):
            words = step.split(words, 0)
    return words


@cache
def _steps(rule: str) -> list[Step]:
    return [step for stage in RULES[rule] for step in build_steps(stage)]
