"""Where each turn lies in a skeleton. All positions here are the skeleton's.

A turn's own placeholders pin it down. What remains is to share out the template's text between two
turns, and the template itself tells how: what it writes when the conversation stops after a turn
belongs to that turn. Only the text after the nearest placeholder is compared, so it does not
matter if the template rewrites earlier turns.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from tokweb.chat.errors import MaskError, TemplateError
from tokweb.chat.framing import Framing, Markers, before_thinking, learn_framing, without_last
from tokweb.chat.skeleton import Skeleton, StandIn, render_skeleton
from tokweb.chat.template import BoundTemplate
from tokweb.pipeline.alignment import Span

_SPACES = re.compile(r"\s*")
_WORD_WITH_DIGIT = re.compile(r"\b[^\W\d]*\d\w*")
_REMEMBERED_GAPS = 4096


class Answer(NamedTuple):
    """An assistant's turn."""

    header: int
    """Where its role header starts."""
    runs: list[Span]
    """What the model generates. A tool's response inside the turn cuts this in two."""
    end: int
    """Where its own text ends. The last run goes further if the next header ends the turn."""


class Agreement(NamedTuple):
    """How far the whole conversation's text agrees with that of its first few messages."""

    end: int
    rest: str
    """What the shorter text has from there on; empty if they agree to its end."""


class Habits:
    """What has been learned about one template with one set of tools and variables."""

    def __init__(self, bound: BoundTemplate, markers: Markers) -> None:
        self.bound = bound
        self.markers = markers
        self.agreements: dict[tuple[object, ...], tuple[int, str]] = {}

    @cached_property
    def framing(self) -> Framing:
        return learn_framing(self.bound, self.markers)


class Outline:
    """The turns of one stand-in. It holds none of the messages' text, so many chats share it."""

    def __init__(self, habits: Habits, stand_in: StandIn, prompted: bool) -> None:
        self.habits = habits
        self._messages = stand_in.messages
        self._prompted = prompted
        self.skeleton = Skeleton(render_skeleton(habits.bound, stand_in.messages, prompted))
        self._text = self.skeleton.text
        self._pieces = [(piece.turn, piece.field) for piece in stand_in.pieces]

    @cached_property
    def _owners(self) -> dict[int, int]:
        """The turn of the placeholder at each position."""
        places = zip(self.skeleton.positions, self.skeleton.numbers, strict=True)
        return {at: self._pieces[number][0] for at, number in places}

    @cached_property
    def foreign(self) -> list[bool]:
        """For each placeholder of the skeleton, whether someone but the assistant wrote it."""
        pieces = map(self._pieces.__getitem__, self.skeleton.numbers)
        return [not self._is_answer(turn) or field == "tool response" for turn, field in pieces]

    @cached_property
    def answers(self) -> dict[int, Answer]:
        """The assistant's turns that reach the text."""
        places: list[list[int]] = [[] for _ in self._messages]
        for at, turn in self._owners.items():
            places[turn].append(at)
        answers = {}
        cursor = 0
        since: list[int] = []
        for turn, own in enumerate(places):
            if not self._is_answer(turn):
                since += own
                continue
            if own and own[0] < cursor:
                raise MaskError(f"the template puts turn {turn} ahead of an earlier one")
            cursor = max([cursor, *(at + 1 for at in since if not own or at < own[0])])
            since = []
            if answer := self._answer(turn, own, cursor):
                answers[turn] = answer
                cursor = answer.end
        return answers

    def _is_answer(self, turn: int) -> bool:
        return self._messages[turn].get("role") == "assistant"

    def _answer(self, turn: int, own: list[int], cursor: int) -> Answer | None:
        opening = self._opening(turn, own, cursor)
        if opening is None:
            return None
        header, start = opening
        positions = self.skeleton.positions
        inside = range(
            bisect_left(positions, start), bisect_left(positions, own[-1] + 1 if own else start)
        )
        # Each stretch runs from where the model starts to write to the last of its placeholders.
        stretches = [(start, start)]
        for is_own, group in groupby(
            inside, lambda n: self._owners[positions[n]] == turn and not self.foreign[n]
        ):
            found = [positions[n] for n in group]
            if is_own and found[0] == positions[inside[0]]:
                stretches[0] = (start, found[-1] + 1)
            elif is_own:
                stretches.append((found[0], found[-1] + 1))
        runs: list[Span] = []
        for begin, written in stretches:
            end, stop = self._ending(turn, written)
            # After a tool's response inside the turn, the next header may be an answer's.
            runs.append((begin, end if runs and written == own[-1] + 1 else stop))
        if not own and end == header:
            return None
        return Answer(header, [run for run in runs if run[0] < run[1]], end)

    def _opening(self, turn: int, own: list[int], cursor: int) -> Span | None:
        """The turn's header, with as much of the generation prompt as the model is given."""
        text, framing = self._text, self.habits.framing
        limit = own[0] if own else self._next_placeholder(cursor)
        if framing.header.strip():
            if not own and self._header_follows(limit):
                limit = max(cursor, text.rfind(framing.header, cursor, limit))
            at = text.find(framing.header, cursor, limit)
            if at >= 0:
                given = framing.prompt if text.startswith(framing.prompt, at) else ""
                return at, at + max(len(given), len(framing.header))
        # There is no header, as in Mistral's template, or none after a tool's response.
        end, rest = self.agreement(turn, cursor, prompted=True)
        end = max(end, cursor)
        between = text[end:limit].lstrip()
        if before_thinking(rest).strip():
            if not own:
                return None
            # A turn with no header at all goes on from the one before, as in Gemma 4.
            goes_on = framing.header.strip() and self.habits.markers.pattern.match(between)
            if between and not goes_on:
                raise MaskError(f"turn {turn} starts with no header that the template's prompt has")
        return end, end

    def _header_follows(self, limit: int) -> bool:
        """Whether the last header before `limit` is that of a later turn, or the prompt's."""
        return self._is_answer(self._owners[limit]) if limit in self._owners else self._prompted

    def _ending(self, turn: int, written: int) -> tuple[int, int]:
        """Where the turn's own text ends, and where its end-of-turn token does."""
        text, framing, markers = self._text, self.habits.framing, self.habits.markers.pattern
        limit = self._next_placeholder(written)
        end, rest = self.agreement(turn + 1, written, prompted=False)
        end = max(end, written)
        found = not rest.strip()
        if not found:
            # The turn was rewritten once others followed it, so its end has to be looked for.
            ends = {*framing.end_markers, *markers.findall(rest)[-1:]}
            for marker in markers.finditer(text, end, limit):
                if marker[0] in ends:
                    end, found = marker.end(), True
                    break
        end = written + len(text[written:end].rstrip())
        closed = any(m.end() == end for m in markers.finditer(text, written, end))
        if text.endswith(framing.end_markers, written, end):
            return end, end
        if closed and framing.end_markers and found:
            return end, end  # A tool call may have a token of its own, such as <|call|>.
        # With no token of its own, the turn ends when the model writes the next role's header.
        following = markers.match(text, _skip_spaces(text, end), limit)
        if not following or turn + 1 == len(self._messages):
            return end, end
        if following[0] in framing.end_markers:
            return following.end(), following.end()
        return end, end if self._is_answer(turn + 1) else following.end()

    def agreement(self, count: int, at: int, prompted: bool) -> Agreement:
        """Compare with the first `count` messages, from the last placeholder before `at` on."""
        habits, positions = self.habits, self.skeleton.positions
        before = bisect_left(positions, at)
        start = positions[before - 1] + 1 if before else 0
        gap = self._text[start : self._next_placeholder(at)]
        # Like gaps have like answers. Without this, n turns would take n renderings of n turns.
        nearby = self._messages[max(count - 1, 0) : count + 1]
        key = (
            _WORD_WITH_DIGIT.sub("0", gap),
            len(habits.markers.units(self._text[start:at])),
            prompted,
            *((str(message.get("role")), *message) for message in nearby),
        )
        known = habits.agreements.get(key)
        if known is None:
            tail = self._tail(count, start, prompted)
            shared = habits.markers.shared(tail, gap)
            known = len(habits.markers.units(shared)), tail[len(shared) :]
            if len(habits.agreements) >= _REMEMBERED_GAPS:
                habits.agreements.clear()
            habits.agreements[key] = known
        return Agreement(start + sum(map(len, habits.markers.units(gap)[: known[0]])), known[1])

    def _tail(self, count: int, start: int, prompted: bool) -> str:
        """What the first `count` messages render after the placeholder that ends at `start`."""
        try:
            text = render_skeleton(self.habits.bound, self._messages[:count], prompted)
        except TemplateError as error:
            raise MaskError(
                f"the template refuses the conversation's first {count} messages ({error.cause})"
            ) from None
        anchor = self._text[max(start - 1, 0) : start]
        if anchor not in text:
            raise MaskError(f"the template mixes turn {count - 1} with later ones")
        tail = text.split(anchor, self._text.count(anchor, 0, start))[-1] if anchor else text
        tail = without_last(self._framing_if_known.epilogue, tail)
        if count and self._is_answer(count - 1) and not prompted:
            return tail.removesuffix(self.habits.framing.trailer)
        return tail

    def _next_placeholder(self, at: int) -> int:
        positions = self.skeleton.positions
        after = bisect_left(positions, at)
        return positions[after] if after < len(positions) else len(self._text)

    @cached_property
    def segments(self) -> list[tuple[int, int | None]]:
        """The whole text in order: where each stretch starts, and its turn if it has one."""
        # First what is sure: an answer's header and runs, and the other turns' placeholders.
        sure = [(at, at + 1, turn) for at, turn in self._owners.items() if turn not in self.answers]
        for turn, (header, runs, end) in self.answers.items():
            starts = [header, *(start for start, _ in runs[1:])]
            ends = [*(stop for _, stop in runs[:-1]), end]
            sure += zip(starts, ends, [turn] * len(starts), strict=True)
        sure.sort()
        if not sure:
            return [(0, None)]
        size = len(self._text)
        edges = [(0, 0, -1), *sure, (size, size, len(self._messages))]
        cuts: list[tuple[int, int | None]] = []
        for (_, end, turn), (start, _, following) in pairwise(edges):
            if turn != following:
                cuts += self._share_out((end, start), turn, following)
        return [cut for cut, after in pairwise([*cuts, (size, None)]) if cut[0] < after[0]]

    def _share_out(self, gap: Span, turn: int, following: int) -> Iterator[tuple[int, int | None]]:
        """Cut the template's text between two turns."""
        start, limit = gap
        if turn < 0:
            yield 0, None
            cut = self._preamble_end(limit, following)
        elif turn in self.answers:
            cut = _skip_spaces(self._text, start)
        else:
            try:
                cut = max(start, self.agreement(turn + 1, start, prompted=False).end)
            except MaskError:
                cut = start
        cut = min(cut, limit)
        last = following == len(self._messages)
        if last and turn not in self.answers:
            cut = min(cut, self._prompt_start(start))
        if following in self.answers or last:
            # What is left over is an empty message's, if one stands between the two.
            yield cut, turn + 1 if turn + 1 < following else None
            cut = max(cut, self._prompt_start(cut)) if last else limit
        yield cut, None if last else following

    def _prompt_start(self, start: int) -> int:
        prompt = self._framing_if_known.prompt
        return len(self._text) - len(prompt) * self._text.endswith(prompt, start)

    def _preamble_end(self, limit: int, first_turn: int) -> int:
        """The end of the BOS and of any system turn that the template supplies itself."""
        framing = self._framing_if_known
        found = self.habits.markers.pattern.finditer(self._text, 0, limit)
        ends = [marker.end() for marker in found if marker[0] in framing.end_markers]
        # An empty message has no placeholder, but it has an end marker of its own.
        empty = len(set(range(first_turn)) - {turn for turn, _ in self._pieces})
        end = max(ends[: max(len(ends) - empty, 0)], default=0)
        bos = self.habits.bound.variables.get("bos_token")
        # Some templates open every turn with the BOS.
        if not end and bos and self._text.startswith(bos) and bos not in framing.markers:
            end = len(bos)
        return _skip_spaces(self._text, end) if end else 0

    @cached_property
    def _framing_if_known(self) -> Framing:
        try:
            return self.habits.framing
        except MaskError:
            return Framing("", "", (), "", frozenset())


def _skip_spaces(text: str, at: int) -> int:
    spaces = _SPACES.match(text, at)
    return spaces.end() if spaces else at
