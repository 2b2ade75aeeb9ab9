"""Ways in which another runtime may wrap, cut and pad a text's own ids."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from tokweb import spec
from tokweb.analysis.diff_ids.causes import Cause
from tokweb.analysis.result import counted, quoted
from tokweb.analysis.twins import twin
from tokweb.pipeline.rows import FixedRun, Row, Run, TextRun
from tokweb.pipeline.templates import post_process
from tokweb.tokenizer import Tokenizer

_IGNORED_LABEL = -100


class Frame(NamedTuple):
    """The ids put before and after the text."""

    before: list[int]
    after: list[int]
    cause: Cause | None = None


class Layout(NamedTuple):
    causes: tuple[Cause, ...]
    frame: Frame
    truncation: spec.Truncation | None
    padding: spec.Padding | None

    def applied_to(self, tok: Tokenizer) -> Tokenizer:
        before, after = (spec.TokenSlot("", tuple(ids), ("",) * len(ids)) for ids in self.frame[:2])
        slots = (before, spec.TextSlot(0), after)
        return twin(
            tok,
            post_processors=(spec.Template(slots, slots),),
            truncation=self.truncation,
            padding=self.padding,
        )


class Layouts:
    """Proposes the layouts under which some ids would come out as `given`."""

    def __init__(self, tok: Tokenizer, given: list[int]) -> None:
        self._tok, self._given = tok, given
        self._own = own_frame(tok)
        self.is_irregular = sum(isinstance(run, TextRun) for run in _template_runs(tok)) != 1
        """Whether the template repeats the text or leaves it out, and so is no frame."""
        self._frames = list(self._every_frame())
        self._runs = {"right": self._pad_run(given[::-1]), "left": self._pad_run(given)}

    def fitting(self, body: list[int]) -> Iterator[Layout]:
        given = self._given
        for frame in self._frames:
            head, tail = len(frame.before), len(frame.after)
            for start, stop in self._unpadded(head + len(body) + tail):
                kept = stop - start - head - tail
                if (
                    0 <= kept <= len(body)
                    and given[start : start + head] == frame.before
                    and given[stop - tail : stop] == frame.after
                ):
                    inner = given[start + head : stop - tail]
                    if inner == body[:kept]:
                        yield from self._layout(frame, len(body), kept, "right", start, stop)
                    elif inner == body[len(body) - kept :]:
                        yield from self._layout(frame, len(body), kept, "left", start, stop)

    def paddings(self, ids: list[int]) -> Iterator[tuple[Cause | None, spec.Padding | None]]:
        """For ids that are wrapped and cut already."""
        for start, stop in self._unpadded(len(ids)):
            if self._given[start:stop] == ids:
                padding = self._padding(start, stop)
                yield self._pad_cause(padding, len(ids)), padding

    def _padding(self, start: int, stop: int) -> spec.Padding | None:
        given = self._given
        if start:
            return spec.Padding(len(given), "left", pad_id=given[0])
        return spec.Padding(len(given), "right", pad_id=given[-1]) if stop < len(given) else None

    def _every_frame(self) -> Iterator[Frame]:
        before, after, _ = self._own
        yield self._own
        ends = [(before, after)] if before and after else []
        ends += [(before, [])] if before else []
        ends += [([], after)] if after else []
        for head, tail in ends:
            names = self._names(head + tail)
            cause = Cause("special tokens missing", f"It left out {names}.")
            yield Frame(before[len(head) :], after[len(tail) :], cause)
            cause = Cause("special tokens doubled", f"It added {names} twice.")
            yield Frame(head + before, after + tail, cause)
        roles = {role: token.id for role, token in self._tok.special.items()}
        # GPT-2 and its kin open a text with the token that ends one.
        openers = {roles[role] for role in ("bos", "cls", "eos") if role in roles} - {*before}
        closers = {roles[role] for role in ("eos", "sep") if role in roles} - {*after}
        for head in ([], *([id] for id in sorted(openers))):
            for tail in ([], *([id] for id in sorted(closers))):
                if head or tail:
                    detail = f"It added {self._names(head + tail)}, which the template does not."
                    yield Frame(head + before, after + tail, Cause("special tokens added", detail))

    def _pad_run(self, ids: list[int]) -> int:
        """How many of the first ids could be padding."""
        tok = self._tok
        fillers = {0, -1, _IGNORED_LABEL, *(token.id for token in tok.special.values())}
        fillers |= {id for id, token in tok.pipeline.added.tokens.items() if token.special}
        if tok.spec.padding:
            fillers.add(tok.spec.padding.pad_id)
        return len(list(takewhile(ids[0].__eq__, ids))) if ids and ids[0] in fillers else 0

    def _unpadded(self, full_size: int) -> Iterator[tuple[int, int]]:
        """Where the ids may lie inside padding, whose token can also be the frame's outermost."""
        size = len(self._given)
        yield 0, size
        for side, run in self._runs.items():
            for width in dict.fromkeys((size - full_size, run, run - 1, run - 2)):
                if 0 < width <= run:
                    yield (0, size - width) if side == "right" else (width, size)

    def _layout(
        self, frame: Frame, size: int, kept: int, side: spec.Side, start: int, stop: int
    ) -> Iterator[Layout]:
        cut = self._cut_cause(frame, size, kept, side)
        if cut and size and not kept:
            # That nothing of the text is left would fit any text.
            return
        wrapped, own = frame.cause, self._own
        lost_end = (own.before, []) if side == "right" else ([], own.after)
        if cut and wrapped and kept < size and frame[:2] == lost_end:
            wrapped, cut = None, Cause(cut.name, f"{cut.detail} The template's token was cut too.")
        padding = self._padding(start, stop)
        causes = tuple(filter(None, (wrapped, cut, self._pad_cause(padding, stop - start))))
        truncation = spec.Truncation(stop - start, direction=side) if kept < size else None
        yield Layout(causes, frame, truncation, padding)

    def _cut_cause(self, frame: Frame, size: int, kept: int, side: spec.Side) -> Cause | None:
        own = self._tok.spec.truncation
        # The other runtime may have changed the frame before it cut, or after.
        frames = [len(each.before) + len(each.after) for each in (frame, self._own)]
        rooms = [own.max_length - taken for taken in frames] if own else [size]
        if kept == size:
            if any(not 0 <= room < size for room in rooms):
                return None
            return Cause("truncation missing", "The ids were not cut to the maximum length.")
        if own and kept in rooms and (side == own.direction or not kept):
            return None
        length = counted(kept + frames[0], "token")
        return Cause("truncation", f"The ids were cut to {length}, losing some on the {side}.")

    def _pad_cause(self, padding: spec.Padding | None, size: int) -> Cause | None:
        own, wanted = self._tok.spec.padding, size
        if own:
            wanted = size if own.length is None else own.length
            wanted += -wanted % (own.pad_to_multiple_of or 1)
        if padding is None:
            detail = f"The ids were not padded to {wanted:,}."
            return Cause("padding missing", detail) if wanted > size else None
        found = padding.length, padding.direction, padding.pad_id
        if own and found == (wanted, own.direction, own.pad_id):
            return None
        return Cause(
            "padding",
            f"The ids were padded to {padding.length:,} on the {padding.direction}, "
            f"with {self._names([padding.pad_id])}.",
        )

    def _names(self, ids: Sequence[int]) -> str:
        tokens = ((self._tok.pipeline.id_to_token(id), id) for id in ids)
        return " and ".join(f"id {id}" if t is None else f"{quoted(t)} ({id})" for t, id in tokens)


def own_frame(tok: Tokenizer) -> Frame:
    runs = _template_runs(tok)
    texts = [at for at, run in enumerate(runs) if isinstance(run, TextRun)] or [len(runs)]
    before, after = (
        [id for run in side if isinstance(run, FixedRun) for id in run.ids]
        for side in (runs[: texts[0]], runs[texts[-1] :])
    )
    return Frame(before, after)


def _template_runs(tok: Tokenizer) -> tuple[Run, ...]:
    return post_process([Row((TextRun(0, 0, 1, 0),))], tok.spec.post_processors, True).runs
