"""The model: its tokens, the order of its merges, its ties, and what it cannot spell."""

import string
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from math import inf

from tokweb import spec
from tokweb.conformance.probes import characters
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Dice, Probe, few_of_each, in_each, spread
from tokweb.pipeline.models.unigram import Unigram
from tokweb.spec.components import space_marker, unknown_token
from tokweb.unicode import forms

_RUN_LENGTHS = (2, 3, 4, 5, 6, 7, 9, 11, 14, 17)
_MARKUP = ("<0x41>", "<0x0A>", "<0xE2><0x82><0xAC>", "##", "##s", "a##b", "a</w>", "Ġa", "Ċ", "Ã©")
_LONGEST_WORD = 5_000
_LONGEST_PIECE = 24


def probes(material: Material) -> Iterator[Probe]:
    model, words, dice = material.spec.model, material.words, Dice()
    yield Probe("tokens from all over the vocabulary", spread(words, 2_500), 100)
    ends = [material.text_of(token) for token in (*material.tokens[:8], *material.tokens[-24:])]
    yield Probe("the first and last tokens", in_each(("{}", "\n{}"), filter(None, ends)), 8)
    longest = [*nlargest(8, words, key=len), *nlargest(8, words, key=lambda w: len(w.encode()))]
    longest += nlargest(8, filter(_is_letters, words), key=len)
    yield Probe("the longest tokens", [*longest, *(f"x{word}x" for word in longest)], 30)
    # Swift's strings, among others, take two canonically equivalent tokens for one.
    uncomposed = [w for w in words if not w.isascii() and forms.normalize("NFC", w) != w]
    yield Probe("tokens that are not in NFC", uncomposed, 5)
    letters = [word for word in spread(words, 6_000) if _is_letters(word)] or words
    pools = [letters, letters[:200], spread(words, 6_000)]
    glued = [dice.string(pools, (2, 2, 3, 4)) for _ in range(1_000)]
    yield Probe("tokens run together", glued, 70)
    repeats = list(_repeats(material))
    yield Probe("ties in repeated text", repeats, 90)
    spelled = [*_MARKUP, unknown_token(model) or "<unk>", space_marker(material.spec)]
    yield Probe("text that looks like a token's spelling", in_each(("{}", "a{}b"), spelled), 12)
    yield from _unknown(material)
    match model:
        case spec.Bpe():
            yield from _merges(material, model)
        case spec.ScoredBpe():
            tied = few_of_each(model.scores, model.scores.__getitem__, 2)
            tied = [a + b for a, b in pairwise(tied) if _ties(model, a, b)]
            yield Probe(
                "tokens with equal scores", list(map(material.text_of, spread(tied, 200))), 20
            )
        case spec.Unigram():
            yield Probe("near ties", _near_ties(material, [*repeats, *glued]), 60)
        case spec.WordPiece():
            long_words = list(_around_the_limit(material, model))
            yield Probe("words near the length limit", long_words, 30, alone=True)


def _is_letters(word: str) -> bool:
    return word.isascii() and word.isalpha()


def _ties(model: spec.ScoredBpe, first: str, second: str) -> bool:
    return model.scores[first] == model.scores[second]


def _repeats(material: Material) -> Iterator[str]:
    """The same pair occurs twice in these, and the same pieces fit in more than one order."""
    others = spread([char for char in material.known_characters if not char.isascii()], 12)
    for char in (*string.punctuation, *"aeloszxAIX0129", *others):
        yield from (char * length for length in _RUN_LENGTHS)
        yield from (f"a{char * length}" for length in (3, 5, 7))
    pairs = [word for word in material.words[:20_000] if len(word) == 2 and " " not in word]
    for pair in spread(pairs, 120):
        yield from (pair * 2 + pair[0], pair * 3, pair * 4 + pair[0])


def _unknown(material: Material) -> Iterator[Probe]:
    known = set(material.known_characters)
    unknown = [char for char in material.kinds.samples() if char not in known]
    letters = characters.category("lo")
    unknown_letters = [char for char in characters.edges(letters)[1::4] if char not in known]
    chosen = few_of_each([*unknown_letters, *unknown], lambda char: len(char.encode()), 3)
    places = ("{}", "{}{}", "a{}", "{}a", "the{}{}ing", "{} {}", "{}a{}", "{}\U00013000\ue000")
    yield Probe("unknown characters", in_each(places, chosen), 40)
    at_the_ends = in_each(("{}", "{}{}a", "a{}{}"), spread(unknown_letters, 3))
    yield Probe("unknown characters at the ends", at_the_ends, 9, alone=True)
    inside = [word for word in material.words if not known.issuperset(word.strip(" "))]
    yield Probe("tokens with a character that is no token", inside, 10)
    parts = [material.text_of(token) for token in spread(material.partial_tokens, 800)]
    yield Probe("tokens that hold part of a character", parts, 15, width=400)
    # Every byte that UTF-8 has: each continuation byte, and each first byte.
    points = [*range(0x80, 0xC0), *range(0xC0, 0x800, 0x40), 0x800, *range(0x1000, 0x10000, 0x1000)]
    points += [0x10000, *range(0x40000, 0x110000, 0x40000), 0xD7FF, 0xFFFF, 0x10FFFF]
    yield Probe("every byte", list(map(chr, points)), 4)


def _merges(material: Material, model: spec.Bpe) -> Iterator[Probe]:
    merges, names = model.merges, material.tok.pipeline.model.tokens_by_id
    prefix = model.continuing_subword_prefix

    def text(*ids: int) -> str:
        later = (names[id].removeprefix(prefix) for id in ids[1:])
        return material.text_of(names[ids[0]] + "".join(later))

    ranks = range(len(merges))
    ends = [text(merges.results[rank]) for rank in (*ranks[:20], *ranks[-20:])]
    yield Probe("the first and last merges", in_each(("{}", "\n{}x"), ends), 8)
    # A reader of merges.txt may take these for comments.
    hashes = [token for token in material.tokens if token.startswith("#") and not prefix]
    yield Probe("merges that start with #", in_each(["\n{}"], map(material.text_of, hashes)), 2)

    # Of `a b` and `b c`, the one with the lower rank takes `b`. Close ranks are the hardest.
    with_left: dict[int, int] = {}
    with_right: dict[int, int] = {}
    first_made: dict[int, int] = {}
    rivals: list[tuple[int, int, int]] = []
    for rank, left, right, result in zip(
        ranks, merges.lefts, merges.rights, merges.results, strict=True
    ):
        if rank < 3_000 or not rank % 16:
            if (earlier := with_left.get(right)) is not None:
                rivals.append((left, right, merges.rights[earlier]))
            if (earlier := with_right.get(left)) is not None:
                rivals.append((merges.lefts[earlier], left, right))
        with_left[left] = with_right[right] = rank
        first_made.setdefault(result, rank)
    yield Probe("merges that compete", [text(*ids) for ids in spread(rivals, 900)], 50)

    # Such a merge becomes possible only after one of a higher rank, and then comes first.
    early = [
        (left, right)
        for rank, left, right in zip(ranks, merges.lefts, merges.rights, strict=True)
        if first_made.get(left, -1) > rank or first_made.get(right, -1) > rank
    ]
    again = [text(*ids) for a, b in spread(early, 150) for ids in ((a, b, a, b), (a, a, b, b))]
    yield Probe("merges that are out of order", again, 20)
    unmade = [t for t in material.tokens if len(t) > 1 and model.vocab[t] not in first_made]
    unmade = [token for token in unmade if token not in material.tok.pipeline.added.ids]
    whole = in_each(("\n{}", "\n{}s"), map(material.text_of, spread(unmade, 100)))
    yield Probe("tokens that no merge makes", whole, 15)


def _near_ties(material: Material, texts: Sequence[str]) -> list[str]:
    """The texts whose two best paths score most nearly alike. Rounding decides between those."""
    model, marker = material.tok.pipeline.model, space_marker(material.spec)
    assert isinstance(model, Unigram)
    dice = Dice()
    numbers = [dice.string([string.digits, "0", "19"], range(3, 9)) for _ in range(600)]
    candidates = [text for text in dict.fromkeys([*texts, *numbers]) if len(text) < 40]
    candidates.sort(key=lambda text: _lead_of_best_path(model, f" {text}".replace(" ", marker)))
    # The sum so far decides how a tie rounds, so the closest also come after other pieces.
    return [*candidates[:700], *in_each(("the{}", "x1{}"), spread(candidates[:400], 100))]


def _lead_of_best_path(model: Unigram, word: str) -> float:
    pieces, scores = model.matchable, model.spec.scores
    best_two = [[0.0, -inf]]
    for end in range(1, len(word) + 1):
        totals = [
            total + scores[pieces[word[start:end]]]
            for start in range(max(end - _LONGEST_PIECE, 0), end)
            if word[start:end] in pieces
            for total in best_two[start]
        ]
        best_two.append(sorted([*totals, -inf, -inf], reverse=True)[:2])
    best, second = best_two[-1]
    return inf if second == -inf else best - second


def _around_the_limit(material: Material, model: spec.WordPiece) -> Iterator[str]:
    """The limit counts characters after normalizing, and not bytes or UTF-16 units."""
    vocab, prefix = model.vocab, model.continuing_subword_prefix
    limit = model.max_input_chars_per_word
    inner = [char for char in material.known_characters if char in vocab and prefix + char in vocab]
    # An ideograph or a sign would be cut off as a word of its own.
    inner = [char for char in inner if len(material.tok.pipeline.words(char * 2, False)) == 1]
    units = few_of_each(sorted(inner, key=lambda c: c != "a"), lambda c: len(c.encode()), 1)
    size = limit if limit is not None and limit <= _LONGEST_WORD else 200
    for unit in (*units, "e\u0301", "a\u200b"):
        yield from (unit * length for length in (size - 1, size, size + 1))
    yield from ("a" * size + ".a", "a" * (size + 1) + " a", "a" * (2 * size + 1))
