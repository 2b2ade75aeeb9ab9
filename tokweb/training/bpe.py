"""Training BPE: start from characters, and again and again merge the most frequent pair.

In the words `low` (5 times), `lower` (2) and `newer` (6), the pair `e r` occurs 8 times, as does
`w e`. The pair with the lower ids wins a tie, so `er` becomes a token; then `wer`; then `lo`.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import inf

from tokweb import spec
from tokweb.training.pairs import Pair, Pairs
from tokweb.training.progress import Report, silent


@dataclass(frozen=True, slots=True)
class Options:
    """`tokweb.trainers.BpeTrainer` describes these."""

    vocab_size: int
    special_tokens: tuple[str, ...] = ()
    min_frequency: int = 0
    limit_alphabet: int | None = None
    initial_alphabet: tuple[str, ...] = ()
    prefix: str = ""
    suffix: str = ""
    max_token_length: int | None = None


class GrowingVocabulary:
    """Tokens, numbered in the order in which they arrive."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}
        self.tokens: list[str] = []
        self.lengths: dict[int, int] = {}
        """How many characters of a word each token covers, so without a prefix or a suffix."""

    def add(self, token: str, length: int = 1) -> int:
        """The id of `token`, which is the next one unless it has one already."""
        id = self.ids.setdefault(token, len(self.tokens))
        if id == len(self.tokens):
            self.tokens.append(token)
        self.lengths[id] = length
        return id


def train(words: Mapping[str, int], options: Options, report: Report = silent) -> spec.Bpe:
    """The special tokens, then the alphabet, then a token for each merge."""
    vocabulary = GrowingVocabulary()
    for token in (*options.special_tokens, *_alphabet(words, options)):
        vocabulary.add(token)
    pairs = Pairs(_as_symbols(words, vocabulary, options, report))
    report("Count pairs", len(words), len(words))

    # The most frequent pair is at the top of this heap, and of those the one with the lowest ids.
    queue = [(-count, pair) for pair, count in pairs.counts.items()]
    heapq.heapify(queue)
    longest = inf if options.max_token_length is None else options.max_token_length
    lengths = vocabulary.lengths
    merges: list[tuple[int, int, int]] = []
    room = options.vocab_size - len(vocabulary.tokens)
    while len(vocabulary.tokens) < options.vocab_size:
        report("Compute merges", len(merges), room)
        best = _pop_most_frequent(queue, pairs.counts)
        if best is None or pairs.counts[best] < options.min_frequency:
            break
        left, right = best
        token = vocabulary.tokens[left] + vocabulary.tokens[right].removeprefix(options.prefix)
        merged = vocabulary.add(token, lengths[left] + lengths[right])
        merges.append((left, right, merged))
        for pair in pairs.merge(best, merged):
            # As in the reference, the limit itself is too long, and two characters never are.
            if lengths[pair[0]] + lengths[pair[1]] < longest:
                heapq.heappush(queue, (-pairs.counts[pair], pair))
    report("Compute merges", len(merges), len(merges))

    return spec.Bpe(
        vocabulary.ids,
        spec.Merges(*map(list, zip(*merges, strict=True))),
        continuing_subword_prefix=options.prefix,
        end_of_word_suffix=options.suffix,
    )


def _pop_most_frequent(queue: list[tuple[int, Pair]], counts: Mapping[Pair, int]) -> Pair | None:
    """A count that falls is not corrected in the queue until its pair comes to the top."""
    while queue:
        negated, pair = heapq.heappop(queue)
        if count := counts.get(pair):
            if count == -negated:
                return pair
            heapq.heappush(queue, (-count, pair))
    return None


def _alphabet(words: Mapping[str, int], options: Options) -> list[str]:
    """The characters to start from, in order. A limit keeps those asked for, then the commonest."""
    asked_for = set(options.initial_alphabet)
    if options.limit_alphabet is None:
        return sorted(asked_for.union(*words))
    counts = Counter(dict.fromkeys(asked_for, 0))
    for word, count in words.items():
        for char in word:
            counts[char] += count
    ranked = sorted(counts, key=lambda char: (char not in asked_for, -counts[char], char))
    return sorted(ranked[: options.limit_alphabet])


def _as_symbols(
    words: Mapping[str, int], vocabulary: GrowingVocabulary, options: Options, report: Report
) -> Iterator[tuple[list[int], int]]:
    """Each word as ids, with its count. A character outside the alphabet is left out."""
    alphabet = dict(vocabulary.ids)
    for done, word in enumerate(sorted(words)):
        if done % 1000 == 0:
            report("Tokenize words", done, len(words))
        if options.prefix or options.suffix:
            symbols = [
                vocabulary.add(spelling)
                for char, spelling in zip(word, _spellings(word, options), strict=True)
                if char in alphabet
            ]
        else:
            symbols = [alphabet[char] for char in word if char in alphabet]
        yield symbols, words[word]
    report("Tokenize words", len(words), len(words))


def _spellings(word: str, options: Options) -> Iterable[str]:
    """With the prefix `##` and the suffix `</w>`, "low" is `l`, `##o`, `##w</w>`."""
    spellings = [word[0], *(options.prefix + char for char in word[1:])]
    spellings[-1] += options.suffix
    return spellings
