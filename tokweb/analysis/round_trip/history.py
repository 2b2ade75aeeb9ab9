"""A text as each stage of its round trip leaves it, read as plain text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, chain, compress, count, repeat
from typing import NamedTuple

from tokweb import spec
from tokweb.analysis import walk
from tokweb.analysis.round_trip.snapshot import Snapshot, matched, traced
from tokweb.analysis.walk import Stretch
from tokweb.errors import DecodeError
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.decoders import build_decoder
from tokweb.pipeline.normalizers import build_normalizer
from tokweb.spec import components
from tokweb.tokenizer import Tokenizer

_NORMALIZER_STAGES: dict[type, str] = {
    spec.Lowercase: "lowercased",
    spec.StripAccents: "accent stripped",
    spec.UnicodeForm: "unicode normalized",
    spec.Precompiled: "unicode normalized",
    spec.SentencePieceNormalizer: "unicode normalized",
    spec.Nmt: "control character removed",
}
_BERT_OFF = spec.BertNormalizer(False, False, False, False)


class _Step(NamedTuple):
    stage: str
    component: str
    stretches: Iterable[Stretch]
    as_bytes: bool


def snapshots(tok: Tokenizer, text: str, decoded: str) -> list[Snapshot]:
    """From `text` to `decoded`, with one snapshot for each stage that changed something."""
    marker = components.space_marker(tok.spec)
    ids = tok.pipeline.ids(text, tok.encode_special_tokens)
    taken = [traced("", "", text, range(len(text)))]
    for step in chain(_normalizing_steps(tok, text), _splitting_steps(tok, text, ids)):
        if snapshot := _if_changed(step, marker, taken[-1]):
            taken.append(snapshot)
    for stage, component, now in _decoding_steps(tok, ids, decoded):
        if now != taken[-1].text:
            taken.append(matched(stage, component, now, taken[-1]))
    return taken


def _if_changed(step: _Step, marker: str, before: Snapshot) -> Snapshot | None:
    parts = [_readable(stretch, step.as_bytes) for stretch in step.stretches]
    now = "".join(part for part, _ in parts).replace(marker, " ")
    if now == before.text:
        return None
    origins = parts[0][1] if len(parts) == 1 else chain(*(more for _, more in parts))
    return traced(step.stage, step.component, now, origins, before)


def _normalizing_steps(tok: Tokenizer, text: str) -> Iterator[_Step]:
    raw, as_bytes = walk.raw_stretches(tok, text), False
    yield _Step("space marker", _decoder_name(tok), raw, as_bytes)

    wholes = tok.pipeline.normalizer_specs
    parts = [(whole, *part) for whole in wholes for part in _one_job_each(whole)]
    steps = [build_normalizer(part) for _, _, part in parts]
    for (whole, stage, _), stretches in zip(parts, walk.normalized(raw, steps), strict=True):
        as_bytes |= components.spells_bytes(whole)
        yield _Step(stage, components.name_of(whole), stretches, as_bytes)


def _splitting_steps(tok: Tokenizer, text: str, ids: list[int]) -> Iterator[_Step]:
    pipeline = tok.pipeline
    as_bytes = any(map(components.spells_bytes, pipeline.normalizer_specs))
    segments = walk.segments(tok, text)
    for at, segment in enumerate(segments):
        if segment.id is not None and (token := pipeline.added.text(segment.id)) != segment.text:
            first = max(segment.text.find(token), 0)
            origins = [
                segment.origins[min(first + n, len(segment.text) - 1)] for n in range(len(token))
            ]
            segments[at] = segment._replace(text=token, origins=origins)
    # Blocks save memory. But `_readable` must see a byte-level stretch whole to judge it.
    if not components.is_byte_level(tok.spec):
        segments = list(pipeline.in_blocks(segments))
    split_by = partial(walk.pre_tokenized, segments)
    yield _Step("added token", "AddedToken", split_by(()), as_bytes)

    cutters = tok.spec.pre_tokenizers
    for at, cutter in enumerate(cutters, start=1):
        as_bytes |= components.spells_bytes(cutter)
        name = components.name_of(cutter)
        yield _Step("dropped by pre-tokenizer", name, split_by(cutters[:at]), as_bytes)

    model, unknown = tok.spec.model, components.unknown_id(tok.spec.model)
    if unknown is not None and unknown in ids:
        with_unknowns = _with_unknowns(tok, text, ids, split_by(cutters), unknown)
        yield _Step("unknown token", components.name_of(model), with_unknowns, as_bytes)
    elif isinstance(model, spec.Bpe | spec.ScoredBpe) and model.unk_token is None:
        yield _Step("dropped by model", "BPE", _without_dropped(tok, split_by(cutters)), as_bytes)


def _one_job_each(stage: spec.Normalizer) -> list[tuple[str, spec.Normalizer]]:
    if not isinstance(stage, spec.BertNormalizer):
        return [(_NORMALIZER_STAGES.get(type(stage), "replaced"), stage)]
    strips = stage.lowercase if stage.strip_accents is None else stage.strip_accents
    jobs: list[tuple[bool, str, spec.Normalizer]] = [
        (stage.clean_text, "control character removed", replace(_BERT_OFF, clean_text=True)),
        (stage.handle_chinese_chars, "replaced", replace(_BERT_OFF, handle_chinese_chars=True)),
        (strips, "unicode normalized", spec.UnicodeForm("NFD")),
        (strips, "accent stripped", replace(_BERT_OFF, strip_accents=True)),
        (stage.lowercase, "lowercased", spec.Lowercase()),
    ]
    return [(name, job) for is_on, name, job in jobs if is_on]


def _with_unknowns(
    tok: Tokenizer, text: str, ids: list[int], stretches: Iterable[Stretch], unknown: int
) -> list[Stretch]:
    """The words, with what the unknown token decodes to in place of what it stands for."""
    pipeline = tok.pipeline
    word_ids = pipeline.word_ids(text, tok.encode_special_tokens)
    affected = set(compress(word_ids, map(unknown.__eq__, ids)))
    surface = pipeline.id_to_token(unknown) or ""
    for decoder in pipeline.decoder_specs or ():
        if isinstance(decoder, spec.SentencePieceDecoder) and decoder.unk_token == surface:
            surface = decoder.unk_surface
    result, number = [], count()
    for id, words, origins in stretches:
        whole, base, done = "".join(words), 0, 0
        for word, at in zip(words, number, strict=False):
            for token in pipeline.model.tokenize(word) if id is None and at in affected else ():
                if token.id == unknown:
                    start = base + token.start
                    result.append(Stretch(id, [whole[done:start]], origins[done:start]))
                    result.append(Stretch(unknown, [surface], [origins[start]] * len(surface)))
                    done = base + token.end
            base += len(word)
        result.append(Stretch(id, [whole[done:]], origins[done:]))
    return result


def _without_dropped(tok: Tokenizer, stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """With no unknown token, BPE leaves out what it cannot spell."""
    is_kept = cache(lambda char: bool(tok.pipeline.model.ids(char)))
    for id, words, origins in stretches:
        whole = "".join(words)
        if id is None and not all(map(is_kept, set(whole))):
            kept = list(map(is_kept, whole))
            whole, origins = "".join(compress(whole, kept)), list(compress(origins, kept))
        yield Stretch(id, [whole], origins)


def _decoding_steps(tok: Tokenizer, ids: list[int], decoded: str) -> Iterator[tuple[str, str, str]]:
    decoders = tok.pipeline.decoder_specs or ()
    name = _decoder_name(tok)
    untidy = [
        replace(d, cleanup=False) if isinstance(d, spec.WordPieceDecoder | spec.CtcDecoder) else d
        for d in decoders
    ]
    if untidy == list(decoders):
        yield "decoder", name, decoded
        return
    tokens = tok.pipeline.decoder_input(ids, skip_special=False)
    try:
        for decoder in untidy:
            tokens = build_decoder(decoder)(tokens)
    except DecodeError:
        # A later decoder works only on cleaned tokens, so the two cannot be told apart.
        yield "decoder", name, decoded
        return
    yield "decoder", name, "".join(tokens)
    yield "decoder clean-up", name, decoded


def _decoder_name(tok: Tokenizer) -> str:
    names = " + ".join(map(components.name_of, tok.pipeline.decoder_specs or ()))
    return f"{names or 'no'} decoder"


def _readable(stretch: Stretch, as_bytes: bool) -> tuple[str, Iterable[int]]:
    """A stretch's text and origins, with the byte alphabet read back as characters."""
    text = "".join(stretch.pieces)
    if not as_bytes or stretch.id is not None:
        return text, stretch.origins
    data = byte_alphabet.token_bytes(text)
    if len(data) != len(text):
        return text, stretch.origins
    plain = data.decode(errors="surrogateescape")
    if len(plain) == len(text):
        return plain, stretch.origins
    sizes = map(len, map(str.encode, plain[:-1], repeat("utf-8"), repeat("surrogateescape")))
    return plain, map(stretch.origins.__getitem__, accumulate(sizes, initial=0))
