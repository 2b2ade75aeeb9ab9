"""Stands in for `build_steps`, where BERT's two steps can be one."""

from tokweb import spec
from tokweb.pipeline import patterns
from tokweb.pipeline.pre_tokenizers import Step, WhitespaceSplit, build_steps

_ONLY_PYTHON_WHITESPACE = "\x1c\x1d\x1e\x1f"


class BertSplit(WhitespaceSplit):
    """Puts spaces around punctuation and splits once. The spaces go again, so no origin moves."""

    def __init__(self) -> None:
        self._punctuation = patterns.any_of("punctuation")

    def split(self, pieces: list[str], lead: int) -> list[str]:
        text = " ".join(self._punctuation.alternate(" ".join(pieces)))
        # `str.split` has Unicode's idea of whitespace, except for four control characters.
        if any(map(text.__contains__, _ONLY_PYTHON_WHITESPACE)):
            return super().split([text], lead)
        return text.split()


def build_fast_steps(description: spec.PreTokenizer) -> list[Step]:
    is_bert = isinstance(description, spec.BertPreTokenizer)
    return [BertSplit()] if is_bert else build_steps(description)
