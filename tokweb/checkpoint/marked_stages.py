"""The stages of the classes made for SentencePiece's models, which mark each word with `▁`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tokweb import spec
from tokweb.checkpoint import language_codes, templates
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.stages import NFC, ONE_SPACE
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError
from tokweb.spec import Pattern, Spec

_STRIP_END = spec.Strip(left=False)
_SPACES_TO_MARK = spec.Replace(Pattern(" {2,}"), "▁")
_PLAIN_QUOTES = tuple(spec.Replace(Pattern(quotes, "literal"), '"') for quotes in ("``", "''"))
_WITHOUT_CHARSMAP = (spec.Replace(Pattern(r"\s{2,}|[\n\r\t]"), " "), NFC, _STRIP_END)
_FAIRSEQ_ROLES = ("bos", "pad", "eos", "unk")

Scored = Iterable[tuple[str, float]]


def _marked(
    model: spec.Model, normalizers: Sequence[spec.Normalizer], has_prefix: bool = True
) -> Spec:
    return Spec(
        model,
        normalizers=tuple(normalizers),
        pre_tokenizers=(spec.Metaspace(prepend="always" if has_prefix else "never"),),
        decoders=(spec.MetaspaceDecoder(prepend="always" if has_prefix else "never"),),
    )


def _marked_words(
    model: spec.Model, normalizers: Sequence[spec.Normalizer], has_prefix: bool = True
) -> Spec:
    """Words are cut at whitespace first, so that runs of it leave no token."""
    marked = _marked(model, normalizers, has_prefix)
    return replace(marked, pre_tokenizers=(spec.WhitespaceSplit(), *marked.pre_tokenizers))


def _between(model: spec.Unigram, first: Scored, dropped: int, last: Scored = ()) -> spec.Unigram:
    """The model with `first` in place of its first `dropped` pieces, and `last` after the rest."""
    own = zip(model.pieces[dropped:], model.scores[dropped:], strict=True)
    pieces, scores = zip(*first, *own, *last, strict=True)
    return replace(model, pieces=list(pieces), scores=list(scores))


def _unscored(tokens: Iterable[str]) -> Scored:
    return [(token, 0.0) for token in tokens]


def _of_roles(config: Config, *roles: str) -> list[str]:
    return [str(config.token(f"{role}_token")) for role in roles]


def _as_in_fairseq(
    model: spec.Unigram, config: Config, codes: Sequence[str] = (), first_role: str = "bos"
) -> spec.Unigram:
    """fairseq put four tokens in place of the first three pieces, and more at the end."""
    *first, mask = _of_roles(config, first_role, *_FAIRSEQ_ROLES[1:], "mask")
    return _between(model, _unscored(first), 3, _unscored([*codes, mask]))


def _unscored_id(model: spec.Unigram, token: str, start: int = 0) -> int | None:
    """The first id from `start` on at which `token` has a score of 0."""
    ids = (id for id, piece in enumerate(model.pieces) if piece == token and id >= start)
    return next((id for id in ids if model.scores[id] == 0), None)


def _unk_id(vocabulary: StoredVocabulary, config: Config) -> int:
    """That of a SentencePiece model, or else the setting."""
    stored = vocabulary.stored.model
    if vocabulary.is_sentencepiece and isinstance(stored, spec.Unigram):
        return stored.unk_id or 0
    return config.settings["unk_id"].size()


def _folding(config: Config, strips_accents: bool) -> list[spec.Normalizer]:
    stages: list[spec.Normalizer] = [spec.UnicodeForm("NFKD"), spec.StripAccents()] * strips_accents
    return [*stages, *[spec.Lowercase()] * config.flag("do_lower_case")]


def _charsmap_and_one_space(vocabulary: StoredVocabulary) -> tuple[spec.Normalizer, ...]:
    """Nothing at all, if the file has no charsmap."""
    charsmap = vocabulary.charsmap()
    return charsmap and (*charsmap, ONE_SPACE)


def t5(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(unk_id=2)
    if vocabulary.is_sentencepiece:
        model = _between(model, (), 0, _unscored(t5_sentinels(config)[::-1]))
    return _marked_words(model, vocabulary.charsmap())


def lasr(vocabulary: StoredVocabulary, config: Config) -> Spec:
    return _marked_words(vocabulary.unigram(unk_id=3), vocabulary.charsmap())


def t5_sentinels(config: Config) -> list[str]:
    return [f"<extra_id_{number}>" for number in range(config.token_count("extra_ids"))]


def xlm_roberta(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(unk_id=3)
    if vocabulary.is_sentencepiece:
        model = _as_in_fairseq(model, config)
    return _marked_words(model, vocabulary.charsmap(), config.flag("add_prefix_space"))


def albert(vocabulary: StoredVocabulary, config: Config) -> Spec:
    normalizers = (*_PLAIN_QUOTES, *_folding(config, not config.flag("keep_accents")))

    def marker_of(role: str) -> templates.Marker:
        token = config.content(f"{role}_token")
        if (id := vocabulary.id_of(token)) is None:
            raise LoadError(f"{vocabulary.name} lacks ALBERT's {role} token, {token!r}")
        return f"[{role.upper()}]", id

    stages = (*normalizers, *vocabulary.charsmap())
    words = _marked_words(vocabulary.unigram(unk_id=1), stages, config.flag("add_prefix_space"))
    return replace(words, post_processors=(templates.bert(marker_of),))


def deberta_v2(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(_unk_id(vocabulary, config))
    named_id = vocabulary.id_of(config.content("unk_token"))
    if named_id is not None and model.scores[named_id] == 0:
        model = replace(model, unk_id=named_id)

    charsmap = vocabulary.charsmap()
    normalizers = (*charsmap, _STRIP_END, ONE_SPACE) if charsmap else _WITHOUT_CHARSMAP
    always = config.flag("add_prefix_space")
    marker = spec.Metaspace(prepend="always" if always else "first")
    return Spec(
        model,
        normalizers=(spec.Lowercase(),) * config.flag("do_lower_case") + normalizers,
        pre_tokenizers=(*[spec.Punctuation()] * config.flag("split_by_punct"), marker),
        decoders=(spec.MetaspaceDecoder(prepend="always" if always else "first"),),
    )


def camembert(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(unk_id=0)
    pad, unk, mask = _of_roles(config, "pad", "unk", "mask")
    if vocabulary.is_sentencepiece:
        first = [*_unscored(["<s>NOTUSED", pad, "</s>NOTUSED", unk]), ("<unk>NOTUSED", -100.0)]
        model = _between(model, first, 1, _unscored([mask]))
    if unk in model.pieces:
        model = replace(model, unk_id=model.pieces.index(unk))
    return _marked_words(model, vocabulary.charsmap(), config.flag("add_prefix_space"))


def barthez(vocabulary: StoredVocabulary, config: Config) -> Spec:
    charsmap = vocabulary.charsmap()
    normalizers = (*charsmap, _STRIP_END, _SPACES_TO_MARK) if charsmap else _WITHOUT_CHARSMAP
    return _marked(vocabulary.unigram(unk_id=3), normalizers, config.flag("add_prefix_space"))


def mbart(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(unk_id=3)
    if vocabulary.is_sentencepiece:
        model = _as_in_fairseq(model, config, language_codes.MBART)
    return _marked_words(model, (*vocabulary.charsmap(), _STRIP_END, _SPACES_TO_MARK))


def mbart50(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model, codes = vocabulary.unigram(unk_id=3), language_codes.MBART_50
    if vocabulary.is_sentencepiece or set(codes).isdisjoint(model.pieces):
        model = _as_in_fairseq(model, config, codes, first_role="cls")
    return _marked(model, (*vocabulary.charsmap(), _STRIP_END, ONE_SPACE))


def reformer(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.bpe(unk_token=config.content("unk_token"), fuse_unk=True)
    return _marked(model, _charsmap_and_one_space(vocabulary))


def nllb(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """Reformer's, with fairseq's four tokens ahead of SentencePiece's pieces."""
    if not vocabulary.is_sentencepiece:
        return reformer(vocabulary, config)
    tokens = dict.fromkeys([*_of_roles(config, *_FAIRSEQ_ROLES), *vocabulary.ids])
    ids = {token: id for id, token in enumerate(tokens)}
    pairs = vocabulary.linked(vocabulary.splits(vocabulary.ids), ids)
    model = spec.Bpe(ids, pairs, config.content("unk_token"), fuse_unk=True)
    return _marked(model, _charsmap_and_one_space(vocabulary))


def seamless(vocabulary: StoredVocabulary, config: Config) -> Spec:
    ids, unk_token = vocabulary.ids, config.content("unk_token")
    if vocabulary.is_sentencepiece:
        first = {"<pad>": 0, "<unk>": 1, "<s>": 2, "</s>": 3}
        ids = first | {token: id + 1 for token, id in ids.items()}
        pairs = vocabulary.linked(vocabulary.splits(vocabulary.ids), ids)
    else:
        pairs = vocabulary.bpe().merges
    return Spec(
        spec.Bpe(ids, pairs, unk_token, fuse_unk=True),
        normalizers=(
            spec.Replace(Pattern(r"[\n\r\t]"), " "),
            *(vocabulary.charsmap() or [spec.UnicodeForm("NFKC")]),
            _STRIP_END,
            spec.Replace(Pattern(" +▁"), "▁"),
            spec.Replace(Pattern("^▁+$"), ""),
            _SPACES_TO_MARK,
        ),
        pre_tokenizers=(spec.Metaspace(prepend="first"),),
        decoders=(spec.MetaspaceDecoder(prepend="first"),),
    )


def xlnet(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """Accents go, whatever `keep_accents` says."""
    normalizers = (*_PLAIN_QUOTES, *_folding(config, strips_accents=True), *vocabulary.charsmap())
    return _marked_words(vocabulary.unigram(_unk_id(vocabulary, config)), normalizers)


def rembert(vocabulary: StoredVocabulary, config: Config) -> Spec:
    folding = _folding(config, not config.flag("keep_accents"))
    normalizers = (*_PLAIN_QUOTES, ONE_SPACE, *folding, *vocabulary.charsmap())
    return _marked(vocabulary.unigram(unk_id=2), normalizers, config.flag("add_prefix_space"))


def pegasus(vocabulary: StoredVocabulary, config: Config) -> Spec:
    model = vocabulary.unigram(unk_id=0)
    if vocabulary.is_sentencepiece:
        # Where no config names the two masks, the converter has them the other way round.
        swapped = {"mask_token": "<mask_1>", "mask_token_sent": "<mask_2>"}
        masks = [config.token(key) if config.is_given(key) else swapped[key] for key in swapped]
        first = [*_of_roles(config, "pad", "eos"), *dict.fromkeys(map(str, filter(None, masks)))]
        reserved = [(token, -100.0) for token in pegasus_reserved(config)]
        model = _between(model, [*_unscored(first), *reserved], 2)
    unk = config.content("unk_token")
    if (unk_id := _unscored_id(model, unk, start=1)) is None:
        raise LoadError(f"{vocabulary.name} lacks Pegasus's unknown token, {unk!r}, after id 0")
    first_step = vocabulary.charsmap() or (spec.Replace(Pattern(r"\n"), " "),)
    return _marked(replace(model, unk_id=unk_id), (*first_step, ONE_SPACE))


def pegasus_reserved(config: Config) -> list[str]:
    return [f"<unk_{number}>" for number in range(2, config.token_count("offset"))]


def big_bird(vocabulary: StoredVocabulary, config: Config) -> Spec:
    """The file's charsmap goes unused."""
    found = _unscored_id(vocabulary.unigram(unk_id=0), str(config.token("unk_token")))
    model = vocabulary.unigram(unk_id=100 if found is None else found)
    normalizers = (spec.Replace(Pattern(r" +\z"), ""), _SPACES_TO_MARK)
    return _marked(model, normalizers, config.flag("add_prefix_space"))


def xglm(vocabulary: StoredVocabulary, config: Config) -> Spec:
    normalizers = (*vocabulary.charsmap(), ONE_SPACE)
    return _marked(vocabulary.unigram(unk_id=3), normalizers, config.flag("add_prefix_space"))


def tipsv2(vocabulary: StoredVocabulary, config: Config) -> Spec:
    normalizers = (*_folding(config, strips_accents=False), *vocabulary.charsmap())
    words = _marked_words(vocabulary.bpe(fuse_unk=True, byte_fallback=True), normalizers)
    return replace(words, decoders=(spec.MetaspaceDecoder(), spec.ByteFallback(), spec.Fuse()))
