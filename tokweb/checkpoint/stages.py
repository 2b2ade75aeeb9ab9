"""The stages that each class builds around a vocabulary. `classes` says which class has which."""

import re
from dataclasses import replace

from tokweb import spec
from tokweb.checkpoint.config import EXTRA, MADE_UP_TOKEN_LIMIT, Config
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError
from tokweb.formats.split_patterns import LLAMA3
from tokweb.formats.tokenizer_json import scores as json_scores
from tokweb.spec import Pattern, Spec

NFC = spec.UnicodeForm("NFC")
MARK_SPACES = spec.Replace(Pattern(" ", "literal"), "▁")
_UNMARK_SPACES = spec.Replace(Pattern("▁", "literal"), " ")
ONE_SPACE = spec.Replace(Pattern(" {2,}"), " ")
_JOIN_BYTES = (_UNMARK_SPACES, spec.ByteFallback(), spec.Fuse())
_DROP_FIRST_SPACE = spec.StripDecoder(" ", start=1)

_CONTRACTIONS = "'s|'t|'re|'ve|'m|'ll|'d"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
# Whitespace as Python's `str.strip` sees it.
PYTHON_SPACE = r"[\s\x1c-\x1f]"


def _word_piece(
    vocabulary: StoredVocabulary, config: Config, lowercase: bool, clean_text: bool = True
) -> Spec:
    strip_accents = config.node("strip_accents")
    normalizer = spec.BertNormalizer(
        clean_text,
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


def funnel(vocabulary: StoredVocabulary, config: Config) -> Spec:
    base = _word_piece(vocabulary, config, config.flag("do_lower_case"), config.flag("clean_text"))
    decoder = spec.WordPieceDecoder(config.settings["wordpieces_prefix"].text())
    return replace(base, decoders=(decoder,))


def openai_gpt(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return Spec(
        vocabulary.bpe(unk_token=config.content("unk_token"), end_of_word_suffix="</w>"),
        normalizers=(spec.BertNormalizer(),),
        pre_tokenizers=(spec.BertPreTokenizer(),),
        decoders=(spec.BpeDecoder(),),
    )


def herbert(vocabulary: StoredVocabulary, config: Config) -> Spec:
    cased = spec.BertNormalizer(strip_accents=False, lowercase=False)
    return replace(openai_gpt(vocabulary, config), normalizers=(cased,))


def esmc(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """The class has its vocabulary built in, and takes none from the files."""
    tokens = ["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVSERTIDPKQNFYMHWCXBUZO.-|", "<mask>"]
    ids = {token: id for id, token in enumerate(tokens)}
    return Spec(spec.Bpe(ids, spec.Merges(), config.content("unk_token")))


def gpt2(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return Spec(
        vocabulary.bpe(),
        pre_tokenizers=(spec.ByteLevel(config.flag("add_prefix_space")),),
        decoders=(spec.ByteLevelDecoder(),),
    )


def codegen(vocabulary: StoredVocabulary, config: Config) -> Spec:
    untrimmed = spec.ByteLevelProcessing(trim_offsets=False)
    return replace(gpt2(vocabulary, config), post_processors=(untrimmed,))


def gpt_neox(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return replace(gpt2(vocabulary, config), normalizers=(NFC,))


def cohere(vocabulary: StoredVocabulary, config: Config) -> Spec:
    base = gpt_neox(vocabulary, config)
    return replace(base, pre_tokenizers=(spec.Digits(individual_digits=True), *base.pre_tokenizers))


def nougat(vocabulary: StoredVocabulary, config: Config) -> Spec:
    # transformers passes this regex as a plain string, so only its own spelling is ever cut out.
    signs = r"[\(\)\[\]\{\}]|([!\"#\$%\&'\*\+,\-\./:;<=>\?\\\^_`\|\~])\1*"
    return Spec(
        vocabulary.bpe(),
        normalizers=(spec.UnicodeForm("NFKC"),),
        pre_tokenizers=(
            spec.Split(Pattern("SPL1T-TH1S-Pl3A5E", "literal"), "Removed"),
            spec.Digits(individual_digits=True),
            spec.Split(Pattern(signs, "literal")),
            spec.Split(Pattern("\n", "literal")),
            spec.ByteLevel(add_prefix_space=False),
        ),
        decoders=(spec.ByteLevelDecoder(),),
    )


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
        normalizers=(NFC, spec.Replace(Pattern(r"\s+"), " "), spec.Lowercase()),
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


def generic(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """A tokenizer.json as it is, or the nearest that its stages come to another file."""
    if vocabulary.is_ranks:
        return _from_ranks(vocabulary, config)
    if not vocabulary.is_sentencepiece:
        return vocabulary.stored
    options = vocabulary.sentencepiece_normalizer
    is_legacy = "legacy" not in config or config.flag("legacy")
    model, user_defined = _sentencepiece_model(vocabulary, config)

    normalizers = [*vocabulary.charsmap()]
    if options.remove_extra_whitespaces:
        normalizers += [spec.Replace(Pattern(r"\A +| +\z"), ""), ONE_SPACE]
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


def _from_ranks(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """Any rank file is split as Llama 3's is, whichever model it belongs to."""
    stored = vocabulary.stored.model
    assert isinstance(stored, spec.ScoredBpe)
    ids = {token: stored.vocab[token] for token in stored.scores}
    pairs = vocabulary.splits(ids)
    pairs.sort(key=lambda pair: (ids[pair[0] + pair[1]], ids[pair[0]], ids[pair[1]]))
    # The ids that the config skips are filled, so that those it lists come out as written.
    listed, end = config.added_tokens, max(config.added_tokens, default=0) + 1
    if end - len(ids) > MADE_UP_TOKEN_LIMIT:
        raise LoadError(
            f"the config has the id {end - 1:,}, which is more than the limit of "
            f"{MADE_UP_TOKEN_LIMIT:,} past the last rank of {vocabulary.name}"
        )
    added = [str(listed.get(id, f"<|reserved_token_{id}|>")) for id in range(len(ids), end)]
    added = list(dict.fromkeys([*added, *map(str, config.tokens(EXTRA))]))
    return Spec(
        spec.Bpe(ids, vocabulary.linked(pairs, ids), ignore_merges=True),
        added_tokens=tuple(spec.Added(content, special=True) for content in added),
        pre_tokenizers=(spec.Split(Pattern(LLAMA3)), spec.ByteLevel(False, use_regex=False)),
        post_processors=(spec.ByteLevelProcessing(trim_offsets=False),),
        decoders=(spec.ByteLevelDecoder(),),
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
    merges = vocabulary.linked(
        vocabulary.splits(dict.fromkeys(names[id] for id in best_first)), ids
    )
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
