"""Ways in which another runtime may put special tokens around the texts."""

from collections.abc import Iterator, Sequence
from itertools import product, takewhile
from typing import NamedTuple

from tokweb.analysis.diff_ids.causes import Cause, CauseName
from tokweb.analysis.template import Ids, Template, template_of
from tokweb.results.words import quoted
from tokweb.tokenizer import Tokenizer

_SENTENCES: dict[CauseName, str] = {
    "special tokens missing": "It left out {}.",
    "special tokens doubled": "It added {}.",
    "special tokens added": "It added {}, which the template does not.",
}


class _Gap(NamedTuple):
    """What may stand in one of the template's gaps, and why if that is not the template's own."""

    ids: Ids
    cause: CauseName | None = None
    phrase: str = ""


def possible_templates(
    tok: Tokenizer, given: list[int], pair: bool
) -> Iterator[tuple[Template, tuple[Cause, ...]]]:
    """The tokenizer's template, then each changed one that `given` may have, with its causes."""
    own, gaps = template_of(tok, pair=pair), _Gaps(tok, given)
    options = [gaps.opening(own.before)]
    if own.texts:
        options += [gaps.between(gap) for gap in own.gaps[1:-1]] + [gaps.closing(own.after)]
    # Most gaps occur nowhere in the given ids, and leaving those out keeps the product small.
    written = _written(given)
    plausible = [
        [gap for gap in each if not (gap.cause and gap.ids) or _written(gap.ids) in written]
        for each in options
    ]
    for chosen in product(*plausible):
        causes = tuple(
            Cause(name, sentence.format(" and ".join(phrases)))
            for name, sentence in _SENTENCES.items()
            if (phrases := dict.fromkeys(gap.phrase for gap in chosen if gap.cause == name))
        )
        yield Template(tuple(gap.ids for gap in chosen), own.texts), causes


def token_names(tok: Tokenizer, ids: Sequence[int]) -> str:
    """Such as `'[CLS]' (101) and id -100`."""
    tokens = ((tok.pipeline.id_to_token(id), id) for id in dict.fromkeys(ids))
    return " and ".join(f"id {id}" if t is None else f"{quoted(t)} ({id})" for t, id in tokens)


def special_ids(tok: Tokenizer) -> set[int]:
    """The tokens that have a role or are marked special."""
    marked = {id for id, token in tok.pipeline.added.tokens.items() if token.special}
    return marked | {token.id for token in tok.special.values()}


def _written(ids: Sequence[int]) -> str:
    return ",".join(["", *map(str, ids), ""])


class _Gaps:
    def __init__(self, tok: Tokenizer, given: list[int]) -> None:
        self._tok, self._given = tok, given
        # GPT-2 and its kin open a text with the token that ends one.
        self._openers = self._roles("bos", "cls", "eos")
        self._closers = self._roles("eos", "sep")
        self._strays = special_ids(tok) - self._roles("pad", "unk")

    def opening(self, own: Ids) -> Iterator[_Gap]:
        yield from self._own_missing_or_doubled(own)
        for id in sorted((self._openers | self._strays.intersection(self._given[:1])) - {*own}):
            yield self._added((id, *own), id)
        # Two of these at the start are seldom padding, and more only if the token also pads.
        for id in sorted({*own[:1]} or self._openers):
            run = len(list(takewhile(id.__eq__, self._given)))
            pads = id in self._roles("pad", "eos", "unk")
            for times in sorted({2} if pads else {2, max(run, 2)}):
                yield self._repeated((id,) * times + own[1:], (id,), times)

    def between(self, own: Ids) -> Iterator[_Gap]:
        yield from self._own_missing_or_doubled(own)
        if len(own) > 1:
            yield _Gap(own[:1], "special tokens missing", token_names(self._tok, own[1:]))
        single = template_of(self._tok)
        if seam := single.after + single.before:
            # Each text had the template already, and they were joined or wrapped once more.
            yield self._repeated(single.after + own + single.before, seam, 2)
            if seam != own:
                phrase = f"{token_names(self._tok, seam)} between the texts"
                yield _Gap(seam, "special tokens added", phrase)
        for id in sorted((self._openers | self._closers) - {*own}):
            yield self._added((*own, id), id)

    def closing(self, own: Ids) -> Iterator[_Gap]:
        yield from self._own_missing_or_doubled(own)
        for id in sorted((self._closers | self._strays.intersection(self._given[-1:])) - {*own}):
            yield self._added((*own, id), id)

    def _own_missing_or_doubled(self, own: Ids) -> Iterator[_Gap]:
        yield _Gap(own)
        if own:
            yield _Gap((), "special tokens missing", token_names(self._tok, own))
            yield self._repeated(own * 2, own, 2)

    def _repeated(self, gap: Ids, ids: Ids, times: int) -> _Gap:
        often = "twice" if times == 2 else f"{times:,} times"
        return _Gap(gap, "special tokens doubled", f"{token_names(self._tok, ids)} {often}")

    def _added(self, gap: Ids, id: int) -> _Gap:
        return _Gap(gap, "special tokens added", token_names(self._tok, [id]))

    def _roles(self, *roles: str) -> set[int]:
        return {token.id for role, token in self._tok.special.items() if role in roles}
