"""Stands in for `Unigram.search`, for many words at once and with 64-bit sums.

The best path to a position depends only on the text before it. So words are taken in sorted
order, and "▁tokens" resumes where "▁token" ended.

The plain search asks which pieces start at a position, and must try every length. This one asks
which pieces end there, and grows the candidate leftwards: "n", "en", "ken". It can stop at the
first string that no piece ends with, so it keeps a table of the pieces' endings, or "tails".
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, repeat
from math import nan

# A piece has as many tails as characters, so with longer pieces the table would be too large.
LONGEST_PIECE = 64
LONGEST_AVERAGE = 10
SPARE_CHARACTERS = 100_000
_MARKER = "▁"


def search_for(ids: Mapping[str, int], scores: Sequence[float], unknown: float) -> "Search | None":
    """None if the pieces are too long for it."""
    sizes = list(map(len, ids))
    longest = max(sizes, default=0)
    if longest > LONGEST_PIECE or sum(sizes) > LONGEST_AVERAGE * len(sizes) + SPARE_CHARACTERS:
        return None
    return Search(ids, scores, unknown, longest)


class Search:
    """The tables of the search.

    Most pieces, like "▁token", open with a space marker and hold no other. If such a piece ends
    here, it starts at the last marker seen, the "anchor". One look-up from the anchor finds it, so
    its tails stay out of the table, which is then much quicker to build.
    """

    def __init__(
        self, ids: Mapping[str, int], scores: Sequence[float], unknown: float, longest: int
    ) -> None:
        self._ids, self._scores, self._unknown, self._longest = ids, scores, unknown, longest
        # `rfind` gives 0 for a piece that opens with its only marker, and `compress` drops those.
        last_markers = map(str.rfind, ids, repeat(_MARKER))
        tails = {piece: scores[id] for piece, id in compress(ids.items(), last_markers)}
        self._tails = tails
        """The scores of the other pieces, and of their tails down to two characters. A tail that
        is no piece scores NaN, which loses every comparison."""
        if _MARKER in ids:
            tails[_MARKER] = scores[ids[_MARKER]]
        for tail in list(tails):
            while len(tail) > 2 and (tail := tail[1:]) not in tails:
                tails[tail] = scores[ids[tail]] if tail[0] == _MARKER and tail in ids else nan

    def paths(self, words: list[str]) -> Iterator[tuple[str, list[str]]]:
        """Each word with the pieces of its best path. An unknown character is a piece alone."""
        ids, scores, tails, unknown = self._ids, self._scores, self._tails, self._unknown
        # For each position: the best score of the text before it, and that path's last piece.
        best, last, longest = [0.0], [""], self._longest
        previous = ""
        for word in sorted(words):
            end = 0
            # Keep what is known of the prefix shared with the word before. `word[end]` exists,
            # because a word sorts ahead of any longer one that starts with it.
            for char in previous:
                if char != word[end]:
                    break
                end += 1
            del best[end + 1 :], last[end + 1 :]
            anchor = max(0, word.rfind(_MARKER, 0, end))
            top = best[end]
            for text in word[end:]:
                start = end
                if text == _MARKER:
                    anchor = end
                end += 1
                # The first candidate is this character alone, and the longer ones follow.
                top, piece = top + tails.get(text, unknown), text
                while start:
                    start -= 1
                    if (text := word[start] + text) not in tails:
                        break
                    # The longest piece wins a tie.
                    if (total := best[start] + tails[text]) >= top:
                        top, piece = total, text
                # The last candidate starts at the anchor, unless the loop has passed that already.
                if (
                    start >= anchor >= end - longest
                    and (text := word[anchor:end]) in ids
                    and (total := best[anchor] + scores[ids[text]]) >= top
                ):
                    top, piece = total, text
                best.append(top)
                last.append(piece)
            path = []
            while end:
                path.append(piece := last[end])
                end -= len(piece)
            path.reverse()
            yield word, path
            previous = word
