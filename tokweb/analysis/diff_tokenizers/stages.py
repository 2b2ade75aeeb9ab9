"""Differences in the stages and settings. Two ways of writing one stage are no difference."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain, product
from typing import Any

from tokweb import spec
from tokweb.analysis.diff_tokenizers import stage_texts, token_texts
from tokweb.analysis.diff_tokenizers.difference import Difference, Lead, Part
from tokweb.analysis.diff_tokenizers.merging import ESCAPE_SPACES
from tokweb.analysis.template import Template, template_of
from tokweb.errors import EncodeError
from tokweb.results.words import escaped, quoted, written
from tokweb.spec.components import name_of, plain_setting, settings_of
from tokweb.tokenizer import Tokenizer
from tokweb.unicode.patterns import GPT2

_TABLES = {"vocab", "merges", "pieces", "scores", "unmatched_ids"}
# The spec's other fields are switches, which are compared one by one.
_NOT_SWITCHES = {
    *("model", "added_tokens", "lowercase", "normalizers", "pre_tokenizers", "post_processors"),
    *("decoders", "padding", "truncation", "roles", "chat_templates", "provenance"),
}
_LONGEST_SETTING = 400
_AT_SPACES = spec.Split(spec.Pattern(" ", "literal"), "MergedWithPrevious")


def leads(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    """The differences outside the tables, in the order of the pipeline."""
    before_model: tuple[tuple[Part, Sequence[Any], Sequence[Any]], ...] = (
        ("normalizer", a.pipeline.normalizer_specs, b.pipeline.normalizer_specs),
        ("pre-tokenizer", _acting_pre_tokenizers(a), _acting_pre_tokenizers(b)),
    )
    for part, first, second in before_model:
        if _spelled_out(first) != _spelled_out(second):
            texts = stage_texts.for_stages(a, [*first, *second])
            yield Lead(Difference(part, _contrast(first, second)), texts)
    yield from _model(a, b)
    yield from _templates(a, b)
    yield from _lengths(a, b)
    yield from _switches(a, b)
    for part, message in _beside_the_ids(a, b):
        yield Lead(Difference(part, message, affects_ids=False))


def _acting_pre_tokenizers(tok: Tokenizer) -> Sequence[spec.PreTokenizer]:
    """Some files split at spaces after replacing every one of them."""
    stages = tok.spec.pre_tokenizers
    if tok.pipeline.normalizer_specs[-1:] == (ESCAPE_SPACES,) and stages[:1] == (_AT_SPACES,):
        return stages[1:]
    return stages


def _spelled_out(stages: Sequence[Any]) -> list[Any]:
    """The stages with their shorthands replaced by what they stand for."""
    steps: list[Any] = []
    for stage in stages:
        match stage:
            case spec.ByteLevel():
                steps += [spec.PrefixSpace()] * stage.add_prefix_space
                steps += [spec.Split(spec.Pattern(GPT2))] * stage.use_regex
                steps.append(spec.ByteLevel(use_regex=False))
            case spec.BertNormalizer(strip_accents=None):
                steps.append(replace(stage, strip_accents=stage.lowercase))
            case _:
                steps.append(stage)
    return steps


def _model(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    one, other = a.spec.model, b.spec.model
    if type(one) is not type(other):
        first, second = (
            "BPE by scores" if isinstance(model, spec.ScoredBpe) else name_of(model)
            for model in (one, other)
        )
        message = f"The first is {first}, and the second {second}."
    else:
        message = " ".join(_changed_fields(one, other))
    if message:
        yield Lead(Difference("model", message), stage_texts.for_model(a, b))


def _templates(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    for pair, label in ((False, "One text"), (True, "A pair")):
        one, other = _template(a, pair), _template(b, pair)
        if one != other:
            message = (
                f"{label} becomes {_written_template(a, one)} in the first, and "
                f"{_written_template(b, other)} in the second."
            )
            types_only = one and other and (one.gaps, one.texts) == (other.gaps, other.texts)
            difference = Difference("template", message, affects_ids=not types_only)
            yield Lead(difference, pairs=stage_texts.pairs(a) if pair else ())


def _template(tok: Tokenizer, pair: bool) -> Template | None:
    try:
        return template_of(tok, pair=pair)
    except EncodeError:
        return None


def _written_template(tok: Tokenizer, template: Template | None) -> str:
    """As tokenizer.json writes one, with the ids: `[CLS](101) $A [SEP](102) $B:1 [SEP](102):1`."""
    if template is None:
        return "an error"
    slots = []
    for id, type_id in zip(template.fill([[-1], [-2]]), template.type_ids, strict=False):
        slot = "$" + "AB"[~id] if id < 0 else f"{escaped(tok.id_to_token(id) or '')}({id})"
        slots.append(f"{slot}:{type_id}" if type_id else slot)
    return " ".join(slots) or "nothing"


def _lengths(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    settings: tuple[tuple[Part, Any, Any], ...] = (
        ("truncation", a.spec.truncation, b.spec.truncation),
        ("padding", a.spec.padding, b.spec.padding),
    )
    for part, one, other in settings:
        if one != other:
            message = _contrast([one] if one else [], [other] if other else [])
            pairs = product(stage_texts.for_lengths(a, b), stage_texts.for_lengths(a, b))
            yield Lead(Difference(part, message), stage_texts.for_lengths(a, b), pairs)


def _switches(a: Tokenizer, b: Tokenizer) -> Iterator[Lead]:
    names = [field.name for field in fields(spec.Spec) if field.name not in _NOT_SWITCHES]
    values = [(name, getattr(a.spec, name), getattr(b.spec, name)) for name in names]
    values.append(("encode_special_tokens", a.encode_special_tokens, b.encode_special_tokens))
    for name, one, other in values:
        if one != other:
            added = [token.content for token in a.pipeline.added.tokens.values()]
            texts = chain(token_texts.producing(a, added), stage_texts.for_lengths(a, b))
            yield Lead(Difference("setting", _changed(name, one, other)), texts)


def _beside_the_ids(a: Tokenizer, b: Tokenizer) -> Iterator[tuple[Part, str]]:
    """Roles and chat templates count only where both have one: tokenizer.json cannot hold them."""
    if _trims_offsets(a) != _trims_offsets(b):
        side = "first" if _trims_offsets(a) else "second"
        yield "offsets", f"Only the {side} leaves a token's spaces out of its offsets."
    if (first := _decoders(a)) != (second := _decoders(b)):
        yield "decoder", _contrast(first or (), second or ())
    for role, token in a.special.items():
        if (other := b.special.get(role)) and other.content != token.content:
            yield "roles", _changed(f"The {role} token", token.content, other.content)
    for name, source in a.spec.chat_templates.items():
        if b.spec.chat_templates.get(name, source) != source:
            yield "chat template", f"The templates named {quoted(name)} differ."


def _trims_offsets(tok: Tokenizer) -> bool:
    return any(getattr(stage, "trim_offsets", False) for stage in tok.spec.post_processors or ())


def _decoders(tok: Tokenizer) -> tuple[spec.Decoder, ...] | None:
    decoders = tok.spec.decoders
    # In ASCII, a token that is spelled in the byte alphabet reads the same as one that is not.
    if decoders and all(token.content.isascii() for token in tok.pipeline.added.tokens.values()):
        plain = spec.ByteLevelDecoder()
        return tuple(plain if isinstance(d, spec.ByteLevelDecoder) else d for d in decoders)
    return decoders


def _contrast(first: Sequence[Any], second: Sequence[Any]) -> str:
    """The settings that differ if both have the same stages, and otherwise both lists."""
    if first and [(type(s), name_of(s)) for s in first] == [(type(s), name_of(s)) for s in second]:
        return " ".join(chain.from_iterable(map(_changed_fields, first, second)))
    if not first and not second:
        return "One joins the tokens with spaces, and the other with nothing."
    one, other = (
        ", then ".join(_stage(stage, stage not in rest) for stage in own) or "none"
        for own, rest in ((first, second), (second, first))
    )
    return f"The first has {one}. The second has {other}."


def _stage(stage: object, with_settings: bool) -> str:
    settings = ", ".join(f"{key}={_value(value)}" for key, value in settings_of(stage).items())
    return f"{name_of(stage)}({settings})" if settings and with_settings else name_of(stage)


def _changed_fields(one: Any, other: Any) -> Iterator[str]:
    for name in (f.name for f in fields(one) if f.compare and f.name not in _TABLES):
        if (first := getattr(one, name)) != (second := getattr(other, name)):
            yield _changed(f"{name_of(one)}'s {name}", first, second)


def _changed(label: str, one: object, other: object) -> str:
    first, second = _value(one), _value(other)
    if first == second:
        return f"{label} differs."
    return f"{label} is {first} in the first, and {second} in the second."


def _value(value: object) -> str:
    text = written(plain_setting(value))
    return text if len(text) <= _LONGEST_SETTING else text[:_LONGEST_SETTING] + "..."
