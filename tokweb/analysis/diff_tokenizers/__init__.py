"""Two tokenizers against each other: what differs, and a short text that shows it.

`tables` and `stages` find the differences. Each difference brings texts on which it may show,
made by `token_texts` or `stage_texts`, and `witness` tries them and shortens the first that does.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from tokweb.analysis.diff_tokenizers import stages, tables
from tokweb.analysis.diff_tokenizers.difference import Difference
from tokweb.analysis.diff_tokenizers.witness import search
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
    """What the first tokenizer and the second make of the witness; empty without one."""
    tokens: tuple[tuple[str, ...], ...] = ()

    @property
    def same(self) -> bool:
        """Whether nothing differs."""
        return not self.differences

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
        if self.parts_affecting_ids:
            return "The ids may differ, but no single text was found on which they do."
        return "Every text gets the same ids."

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        return {"same": self.same, **asdict(self)}

    def __repr__(self) -> str:
        count = "the same" if self.same else counted(len(self.differences), "difference")
        lines = [f"Tokenizers: {count}"]
        lines += [f"{each.part}: {each.message}" for each in self.differences]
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
    diff.same, diff.witness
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
    leads = [*tables.leads(a, b), *stages.leads(a, b)]
    diff = TokenizerDiff(tuple(lead.difference for lead in leads))
    for step in search(a, b, leads):
        if isinstance(step, str):
            encodings = a.encode(step), b.encode(step)
            ids = tuple(tuple(encoding.ids) for encoding in encodings)
            tokens = tuple(tuple(encoding.tokens) for encoding in encodings)
            diff = TokenizerDiff(diff.differences, step, ids, tokens)
        else:
            yield step, diff
    yield 1, diff
