"""Training Unigram: start with far too many pieces, and drop those that are missed least.

1. The seeds are the characters, and the substrings that the text repeats.
2. Expectation-maximization gives each piece a score: cut the words with the present scores, count
   the pieces, and take the logarithms of their frequencies as the next scores.
3. The pieces whose loss would add the fewest tokens to the text are dropped, a share at a time.
   Steps 2 and 3 repeat until the vocabulary is small enough.

The method is SentencePiece's, except that it measures a loss in likelihood. Counting tokens is
simpler, and with a small vocabulary it also gives shorter encodings.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum, log

from tokweb import spec
from tokweb.errors import SettingError
from tokweb.training.lattices import Lattices
from tokweb.training.progress import Report, silent
from tokweb.training.substrings import repeated_substrings

# No piece is counted as rarer than this, so that every score is finite.
_LEAST_COUNT = 0.01
# A piece that is expected less often than this is as good as unused.
_UNUSED_BELOW = 0.5
# Platforms differ in the last bits of `exp` and `log`. Rounding keeps that out of the result.
_DECIMALS = 6


@dataclass(frozen=True, slots=True)
class Options:
    """`tokweb.trainers.UnigramTrainer` describes these."""

    vocab_size: int
    special_tokens: tuple[str, ...] = ()
    initial_alphabet: tuple[str, ...] = ()
    unk_token: str | None = None
    shrinking_factor: float = 0.75
    max_piece_length: int = 16
    n_sub_iterations: int = 2
    seed_size: int = 1_000_000


def train(words: Mapping[str, int], options: Options, report: Report = silent) -> spec.Unigram:
    """The special tokens, then the pieces by falling score. Every character stays a piece."""
    specials = list(dict.fromkeys(options.special_tokens))
    if options.unk_token is not None and options.unk_token not in specials:
        specials.insert(0, options.unk_token)
    alphabet = set(options.initial_alphabet).union(*words)
    if len(alphabet) > options.vocab_size:
        raise SettingError(
            f"vocab_size is {options.vocab_size}, but Unigram keeps every character, and there are "
            f"{len(alphabet)}: ask for more than {len(alphabet.union(specials))} tokens"
        )
    room = max(0, options.vocab_size - len(alphabet.union(specials)))

    counts = _seeds(words, alphabet, options, report)
    scores = _scores(counts)
    lattices = Lattices(words, scores)
    to_drop = max(0, len(scores) - len(alphabet) - room)
    while True:
        surplus = max(0, len(scores) - len(alphabet) - room)
        for _ in range(options.n_sub_iterations):
            report("Drop pieces", to_drop - surplus, to_drop)
            counts = lattices.expected_counts(scores)
            scores = _scores(counts)
        if not surplus:
            break
        scores = _pruned(scores, counts, room, options.shrinking_factor)
        lattices.keep_only(scores)
    report("Drop pieces", to_drop, to_drop)

    pieces = sorted(scores.keys() - specials, key=lambda piece: (-scores[piece], piece))
    return spec.Unigram(
        [*specials, *pieces],
        [0.0] * len(specials) + [scores[piece] for piece in pieces],
        unk_id=None if options.unk_token is None else specials.index(options.unk_token),
    )


def _seeds(
    words: Mapping[str, int], alphabet: set[str], options: Options, report: Report
) -> dict[str, float]:
    """The alphabet, and the repeated substrings that cover the most text, with their counts."""
    counts = repeated_substrings(words, options.max_piece_length, report)
    longer = counts.keys() - {*alphabet, *options.special_tokens, options.unk_token}
    ranked = sorted(longer, key=lambda seed: (-counts[seed] * len(seed), seed))
    return {seed: counts[seed] for seed in [*sorted(alphabet), *ranked[: options.seed_size]]}


def _scores(counts: Mapping[str, float]) -> dict[str, float]:
    """The logarithm of each piece's share of all the pieces."""
    total = max(1.0, fsum(counts.values()))
    return {
        piece: round(log(max(count, _LEAST_COUNT) / total), _DECIMALS)
        for piece, count in counts.items()
    }


def _pruned(
    scores: Mapping[str, float], counts: Mapping[str, float], room: int, shrinking_factor: float
) -> dict[str, float]:
    """The characters, and the share of the longer pieces that would be missed most."""
    losses = {
        piece: round(counts[piece] * (_tokens_without(piece, scores) - 1), _DECIMALS)
        for piece in scores
        if len(piece) > 1
    }
    used = sum(counts[piece] >= _UNUSED_BELOW for piece in losses)
    keep = max(room, min(used, int(len(losses) * shrinking_factor)))
    dropped = set(sorted(losses, key=lambda piece: (-losses[piece], piece))[keep:])
    return {piece: score for piece, score in scores.items() if piece not in dropped}


def _tokens_without(piece: str, scores: Mapping[str, float]) -> int:
    """How many other pieces the best way to spell `piece` takes."""
    best = [(0.0, 0)]  # For each beginning of the piece: its best score, and that way's length.
    for end in range(1, len(piece) + 1):
        ways = [
            (best[start][0] + scores[part], best[start][1] + 1)
            for start in range(end)
            if (part := piece[start:end]) in scores and part != piece
        ]
        best.append(max(ways))
    return best[-1][1]
