"""A proof that a list of merges and a table of scores, as in a GGUF file, cut every word alike."""

from tokweb import spec
from tokweb.formats import merge_order
from tokweb.formats.tiktoken import UTF8_BYTES
from tokweb.pipeline.sentencepiece import BYTE_PIECES, MARKER
from tokweb.tokenizer import Tokenizer

ESCAPE_SPACES = spec.Replace(spec.Pattern(" ", "literal"), MARKER)


def merge_alike(a: Tokenizer, b: Tokenizer) -> bool:
    """For two tokenizers that differ in nothing else. False means only that there is no proof."""
    ranked, scored = a.spec.model, b.spec.model
    if isinstance(ranked, spec.ScoredBpe):
        ranked, scored = scored, ranked
    if not (isinstance(ranked, spec.Bpe) and isinstance(scored, spec.ScoredBpe)):
        return False
    if ranked.continuing_subword_prefix or ranked.end_of_word_suffix or ranked.dropout:
        return False
    if ranked.start_from_graphemes or ranked.ignore_merges or scored.ignore_merges:
        return False
    taken = _taken_before_the_model(a)
    if not _start_alike(ranked, scored, taken):
        return False
    pairs = [
        (left, right)
        for left, right in merge_order.ranked_pairs(ranked)
        if left not in taken and right not in taken and left + right not in taken
    ]
    scores = {token: score for token, score in scored.scores.items() if token not in taken}
    is_scored = (
        left in scores and right in scores and left + right in scores for left, right in pairs
    )
    return all(is_scored) and not merge_order.score_differences(pairs, scores)


def _start_alike(ranked: spec.Bpe, scored: spec.ScoredBpe, taken: set[str]) -> bool:
    """Whether both know the same characters, and spell any other as bytes that never merge."""
    known = {token for token in ranked.vocab if len(token) == 1} - taken
    if known != {token for token in scored.scores if len(token) == 1} - taken:
        return False
    needed = {
        name
        for name, byte in BYTE_PIECES.items()
        if byte in UTF8_BYTES and not (byte < 0x80 and chr(byte) in known | taken)
    }
    return (
        ranked.byte_fallback
        and scored.byte_fallback
        and all(name in ranked.vocab and name in scored.vocab for name in needed)
        and scored.scores.keys().isdisjoint(BYTE_PIECES)
    )


def _taken_before_the_model(tok: Tokenizer) -> set[str]:
    """Added tokens that are always matched, and that no later stage can spell again."""
    only_marks = set(tok.pipeline.normalizer_specs) <= {ESCAPE_SPACES, spec.Prepend(MARKER)}
    tokens = tok.pipeline.added.tokens.values()
    # A match that is refused hides any other that starts inside it.
    may_refuse = tok.encode_special_tokens or any(token.single_word for token in tokens)
    only_cuts = all(isinstance(stage, spec.Split) for stage in tok.spec.pre_tokenizers)
    if may_refuse or not (only_marks and only_cuts):
        return set()
    return {
        token.content
        for token in tokens
        if token.matches_text and not token.normalized and MARKER not in token.content
    }
