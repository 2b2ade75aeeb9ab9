"""What a tokenizer's post-processors come to: the ids that stand around the texts."""

from collections.abc import Sequence
from typing import NamedTuple

from tokweb.pipeline.pipeline import lay_out
from tokweb.pipeline.rows import TextRun
from tokweb.tokenizer import Tokenizer, bare

Ids = tuple[int, ...]


class Template(NamedTuple):
    """BERT's for a pair is `gaps=((101,), (102,), (102,))` with `texts=(0, 1)`."""

    gaps: tuple[Ids, ...]
    """The ids before each text, and then those after the last."""
    texts: tuple[int, ...]
    """Which text fills each place. An odd template repeats a text or leaves one out."""
    type_ids: Ids = ()
    """One for each id in the gaps and one for each text, in order."""

    @property
    def before(self) -> Ids:
        """The ids that open the result."""
        return self.gaps[0]

    @property
    def after(self) -> Ids:
        """The ids that follow the last text."""
        return self.gaps[-1] if self.texts else ()

    def fill(self, texts: Sequence[Sequence[int]]) -> list[int]:
        """The ids of `texts` with the template's around them."""
        ids = list(self.before)
        for text, gap in zip(self.texts, self.gaps[1:], strict=True):
            ids += texts[text]
            ids += gap
        return ids


def template_of(tok: Tokenizer, *, pair: bool = False) -> Template:
    """Found by running the post-processors, so every way of writing one template gives the same."""
    row = lay_out(bare(tok).spec, [1, 1] if pair else [1], add_special_tokens=True)
    gaps: list[Ids] = [()]
    for run in row.runs:
        if isinstance(run, TextRun):
            gaps.append(())
        else:
            gaps[-1] += tuple(run.ids)
    texts = tuple(run.source for run in row.runs if isinstance(run, TextRun))
    type_ids = tuple(run.type_id for run in row.runs for _ in range(run.size))
    return Template(tuple(gaps), texts, type_ids)
