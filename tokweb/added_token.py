"""The public description of a token to add."""

from copy import copy

from tokweb import spec
from tokweb.pipeline.encoded_text import refuse_surrogates

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


class AddedToken:
    """A token that is matched whole, ahead of the model.

    `single_word` refuses a match inside a word; `lstrip` and `rstrip` take the whitespace beside
    it; `normalized` matches it in normalized text, and defaults to `not special`.
    """

    def __init__(
        self,
        content: str = "",
        single_word: bool = False,
        lstrip: bool = False,
        rstrip: bool = False,
        normalized: bool | None = None,
        special: bool = False,
    ) -> None:
        self.content = content
        self.single_word = single_word
        self.lstrip = lstrip
        self.rstrip = rstrip
        self._normalized = normalized
        self.special = special

    @property
    def normalized(self) -> bool:
        """Whether it is looked for in the text after normalizing, or before."""
        return not self.special if self._normalized is None else self._normalized

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AddedToken) and to_spec(self) == to_spec(other)

    def __repr__(self) -> str:
        flags = ", ".join(f"{flag}={getattr(self, flag)}" for flag in _FLAGS)
        return f"AddedToken({self.content!r}, {flags})"

    def __hash__(self) -> int:
        return hash(self.content)

    def __str__(self) -> str:
        return self.content


def to_spec(token: str | AddedToken, *, make_special: bool = False) -> spec.Added:
    if isinstance(token, str):
        token = AddedToken(token)
    if not isinstance(token, AddedToken):
        raise TypeError(f"a token must be a str or an AddedToken, not {type(token).__name__}")
    if not isinstance(token.content, str):
        raise TypeError(f"a token's content must be a str, not {type(token.content).__name__}")
    refuse_surrogates(token.content)
    if make_special:
        token = copy(token)
        token.special = True
    return spec.Added(token.content, **{flag: getattr(token, flag) for flag in _FLAGS})


def from_spec(token: spec.Added) -> AddedToken:
    return AddedToken(token.content, **{flag: getattr(token, flag) for flag in _FLAGS})
