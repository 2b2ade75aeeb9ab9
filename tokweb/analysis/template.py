"""What a tokenizer's post-processors come to: the ids that stand around the texts."""

from collections.abc import Sequence
from typing import NamedTuple

from tokweb import spec
from tokweb.tokenizer import Tokenizer

# Ids that no real vocabulary reaches, to stand for the first text and the second.
_STAND_INS = {"A": spec.ID_LIMIT - 1, "B": spec.ID_LIMIT - 2}
_TEXT_OF = {id: text for text, id in enumerate(_STAND_INS.values())}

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
    model = spec.WordLevel(_STAND_INS)
    probe = Tokenizer(spec.Spec(model, post_processors=tok.spec.post_processors))
    encoding = probe.encode("A", "B" if pair else None)
    gaps: list[Ids] = [()]
    for id in encoding.ids:
        if id in _TEXT_OF:
            gaps.append(())
        else:
            gaps[-1] += (id,)
    texts = tuple(_TEXT_OF[id] for id in encoding.ids if id in _TEXT_OF)
    return Template(tuple(gaps), texts, tuple(encoding.type_ids))
