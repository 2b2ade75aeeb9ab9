"""A spec to the text of a tokenizer.json, format 1.0."""

from tokweb import spec
from tokweb.errors import SaveError
from tokweb.formats import lowering
from tokweb.formats.node import quote
from tokweb.formats.tokenizer_json import (
    layout,
    model_writers,
    narrowing,
    settings,
    stage_writers,
    vocabulary,
)


def write_document(source: spec.Spec, *, pretty: bool, lossy: bool) -> str:
    losses: list[str] = []
    plain = narrowing.narrow(lowering.to_tokenizer_json(source, lossy=lossy), losses)
    ids = vocabulary.added_ids(plain)
    for token in plain.added_tokens:
        if token.id is not None and token.id != ids[token.content]:
            losses.append(
                f"the added token {quote(token.content)} has the id {token.id}, and would be "
                f"read back as {ids[token.content]} because the vocabulary has gaps"
            )
    document = {
        "version": "1.0",
        "truncation": settings.write_truncation(plain.truncation),
        "padding": settings.write_padding(plain.padding),
        "added_tokens": settings.write_added_tokens(plain.added_tokens, ids),
        "normalizer": stage_writers.normalizer(plain.normalizers),
        "pre_tokenizer": stage_writers.pre_tokenizer(plain.pre_tokenizers),
        "post_processor": stage_writers.post_processor(plain.post_processors),
        "decoder": stage_writers.decoder(plain.decoders),
        "model": model_writers.write(plain.model, losses),
    }
    if losses and not lossy:
        raise SaveError(
            f"tokenizer.json cannot give the same ids: {'; '.join(losses)}",
            remedy="lossy",
        )
    return layout.render(document, pretty=pretty)
