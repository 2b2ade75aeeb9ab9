"""Ways in which another runtime may cut, wrap and pad the texts' own ids."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product, takewhile
from typing import NamedTuple, get_args

from tokweb import spec
from tokweb.analysis.diff_ids.causes import Cause
from tokweb.analysis.diff_ids.special_tokens import possible_templates, special_ids, token_names
from tokweb.analysis.template import Template
from tokweb.encoding import IGNORED_LABEL
from tokweb.errors import EncodeError
from tokweb.pipeline.pipeline import lay_out
from tokweb.pipeline.rows import TextRun
from tokweb.results.words import counted
from tokweb.tokenizer import Tokenizer

_GLANCE = 8
_SIDES: tuple[spec.Side, ...] = ("right", "left")

Kept = tuple[range, ...]
"""For each text, the positions of its tokens that truncation leaves."""


class _Part(NamedTuple):
    """Some of a text's ids or of the template's, as a range so that a long text is not copied."""

    ids: Sequence[int]
    kept: range
    is_text: bool = False


class FramingSearch:
    """Finds the templates, truncations and paddings under which some ids come out as `given`."""

    def __init__(self, tok: Tokenizer, given: list[int], pair: bool) -> None:
        self._tok, self._given = tok, given
        self._reserved = tok.num_special_tokens_to_add(pair)
        self._templates = list(possible_templates(tok, given, pair))
        self._pad_runs = {"right": self._pad_run(given[::-1]), "left": self._pad_run(given)}

    def explain(self, texts: list[list[int]]) -> Iterator[tuple[Cause, ...]]:
        """The causes of each way in which the own ids of `texts` give exactly the given ids."""
        whole = tuple(range(len(ids)) for ids in texts)
        for template, causes in self._templates:
            cuts = self._own_cuts(template, whole)
            sizes = {_size(_parts(template, texts, kept)) for kept in cuts}
            for start, stop in self._unpadded(sizes):
                for parts, cut in self._cuts(template, texts, cuts, stop - start):
                    if _size(parts) == stop - start and self._stand_at(start, parts):
                        yield (*causes, *filter(None, (cut, self._pad_cause(start, stop))))

    def _stand_at(self, at: int, parts: list[_Part]) -> bool:
        for ids, kept, _ in parts:
            # Comparing only the first few ids rules out nearly every wrong candidate quickly.
            for size in (min(len(kept), _GLANCE), len(kept)):
                if self._given[at : at + size] != list(ids[kept.start : kept.start + size]):
                    return False
            at += len(kept)
        return True

    def _own_cuts(self, template: Template, whole: Kept) -> dict[Kept, Cause | None]:
        """What this tokenizer's truncation keeps, and then everything."""
        cuts: dict[Kept, Cause | None] = {}
        own = self._tok.spec.truncation
        # The other runtime may have changed the template before it cut, or after.
        for reserved in (sum(map(len, template.gaps)), self._reserved):
            with suppress(EncodeError):
                cuts[self._kept(whole, own, reserved)] = None
        missing = Cause("truncation missing", "The ids were not cut to the maximum length.")
        cuts.setdefault(whole, missing)
        return cuts

    def _cuts(
        self, template: Template, texts: list[list[int]], own: dict[Kept, Cause | None], size: int
    ) -> Iterator[tuple[list[_Part], Cause | None]]:
        """The tokenizer's `own` cuts, and those that leave `size` ids."""
        for kept, cause in own.items():
            yield _parts(template, texts, kept), cause
        whole = tuple(range(len(ids)) for ids in texts)
        uncut = _parts(template, texts, whole)
        if size >= _size(uncut):
            return
        strategies = get_args(spec.Strategy)[: 1 if len(texts) == 1 else None]
        for side, strategy in product(_SIDES, strategies):
            with suppress(EncodeError):
                truncation = spec.Truncation(size, 0, strategy, side)
                kept = self._kept(whole, truncation, sum(map(len, template.gaps)))
                # A cut that leaves nothing of the text would fit any text.
                if kept not in own and any(kept):
                    yield _parts(template, texts, kept), _cut_cause(size, side)
        for side in _SIDES:
            parts = _sliced(uncut, size, side)
            if 0 < _size([part for part in parts if part.is_text]) < sum(map(len, texts)):
                yield parts, _cut_cause(size, side, " The template's token was cut too.")

    def _kept(self, whole: Kept, truncation: spec.Truncation | None, reserved: int) -> Kept:
        """What the pipeline keeps of each text, beside a template of `reserved` tokens."""
        if truncation is None:
            return whole
        template = spec.TokenSlot("", (0,) * reserved, ("",) * reserved)
        slots: tuple[spec.TextSlot | spec.TokenSlot, ...] = (
            template,
            *map(spec.TextSlot, range(len(whole))),
        )
        cutting = replace(
            self._tok.spec,
            truncation=truncation,
            post_processors=(spec.Template(slots, slots),),
            padding=None,
        )
        row = lay_out(cutting, list(map(len, whole)), add_special_tokens=True)
        return tuple(range(run.start, run.stop) for run in row.runs if isinstance(run, TextRun))

    def _pad_run(self, ids: list[int]) -> int:
        """How many of the first ids could be padding."""
        fillers = {0, -1, IGNORED_LABEL, *special_ids(self._tok)}
        if padding := self._tok.spec.padding:
            fillers.add(padding.pad_id)
        return len(list(takewhile(ids[0].__eq__, ids))) if ids and ids[0] in fillers else 0

    def _unpadded(self, likely_sizes: set[int]) -> Iterator[tuple[int, int]]:
        """Where the ids may lie inside padding, whose token may also end the template."""
        size = len(self._given)
        yield 0, size
        for side, run in self._pad_runs.items():
            widths = (*(size - likely for likely in sorted(likely_sizes)), run, run - 1, run - 2)
            for width in dict.fromkeys(widths):
                if 0 < width <= run:
                    yield (0, size - width) if side == "right" else (width, size)

    def _pad_cause(self, start: int, stop: int) -> Cause | None:
        given, own = self._given, self._tok.spec.padding
        only_padding = replace(self._tok.spec, truncation=None, post_processors=None)
        wanted = lay_out(only_padding, [stop - start], add_special_tokens=False).size
        if stop - start == len(given):
            detail = f"The ids were not padded to {wanted:,}."
            return Cause("padding missing", detail) if wanted > len(given) else None
        side, pad_id = ("left", given[0]) if start else ("right", given[-1])
        if own and (len(given), side, pad_id) == (wanted, own.direction, own.pad_id):
            return None
        token = token_names(self._tok, [pad_id])
        return Cause(
            "padding", f"The ids were padded to {len(given):,} on the {side}, with {token}."
        )


def _parts(template: Template, texts: list[list[int]], kept: Kept) -> list[_Part]:
    parts = [_Part(template.before, range(len(template.before)))]
    for text, gap in zip(template.texts, template.gaps[1:], strict=True):
        parts += _Part(texts[text], kept[text], is_text=True), _Part(gap, range(len(gap)))
    return parts


def _sliced(parts: list[_Part], size: int, side: str) -> list[_Part]:
    """As `ids[:size]` cuts on the right and `ids[-size:]` on the left, template and all."""
    sliced = []
    for part in parts if side == "right" else reversed(parts):
        kept = part.kept[:size] if side == "right" else part.kept[max(len(part.kept) - size, 0) :]
        sliced.append(part._replace(kept=kept))
        size -= len(kept)
    return sliced if side == "right" else sliced[::-1]


def _size(parts: list[_Part]) -> int:
    return sum(len(part.kept) for part in parts)


def _cut_cause(size: int, side: str, more: str = "") -> Cause:
    length = counted(size, "token")
    return Cause("truncation", f"The ids were cut to {length}, losing some on the {side}.{more}")
