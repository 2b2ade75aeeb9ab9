"""Fit a model and the stages before it to one of GGUF's four kinds of tokenizer."""

import re
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tokweb import spec
from tokweb.errors import SaveError
from tokweb.formats import merge_order
from tokweb.formats.gguf import conventions, corners, pre_rules
from tokweb.formats.gguf.vocabulary import GgufVocabulary, filler
from tokweb.formats.node import quote
from tokweb.formats.split_patterns import LLAMA3
from tokweb.formats.tiktoken import UTF8_BYTES
from tokweb.pipeline.sentencepiece import BYTE_PIECES, MARKER
from tokweb.unicode.charsmap import Charsmap
from tokweb.unicode.patterns import CL100K, GPT2

_ESCAPE_SPACES = spec.Replace(spec.Pattern(" ", "literal"), MARKER)
_COLLAPSE_SPACES = [spec.Replace(spec.Pattern(" {2,}"), space) for space in (" ", MARKER)]
_WORD_STAGES = (spec.WhitespaceSplit(), spec.Metaspace(), spec.Metaspace(split=False))
_LEADING_SPACE = f"llama.cpp puts a {MARKER} before a text that starts with a space"
_PREFIXING_METASPACES: dict[spec.PreTokenizer, str] = {
    spec.Metaspace(prepend="always", split=False): f"{_LEADING_SPACE}, and Metaspace does not",
    **dict.fromkeys(
        (
            spec.Metaspace(prepend="first", split=False),
            spec.Metaspace(prepend="opening", split=False),
        ),
        f"{_LEADING_SPACE} and after each added token, and Metaspace does not",
    ),
}
# In the byte alphabet: a line break, then a space, a tab or the start of some rarer whitespace.
_INDENTED_LINE = re.compile("[Ċč][ĠĉċČÂáâã][^Ċč]*$")
_LARGEST_SCORE = 3.4e38


@dataclass(slots=True)
class Fit:
    """The settings that come nearest, and where they fall short."""

    kind: str
    settings: dict[str, object] = field(default_factory=dict)
    scores: Mapping[str, float] | None = None
    spellings: dict[str, str] = field(default_factory=dict)
    """Tokens that GGUF spells differently."""
    rewrites_text: bool = False
    """Whether an added token's text would mean something else after normalizing."""
    refusals: list[str] = field(default_factory=list)
    """Parts that GGUF has no way to say."""
    caveats: list[str] = field(default_factory=list)
    """Parts that GGUF holds but llama.cpp treats a little differently, or leaves to its caller."""

    def refuse_stages(self, family: str, stages: Sequence[object]) -> None:
        for stage in stages:
            self.refusals.append(f"a {self.kind} tokenizer has no {family} {_describe(stage)}")


def _describe(stage: object) -> str:
    if isinstance(stage, spec.UnicodeForm):
        return stage.form
    if isinstance(stage, spec.Split | spec.Replace):
        return f"{type(stage).__name__} of {quote(stage.pattern.source)}"
    if isinstance(stage, spec.Metaspace):
        return f"Metaspace with prepend_scheme {stage.prepend}"
    return type(stage).__name__


def fit(source: spec.Spec, vocabulary: GgufVocabulary) -> Fit:
    normalizers = [spec.Lowercase()] * source.lowercase + list(source.normalizers)
    stages, model = list(source.pre_tokenizers), source.model
    if isinstance(model, spec.WordPiece):
        return _bert(model, normalizers, stages, vocabulary)
    if isinstance(model, spec.Unigram):
        return _t5(model, normalizers, stages)
    if isinstance(model, spec.WordLevel):
        raise SaveError("GGUF has no WordLevel model, and nothing near it: save as tokenizer.json")
    if any(isinstance(stage, spec.ByteLevel) for stage in stages):
        return _gpt2(model, normalizers, stages, vocabulary)
    return _llama(model, normalizers, stages)


def _ranked_pairs(model: spec.Bpe, fit: Fit) -> list[merge_order.Pair]:
    for option in ("continuing_subword_prefix", "end_of_word_suffix", "start_from_graphemes"):
        if getattr(model, option):
            fit.refusals.append(f"its BPE has no {option}")
    if model.dropout:
        fit.caveats.append("llama.cpp has no dropout")
    pairs = merge_order.ranked_pairs(model)
    if model.continuing_subword_prefix:
        pairs = [(left, right) for left, right in pairs if left + right in model.vocab]
    return pairs


def _set_merges(pairs: list[merge_order.Pair], model: spec.Bpe | spec.ScoredBpe, fit: Fit) -> None:
    # A space would be read as the gap between the sides. Text has none left by then anyway.
    fit.settings["merges"] = [" ".join(pair) for pair in pairs if " " not in pair[0] + pair[1]]
    last = dict.fromkeys(model.vocab, float(-len(pairs)))
    fit.scores = last | merge_order.scores_from_merges(pairs)


def _gpt2(
    model: spec.Bpe | spec.ScoredBpe,
    normalizers: list[spec.Normalizer],
    stages: list[spec.PreTokenizer],
    vocabulary: GgufVocabulary,
) -> Fit:
    fit = Fit("gpt2")
    fit.refuse_stages("normalizer", normalizers)
    if isinstance(model, spec.Bpe):
        pairs = _ranked_pairs(model, fit)
    else:
        pairs, shortfalls = merge_order.merges_from_scores(model.scores, model.vocab)
        fit.refusals += shortfalls
    _set_merges(pairs, model, fit)
    if cut := list(pre_rules.cut_at_missing_bytes(model.vocab)):
        if model.unk_token is not None or model.byte_fallback:
            fit.refusals.append(
                "a gpt2 tokenizer has no fallback for the bytes that this one lacks"
            )
        elif stages[-1:] == cut:
            stages = stages[:-1]
        else:
            fit.caveats.append("llama.cpp does not merge across a byte that the vocabulary lacks")

    patterns, names = _rule_names(stages, model.vocab, fit)
    agreeing = [n for n in names if pre_rules.RULES[n].ignore_merges == model.ignore_merges]
    fit.settings["pre"] = name = (agreeing or names)[0]
    approximation = pre_rules.RULES[name].approximation
    if approximation and approximation.patterns != patterns:
        fit.caveats.append(f"under the rule {name}, llama.cpp {approximation.effect}")
    if name in pre_rules.LATER_NAMES:
        fit.caveats.append(f"the rule {name} is newer than {corners.REFERENCE}, which refuses it")
    if not agreeing and not fit.refusals:
        rank_of = merge_order.by_rank(pairs)
        for token, id in model.vocab.items():
            whole = len(token) == 1 or id in vocabulary.added
            if not whole and not merge_order.last_pair(token, rank_of):
                fit.refusals.append(
                    f"the rule {names[0]} has the opposite ignore_merges, which changes "
                    f"{quote(token)}, a token that its merges do not reach"
                )
                break
    return fit


def _rule_names(
    stages: list[spec.PreTokenizer], vocab: Mapping[str, int], fit: Fit
) -> tuple[tuple[str, ...] | None, list[str]]:
    """The patterns that `stages` come to, and the names of the rules that fit or are nearest."""
    at, byte_level = next((at, s) for at, s in enumerate(stages) if isinstance(s, spec.ByteLevel))
    if byte_level.add_prefix_space:
        fit.refusals.append("a gpt2 tokenizer has no add_prefix_space")
    fit.refuse_stages("pre-tokenizer, after ByteLevel,", stages[at + 1 :])
    patterns = pre_rules.patterns_of(stages[:at])
    if patterns is not None and byte_level.use_regex:
        patterns += (GPT2,)
    # They differ only in whether whitespace that ends the text is cut after its last line break.
    if patterns == (CL100K,) and not any(map(_INDENTED_LINE.search, vocab)):
        patterns = (LLAMA3,)
    names = pre_rules.names_for(patterns)
    if not names:
        described = ", ".join(map(_describe, stages[: at + 1]))
        fit.refusals.append(f"no tokenizer.ggml.pre rule splits text as {described} does")
    return patterns, names or ["llama-bpe" if patterns == (CL100K,) else "gpt-2"]


def _llama(
    model: spec.Bpe | spec.ScoredBpe,
    normalizers: list[spec.Normalizer],
    stages: list[spec.PreTokenizer],
) -> Fit:
    fit = Fit("llama")
    if len(stages) == 1 and stages[0] in _PREFIXING_METASPACES:
        # This is how transformers writes SentencePiece's prefix, which is what llama.cpp adds.
        fit.caveats.append(_PREFIXING_METASPACES[stages[0]])
        normalizers, stages = [*normalizers, spec.Prepend(MARKER), _ESCAPE_SPACES], []
    plain = _marked_spaces(normalizers, stages, fit)
    if plain.charsmap:
        fit.refusals.append("a llama tokenizer has no charsmap")
    if plain.remove_extra_whitespaces:
        fit.refusals.append("a llama tokenizer does not remove extra whitespace")
    fit.settings["add_space_prefix"] = fit.rewrites_text = plain.add_dummy_prefix
    if model.ignore_merges:
        fit.refusals.append("a llama tokenizer has no ignore_merges")
    needed = [name for name, byte in BYTE_PIECES.items() if _needs_byte(byte, model.vocab)]
    if not model.byte_fallback or not model.vocab.keys() >= set(needed):
        fit.refusals.append("a BPE that is not byte-level needs byte_fallback, with every byte")
    if isinstance(model, spec.ScoredBpe):
        fit.scores = model.scores
    else:
        pairs = _ranked_pairs(model, fit)
        _set_merges(pairs, model, fit)
        fit.refusals += merge_order.score_differences(pairs, fit.scores or {})
    return fit


def _needs_byte(byte: int, vocab: Mapping[str, int]) -> bool:
    return byte in UTF8_BYTES and byte != ord(" ") and not (byte < 0x80 and chr(byte) in vocab)


def _marked_spaces(
    normalizers: list[spec.Normalizer], stages: list[spec.PreTokenizer], fit: Fit
) -> spec.SentencePieceNormalizer:
    """The stages as SentencePiece's settings. What those cannot say is refused."""
    # Some files split at spaces after replacing every one of them.
    if normalizers[-1:] == [_ESCAPE_SPACES]:
        idle = spec.Pattern(" ", "literal")
        stages = [s for s in stages if s != spec.Split(idle, "MergedWithPrevious")]
    if stages == [spec.Metaspace(prepend="never", split=False)]:
        normalizers, stages = [*normalizers, _ESCAPE_SPACES], []
    fit.refuse_stages("pre-tokenizer", stages)
    prefix = any(isinstance(stage, spec.Metaspace) and stage.prepend != "never" for stage in stages)
    escapes = any(isinstance(stage, spec.Metaspace) for stage in stages)
    found = None
    for stage in normalizers:
        if isinstance(stage, spec.SentencePieceNormalizer) and not (found or prefix):
            found, escapes = stage, escapes or stage.escape_whitespaces
            if stage.whitespace_as_suffix and stage.add_dummy_prefix:
                fit.refusals.append("it cannot put the space marker after the text")
        elif stage == _ESCAPE_SPACES:
            escapes = True
        elif stage == spec.Prepend(MARKER) and not (found or prefix):
            prefix = True
        else:
            fit.refuse_stages("normalizer", [stage])
    if not escapes:
        fit.refusals.append(f"a {fit.kind} tokenizer always turns spaces into {MARKER}")
    return found or spec.SentencePieceNormalizer(b"", prefix, remove_extra_whitespaces=False)


def _t5(
    model: spec.Unigram, normalizers: list[spec.Normalizer], stages: list[spec.PreTokenizer]
) -> Fit:
    fit = Fit("t5", rewrites_text=True)
    if any(isinstance(stage, spec.Metaspace) and stage.prepend != "never" for stage in stages):
        plain = _word_by_word(model, normalizers, stages, fit)
    else:
        plain = _marked_spaces(normalizers, stages, fit)
    if plain.protected:
        fit.refusals.append(
            f"llama.cpp would cut the text at the user-defined symbol {quote(plain.protected[0])}"
        )
    if plain.remove_extra_whitespaces and not plain.add_dummy_prefix:
        fit.refusals.append("a t5 tokenizer that removes extra whitespace always adds a prefix")
    if model.byte_fallback:
        fit.refusals.append("a t5 tokenizer has no byte_fallback")
    if model.pieces_without_id:
        fit.refusals.append(f"it has no piece without an id, such as {quote(model.pieces[-1])}")
    if model.unk_id is None:
        fit.refusals.append("a t5 tokenizer needs an unknown token")
    if model.single_precision:
        fit.caveats.append("llama.cpp sums scores in 64 bits, which settles near ties differently")
    fit.settings["add_space_prefix"] = plain.add_dummy_prefix
    fit.settings["remove_extra_whitespaces"] = plain.remove_extra_whitespaces
    if plain.charsmap:
        fit.settings["precompiled_charsmap"] = array("B", plain.charsmap)
    scores = array("f", (max(-_LARGEST_SCORE, min(s, _LARGEST_SCORE)) for s in model.scores))
    if scores.tolist() != list(model.scores):
        fit.caveats.append("scores are rounded to 32 bits, which settles near ties differently")
    fit.scores = dict(zip(model.pieces, scores, strict=True))
    return fit


def _word_by_word(
    model: spec.Unigram,
    normalizers: list[spec.Normalizer],
    stages: list[spec.PreTokenizer],
    fit: Fit,
) -> spec.SentencePieceNormalizer:
    """The spellings that tokenizer.json has for SentencePiece's default handling of spaces."""
    charsmap = b""
    if normalizers and isinstance(normalizers[0], spec.Precompiled):
        charsmap, normalizers = normalizers[0].charsmap, normalizers[1:]
        fit.caveats.append(
            "llama.cpp matches the charsmap by longest prefix, not by grapheme, which differs on "
            "combining marks and rare spaces"
        )
    others = [s for s in normalizers if s not in _COLLAPSE_SPACES and not isinstance(s, spec.Strip)]
    fit.refuse_stages("normalizer", others)
    fit.refuse_stages("pre-tokenizer", [stage for stage in stages if stage not in _WORD_STAGES])
    by_word = stages[0] == spec.WhitespaceSplit()
    collapses = by_word or any(stage in normalizers for stage in _COLLAPSE_SPACES)
    trims = by_word or any(isinstance(stage, spec.Strip) and stage.right for stage in normalizers)
    if not collapses:
        fit.refusals.append(
            "llama.cpp adds a marker before a leading space, and Metaspace does not"
        )
    elif not trims:
        fit.refusals.append(
            "llama.cpp drops a trailing space, which this pipeline keeps as a marker"
        )
    if trims and not (charsmap and Charsmap(charsmap).normalize("\t\n") == "  "):
        fit.refusals.append("without a charsmap for them, tabs and line breaks are not spaces")
    if spanning := next((piece for piece in model.pieces if MARKER in piece[1:]), None):
        fit.refusals.append(f"llama.cpp would match {quote(spanning)} across words")
    return spec.SentencePieceNormalizer(charsmap, remove_extra_whitespaces=collapses)


def _bert(
    model: spec.WordPiece,
    normalizers: list[spec.Normalizer],
    stages: list[spec.PreTokenizer],
    vocabulary: GgufVocabulary,
) -> Fit:
    fit = Fit("bert", rewrites_text=True)
    bert = next((stage for stage in normalizers if isinstance(stage, spec.BertNormalizer)), None)
    fit.refuse_stages("normalizer", [s for s in normalizers if s not in (bert, spec.Lowercase())])
    lowercase = spec.Lowercase() in normalizers or bool(bert and bert.lowercase)
    strips = bert is not None and (
        bert.lowercase if bert.strip_accents is None else bert.strip_accents
    )
    if not (lowercase and strips):
        fit.refusals.append(
            "a bert tokenizer lowercases and strips accents, and only recent llama.cpp builds "
            "read the keys that turn that off"
        )
        fit.settings |= {"normalizer.lowercase": lowercase, "normalizer.strip_accents": strips}
    if not (bert and bert.clean_text and bert.handle_chinese_chars):
        fit.refusals.append("a bert tokenizer always has BertNormalizer's cleaning and CJK spacing")
    splits_alike = tuple(stages) == conventions.BERT_SPLIT
    if not splits_alike and stages != [spec.BertPreTokenizer()]:
        fit.refusals.append("a bert tokenizer always splits as BertPreTokenizer does")
    if not (bert and bert.keeps_first_part):
        fit.caveats.append(
            "llama.cpp keeps only the first letter of a Hangul syllable, and keeps combining marks "
            "that stand alone, as in Hindi and Thai"
        )
    if not (splits_alike and bert and bert.cleans_by_category):
        fit.caveats.append("llama.cpp has other lists of control characters and of punctuation")
    if model.max_input_chars_per_word is not None:
        fit.caveats.append(
            f"llama.cpp splits a word of over {model.max_input_chars_per_word} characters "
            "instead of calling it unknown"
        )
    prefix = model.continuing_subword_prefix
    if not prefix:
        fit.refusals.append("a bert tokenizer needs a continuing_subword_prefix")
    for token, id in model.vocab.items():
        if id in vocabulary.added or token == model.unk_token or token[:1] + token[-1:] == "[]":
            continue
        continues = prefix and token.startswith(prefix) and token != prefix
        spelling = token[len(prefix) :] if continues else MARKER + token
        if continues and spelling.startswith(MARKER) and spelling != MARKER:
            fit.refusals.append(f"{quote(token)} would be taken for the start of a word")
            spelling = filler(id)
        fit.spellings[token] = spelling
    return fit
