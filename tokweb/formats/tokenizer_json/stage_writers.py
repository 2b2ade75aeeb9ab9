"""The stages around the model, as format 1.0's objects. `narrowing` has removed what it lacks."""

import binascii
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from tokweb import spec

Object = dict[str, Any]
_Writers = Mapping[type, Callable[[Any], Object]]


def normalizer(steps: Sequence[spec.Normalizer]) -> Object | None:
    return _sequence(steps, _NORMALIZERS, "normalizers") if steps else None


def pre_tokenizer(steps: Sequence[spec.PreTokenizer]) -> Object | None:
    return _sequence(steps, _PRE_TOKENIZERS, "pretokenizers") if steps else None


def post_processor(steps: Sequence[spec.PostProcessor] | None) -> Object | None:
    return None if steps is None else _sequence(steps, _POST_PROCESSORS, "processors")


def decoder(steps: Sequence[spec.Decoder] | None) -> Object | None:
    return None if steps is None else _sequence(steps, _DECODERS, "decoders")


def _sequence(steps: Sequence[object], writers: _Writers, key: str) -> Object:
    objects = [writers[type(step)](step) for step in steps]
    return objects[0] if len(objects) == 1 else {"type": "Sequence", key: objects}


def _fields_as(name: str) -> Callable[[Any], Object]:
    """For a stage whose fields are named as in the file."""
    return lambda step: {"type": name, **asdict(step)}


def _sep_first(name: str) -> Callable[[Any], Object]:
    return lambda step: {"type": name, "sep": step.sep, **asdict(step)}


def _pattern(pattern: spec.Pattern) -> Object:
    return {"String" if pattern.dialect == "literal" else "Regex": pattern.source}


def _replace(step: spec.Replace) -> Object:
    return {"type": "Replace", "pattern": _pattern(step.pattern), "content": step.content}


def _byte_level(step: spec.ByteLevel | spec.ByteLevelProcessing | spec.ByteLevelDecoder) -> Object:
    return {
        "type": "ByteLevel",
        "add_prefix_space": step.add_prefix_space,
        "trim_offsets": step.trim_offsets,
        "use_regex": step.use_regex,
    }


def _metaspace(step: spec.Metaspace | spec.MetaspaceDecoder) -> Object:
    return {
        "type": "Metaspace",
        "replacement": step.replacement,
        "prepend_scheme": step.prepend,
        "split": step.split,
    }


def _template(step: spec.Template) -> Object:
    table: dict[str, Object] = {}

    def slot(item: spec.TextSlot | spec.TokenSlot) -> Object:
        if isinstance(item, spec.TextSlot):
            return {"Sequence": {"id": "AB"[item.sequence], "type_id": item.type_id}}
        name = item.name
        # Different ids may have been given one name, as ids with no token are.
        while name in table and table[name]["ids"] != item.ids:
            name += "'"
        table[name] = {"id": name, "ids": item.ids, "tokens": item.tokens}
        return {"SpecialToken": {"id": name, "type_id": item.type_id}}

    return {
        "type": "TemplateProcessing",
        "single": list(map(slot, step.single)),
        "pair": list(map(slot, step.pair)),
        "special_tokens": dict(sorted(table.items())),
    }


_NORMALIZERS: _Writers = {
    spec.BertNormalizer: lambda step: {
        "type": "BertNormalizer",
        "clean_text": step.clean_text,
        "handle_chinese_chars": step.handle_chinese_chars,
        "strip_accents": step.strip_accents,
        "lowercase": step.lowercase,
    },
    spec.ByteLevelNormalizer: _fields_as("ByteLevel"),
    spec.Lowercase: _fields_as("Lowercase"),
    spec.Nmt: _fields_as("Nmt"),
    spec.Precompiled: lambda step: {
        "type": "Precompiled",
        "precompiled_charsmap": binascii.b2a_base64(step.charsmap, newline=False).decode(),
    },
    spec.Prepend: lambda step: {"type": "Prepend", "prepend": step.prefix},
    spec.Replace: _replace,
    spec.Strip: lambda step: {"type": "Strip", "strip_left": step.left, "strip_right": step.right},
    spec.StripAccents: _fields_as("StripAccents"),
    spec.UnicodeForm: lambda step: {"type": step.form},
}

_PRE_TOKENIZERS: _Writers = {
    spec.BertPreTokenizer: _fields_as("BertPreTokenizer"),
    spec.ByteLevel: _byte_level,
    spec.CharDelimiterSplit: _fields_as("CharDelimiterSplit"),
    spec.Digits: _fields_as("Digits"),
    spec.FixedLength: _fields_as("FixedLength"),
    spec.Metaspace: _metaspace,
    spec.Punctuation: _fields_as("Punctuation"),
    spec.Split: lambda step: {"type": "Split", **asdict(step), "pattern": _pattern(step.pattern)},
    spec.UnicodeScripts: _fields_as("UnicodeScripts"),
    spec.Whitespace: _fields_as("Whitespace"),
    spec.WhitespaceSplit: _fields_as("WhitespaceSplit"),
}

_POST_PROCESSORS: _Writers = {
    spec.BertProcessing: _sep_first("BertProcessing"),
    spec.ByteLevelProcessing: _byte_level,
    spec.RobertaProcessing: _sep_first("RobertaProcessing"),
    spec.Template: _template,
}

_DECODERS: _Writers = {
    spec.BpeDecoder: _fields_as("BPEDecoder"),
    spec.ByteFallback: _fields_as("ByteFallback"),
    spec.ByteLevelDecoder: _byte_level,
    spec.CtcDecoder: _fields_as("CTC"),
    spec.Fuse: _fields_as("Fuse"),
    spec.MetaspaceDecoder: _metaspace,
    spec.Replace: _replace,
    spec.StripDecoder: _fields_as("Strip"),
    spec.WordPieceDecoder: _fields_as("WordPiece"),
}
