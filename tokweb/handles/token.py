"""`Token`, which a model's `tokenize` gives."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Token:
    """A token's id and spelling. Its offsets count the UTF-8 bytes of the word that it is from."""

    id: int
    value: str
    offsets: tuple[int, int]

    def as_tuple(self) -> tuple[int, str, tuple[int, int]]:
        """The id, the value and the offsets."""
        return self.id, self.value, self.offsets
