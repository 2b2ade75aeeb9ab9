"""What the tokens of a byte-level vocabulary show of the rule that split its training text.

Merges never cross a cut, so a token that a rule would cut proves that the rule was another. Tokens
cannot prove which: published rules differ in ways that leave no trace in them.
"""

import re
from collections.abc import Sequence

from tokweb.errors import LoadError
from tokweb.formats.node import quote
from tokweb.pipeline.byte_alphabet import token_bytes
from tokweb.split import pieces

# These two read tokens as they are spelled, where ĉ, Ċ, č and Ġ are a tab, line ends and a space.
_ASCII = re.compile("[!-~ĉĊčĠ]+")
_WHOLE_UNDER_GPT2 = re.compile(
    r"Ġ?([A-Za-z]+|[0-9]+|[!-/:-@\[-`{-~]+)|[ĉĊčĠ]+|'([stmdrvl]|re|ve|ll)"
)
_JOINED_DIGIT = re.compile("[0-9Ġ][0-9]")
_SHARE_OF_STRAYS = 0.001
_MOST_STRAYS = 2
# Fewer merges may come from a text that has no numbers.
_MERGES_THAT_SHOW_DIGITS = 20_000
_SAMPLE_SIZE = 4000


def require_gpt2_rule(name: str, made: Sequence[str]) -> None:
    """Ask for the rule if `made`, the tokens that merges make, are not what GPT-2's would leave."""
    plain = list(filter(_ASCII.fullmatch, dict.fromkeys(made)))
    crossing = [token for token in plain if not _WHOLE_UNDER_GPT2.fullmatch(token)]
    cuts_digits = len(made) > _MERGES_THAT_SHOW_DIGITS and not any(map(_JOINED_DIGIT.search, plain))
    if _are_many(len(crossing), plain):
        shown = ", ".join(quote(_text(token)) for token in crossing[:3])
        sign = f"{len(crossing):,} of its tokens, such as {shown}, cross GPT-2's cuts"
        rules = _fitting_rules(plain)
    elif cuts_digits:
        sign = "none of its tokens joins two digits, as GPT-2's rule would have let them"
        rules = ["gpt2"]
    else:
        return
    if cuts_digits:
        # Published tokenizers cut digits before GPT-2's rule, and within the later ones.
        rules = ["digits+gpt2", "gpt2"] if rules == ["gpt2"] else [f"{r}+digits" for r in rules]
    raise LoadError(
        f"{name} comes with no config that says how to split text, and {sign}. Only the model's "
        "tokenizer.json has the exact rule, so load that if you can. The nearest named rules may "
        "give other ids",
        remedy="split",
        details=dict.fromkeys(("rules", "fitting"), ", ".join(rules)),
    )


def _fitting_rules(plain: Sequence[str]) -> list[str]:
    sample = [_text(token) for token in plain[:: 1 + len(plain) // _SAMPLE_SIZE]]
    cut = {
        rule: sum(len(pieces(text, rule)) > 1 for text in sample) for rule in ("cl100k", "o200k")
    }
    ranked = sorted(cut, key=cut.__getitem__)
    return [rule for rule in ranked if not _are_many(cut[rule], sample)] or [*ranked, "whole"]


def _are_many(count: int, tokens: Sequence[str]) -> bool:
    return count > max(_MOST_STRAYS, _SHARE_OF_STRAYS * len(tokens))


def _text(token: str) -> str:
    return token_bytes(token).decode()
