"""Training WordLevel: the vocabulary is the most frequent words."""

from collections.abc import Mapping, Sequence

from tokweb import spec


def train(
    words: Mapping[str, int],
    vocab_size: int,
    special_tokens: Sequence[str] = (),
    min_frequency: int = 0,
) -> spec.WordLevel:
    """The special tokens, then the words by falling count, and alphabetically within a count."""
    frequent = [word for word, count in words.items() if count >= min_frequency]
    frequent.sort(key=lambda word: (-words[word], word))
    tokens = [*special_tokens, *frequent][:vocab_size]
    # As in the reference, a special token that is also a word takes the later id and leaves a gap.
    return spec.WordLevel({token: id for id, token in enumerate(tokens)})
