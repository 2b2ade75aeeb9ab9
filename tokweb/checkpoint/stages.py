"""The stages that each class builds around a vocabulary. `classes` says which class has which."""

import re
from dataclasses import replace

from tokweb import spec
from tokweb.checkpoint import templates
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError
from tokweb.formats.tokenizer_json import scores as json_scores
from tokweb.spec import Pattern, Spec

_NFC = spec.UnicodeForm("NFC")
MARK_SPACES = spec.Replace(Pattern(" ", "literal"), "▁")
_UNMARK_SPACES = spec.Replace(Pattern("▁", "literal"), " ")
_ONE_SPACE = spec.Replace(Pattern(" {2,}"), " ")
_JOIN_BYTES = (_UNMARK_SPACES, spec.ByteFallback(), spec.Fuse())
_DROP_FIRST_SPACE = spec.StripDecoder(" ", start=1)

_CONTRACTIONS = "'s|'t|'re|'ve|'m|'ll|'d"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
# Whitespace as Python's `str.strip` sees it.
PYTHON_SPACE = r"[\s\x1c-\x1f]"


def _word_piece(vocabulary: StoredVocabulary, config: Config, lowercase: bool) -> Spec:
    strip_accents = config.node("strip_accents")
    normalizer = spec.BertNormalizer(
        handle_chinese_chars=config.flag("tokenize_chinese_chars"),
        strip_accents=strip_accents.flag() if strip_accents else None,
        lowercase=lowercase,
    )
    return Spec(
        spec.WordPiece(vocabulary.ids, config.content("unk_token")),
        normalizers=(normalizer,),
        pre_tokenizers=(spec.BertPreTokenizer(),),
        decoders=(spec.WordPieceDecoder(),),
    )


def bert(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return _word_piece(vocabulary, config, config.flag("do_lower_case"))


def dpr(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """BERT's, except that `do_lower_case` has no effect."""
    return _word_piece(vocabulary, config, lowercase=True)


def gpt2(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return Spec(
        vocabulary.bpe(),
        pre_tokenizers=(spec.ByteLevel(config.flag("add_prefix_space")),),
        decoders=(spec.ByteLevelDecoder(),),
    )


def gpt_neox(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return replace(gpt2(vocabulary, config), normalizers=(_NFC,))


def cohere(vocabulary: StoredVocabulary, config: Config) -> Spec:
    base = gpt_neox(vocabulary, config)
    return replace(base, pre_tokenizers=(spec.Digits(individual_digits=True), *base.pre_tokenizers))


def _qwen(vocabulary: StoredVocabulary, config: Config, word: str, not_punctuation: str) -> Spec:
    pattern = (
        rf"(?i:{_CONTRACTIONS})|[^\r\n\p{{L}}\p{{N}}]?{word}|\p{{N}}"
        rf"| ?[^\s{not_punctuation}]+[\r\n]*|{_SPACES}"
    )
    as_bytes = spec.ByteLevel(config.flag("add_prefix_space"), use_regex=False)
    stages = (spec.Split(Pattern(pattern)), as_bytes)
    return replace(gpt_neox(vocabulary, config), pre_tokenizers=stages)


def qwen2(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return _qwen(vocabulary, config, r"\p{L}+", r"\p{L}\p{N}")


def qwen3_5(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """Qwen 2's, except that combining marks stay with their word."""
    return _qwen(vocabulary, config, r"[\p{L}\p{M}]+", r"\p{L}\p{M}\p{N}")


def clip(vocabulary: StoredVocabulary, config: Config) -> Spec:
    words = (
        rf"<\|startoftext\|>|<\|endoftext\|>|{_CONTRACTIONS}"
        r"|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"
    )
    ends = rf"\A{PYTHON_SPACE}+|(?<!{PYTHON_SPACE}){PYTHON_SPACE}+\z"
    return Spec(
        vocabulary.bpe(unk_token=config.content("unk_token"), end_of_word_suffix="</w>"),
        normalizers=(_NFC, spec.Replace(Pattern(r"\s+"), " "), spec.Lowercase()),
        pre_tokenizers=(spec.Split(Pattern(words), "Removed", invert=True), spec.ByteLevel()),
        decoders=(
            spec.ByteLevelDecoder(),
            spec.Replace(Pattern("</w>", "literal"), " "),
            spec.Replace(Pattern(ends), ""),
        ),
    )


def llama(vocabulary: StoredVocabulary, config: Config) -> Spec:
    marker = spec.Metaspace(prepend="always" if config.flag("legacy") else "first", split=False)
    has_prefix = config.value("add_prefix_space") is not False
    return Spec(
        vocabulary.bpe(fuse_unk=True, byte_fallback=True),
        pre_tokenizers=(marker if has_prefix else replace(marker, prepend="never"),),
        decoders=(*_JOIN_BYTES, _DROP_FIRST_SPACE) if has_prefix else _JOIN_BYTES,
    )


def code_llama(vocabulary: StoredVocabulary, config: Config) -> Spec:
    has_prefix = config.value("add_prefix_space") is not False
    return Spec(
        vocabulary.bpe(unk_token=config.content("unk_token"), fuse_unk=True, byte_fallback=True),
        pre_tokenizers=(spec.Metaspace(prepend="first" if has_prefix else "never", split=False),),
        decoders=(*_JOIN_BYTES, _DROP_FIRST_SPACE),
    )


def gemma(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return Spec(
        vocabulary.bpe(unk_token=config.content("unk_token"), fuse_unk=True, byte_fallback=True),
        normalizers=(MARK_SPACES,),
        pre_tokenizers=(spec.Split(Pattern(" ", "literal"), "MergedWithPrevious"),),
        decoders=_JOIN_BYTES,
    )


def siglip2(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return replace(gemma(vocabulary, config), normalizers=(spec.Lowercase(), MARK_SPACES))


def _marked_words(
    model: spec.Unigram, normalizers: tuple[spec.Normalizer, ...], has_prefix: bool
) -> Spec:
    """Words are cut at whitespace first, so that runs of it leave no token."""
    marker = spec.Metaspace(prepend="always" if has_prefix else "never")
    return Spec(
        model,
        normalizers=normalizers,
        pre_tokenizers=(spec.WhitespaceSplit(), marker),
        decoders=(spec.MetaspaceDecoder(prepend="always" if has_prefix else "never"),),
    )


def t5(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(unk_id=2)
    if vocabulary.is_sentencepiece:
        sentinels = t5_sentinels(config)[::-1]
        scores = [*model.scores, *[0.0] * len(sentinels)]
        model = replace(model, pieces=[*model.pieces, *sentinels], scores=scores)
    return _marked_words(model, vocabulary.charsmap(), has_prefix=True)


def t5_sentinels(config: Config) -> list[str]:
    node = config.settings["extra_ids"]
    if node.size() > 1_000_000:
        raise node.error("more than the limit of 1,000,000 sentinel tokens")
    return [f"<extra_id_{number}>" for number in range(node.size())]


def xlm_roberta(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(unk_id=3)
    if vocabulary.is_sentencepiece:
        # fairseq put four tokens of its own in place of the first three pieces, and one at the end.
        roles = ("bos", "pad", "eos", "unk", "mask")
        *first, mask = (str(config.token(f"{role}_token")) for role in roles)
        pieces = [*first, *model.pieces[3:], mask]
        model = replace(model, pieces=pieces, scores=[*[0.0] * 4, *model.scores[3:], 0.0])
    return _marked_words(model, vocabulary.charsmap(), config.flag("add_prefix_space"))


def albert(vocabulary: StoredVocabulary, config: Config) -> Spec:
    normalizers: list[spec.Normalizer] = [
        spec.Replace(Pattern(quotes, "literal"), '"') for quotes in ("``", "''")
    ]
    if not config.flag("keep_accents"):
        normalizers += [spec.UnicodeForm("NFKD"), spec.StripAccents()]
    if config.flag("do_lower_case"):
        normalizers.append(spec.Lowercase())

    def marker_of(role: str) -> templates.Marker:
        token = config.content(f"{role}_token")
        if (id := vocabulary.id_of(token)) is None:
            raise LoadError(f"{vocabulary.name} lacks ALBERT's {role} token, {token!r}")
        return f"[{role.upper()}]", id

    stages = (*normalizers, *vocabulary.charsmap())
    words = _marked_words(vocabulary.unigram(unk_id=1), stages, config.flag("add_prefix_space"))
    return replace(words, post_processors=(templates.bert(marker_of),))


def deberta_v2(vocabulary: StoredVocabulary, config: Config) -> Spec:
    stored = vocabulary.stored.model
    unk_id = config.settings["unk_id"].size()
    if vocabulary.is_sentencepiece and isinstance(stored, spec.Unigram):
        unk_id = stored.unk_id or 0
    model = vocabulary.unigram(unk_id)
    named_id = vocabulary.id_of(config.content("unk_token"))
    if named_id is not None and model.scores[named_id] == 0:
        model = replace(model, unk_id=named_id)

    strip = spec.Strip(left=False)
    normalizers: tuple[spec.Normalizer, ...]
    if charsmap := vocabulary.charsmap():
        normalizers = (*charsmap, strip, _ONE_SPACE)
    else:
        normalizers = (spec.Replace(Pattern(r"\s{2,}|[\n\r\t]"), " "), _NFC, strip)
    always = config.flag("add_prefix_space")
    marker = spec.Metaspace(prepend="always" if always else "first")
    return Spec(
        model,
        normalizers=(spec.Lowercase(),) * config.flag("do_lower_case") + normalizers,
        pre_tokenizers=(*[spec.Punctuation()] * config.flag("split_by_punct"), marker),
        decoders=(spec.MetaspaceDecoder(prepend="always" if always else "first"),),
    )


def generic(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """A tokenizer.json as it is, or the nearest that its stages come to a SentencePiece model."""
    if not vocabulary.is_sentencepiece:
        return vocabulary.stored
    options = vocabulary.sentencepiece_normalizer
    is_legacy = "legacy" not in config or config.flag("legacy")
    model, user_defined = _sentencepiece_model(vocabulary, config)

    normalizers = [*vocabulary.charsmap()]
    if options.remove_extra_whitespaces:
        normalizers += [spec.Replace(Pattern(r"\A +| +\z"), ""), _ONE_SPACE]
    if options.escape_whitespaces:
        normalizers.append(MARK_SPACES)
    pre_tokenizers: list[spec.PreTokenizer] = []
    decoders: list[spec.Decoder] = [*_JOIN_BYTES] if model.byte_fallback else [_UNMARK_SPACES]
    if options.add_dummy_prefix:
        if is_legacy:
            # Metaspace adds no marker to a text that starts with one, though SentencePiece does.
            normalizers.append(spec.Replace(Pattern(r"\A▁"), "▁▁"))
        prepend = spec.Metaspace(prepend="always" if is_legacy else "first", split=False)
        pre_tokenizers.append(prepend)
        decoders += [spec.Fuse()] * (not model.byte_fallback)
        decoders.append(_DROP_FIRST_SPACE)
    if user_defined:
        longest_first = sorted(user_defined, key=len, reverse=True)
        pre_tokenizers.append(spec.Split(Pattern("|".join(map(re.escape, longest_first)))))
    return Spec(
        model,
        normalizers=tuple(normalizers),
        pre_tokenizers=tuple(pre_tokenizers),
        decoders=tuple(decoders),
    )


def _sentencepiece_model(
    vocabulary: StoredVocabulary, config: Config
) -> tuple[spec.Bpe | spec.Unigram, list[str]]:
    """The generic class's model, and what the user-defined symbols are called in it."""
    stored = vocabulary.stored.model
    if isinstance(stored, spec.Unigram):
        pieces, scores = vocabulary.scored_pieces()
        # transformers copies this model through JSON, which can change a score's last bit.
        scores = json_scores.parse_all([repr(score).encode() for score in scores])
        model = spec.Unigram(pieces, scores, stored.unk_id, stored.byte_fallback)
        return model, list(vocabulary.user_defined)
    if not isinstance(stored, spec.ScoredBpe):
        raise LoadError(f"{vocabulary.name} is neither BPE nor Unigram", remedy="as file")

    # The config may give a placeholder piece a new name, if no other piece has that name.
    names = list(stored.vocab)
    for id, token in config.added_tokens.items():
        holder = stored.vocab.get(token.content)
        if id < len(names) and (holder is None or holder in config.added_tokens):
            names[id] = token.content
    ids = {name: id for id, name in enumerate(names)}
    user_defined = {stored.vocab[piece] for piece in vocabulary.user_defined}
    scored = {stored.vocab[piece]: score for piece, score in stored.scores.items()}
    best_first = sorted(sorted(scored.keys() - user_defined), key=scored.__getitem__, reverse=True)
    renamed = StoredVocabulary(replace(vocabulary.stored, model=replace(stored, vocab=ids)))
    merges = renamed.linked(renamed.splits(dict.fromkeys(names[id] for id in best_first)))
    bpe = spec.Bpe(
        ids,
        merges,
        stored.unk_token,
        fuse_unk=True,
        byte_fallback=stored.byte_fallback,
        ignore_merges=bool(user_defined),
    )
    return bpe, [names[id] for id in sorted(user_defined)]


def with_mistral_split(description: Spec) -> Spec:
    """`fix_mistral_regex=True`: the split rule of tekken.json in place of the first stage."""
    lead, upper = r"[^\r\n\p{L}\p{N}]?", r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
    lower = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
    words = f"{lead}{upper}*{lower}+|{lead}{upper}+{lower}*"
    split = spec.Split(Pattern(words + r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|" + _SPACES))
    first, *rest = description.pre_tokenizers
    if not rest:
        rest = [spec.ByteLevel(use_regex=False) if isinstance(first, spec.Metaspace) else first]
    return replace(description, pre_tokenizers=(split, *rest))
