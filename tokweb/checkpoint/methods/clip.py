"""CLIP, whose words end in `</w>`."""

from collections.abc import Sequence

from tokweb import spec
from tokweb.checkpoint.auto_tokenizer import PreTrainedTokenizerFast
from tokweb.checkpoint.base import joined


class ClipTokenizer(PreTrainedTokenizerFast, stands_for="CLIPTokenizer"):
    """Only `decode` turns `</w>` into a space."""

    def convert_tokens_to_string(self, tokens: Sequence[str]) -> str:
        """The text that tokens spell, with `</w>` left in it as transformers leaves it."""
        return joined(tokens, [spec.ByteLevelDecoder()])
