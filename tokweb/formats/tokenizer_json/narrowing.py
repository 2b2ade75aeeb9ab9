"""Stages from format 2.0, rank files and the builders, respelled as stages of format 1.0.

What has no exact spelling gets the nearest one, and a sentence in `losses`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from tokweb import spec
from tokweb.errors import PatternError, SaveError
from tokweb.formats.node import quote
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.normalizers import Chain, build_normalizer
from tokweb.pipeline.templates import added_count
from tokweb.unicode.classes import WHITESPACE
from tokweb.unicode.regex import escape, to_oniguruma

T = TypeVar("T")


def narrow(source: spec.Spec, losses: list[str]) -> spec.Spec:
    normalizers = ((spec.Lowercase(),) if source.lowercase else ()) + source.normalizers
    source = replace(source, lowercase=False, normalizers=tuple(map(_in_oniguruma, normalizers)))
    losses += _rules_of_format_2(source)
    pre_tokenizers = (
        new for step in source.pre_tokenizers for new in _pre_tokenizers(step, source, losses)
    )
    decoders = source.decoders and tuple(
        new for step in source.decoders for new in _decoders(step, source)
    )
    return replace(source, pre_tokenizers=tuple(pre_tokenizers), decoders=decoders)


def _rules_of_format_2(source: spec.Spec) -> Iterator[str]:
    """Format 1.0 has other rules for three rare cases; these are the ones that can arise."""
    tokens = source.added_tokens
    normalize = Chain(tuple(map(build_normalizer, source.normalizers))).normalize
    if source.rstrip_consumes and any(token.rstrip for token in tokens):
        for token in tokens:
            text = normalize(token.content) if token.normalized else token.content
            if text.startswith(tuple(WHITESPACE)):
                yield f"{quote(token.content)} would match in whitespace that `rstrip` has taken"
                break
    if source.skips_altered_special:
        for token in tokens:
            if token.special and token.normalized and normalize(token.content) != token.content:
                yield f"decoding would no longer skip the special token {quote(token.content)}"
    if source.truncates_below_template and source.truncation:
        longest = max(added_count(source.post_processors, pair) for pair in (False, True))
        if source.truncation.max_length < longest:
            yield "a max_length below the template's own length would cut nothing"


def _in_oniguruma(step: T) -> T:
    if not isinstance(step, spec.Split | spec.Replace) or step.pattern.dialect != "fancy_regex":
        return step
    try:
        pattern = spec.Pattern(to_oniguruma(step.pattern.source, step.pattern.dialect))
    except PatternError as error:
        raise error.recast(SaveError, "tokenizer.json 1.0 cannot hold this regex") from None
    return replace(step, pattern=pattern)


def _pre_tokenizers(
    step: spec.PreTokenizer, source: spec.Spec, losses: list[str]
) -> list[spec.PreTokenizer]:
    if isinstance(step, spec.PrefixSpace):
        return [spec.Metaspace(" ", "always", split=False)]
    if isinstance(step, spec.Graphemes):
        from tokweb.unicode.graphemes import oniguruma_source

        return [spec.Split(spec.Pattern(oniguruma_source()))]
    if not isinstance(step, spec.Metaspace):
        return [_in_oniguruma(step)]
    if step.prepend == "opening":
        if not _keeps_offset_zero(source):
            losses.append(
                "Metaspace marks the opening stretch of text, and format 1.0 marks it only if "
                "the normalizer kept its first character"
            )
        step = replace(step, prepend="first")
    if not step.collapse_whitespace:
        return [step]
    if not (step.split and step.prepend == "always"):
        losses.append("Metaspace collapses whitespace, which takes a split before every marker")
    return [spec.WhitespaceSplit(), replace(step, prepend="always", collapse_whitespace=False)]


def _keeps_offset_zero(source: spec.Spec) -> bool:
    """Whether the opening stretch, and no other, is sure to start at offset 0 once normalized."""
    if source.normalizers and any(token.normalized for token in source.added_tokens):
        return False
    return all(
        isinstance(step, spec.UnicodeForm | spec.Lowercase | spec.Prepend)
        or (
            isinstance(step, spec.Replace)
            and step.content
            and step.pattern == spec.Pattern(step.pattern.source[:1] or " ", "literal")
        )
        for step in source.normalizers
    )


def _decoders(step: spec.Decoder, source: spec.Spec) -> list[spec.Decoder]:
    if not (isinstance(step, spec.ByteLevelDecoder) and step.added_tokens_as_written):
        return [_in_oniguruma(step)]
    # Format 1.0 would read `zéz` as bytes, so such a token is first respelled as its own bytes.
    # Longest first, because a respelling is longer and must not be respelled again.
    contents = sorted(dict.fromkeys(t.content for t in source.added_tokens), key=len, reverse=True)
    respelled = [
        spec.Replace(spec.Pattern(rf"\A{escape(content)}\z"), byte_alphabet.spell(content))
        for content in contents
        if byte_alphabet.token_bytes(content) != content.encode()
    ]
    return [*respelled, spec.ByteLevelDecoder()]
