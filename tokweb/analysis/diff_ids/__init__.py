"""Another runtime's ids against this tokenizer's: where they part, and why.

`search` acts out each of the `suspects`, which change a text's own tokens, and asks `framing`
which template, truncation and padding would turn those tokens into the given ids.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from tokweb.analysis.diff_ids.causes import Cause
from tokweb.analysis.diff_ids.search import find_causes
from tokweb.analysis.line_up import shared_ends
from tokweb.errors import DecodeError
from tokweb.interface import arguments
from tokweb.pipeline.alignment import Span
from tokweb.results import Result
from tokweb.results.words import around, counted
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend


@dataclass(frozen=True, repr=False)
class IdDiff(Result):
    """The result of `diff_ids`."""

    text: str
    expected: tuple[int, ...]
    given: tuple[int, ...]
    expected_tokens: tuple[str | None, ...]
    given_tokens: tuple[str | None, ...]
    """None for an id that the vocabulary lacks."""
    index: int | None = None
    """The position of the first difference."""
    span: Span | None = None
    """The text that the expected token at `index` covers, if it covers any."""
    causes: tuple[Cause, ...] = ()
    """The fewest causes that together give exactly the given ids; empty if none do."""
    alternatives: tuple[tuple[Cause, ...], ...] = ()
    """Other sets, as small, that give them too."""
    complete: bool = True
    """False if the text was too long to try every combination."""
    same_text: bool = True
    """Whether both sides decode alike, special tokens aside."""

    @property
    def same(self) -> bool:
        """Whether the given ids are the expected ones."""
        return self.index is None

    def __repr__(self) -> str:
        if self.index is None:
            return f"Ids: the same ({counted(len(self.given), 'token')})"
        lines = [
            f"Ids: first difference at index {self.index}",
            f"expected ({len(self.expected):,}): "
            + around(self.expected, self.expected_tokens, self.index),
            f"given    ({len(self.given):,}): " + around(self.given, self.given_tokens, self.index),
            *(f"{cause.name}: {cause.detail}" for cause in self.causes),
            *("or: " + " + ".join(c.name for c in causes) for causes in self.alternatives),
        ]
        if not self.causes:
            tried = "" if self.complete else " (the text is too long to try every combination)"
            lines.append(f"No known cause gives these ids{tried}.")
        return "\n  ".join(lines)


def diff_ids(
    tok: AnyTokenizer,
    text: str,
    ids: Iterable[Any],
    *,
    pair: str | None = None,
    add_special_tokens: bool = True,
    on_progress: Callable[[float], object] | None = None,
) -> IdDiff:
    """Hold `ids` (a list, array or tensor) against those that `tok.encode` gives.

    A cause is reported only if acting it out gives exactly `ids`. `on_progress` is told the
    fraction of the search that is done.

    ```python
    diff_ids(gpt2, "Hello world", [18435, 995]).causes  # prefix space added
    ```
    """
    tok = backend(tok)
    texts = [arguments.one_text(each) for each in ((text,) if pair is None else (text, pair))]
    given, encoding = _given_ids(ids), tok.encode(text, pair, add_special_tokens=add_special_tokens)
    expected = encoding.ids
    names = {id: tok.pipeline.id_to_token(id) for id in {*expected, *given}}
    sides = tuple(expected), tuple(given)
    tokens = [tuple(map(names.__getitem__, side)) for side in sides]
    if given == expected:
        return IdDiff(text, *sides, tokens[0], tokens[1])
    index = shared_ends(expected, given)[0]
    is_own_token = encoding.special_tokens_mask[index : index + 1] == [0]
    in_text = is_own_token and encoding.token_to_sequence(index) == 0
    explanations, complete = find_causes(
        tok, texts, given, add_special_tokens, on_progress or (lambda fraction: None)
    )
    return IdDiff(
        text,
        *sides,
        tokens[0],
        tokens[1],
        index,
        span=encoding.offsets[index] if in_text else None,
        causes=explanations[0] if explanations else (),
        alternatives=tuple(explanations[1:]),
        complete=complete,
        same_text=None not in tokens[1] and _decode_alike(tok, expected, given),
    )


def _given_ids(ids: Any) -> list[int]:
    """Unlike `decode`, this takes a batch of one row, and the negative ids that labels pad with."""
    values = ids.tolist() if hasattr(ids, "tolist") else ids
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return arguments.token_ids(values)
    values = list(values)
    if values and isinstance(values[0], list | tuple):
        if len(values) > 1:
            raise DecodeError(f"these are {len(values)} rows of ids: pass the one for this text")
        values = list(values[0])
    signs = [-1 if isinstance(value, Real) and value < 0 else 1 for value in values]
    sizes = arguments.token_ids([v if s > 0 else -v for v, s in zip(values, signs, strict=True)])
    return [sign * size for sign, size in zip(signs, sizes, strict=True)]


def _decode_alike(tok: Tokenizer, expected: list[int], given: list[int]) -> bool:
    try:
        return tok.decode(expected) == tok.decode(given)
    except DecodeError:
        return False
