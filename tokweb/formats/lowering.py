"""Rewrite what only other formats have into the parts of tokenizer.json 1.0."""

from dataclasses import replace
from math import isclose

from tokweb import spec
from tokweb.errors import SaveError
from tokweb.formats import merge_order, merges
from tokweb.formats.node import quote
from tokweb.pipeline.models.unigram import UNKNOWN_PENALTY
from tokweb.pipeline.sentencepiece import MARKER
from tokweb.unicode.patterns import CONTROLS
from tokweb.unicode.regex import escape

_FLOAT32_PRECISION = 2.0**-23


def to_tokenizer_json(source: spec.Spec, *, lossy: bool) -> spec.Spec:
    """A spec with the same ids, or with `lossy` the nearest one."""
    differences: list[str] = []
    model = source.model
    if isinstance(model, spec.ScoredBpe):
        model = _ranked(model, source, differences)
    elif isinstance(model, spec.Unigram):
        model = _plain_unigram(model, source, differences)
    elif isinstance(model, spec.WordLevel) and model.word_marker:
        differences.append("each unknown word would be one unknown token, in a run or not")
        cut = spec.Split(spec.Pattern(model.word_marker, "literal"), "MergedWithNext")
        source = replace(source, pre_tokenizers=(*source.pre_tokenizers, cut))
        model = spec.WordLevel(model.vocab, model.unk_token)
    normalizers = tuple(
        step for stage in source.normalizers for step in _normalizers(stage, differences)
    )
    lowered = replace(source, model=model, normalizers=normalizers, normalize_added_tokens=True)
    if not source.normalize_added_tokens:
        _check_normalized_tokens(source, differences)
    if stripping := next((t for t in source.added_tokens if t.strips_only_ascii), None):
        differences.append(
            f"{quote(stripping.content)} would take any whitespace beside it, such as U+3000, "
            "and not only ASCII's"
        )
    hidden = _controls_to_hide(source, differences)
    added = tuple(
        replace(token, matches_text=True, strips_only_ascii=False)
        for token in source.added_tokens
        if token.content not in hidden
    )
    decoders = source.decoders
    if decoders is not None:
        decoders = tuple(
            step for stage in decoders for step in _decoders(stage, hidden, differences)
        )
    if differences and not lossy:
        raise SaveError(
            f"tokenizer.json cannot express this tokenizer: {'; '.join(differences)}",
            remedy="lossy",
        )
    return replace(lowered, added_tokens=added, decoders=decoders)


def _ranked(model: spec.ScoredBpe, source: spec.Spec, differences: list[str]) -> spec.Bpe:
    matched = _matched(source)
    # Text that spells an added token is gone before merging, unless spaces became its markers.
    taken = {token for token in matched if MARKER not in token and len(token) > 1}
    scores = {token: score for token, score in model.scores.items() if token not in taken}
    pairs, shortfalls = merge_order.merges_from_scores(scores, model.vocab)
    differences += shortfalls
    for token in model.vocab:
        if len(token) == 1 and token not in model.scores and token not in matched:
            differences.append(f"typed text would produce the reserved token {quote(token)}")
            break
    lefts, rights = [left for left, _ in pairs], [right for _, right in pairs]
    return spec.Bpe(
        model.vocab,
        merges.link(model.vocab, lefts, rights, where="merges"),
        unk_token=model.unk_token,
        fuse_unk=model.fuse_unk,
        byte_fallback=model.byte_fallback,
        ignore_merges=model.ignore_merges,
    )


def _plain_unigram(model: spec.Unigram, source: spec.Spec, differences: list[str]) -> spec.Unigram:
    if model.single_precision:
        differences.append(
            "Unigram scores are summed as 32-bit floats, not 64-bit, which settles near ties "
            "differently"
        )
    matched = _matched(source)
    exposed = sorted(index for index in model.unmatched_ids if model.pieces[index] not in matched)
    if exposed:
        differences.append(
            f"typed text would produce reserved pieces such as {quote(model.pieces[exposed[0]])}"
        )
    size = len(model.pieces) - model.pieces_without_id
    if model.pieces_without_id:
        differences.append(f"text is cut by pieces with no id, such as {quote(model.pieces[size])}")
    scores = model.scores
    if model.unk_score is not None and scores:
        # The lowest score sets the cost of an unknown. Reserved pieces must not be the lowest,
        # and giving them that score also makes them as unlikely as they can be.
        lowest = min(
            (score for index, score in enumerate(scores) if index not in model.unmatched_ids),
            default=0.0,
        )
        scores = list(scores)
        for index in model.unmatched_ids:
            if index in exposed or scores[index] < lowest:
                scores[index] = lowest
        if not isclose(lowest - UNKNOWN_PENALTY, model.unk_score, rel_tol=_FLOAT32_PRECISION):
            differences.append(
                f"an unknown character costs {model.unk_score}, not the lowest score minus 10"
            )
    return spec.Unigram(model.pieces[:size], scores[:size], model.unk_id, model.byte_fallback)


def _matched(source: spec.Spec) -> set[str]:
    return {token.content for token in source.added_tokens if token.matches_text}


def _controls_to_hide(source: spec.Spec, differences: list[str]) -> list[str]:
    """Control tokens that stay out of typed text's reach by not being added tokens at all."""
    controls = [token.content for token in source.added_tokens if not token.matches_text]
    model = source.model
    if isinstance(model, spec.ScoredBpe) and model.vocab.keys() >= set(controls):
        return controls
    if controls:
        differences.append(f"typed text would produce control tokens such as {quote(controls[0])}")
    return []


def _check_normalized_tokens(source: spec.Spec, differences: list[str]) -> None:
    for token in source.added_tokens:
        if token.normalized and (
            (source.lowercase and token.content != token.content.lower())
            or not all(_leaves_alone(stage, token.content) for stage in source.normalizers)
        ):
            differences.append(
                f"the user-defined symbol {quote(token.content)} would be normalized itself, "
                "and so match in other places"
            )
            return


def _leaves_alone(stage: spec.Normalizer, content: str) -> bool:
    if not isinstance(stage, spec.SentencePieceNormalizer):
        return False
    if stage.remove_extra_whitespaces and content.endswith(MARKER):
        return False
    return not (stage.charsmap or stage.add_dummy_prefix or " " in content)


def _normalizers(stage: spec.Normalizer, differences: list[str]) -> list[spec.Normalizer]:
    if isinstance(stage, spec.BertNormalizer):
        return _bert_normalizers(stage, differences)
    if not isinstance(stage, spec.SentencePieceNormalizer):
        return [stage]
    steps: list[spec.Normalizer] = []
    if stage.charsmap:
        differences.append(
            "the charsmap is matched by longest prefix, but Precompiled matches one grapheme at "
            "a time, which differs on combining marks and CRLF"
        )
        steps.append(spec.Precompiled(stage.charsmap))
    if stage.remove_extra_whitespaces:
        if spaced := [string for string in stage.protected if "  " in string]:
            differences.append(f"the spaces in {quote(spaced[0])} would be collapsed")
        steps.append(spec.Replace(spec.Pattern(r"\A +"), ""))
        steps.append(spec.Replace(spec.Pattern(" {2,}"), " "))
    space = MARKER if stage.escape_whitespaces else " "
    if stage.add_dummy_prefix and not stage.whitespace_as_suffix:
        steps.append(spec.Prepend(space))
    if stage.escape_whitespaces:
        steps.append(spec.Replace(spec.Pattern(" ", "literal"), MARKER))
    suffix = space if stage.add_dummy_prefix and stage.whitespace_as_suffix else ""
    if suffix:
        steps.append(spec.Replace(spec.Pattern(r"\z"), suffix))
    if stage.remove_extra_whitespaces:
        # The lookbehind keeps a long inner run from being scanned once for each of its markers.
        steps.append(spec.Replace(spec.Pattern(rf"(?<!{space}){space}+\z"), suffix))
    return steps


def _bert_normalizers(stage: spec.BertNormalizer, differences: list[str]) -> list[spec.Normalizer]:
    plain = replace(stage, keeps_first_part=False, cleans_by_category=False)
    steps: list[spec.Normalizer] = []
    if stage.clean_text and stage.cleans_by_category:
        steps += [spec.Replace(spec.Pattern(CONTROLS), ""), spec.Replace(spec.Pattern(r"\s"), " ")]
        plain = replace(plain, clean_text=False)
    if not (stage.strips_accents and stage.keeps_first_part):
        return [*steps, plain]
    if not stage.clean_text:
        differences.append(
            "BertNormalizer would drop marks that stand alone, and keep Hangul whole"
        )
        return [*steps, plain]
    # Cleaning has removed every NUL, so one can show where each character began before NFD.
    return [
        *steps,
        replace(plain, strip_accents=False, lowercase=False),
        spec.Replace(spec.Pattern(r"(?<=[^\x00])(?=[^\x00-\x7f])"), "\0"),
        spec.UnicodeForm("NFD"),
        spec.Replace(spec.Pattern(r"(?<=[^\x00])[^\x00-\x7f]+"), ""),
        spec.Replace(spec.Pattern("\0", "literal"), ""),
        *[spec.Lowercase()] * stage.lowercase,
    ]


def _decoders(stage: spec.Decoder, hidden: list[str], differences: list[str]) -> list[spec.Decoder]:
    steps: list[spec.Decoder] = [spec.Replace(_whole_token(hidden), "")] if hidden else []
    if isinstance(stage, spec.ByteLevelDecoder):
        return [*steps, spec.ByteLevelDecoder()] if hidden else [stage]
    if not isinstance(stage, spec.SentencePieceDecoder):
        return [stage]
    if stage.denormalizer:
        differences.append("no decoder applies the denormalizer's charsmap")
    if stage.unk_token is not None:
        steps.append(spec.Replace(_whole_token([stage.unk_token]), stage.unk_surface))
    steps.append(spec.Replace(spec.Pattern(MARKER, "literal"), " "))
    if stage.byte_fallback:
        steps.append(spec.ByteFallback())
    steps.append(spec.Fuse())
    if stage.add_dummy_prefix or stage.remove_extra_whitespaces:
        steps.append(spec.StripDecoder(" ", start=1))
    return steps


def _whole_token(tokens: list[str]) -> spec.Pattern:
    return spec.Pattern(rf"\A(?:{'|'.join(map(escape, tokens))})\z")
