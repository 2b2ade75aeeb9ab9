"""A text as each stage of its round trip leaves it, read as plain text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, chain, compress, count, repeat
from typing import NamedTuple

from tokweb import spec
from tokweb.analysis.round_trip.snapshot import Snapshot, matched, traced
from tokweb.analysis.twins import twin
from tokweb.errors import DecodeError
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.stages import Segment
from tokweb.spec import components
from tokweb.speedups import run_decoders
from tokweb.tokenizer import Tokenizer

_NORMALIZER_STAGES: dict[type, str] = {
    spec.Lowercase: "lowercased",
    spec.StripAccents: "accent stripped",
    spec.UnicodeForm: "unicode normalized",
    spec.Precompiled: "unicode normalized",
    spec.SentencePieceNormalizer: "unicode normalized",
    spec.Nmt: "control character removed",
}


class _Step(NamedTuple):
    stage: str
    component: str
    segments: Iterable[Segment]
    as_bytes: bool


def snapshots(tok: Tokenizer, text: str, decoded: str) -> list[Snapshot]:
    """From `text` to `decoded`, with one snapshot for each stage that changed something."""
    marker = components.space_marker(tok.spec)
    ids = tok.pipeline.ids(text, tok.encode_special_tokens)
    taken = [traced("", "", text, range(len(text)))]
    for step in _encoding_steps(tok, text, ids):
        if snapshot := _if_changed(step, marker, taken[-1]):
            taken.append(snapshot)
    for stage, component, now in _decoding_steps(tok, ids, decoded):
        if now != taken[-1].text:
            taken.append(matched(stage, component, now, taken[-1]))
    return taken


def _if_changed(step: _Step, marker: str, before: Snapshot) -> Snapshot | None:
    parts = [_readable(segment, step.as_bytes) for segment in step.segments]
    now = "".join(part for part, _ in parts).replace(marker, " ")
    if now == before.text:
        return None
    origins = parts[0][1] if len(parts) == 1 else chain(*(more for _, more in parts))
    return traced(step.stage, step.component, now, origins, before)


def _encoding_steps(tok: Tokenizer, text: str, ids: list[int]) -> Iterator[_Step]:
    """The pipeline's trace, with each of BERT's four jobs as a stage of its own."""
    jobs = [
        (whole, *job) for whole in tok.pipeline.normalizer_specs for job in _one_job_each(whole)
    ]
    apart = tuple(job for _, _, job in jobs)
    is_apart = apart == tok.pipeline.normalizer_specs
    traced_tok = tok if is_apart else twin(tok, normalizers=apart, lowercase=False)
    trace = traced_tok.pipeline.trace(text, tok.encode_special_tokens)
    as_bytes = False

    _, segments = next(trace)
    yield _Step("space marker", _decoder_name(tok), segments, as_bytes)
    for (whole, effect, _), (_, segments) in zip(jobs, trace, strict=False):
        as_bytes |= components.spells_bytes(whole)
        yield _Step(effect, components.name_of(whole), segments, as_bytes)
    _, segments = next(trace)
    yield _Step("added token", "AddedToken", _as_decoded(tok, segments), as_bytes)
    for cutter, (_, segments) in zip(tok.spec.pre_tokenizers, trace, strict=True):
        as_bytes |= components.spells_bytes(cutter)
        name = components.name_of(cutter)
        yield _Step("dropped by pre-tokenizer", name, _as_decoded(tok, segments), as_bytes)

    words = _as_decoded(tok, segments)
    model, unknown = tok.spec.model, components.unknown_id(tok.spec.model)
    if unknown is not None and unknown in ids:
        with_unknowns = _with_unknowns(tok, text, ids, words, unknown)
        yield _Step("unknown token", components.name_of(model), with_unknowns, as_bytes)
    elif isinstance(model, spec.Bpe | spec.ScoredBpe) and model.unk_token is None:
        yield _Step("dropped by model", "BPE", _without_dropped(tok, words), as_bytes)


def _as_decoded(tok: Tokenizer, segments: list[Segment]) -> Iterator[Segment]:
    """An added token decodes without the whitespace that it took with `lstrip` or `rstrip`."""
    for segment in segments:
        id, pieces, origins, _ = segment
        if id is not None and [token := tok.pipeline.added.text(id)] != pieces:
            first, last = max(pieces[0].find(token), 0), len(pieces[0]) - 1
            origins = [origins[min(first + n, last)] for n in range(len(token))]
            segment = segment._replace(pieces=[token], origins=origins)
        yield segment


def _one_job_each(stage: spec.Normalizer) -> list[tuple[str, spec.Normalizer]]:
    if not isinstance(stage, spec.BertNormalizer):
        return [(_NORMALIZER_STAGES.get(type(stage), "replaced"), stage)]
    strips = stage.strips_accents
    off = replace(
        stage, clean_text=False, handle_chinese_chars=False, strip_accents=False, lowercase=False
    )
    jobs: list[tuple[bool, str, spec.Normalizer]] = [
        (stage.clean_text, "control character removed", replace(off, clean_text=True)),
        (stage.handle_chinese_chars, "replaced", replace(off, handle_chinese_chars=True)),
        (strips and not stage.keeps_first_part, "unicode normalized", spec.UnicodeForm("NFD")),
        (strips, "accent stripped", replace(off, strip_accents=True)),
        (stage.lowercase, "lowercased", spec.Lowercase()),
    ]
    return [(name, job) for is_on, name, job in jobs if is_on]


def _with_unknowns(
    tok: Tokenizer, text: str, ids: list[int], segments: Iterable[Segment], unknown: int
) -> list[Segment]:
    """The words, with what the unknown token decodes to in place of what it stands for."""
    pipeline = tok.pipeline
    word_ids = pipeline.word_ids(text, tok.encode_special_tokens)
    affected = set(compress(word_ids, map(unknown.__eq__, ids)))
    surface = pipeline.id_to_token(unknown) or ""
    for decoder in pipeline.decoder_specs or ():
        if isinstance(decoder, spec.SentencePieceDecoder) and decoder.unk_token == surface:
            surface = decoder.unk_surface
    result, number = [], count()
    for id, words, origins, place in segments:
        whole, base, done = "".join(words), 0, 0
        for word, at in zip(words, number, strict=False):
            for token in pipeline.model.tokenize(word) if id is None and at in affected else ():
                if token.id == unknown:
                    start = base + token.start
                    result.append(Segment(id, [whole[done:start]], origins[done:start], place))
                    its_origins = [origins[start]] * len(surface)
                    result.append(Segment(unknown, [surface], its_origins, place))
                    done = base + token.end
            base += len(word)
        result.append(Segment(id, [whole[done:]], origins[done:], place))
    return result


def _without_dropped(tok: Tokenizer, segments: Iterable[Segment]) -> Iterator[Segment]:
    """With no unknown token, BPE leaves out what it cannot spell."""
    is_kept = cache(lambda char: bool(tok.pipeline.model.tokenize(char)))
    for id, words, origins, place in segments:
        whole = "".join(words)
        if id is None and not all(map(is_kept, set(whole))):
            kept = list(map(is_kept, whole))
            whole, origins = "".join(compress(whole, kept)), list(compress(origins, kept))
        yield Segment(id, [whole], origins, place)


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
        tokens = run_decoders(untidy, tokens)
    except DecodeError:
        # A later decoder works only on cleaned tokens, so the two cannot be told apart.
        yield "decoder", name, decoded
        return
    yield "decoder", name, "".join(tokens)
    yield "decoder clean-up", name, decoded


def _decoder_name(tok: Tokenizer) -> str:
    names = " + ".join(map(components.name_of, tok.pipeline.decoder_specs or ()))
    return f"{names or 'no'} decoder"


def _readable(segment: Segment, as_bytes: bool) -> tuple[str, Iterable[int]]:
    """A segment's text and origins, with the byte alphabet read back as characters."""
    text = "".join(segment.pieces)
    if not as_bytes or segment.id is not None:
        return text, segment.origins
    data = byte_alphabet.token_bytes(text)
    if len(data) != len(text):
        return text, segment.origins
    plain = data.decode(errors="surrogateescape")
    if len(plain) == len(text):
        return plain, segment.origins
    sizes = map(len, map(str.encode, plain[:-1], repeat("utf-8"), repeat("surrogateescape")))
    return plain, map(segment.origins.__getitem__, accumulate(sizes, initial=0))
