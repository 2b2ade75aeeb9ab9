"""Several tokenizers on one text: counts, and their boundaries lined up."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from tokweb.analysis.line_up import shared_ends
from tokweb.analysis.twins import own_encoding
from tokweb.errors import SettingError
from tokweb.pipeline.alignment import Span
from tokweb.results import Result
from tokweb.results.words import counted, escaped, first_few, quoted
from tokweb.spec.components import unknown_id
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend


@dataclass(frozen=True, slots=True)
class Entry:
    """One tokenizer's own tokens for the text: no template, truncation or padding."""

    name: str
    ids: tuple[int, ...]
    tokens: tuple[str, ...]
    offsets: tuple[Span, ...]
    unknowns: int
    bytes_per_token: float
    exact: bool
    """Whether the ids decode to the very same text."""

    @property
    def count(self) -> int:
        """How many tokens the text took."""
        return len(self.ids)


@dataclass(frozen=True, slots=True)
class Group:
    """The text between two neighbouring places that no tokenizer's token crosses."""

    span: Span
    ranges: tuple[Span, ...]
    """For each entry, the range of its tokens."""
    same_cuts: bool
    same_ids: bool


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """The result of `compare`."""

    text: str
    entries: tuple[Entry, ...]

    @property
    def counts(self) -> dict[str, int]:
        """How many tokens the text took, by the tokenizer's name."""
        return {entry.name: entry.count for entry in self.entries}

    @property
    def same(self) -> bool:
        """Whether all give the same ids."""
        return self.index is None

    @cached_property
    def index(self) -> int | None:
        """The first position at which the ids are not all the same."""
        first, *others = (entry.ids for entry in self.entries)
        return min((shared_ends(first, ids)[0] for ids in others if ids != first), default=None)

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The text in order, cut wherever all the tokenizers allow."""
        cuts = _common_cuts(self.entries, len(self.text))
        ends = [list(accumulate((end for _, end in e.offsets), max)) for e in self.entries]
        edges = [[0, *(bisect_right(own, cut) for cut in cuts)] for own in ends]
        # Two tokens that share a character do not cut the text between them.
        marks = [
            [
                end if start >= done else ~end
                for (start, end), done in zip(e.offsets, [0, *own], strict=False)
            ]
            for e, own in zip(self.entries, ends, strict=True)
        ]
        groups = []
        by_group = zip(*map(pairwise, edges), strict=True)
        for span, ranges in zip(pairwise([0, *cuts]), by_group, strict=True):
            inner = {tuple(own[a:b]) for own, (a, b) in zip(marks, ranges, strict=True)}
            ids = {entry.ids[a:b] for entry, (a, b) in zip(self.entries, ranges, strict=True)}
            groups.append(Group(span, ranges, len(inner) == 1, len(ids) == 1))
        return tuple(groups)

    def __repr__(self) -> str:
        verdict = "the same ids" if self.same else f"the ids differ from index {self.index}"
        names = [escaped(entry.name) for entry in self.entries]
        width = max(map(len, names))
        lines = [f"Comparison: {verdict}"]
        for name, entry in zip(names, self.entries, strict=True):
            lines += [
                f"{name:<{width}}  {counted(entry.count, 'token')}, {entry.bytes_per_token:.2f} "
                f"bytes per token, {entry.unknowns:,} unknown",
                f"{'':<{width}}  {' '.join(first_few(entry.tokens, quoted))}",
            ]
        return "\n  ".join(lines)


def compare(
    tokenizers: Mapping[str, AnyTokenizer] | Iterable[AnyTokenizer], text: str
) -> Comparison:
    """Encode `text` with each tokenizer. A mapping gives them names; a list numbers them.

    ```python
    compare({"gpt2": gpt2, "bert": bert}, "Unbelievable").counts
    ```
    """
    if isinstance(tokenizers, Tokenizer | str) or hasattr(tokenizers, "backend_tokenizer"):
        raise TypeError("compare takes a list of tokenizers, or a dict from names to tokenizers")
    if isinstance(tokenizers, Mapping):
        named = list(tokenizers.items())
    else:
        named = [(f"tokenizer {number}", tok) for number, tok in enumerate(tokenizers, 1)]
    if len(named) < 2:
        raise SettingError(f"compare needs at least two tokenizers, not {len(named)}")
    return Comparison(text, tuple(entry_for(str(name), tok, text) for name, tok in named))


def entry_for(name: str, tok: AnyTokenizer, text: str) -> Entry:
    """One tokenizer's part of a comparison."""
    tok = backend(tok, name)
    encoded = own_encoding(tok, text)
    ids, unknown = encoded.ids, unknown_id(tok.spec.model)
    return Entry(
        name,
        tuple(ids),
        tuple(encoded.tokens),
        tuple(encoded.offsets),
        unknowns=0 if unknown is None else ids.count(unknown),
        bytes_per_token=len(text.encode()) / len(ids) if ids else 0.0,
        exact=tok.pipeline.decode(ids, skip_special=False) == text,
    )


def _common_cuts(entries: tuple[Entry, ...], size: int) -> list[int]:
    """The ends of tokens that lie inside no other token, and the end of the text."""
    crossed = bytearray(size + 1)
    ends = {size}
    for entry in entries:
        for start, end in set(entry.offsets):
            ends.add(end)
            if end - start > 1:
                crossed[start + 1 : end] = b"\1" * (end - start - 1)
    return [end for end in sorted(ends) if end and not crossed[end]]
