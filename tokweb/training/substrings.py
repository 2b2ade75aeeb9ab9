"""The substrings that a text repeats, which are the candidates for Unigram's pieces."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tokweb.training.progress import Report

_Places = list[tuple[str, Sequence[int]]]
"""Words, each with the positions at which a substring may start."""


def repeated_substrings(words: Mapping[str, int], max_length: int, report: Report) -> Counter[str]:
    """Every character, and each longer substring that occurs twice or more, with its count.

    A substring can be repeated only if it is so without its last character. So they are counted
    one length at a time, each time only in the places that the length before has left.
    """
    places: _Places = [(word, range(len(word))) for word in words]
    counts = _count(places, 1, words)
    found = counts.copy()
    for length in range(2, max_length + 1):
        report("Find substrings", length - 1, max_length)
        places = _worth_extending(places, length - 1, counts)
        if not places:
            break
        counts = _count(places, length, words)
        for substring, count in counts.items():
            if count > 1:
                found[substring] = count
                # If "zeb" is always followed by "r", then "zebr" will do for both.
                if length > 2 and found[substring[:-1]] == count:
                    del found[substring[:-1]]
    report("Find substrings", max_length, max_length)
    return found


def _count(places: _Places, length: int, words: Mapping[str, int]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, starts in places:
        for start in starts:
            counts[word[start : start + length]] += words[word]
    return counts


def _worth_extending(places: _Places, length: int, counts: Counter[str]) -> _Places:
    """The places whose substring of `length` is repeated, and does not end its word."""
    left: _Places = []
    for word, starts in places:
        last = len(word) - length
        if kept := [at for at in starts if at < last and counts[word[at : at + length]] > 1]:
            left.append((word, kept))
    return left
