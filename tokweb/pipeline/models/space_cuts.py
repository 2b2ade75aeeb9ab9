"""Where a BPE word falls into parts that merge alone.

Llama 2 and Gemma have no pre-tokenizer to speak of, so a whole paragraph is one word. But a merge's
result is a token that holds both its halves. So if no token has some character followed by a
space, no merge ever crosses between the two.
"""

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from tokweb.pipeline.models.base import BYTE_TOKENS

# A surrogate, which valid text cannot hold.
BETWEEN_TOKENS = "\ud800"


class SpaceCuts(NamedTuple):
    marker: str
    """What stands for a space."""
    joiners: str
    """The other characters that some token has just before a marker."""
    spellings: str
    """All the tokens, joined by `BETWEEN_TOKENS`."""

    def parts(self, word: str) -> list[str]:
        """Cuts before every run of markers that no merge can join to its left."""
        return re.split(f"(?<=[^{re.escape(self.joiners + self.marker)}])(?={self.marker})", word)


def find_space_cuts(
    vocab: Mapping[str, int], known: Container[str], unk_token: str | None, byte_fallback: bool
) -> SpaceCuts | None:
    """None if the tokens' spellings cannot tell. `known` holds the characters that are symbols."""
    marker = next((marker for marker in "▁ " if marker in vocab), None)
    stand_ins = [token for token in BYTE_TOKENS if byte_fallback and token in vocab]
    drops_characters = unk_token is None and len(stand_ins) < len(BYTE_TOKENS)
    if marker is None or marker not in known or drops_characters:
        return None
    # Byte and unknown tokens stand in for other characters, so they must be in no longer token.
    spellings = BETWEEN_TOKENS.join(vocab)
    if byte_fallback and len(re.findall("<0x[0-9A-F]{2}>", spellings)) != len(stand_ins):
        return None
    if unk_token is not None and spellings.count(unk_token) > 1:
        return None
    joiners = re.findall(f"{marker}(?<=([^{BETWEEN_TOKENS}{marker}]){marker})", spellings)
    return SpaceCuts(marker, "".join(sorted(set(joiners))), spellings)
