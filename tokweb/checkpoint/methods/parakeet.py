"""Parakeet and LASR, for speech: decoding undoes the repeats of CTC."""

from itertools import groupby
from typing import Any

from tokweb.checkpoint.auto_tokenizer import PreTrainedTokenizerFast
from tokweb.interface import arguments


class ParakeetTokenizer(PreTrainedTokenizerFast, stands_for="ParakeetTokenizer LasrTokenizer"):
    """`decode` joins equal neighbours, unless `group_tokens` is off, and drops `pad_token`."""

    def _decode(
        self, ids: list[int], skip_special_tokens: bool, group_tokens: bool = True, **others: Any
    ) -> str:
        ids, blank = list(arguments.token_ids(ids)), self.pad_token_id
        if group_tokens:
            ids = [id for id, _ in groupby(ids)]
        return super()._decode([id for id in ids if id != blank], skip_special_tokens, **others)
