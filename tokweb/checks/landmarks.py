"""The tokens that the checks look out for, in one vocabulary."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from tokweb.checks.unknown import Unknowns
from tokweb.results.words import quoted
from tokweb.tokenizer import Tokenizer

BARRED = re.compile(r"<[|｜].*[|｜]>")
"""The shape of a marker that is never an ordinary word or an HTML tag."""


class Landmarks:
    """`named` has the tokens that a template may write, such as `eos_token`."""

    def __init__(self, tok: Tokenizer, named: Mapping[str, Any]) -> None:
        self.tokenizer = tok
        self.added = tok.pipeline.added.tokens
        roles = {role: token.id for role, token in tok.special.items()}
        self.bos = self._id_of(named.get("bos_token"), roles.get("cls"))
        self.eos = self._id_of(named.get("eos_token"), None)
        self.end = roles.get("sep") if self.eos is None else self.eos
        """The eos, or what closes a text in its place."""
        self.pad = self._id_of(named.get("pad_token"), roles.get("pad"))
        self.stop_ids = tok.spec.provenance.stop_ids

    def name(self, id: int) -> str:
        """A token, for a message."""
        return quoted(self.tokenizer.id_to_token(id) or "")

    def is_closing(self, id: int) -> bool:
        """Whether a turn or a text might end with this token."""
        return id == self.end or (id in self.added and not self.added[id].content.isspace())

    def is_blank(self, id: int) -> bool:
        """Whether the token is only whitespace."""
        return self.has_token(id) and not self.tokenizer.decode([id], False).strip()

    def has_token(self, id: int) -> bool:
        """Whether the vocabulary has this id."""
        return id in self.all_ids

    @cached_property
    def all_ids(self) -> frozenset[int]:
        return frozenset(self.tokenizer.get_vocab().values())

    @cached_property
    def unknowns(self) -> Unknowns:
        return Unknowns(self.tokenizer)

    @cached_property
    def typable(self) -> dict[int, str]:
        """The added tokens that typing their spelling gives."""
        is_split = self.tokenizer.encode_special_tokens
        return {
            id: token.content
            for id, token in self.added.items()
            if token.matches_text and token.content.strip() and not (token.special and is_split)
        }

    @cached_property
    def special_sizes(self) -> dict[int, int]:
        """How many bytes each special token's spelling has, the unknown token's apart."""
        specials = (id for id, token in self.added.items() if token.special)
        return {
            id: len(self.added[id].content.encode()) for id in specials if id != self.unknowns.id
        }

    @cached_property
    def frame(self) -> tuple[list[int], list[int]]:
        """The ids that the post-processor puts before a text, and after it."""
        encoding = self.tokenizer.encode("a")
        owners = encoding.sequence_ids
        if 0 not in owners:
            before = int(encoding.ids[:1] == [self.bos])
            return encoding.ids[:before], encoding.ids[before:]
        first, after = owners.index(0), len(owners) - owners[::-1].index(0)
        return encoding.ids[:first], encoding.ids[after:]

    def _id_of(self, token: str | None, otherwise: int | None) -> int | None:
        id = self.tokenizer.token_to_id(token) if isinstance(token, str) else None
        return otherwise if id is None else id
