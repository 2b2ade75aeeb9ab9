"""Facts about a spec's components: their names, and the conventions that they spell tokens in."""

from tokweb import spec

_NAMES: dict[type, str] = {
    spec.Bpe: "BPE",
    spec.ScoredBpe: "BPE",
    spec.ByteLevelNormalizer: "ByteLevel",
    spec.Template: "TemplateProcessing",
    spec.ByteLevelProcessing: "ByteLevel",
    spec.ByteLevelDecoder: "ByteLevel",
    spec.MetaspaceDecoder: "Metaspace",
    spec.WordPieceDecoder: "WordPiece",
    spec.BpeDecoder: "BPEDecoder",
    spec.CtcDecoder: "CTC",
    spec.StripDecoder: "Strip",
}


def name_of(component: object) -> str:
    """As tokenizer.json spells the type, where it has one."""
    if isinstance(component, spec.UnicodeForm):
        return component.form
    return _NAMES.get(type(component), type(component).__name__)


def spells_bytes(component: object) -> bool:
    return isinstance(component, spec.ByteLevel | spec.ByteLevelNormalizer)


def is_byte_level(description: spec.Spec) -> bool:
    return any(map(spells_bytes, (*description.normalizers, *description.pre_tokenizers)))


def space_marker(description: spec.Spec) -> str:
    """The character that stands for a space in tokens, which may be the space itself."""
    for stage in (*description.pre_tokenizers, *description.normalizers):
        match stage:
            case spec.Metaspace(replacement=marker) if not marker.isalnum():
                return marker
            case spec.SentencePieceNormalizer(escape_whitespaces=True):
                return "▁"
            case spec.Replace(pattern=spec.Pattern(source=" "), content="▁"):
                return "▁"
    return " "


def unknown_id(model: spec.Model) -> int | None:
    if isinstance(model, spec.Unigram):
        return model.unk_id
    return None if model.unk_token is None else model.vocab.get(model.unk_token)
