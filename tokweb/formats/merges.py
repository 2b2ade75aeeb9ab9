"""BPE merges: from token strings to checked ids."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import add, contains, itemgetter

from tokweb.errors import LoadError
from tokweb.formats.node import quote
from tokweb.spec import Merges


def link(
    vocab: Mapping[str, int],
    lefts: Sequence[str],
    rights: Sequence[str],
    *,
    prefix: str = "",
    where: str,
) -> Merges:
    """Look up both sides of each merge and its result. Errors start with `where[rank]`."""
    tails = _without_prefix(rights, prefix, where) if prefix else rights
    try:
        results = _ids(vocab, list(map(add, lefts, tails)))
        return Merges(_ids(vocab, lefts), _ids(vocab, rights), results)
    except KeyError:
        pass
    for rank, (left, right, tail) in enumerate(zip(lefts, rights, tails, strict=True)):
        for verb, token in (("uses", left), ("uses", right), ("makes", left + tail)):
            if token not in vocab:
                raise LoadError(
                    f"{where}[{rank}]: {quote(left)} + {quote(right)} {verb} {quote(token)}, "
                    "which is not in the vocabulary"
                )
    raise AssertionError("a look-up failed, so a token is missing")


def split_lines(lines: Sequence[str], *, where: str) -> tuple[list[str], list[str]]:
    """The two sides of merges that are written as `left right`."""
    if not lines:
        return [], []
    sides = " ".join(lines).split(" ")
    if len(sides) != 2 * len(lines) or not all(map(contains, lines, repeat(" "))):
        rank = next(rank for rank, line in enumerate(lines) if line.count(" ") != 1)
        raise LoadError(
            f"{where}[{rank}]: expected two tokens with one space between them, "
            f"found {quote(lines[rank])}"
        )
    return sides[::2], sides[1::2]


def _ids(vocab: Mapping[str, int], tokens: Sequence[str]) -> list[int]:
    # One itemgetter is faster than a call for each token, but gives a tuple only for several.
    return list(itemgetter(*tokens)(vocab)) if len(tokens) > 1 else [vocab[t] for t in tokens]


def _without_prefix(rights: Sequence[str], prefix: str, where: str) -> list[str]:
    if all(map(str.startswith, rights, repeat(prefix))):
        return list(map(itemgetter(slice(len(prefix), None)), rights))
    # The reference cuts as many bytes as the prefix has, whether or not they are the prefix.
    size = len(prefix.encode())
    tails = []
    for rank, right in enumerate(rights):
        data = right.encode()
        tail = data[size:].decode(errors="ignore")
        if len(tail.encode()) != len(data) - size:
            raise LoadError(
                f"{where}[{rank}]: {quote(right)} does not start with the prefix {quote(prefix)}"
            )
        tails.append(tail)
    return tails
