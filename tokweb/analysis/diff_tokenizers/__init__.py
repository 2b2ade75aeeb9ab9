"""Two tokenizers against each other: what differs, and a short text that shows it.

`tables` and `stages` find the differences. Each difference brings texts on which it may show,
made by `token_texts` or `stage_texts`, and `witness` tries them and shortens the first that does.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from tokweb.analysis.diff_tokenizers import stages, tables
from tokweb.analysis.diff_tokenizers.difference import Difference
from tokweb.analysis.diff_tokenizers.witness import find_witness
from tokweb.analysis.line_up import shared_ends
from tokweb.analysis.result import Result, around, counted, quoted
from tokweb.analysis.subject import subject
from tokweb.collector import collector_paused
from tokweb.tokenizer import AnyTokenizer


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
    def index(self) -> int | None:
        """Where the witness's two lists of ids first differ."""
        return shared_ends(*self.ids)[0] if self.ids else None

    @property
    def verdict(self) -> str:
        """One sentence on whether the ids differ."""
        if self.witness is not None:
            return f"The ids differ on {quoted(self.witness)}."
        if any(difference.affects_ids for difference in self.differences):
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
    a, b = subject(a, "a"), subject(b, "b")
    with collector_paused():
        leads = [*tables.leads(a, b), *stages.leads(a, b)]
        witness = find_witness(a, b, leads, on_progress or (lambda fraction: None))
    differences = tuple(lead.difference for lead in leads)
    if witness is None:
        return TokenizerDiff(differences)
    encodings = a.encode(witness), b.encode(witness)
    return TokenizerDiff(
        differences,
        witness,
        ids=tuple(tuple(encoding.ids) for encoding in encodings),
        tokens=tuple(tuple(encoding.tokens) for encoding in encodings),
    )
