"""Two tokenizers against each other: what differs, and a short text that shows it.

`tables` and `stages` find the differences. Each difference brings texts on which it may show,
made by `token_texts` or `stage_texts`, and `witness` tries them and shortens the first that does.
`merging` proves two kinds of BPE equal, where no text could.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from tokweb.analysis.diff_tokenizers import stages, tables
from tokweb.analysis.diff_tokenizers.difference import Corner, Difference, Lead
from tokweb.analysis.diff_tokenizers.merging import merge_alike
from tokweb.analysis.diff_tokenizers.witness import search, search_pairs
from tokweb.analysis.line_up import shared_ends
from tokweb.results import Result
from tokweb.results.words import around, counted, quoted
from tokweb.runtime.collector import collector_paused
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend


@dataclass(frozen=True, repr=False)
class TokenizerDiff(Result):
    """The result of `diff_tokenizers`."""

    differences: tuple[Difference, ...]
    witness: str | None = None
    """A short text on which the ids differ. If none was found, one may still exist."""
    ids: tuple[tuple[int, ...], ...] = ()
    """What the first tokenizer and the second make of either witness; empty without one."""
    tokens: tuple[tuple[str, ...], ...] = ()
    pair_witness: tuple[str, str] | None = None
    """Two texts on which the ids differ as a pair. It is looked for only if `witness` is None."""
    corners: tuple[Corner, ...] = ()
    """Where llama.cpp may give a GGUF file other ids than tokweb, which the search cannot see."""

    @property
    def same(self) -> bool:
        """Whether nothing differs, and no corner is left in which the ids might."""
        return not (self.differences or self.corners)

    @property
    def parts_affecting_ids(self) -> list[str]:
        """The parts in which a difference can change the ids, each named once."""
        return list(dict.fromkeys(each.part for each in self.differences if each.affects_ids))

    @property
    def index(self) -> int | None:
        """Where the witness's two lists of ids first differ."""
        return shared_ends(*self.ids)[0] if self.ids else None

    @property
    def verdict(self) -> str:
        """One sentence on whether the ids differ."""
        if self.witness is not None:
            return f"The ids differ on {quoted(self.witness)}."
        if self.pair_witness is not None:
            return "The ids differ on the pair {} and {}.".format(*map(quoted, self.pair_witness))
        if self.parts_affecting_ids:
            return "The ids may differ, but no text was found on which they do."
        if self.corners:
            names = ", ".join(corner.name for corner in self.corners)
            corners = counted(len(self.corners), "rare corner")
            return f"The ids agree, except perhaps in {corners}: {names}."
        return "Every text gets the same ids."

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        return {"same": self.same, **asdict(self)}

    def __repr__(self) -> str:
        count = counted(len(self.differences), "difference")
        if self.corners:
            count += f", and {counted(len(self.corners), 'rare corner')}"
        lines = [f"Tokenizers: {'the same' if self.same else count}"]
        lines += [f"{each.part}: {each.message}" for each in self.differences]
        lines += [f"{each.name}: {each.message}" for each in self.corners]
        lines.append(self.verdict)
        for name, ids, tokens in zip(("first: ", "second:"), self.ids, self.tokens, strict=False):
            lines.append(f"{name} {around(ids, tokens, self.index or 0)}")
        return "\n  ".join(lines)


def diff_tokenizers(
    a: AnyTokenizer, b: AnyTokenizer, *, on_progress: Callable[[float], object] | None = None
) -> TokenizerDiff:
    """List what differs between two tokenizers, and search for a short text that shows it.

    They may come from any formats. `on_progress` is told the fraction of the search that is done.

    ```python
    diff = diff_tokenizers(load("gpt2"), load("gpt2.gguf"))
    diff.verdict, diff.witness
    ```
    """
    steps = diffs_so_far(backend(a, "a"), backend(b, "b"))
    with collector_paused():
        done, diff = next(steps)
        while done < 1:
            if on_progress:
                on_progress(done)
            done, diff = next(steps)
    return diff


def diffs_so_far(a: Tokenizer, b: Tokenizer) -> Iterator[tuple[float, TokenizerDiff]]:
    """`diff_tokenizers` in short steps, for a caller that has other work to do between them.

    Each step is the fraction of the search that is done, and the result so far. The last has 1.
    """
    leads = _without_harmless_model([*tables.leads(a, b), *stages.leads(a, b)], a, b)
    diff = TokenizerDiff(tuple(lead.difference for lead in leads), corners=_corners(a, b))
    for step in search(a, b, leads):
        if isinstance(step, str):
            diff = _showing(replace(diff, witness=step), a, b, step)
        else:
            yield step, diff
    if diff.witness is None and (pair := search_pairs(a, b, leads)):
        diff = _showing(replace(diff, pair_witness=pair), a, b, *pair)
    yield 1, diff


def _without_harmless_model(leads: list[Lead], a: Tokenizer, b: Tokenizer) -> list[Lead]:
    """The proof takes seconds on a large vocabulary, so it is tried only where it would decide."""
    acting = [lead for lead in leads if lead.difference.affects_ids]
    if [lead.difference.part for lead in acting] != ["model"] or not merge_alike(a, b):
        return leads
    message = f"{acting[0].difference.message} They merge every word alike."
    harmless = Lead(Difference("model", message, affects_ids=False))
    return [harmless if lead is acting[0] else lead for lead in leads]


def _corners(a: Tokenizer, b: Tokenizer) -> tuple[Corner, ...]:
    """In a corner that both files have, one program treats them alike."""
    first, second = (tok.spec.provenance.corners.items() for tok in (a, b))
    unshared = (each for each in (*first, *second) if each not in first or each not in second)
    return tuple(Corner(*each) for each in unshared)


def _showing(
    diff: TokenizerDiff, a: Tokenizer, b: Tokenizer, text: str, pair: str | None = None
) -> TokenizerDiff:
    encodings = a.encode(text, pair), b.encode(text, pair)
    ids = tuple(tuple(encoding.ids) for encoding in encodings)
    return replace(diff, ids=ids, tokens=tuple(tuple(encoding.tokens) for encoding in encodings))
