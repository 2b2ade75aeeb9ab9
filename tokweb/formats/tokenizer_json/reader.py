"""A parsed tokenizer.json to a spec."""

from collections.abc import Callable

from tokweb import spec
from tokweb.formats.configs import wrong_json
from tokweb.formats.node import Node, quote
from tokweb.formats.tokenizer_json import format_2, models, settings
from tokweb.formats.tokenizer_json.decoders import DECODERS
from tokweb.formats.tokenizer_json.normalizers import NORMALIZERS
from tokweb.formats.tokenizer_json.post_processors import POST_PROCESSORS
from tokweb.formats.tokenizer_json.pre_tokenizers import PRE_TOKENIZERS

_VERSIONS = {"1.0": 1, "2.0": 2}
_KEYS = {
    *("version", "truncation", "padding", "added_tokens", "normalizer"),
    *("pre_tokenizer", "post_processor", "decoder", "model"),
}
_KEYS_OF_2 = {"piece_normalizer", "role_to_token"}


def read_document(
    document: object, name: str, read_model: Callable[[Node], spec.Model] = models.read
) -> spec.Spec:
    """Uses `document` up: its big tables move into the spec."""
    # In a vocab.json, "model" is a token like any other.
    if not isinstance(document, dict) or type(document.get("model", 0)) is int:
        raise wrong_json(document, name)
    version = Node(document, name).field("version", "1.0").choice(_VERSIONS, "format version")
    root = Node(document, name, version=version)
    model = root.field("model")
    for key in root.members():
        if key not in _KEYS and (version == 1 or key not in _KEYS_OF_2):
            raise root.error(f"format {version}.0 has no key {quote(key)}")
    added_tokens, written_ids = settings.read_added_tokens(root.field("added_tokens", []))
    post_processor, decoder = root.optional("post_processor"), root.optional("decoder")
    tokenizer = spec.Spec(
        added_tokens=added_tokens,
        normalizers=NORMALIZERS.read(root.optional("normalizer")),
        pre_tokenizers=PRE_TOKENIZERS.read(root.optional("pre_tokenizer")),
        post_processors=POST_PROCESSORS.read(post_processor) if post_processor else None,
        decoders=DECODERS.read(decoder) if decoder else None,
        padding=settings.read_padding(root.optional("padding")),
        truncation=settings.read_truncation(root.optional("truncation")),
        model=read_model(model),
        provenance=spec.Provenance(f"tokenizer.json {version}.0", (name,), written_ids),
    )
    return format_2.complete(tokenizer, root) if version == 2 else tokenizer
