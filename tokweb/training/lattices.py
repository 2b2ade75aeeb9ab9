"""All the ways to cut each word into pieces, and how often each piece is expected to be used.

A word's lattice lists, for each of its characters, the pieces that can end there. For "hugs" the
last entry might be `s`, `gs` and `ugs`. A way to cut the word is a path through those.
"""

from collections.abc import Collection, Mapping
from math import exp, log


class Lattices:
    """The lattices of `words`, which come with their counts. Every character must be a piece."""

    def __init__(self, words: Mapping[str, int], pieces: Collection[str]) -> None:
        # The pieces that end at a character are the longest of them and its own endings. So all the
        # places with the same longest piece share one list, and memory stays linear in the words.
        self._endings = {
            piece: [piece[start:] for start in range(len(piece)) if piece[start:] in pieces]
            for piece in pieces
        }
        longest = max(map(len, pieces), default=1)
        self._words = [(self._lattice(word, longest), words[word]) for word in sorted(words)]

    def _lattice(self, word: str, longest: int) -> list[list[str]]:
        lattice = []
        for end in range(1, len(word) + 1):
            start = max(0, end - longest)
            while word[start:end] not in self._endings:
                start += 1
            lattice.append(self._endings[word[start:end]])
        return lattice

    def keep_only(self, pieces: Collection[str]) -> None:
        """Take every other piece out of the lattices."""
        for endings in self._endings.values():
            endings[:] = [piece for piece in endings if piece in pieces]

    def expected_counts(self, scores: Mapping[str, float]) -> dict[str, float]:
        """How often each piece is used, if every way to cut a word is taken by its probability.

        This is the forward-backward algorithm. A score is the logarithm of a probability.
        """
        counts = dict.fromkeys(scores, 0.0)
        for lattice, word_count in self._words:
            # Forward: the log probability of each beginning of the word, over all ways to cut it.
            forward = [0.0]
            for pieces in lattice:
                forward.append(_log_sum([forward[-len(p)] + scores[p] for p in pieces]))

            # Backward: all of the word's occurrences reach its end. Those that reach a position are
            # shared among the pieces that end there, and so go back to where those pieces start.
            reaching = [0.0] * len(lattice) + [word_count]
            for end in range(len(lattice), 0, -1):
                for piece in lattice[end - 1]:
                    start = end - len(piece)
                    share = reaching[end] * exp(forward[start] + scores[piece] - forward[end])
                    counts[piece] += share
                    reaching[start] += share
        return counts


def _log_sum(logarithms: list[float]) -> float:
    """The logarithm of a sum of probabilities, which may be too small for floats themselves."""
    if len(logarithms) == 1:
        return logarithms[0]
    largest, total = max(logarithms), 0.0
    for logarithm in logarithms:
        total += exp(logarithm - largest)
    return largest + log(total)
