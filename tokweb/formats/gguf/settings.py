"""Typed access to the `tokenizer.ggml.*` keys, with errors that name the key."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO

from tokweb.errors import LoadError
from tokweb.formats import chat_templates, text
from tokweb.formats.gguf.container import read_metadata
from tokweb.formats.node import printable

PREFIX = "tokenizer.ggml."
TEMPLATE_KEY = "tokenizer.chat_template"
"""The default chat template; a named one has a dot and its name after this."""
ROLE_KEYS = {
    "bos": "bos_token_id",
    "eos": "eos_token_id",
    "unk": "unknown_token_id",
    "pad": "padding_token_id",
    "cls": "cls_token_id",
    "sep": "seperator_token_id",  # The format's own spelling.
    "mask": "mask_token_id",
}


@dataclass(frozen=True, slots=True)
class Settings:
    name: str
    metadata: dict[str, object]

    @classmethod
    def read(cls, stream: BinaryIO, name: str) -> "Settings":
        wanted = (PREFIX, TEMPLATE_KEY, "general.name", "general.architecture")
        return cls(name, read_metadata(stream, name, wanted))

    def __contains__(self, key: object) -> bool:
        return f"{PREFIX}{key}" in self.metadata

    def where(self, key: str) -> str:
        return f"{self.name}: {PREFIX}{key}"

    def general(self, key: str) -> str:
        value = self.metadata.get("general." + key)
        return value.decode(errors="replace") if isinstance(value, bytes) else ""

    def chat_templates(self) -> dict[str, str]:
        found = {}
        for key, value in self.metadata.items():
            if key == TEMPLATE_KEY or key.startswith(TEMPLATE_KEY + "."):
                where = f"{self.name}: {printable(key)}"
                if not isinstance(value, bytes):
                    raise LoadError(f"{where} is not a string")
                name = key[len(TEMPLATE_KEY) + 1 :] or chat_templates.DEFAULT
                found[name] = chat_templates.checked(text.decode(value, where), where)
        return found

    def flag(self, key: str, default: bool) -> bool:
        value = self.metadata.get(PREFIX + key, default)
        if not isinstance(value, bool):
            raise self._wrong(key, "a boolean")
        return value

    def text(self, key: str, default: str) -> str:
        value = self.metadata.get(PREFIX + key, default.encode())
        if not isinstance(value, bytes):
            raise self._wrong(key, "a string")
        return value.decode(errors="replace")

    def token_id(self, key: str, size: int) -> int | None:
        """The id under `key`. Like llama.cpp, this passes over one outside the vocabulary."""
        value = self.metadata.get(PREFIX + key, -1)
        if not isinstance(value, int) or isinstance(value, bool):
            raise self._wrong(key, "an integer")
        return value if 0 <= value < size else None

    def texts(self, key: str) -> list[str]:
        value = self.metadata.get(PREFIX + key)
        if not isinstance(value, list):
            raise self._wrong(key, "an array of strings")
        try:
            return list(map(bytes.decode, value))
        except UnicodeDecodeError as error:
            raise LoadError(
                f"{self.where(key)}[{value.index(error.object)}] is not UTF-8"
            ) from None

    def blob(self, key: str) -> bytes:
        value = self.metadata.get(PREFIX + key, array("B"))
        if not isinstance(value, array) or value.itemsize != 1:
            raise self._wrong(key, "an array of bytes")
        return value.tobytes()

    def scores(self, size: int) -> list[float]:
        scores = list(map(float, self._for_each_token("scores", size, "fi", 0)))
        if not all(map(math.isfinite, scores)):
            index = list(map(math.isfinite, scores)).index(False)
            raise LoadError(f"{self.where('scores')}[{index}] is {scores[index]}")
        return scores

    def types(self, size: int, default: int) -> Sequence[int]:
        return self._for_each_token("token_type", size, "iI", default)

    def _for_each_token(self, key: str, size: int, codes: str, default: int) -> Sequence[int]:
        if key not in self:
            return [default] * size
        value = self.metadata[PREFIX + key]
        if not isinstance(value, array) or value.typecode not in codes:
            raise self._wrong(key, "an array of 32-bit numbers")
        if len(value) < size:
            raise LoadError(f"{self.where(key)} has {len(value):,} entries for {size:,} tokens")
        return value[:size]

    def _wrong(self, key: str, expected: str) -> LoadError:
        problem = f"is not {expected}" if key in self else "is missing"
        return LoadError(f"{self.where(key)} {problem}")
