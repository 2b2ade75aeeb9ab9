"""Texts in which particular tokens or merges get their turn."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

from tokweb.pipeline.decoders import byte_value
from tokweb.pipeline.spelling import spelling_reader
from tokweb.tokenizer import Tokenizer

Pair = tuple[str, str]

# A token may need the start, the middle or the end of a word, or spaces for its flags to take.
_PLACES = (
    "{}",
    "a {} b",
    "x{}",
    "{}x",
    "x{}x",
    "zq{}",
    "{}qz",
    "1{}1",
    "a  {}  b",
    "\n{}\n",
    ".{}.",
    "a\u3000{}\u3000b",
)
# Bytes that can complete a character which a token cuts in two.
_FIRST_BYTES = (
    b"",
    b"\xd0",
    b"\xe4",
    b"\xe4\xb8",
    b"\xea\x99",
    b"\xf0",
    b"\xf0\x9f",
    b"\xf0\x9f\x98",
)
_LAST_BYTES = (b"", *(bytes([last]) * n for n in (1, 2, 3) for last in (0x80, 0x9F, 0xA7, 0xBF)))
# So many tokens are given every chance, one after another. The rest are only tried alone.
_STUDIED = 40
_NEIGHBOURS = 100


def producing(tok: Tokenizer, tokens: Sequence[str]) -> Iterator[str]:
    """Texts that `tok` may encode with one of `tokens`, the likeliest first."""
    read = text_reader(tok)
    studied = [text for token in tokens[:_STUDIED] for text in read(token)]
    for text in studied:
        yield from (place.format(text) for place in _PLACES)
        yield from (text * 2, text * 3, text.upper(), text.lower(), text.strip())
    # Trying the rest in strides reaches every part of a long list before the search ends.
    rest = tokens[_STUDIED:]
    stride = len(rest) // 2000 + 1
    for token in rest[::stride]:
        yield from read(token)
    for token in tokens[:_STUDIED]:
        yield from _among_neighbours(tok, token, read)
    for start in range(1, stride):
        for token in rest[start::stride]:
            yield from read(token)


def merging(tok: Tokenizer, merges: Sequence[Pair]) -> Iterator[str]:
    """Texts in which `tok` may apply one of `merges`."""
    yield from producing(tok, [_joined(tok, *pair) for pair in merges])


def competing(tok: Tokenizer, merges: Sequence[Pair], ranks: Mapping[Pair, int]) -> Iterator[str]:
    """Texts that tell the order of `merges` from the order that `ranks` gives them.

    Order matters where two merges want the same token: `a b` and `b c` in the text `abc`.
    """
    by_left: dict[str, list[int]] = {}
    by_right: dict[str, list[int]] = {}
    for at, (left, right) in enumerate(merges):
        by_left.setdefault(left, []).append(at)
        by_right.setdefault(right, []).append(at)
    new_place = [0] * len(merges)
    for place, at in enumerate(sorted(range(len(merges)), key=lambda at: ranks[merges[at]])):
        new_place[at] = place
    moved = [at for at, place in enumerate(new_place) if place != at]
    moved.sort(key=lambda at: -abs(new_place[at] - at))

    def overtaken(at: int, rivals: Iterable[int]) -> Iterator[Pair]:
        swapped = (r for r in rivals if (r < at) != (new_place[r] < new_place[at]))
        return map(merges.__getitem__, islice(swapped, _NEIGHBOURS))

    read = text_reader(tok)
    for at in moved[: _STUDIED * 10]:
        left, right = merges[at]
        triples = [(left, *rival) for rival in overtaken(at, by_left.get(right, ()))]
        triples += [(*rival, right) for rival in overtaken(at, by_right.get(left, ()))]
        for triple in triples:
            for text in read(_joined(tok, *triple)):
                yield from (text, f"zq{text}", f"{text}qz")
    yield from merging(tok, [merges[at] for at in moved[:_STUDIED]])


def text_reader(tok: Tokenizer) -> Callable[[str], list[str]]:
    """A function from a token to its text, or to some whole characters that hold its bytes."""
    read, added = spelling_reader(tok.spec), tok.pipeline.added.ids
    has_bytes = getattr(tok.spec.model, "byte_fallback", False)

    def texts(token: str) -> list[str]:
        byte = byte_value(token) if has_bytes else None
        if byte is None and token in added:
            return [token]
        data = read(token) if byte is None else bytes([byte])
        try:
            return [data.decode()]
        except UnicodeDecodeError:
            return list(islice(_completed(data), 6))

    return texts


def _completed(data: bytes) -> Iterator[str]:
    for first, last in product(_FIRST_BYTES, _LAST_BYTES):
        with suppress(UnicodeDecodeError):
            yield (first + data + last).decode()


def _joined(tok: Tokenizer, first: str, *later: str) -> str:
    prefix = getattr(tok.spec.model, "continuing_subword_prefix", "")
    return first + "".join(token.removeprefix(prefix) for token in later)


def _among_neighbours(
    tok: Tokenizer, token: str, read: Callable[[str], list[str]]
) -> Iterator[str]:
    """Some tokens show only inside longer ones, or where they take characters from another."""
    vocab = tok.pipeline.model.vocab
    for longer in islice((other for other in vocab if token in other), _NEIGHBOURS):
        yield from read(longer)
    for text in read(token)[:1]:
        for letter in "etaoinsrlcdmuy-0 ":
            yield from (letter + text, text + letter)
