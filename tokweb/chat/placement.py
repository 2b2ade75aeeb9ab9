"""An outline laid over the real text."""

from bisect import bisect_left
from typing import NamedTuple

from tokweb.chat.outline import Outline
from tokweb.chat.skeleton import Piece, StandIn
from tokweb.pipeline.alignment import Span


class Placement(NamedTuple):
    outline: Outline
    stand_in: StandIn
    spans: list[Span]
    """What each placeholder of the skeleton became in the text."""

    def position(self, at: int) -> int:
        """The place in the text of a position in the skeleton."""
        positions = self.outline.skeleton.positions
        before = bisect_left(positions, at) - 1
        return at if before < 0 else self.spans[before][1] + at - positions[before] - 1

    def trained_spans(self, turns: set[int]) -> list[Span]:
        return [
            (self.position(start), self.position(end))
            for turn, answer in self.outline.answers.items()
            if turn in turns
            for start, end in answer.runs
        ]

    def foreign_spans(self) -> list[Span]:
        """The words of the system, the user and the tools."""
        marked = zip(self.spans, self.outline.foreign, strict=True)
        return [span for span, is_foreign in marked if is_foreign]

    def lost_pieces(self, text: str) -> list[tuple[Piece, bool]]:
        """The pieces that are missing from `text`, with True, or cut short in it, with False."""
        shown_whole: dict[int, bool] = {}
        pieces = self.stand_in.pieces
        for number, (start, end) in zip(self.outline.skeleton.numbers, self.spans, strict=True):
            piece = pieces[number].replaced
            whole = end - start >= len(piece) or _inked(text[start:end]) >= _inked(piece)
            shown_whole[number] = shown_whole.get(number, False) or whole
        return [
            (piece, number not in shown_whole and not self.stand_in.sparing)
            for number, piece in enumerate(pieces)
            if not shown_whole.get(number) and piece.field != "media"
        ]


def _inked(text: str) -> int:
    return sum(map(len, text.split()))
