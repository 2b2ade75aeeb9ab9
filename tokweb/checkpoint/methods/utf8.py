"""ByT5 and Perceiver, in which each byte of UTF-8 is a token."""

from collections.abc import Mapping, Sequence
from typing import Any

from tokweb.added_token import AddedToken
from tokweb.checkpoint.base import warn_of_unknown
from tokweb.checkpoint.methods.python_tokenizer import PythonTokenizer
from tokweb.checkpoint.python_stages import BYT5_ROLES, PERCEIVER_ROLES
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import SettingError
from tokweb.pipeline.encoded_text import refuse_surrogates


class BytesTokenizer(PythonTokenizer):
    """A byte's token is the character with that number. Its id follows those of `first_roles`."""

    first_roles: tuple[str, ...]
    strips_around_roles: bool
    errors: str
    """What decoding does with bytes that are not UTF-8."""

    def _own_ids(self, vocabulary: StoredVocabulary) -> Mapping[str, int]:
        return {chr(byte): byte + len(self.first_roles) for byte in range(256)}

    def _add_listed_tokens(self, listed: Mapping[int, AddedToken]) -> None:
        def added(token: Any) -> AddedToken:
            strips = self.strips_around_roles
            return (
                AddedToken(token, lstrip=strips, rstrip=strips) if isinstance(token, str) else token
            )

        first = {
            id: added(self._named[f"{role}_token"]) for id, role in enumerate(self.first_roles)
        }
        super()._add_listed_tokens({**first, **listed})

    def _split(self, text: str) -> list[str]:
        refuse_surrogates(text)
        return list(text.encode().decode("latin-1"))

    def _id_of(self, token: str) -> int | None:
        return self._added_ids.get(token, self._ids.get(token))

    def _token_of(self, id: int) -> str | None:
        if id not in self._added and id not in self._tokens:
            raise SettingError(f"the id {id} is neither a byte nor an added token")
        return super()._token_of(id)

    def convert_tokens_to_string(self, tokens: Sequence[str], **unknown: Any) -> str:
        """The text that tokens spell."""
        warn_of_unknown(unknown)
        is_byte = self._ids.keys() - self._added_ids.keys()
        parts = (token.encode("latin-1" if token in is_byte else "utf-8") for token in tokens)
        return b"".join(parts).decode(errors=self.errors)


class ByT5Tokenizer(BytesTokenizer, stands_for="ByT5Tokenizer"):
    """Bytes that are not UTF-8 vanish on decoding."""

    layouts = ("A eos", "A eos B eos")
    doubles_eos = counts_types = False
    first_roles, strips_around_roles, errors = BYT5_ROLES, True, "ignore"


class PerceiverTokenizer(BytesTokenizer, stands_for="PerceiverTokenizer"):
    """Bytes that are not UTF-8 decode to U+FFFD."""

    layouts = ("cls A sep", "cls A sep B:1 sep:1")
    first_roles, strips_around_roles, errors = PERCEIVER_ROLES, False, "replace"
