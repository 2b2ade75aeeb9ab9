"""Facts about a spec's components: their names, their settings, and how they spell tokens."""

from dataclasses import fields
from typing import Any

from tokweb import spec

Setting = str | int | float | bool | None

_NEVER_SHOWN = {"vocab", "merges", "pieces", "scores", "unmatched_ids", "form"}
_SHOWN_WHEN_SET = {
    "added_tokens_as_written",
    "cleans_by_category",
    "collapse_whitespace",
    "continuing_subword_prefix",
    "denormalizer",
    "dropout",
    "end_of_word_suffix",
    "keeps_first_part",
    "protected",
    "single_precision",
    "start_from_graphemes",
    "unk_score",
}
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


def settings_of(component: Any) -> dict[str, Setting]:
    """The component's options as plain values. Tables are left out, or given by their size."""
    return {
        field.name: plain_setting(value)
        for field in fields(component)
        if field.compare
        and field.name not in _NEVER_SHOWN
        and ((value := getattr(component, field.name)) or field.name not in _SHOWN_WHEN_SET)
    }


def plain_setting(value: object) -> Setting:
    """One option of a component, in a form that a person can read."""
    match value:
        case None | str() | int() | float():
            return value
        case bytes():
            return f"{len(value):,} bytes"
        case spec.Pattern():
            return value.source
        case (str(token), int(id)):
            return f"{token} ({id})"
        case (spec.TextSlot() | spec.TokenSlot(), *_):
            return " ".join(
                _slot(s) for s in value if isinstance(s, spec.TextSlot | spec.TokenSlot)
            )
        case tuple():
            return len(value)
    return name_of(value)


def _slot(slot: spec.TextSlot | spec.TokenSlot) -> str:
    text = "$" + "AB"[slot.sequence] if isinstance(slot, spec.TextSlot) else " ".join(slot.tokens)
    return f"{text}:{slot.type_id}" if slot.type_id else text


def spells_bytes(component: object) -> bool:
    """Whether this stage rewrites text in the byte alphabet, where a space is `Ġ`."""
    return isinstance(component, spec.ByteLevel | spec.ByteLevelNormalizer)


def is_byte_level(description: spec.Spec) -> bool:
    """Whether the model's tokens are spelled in the byte alphabet."""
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


def unknown_token(model: spec.Model) -> str | None:
    """The token that the model names for text it cannot spell. The vocabulary may lack it."""
    if isinstance(model, spec.Unigram):
        return None if model.unk_id is None else model.pieces[model.unk_id]
    return model.unk_token


def unknown_id(model: spec.Model) -> int | None:
    """The id that the model gives to text it cannot spell."""
    if isinstance(model, spec.Unigram):
        return model.unk_id
    return None if model.unk_token is None else model.vocab.get(model.unk_token)
