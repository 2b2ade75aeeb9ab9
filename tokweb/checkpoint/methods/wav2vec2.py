"""Wav2Vec2, for speech: a token is a character, and decoding undoes the repeats of CTC."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any

from tokweb.added_token import AddedToken
from tokweb.checkpoint.base import warn_of_unknown
from tokweb.checkpoint.batch_encoding import BatchEncoding, as_lists
from tokweb.checkpoint.config import GivenToken
from tokweb.checkpoint.methods.python_tokenizer import PythonTokenizer
from tokweb.interface import arguments

_OFFSETS = ("char_offsets", "word_offsets")


class Wav2Vec2Tokenizer(PythonTokenizer, stands_for="Wav2Vec2CTCTokenizer"):
    """`decode` joins equal neighbours and then drops `pad_token`, which is CTC's blank."""

    do_lower_case: bool
    replace_word_delimiter_char: str

    def _add_listed_tokens(self, listed: Mapping[int, AddedToken]) -> None:
        super()._add_listed_tokens(listed)
        flags = {"lstrip": True, "rstrip": True, "normalized": False}
        self._add_tokens([AddedToken(text, **flags) for text in self._ids if len(text) > 1], False)

    def _add_tokens(self, tokens: list[GivenToken], special: bool) -> int:
        made = [AddedToken(t, normalized=False) if isinstance(t, str) else t for t in tokens]
        return super()._add_tokens([*made], special)

    def _token_of(self, id: int) -> str | None:
        return self._tokens[id] if id in self._tokens else super()._token_of(id)

    def _split(self, text: str) -> list[str]:
        cased = text.upper() if self.do_lower_case else text
        return list(cased.replace(" ", self.word_delimiter_token))

    def convert_tokens_to_string(
        self,
        tokens: Sequence[str],
        group_tokens: bool = True,
        spaces_between_special_tokens: bool = False,
        output_char_offsets: bool = False,
        output_word_offsets: bool = False,
        **unknown: Any,
    ) -> dict[str, Any]:
        """`text`, and if they are asked for, the frames that each character and word takes up."""
        warn_of_unknown(unknown)
        if not tokens:
            return {"text": "", "char_offsets": [], "word_offsets": []}
        runs = [[*run] for _, run in groupby(tokens)] if group_tokens else [[t] for t in tokens]
        space = self.replace_word_delimiter_char
        chars: list[dict[str, Any]] = [
            {
                "char": space if run[0] == self.word_delimiter_token else run[0],
                "start_offset": end - len(run),
                "end_offset": end,
            }
            for run, end in zip(runs, accumulate(map(len, runs)), strict=True)
            if run[0] != self.pad_token
        ]
        text = (" " * spaces_between_special_tokens).join(char["char"] for char in chars).strip()
        return {
            "text": text.lower() if self.do_lower_case else text,
            "char_offsets": chars if output_char_offsets else None,
            "word_offsets": _words(chars, space) if output_word_offsets else None,
        }

    def decode(
        self,
        token_ids: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
        **others: Any,
    ) -> Any:
        """The text of a row; with `output_word_offsets` or `output_char_offsets`, a mapping."""
        ids = as_lists(token_ids)
        tokens = self.convert_ids_to_tokens(arguments.token_ids([ids] if type(ids) is int else ids))
        if skip_special_tokens:
            skipped = set(self.all_special_tokens) - {self.word_delimiter_token}
            tokens = [token for token in tokens if token not in skipped]
        decoded = self.convert_tokens_to_string(tokens, **others)
        if clean_up_tokenization_spaces is None:
            clean_up_tokenization_spaces = self.clean_up_tokenization_spaces
        if clean_up_tokenization_spaces:
            decoded["text"] = self.clean_up_tokenization(decoded["text"])
        if not _wants_offsets(others):
            return decoded["text"]
        return BatchEncoding({key: value for key, value in decoded.items() if value is not None})

    def batch_decode(
        self,
        sequences: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
        **others: Any,
    ) -> Any:
        """`decode` of each row. With offsets, one mapping that has a list for each key."""
        flags = skip_special_tokens, clean_up_tokenization_spaces
        rows = [self.decode(ids, *flags, **others) for ids in sequences]
        if not _wants_offsets(others):
            return rows
        keys = ["text", *(key for key in _OFFSETS if others.get(f"output_{key}"))]
        return BatchEncoding({key: [row[key] for row in rows] for key in keys})


def _wants_offsets(keywords: Mapping[str, Any]) -> bool:
    return any(keywords.get(f"output_{key}") for key in _OFFSETS)


def _words(chars: list[dict[str, Any]], space: str) -> list[dict[str, Any]]:
    runs = [
        [*run] for is_space, run in groupby(chars, lambda c: c["char"] == space) if not is_space
    ]
    return [
        {
            "word": "".join(char["char"] for char in run),
            "start_offset": run[0]["start_offset"],
            "end_offset": run[-1]["end_offset"],
        }
        for run in runs
    ]
