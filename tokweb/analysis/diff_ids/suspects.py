"""Ways in which another runtime may prepare the text, or run the stages before the model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tokweb import spec
from tokweb.analysis.diff_ids.causes import Cause, CauseName
from tokweb.tokenizer import Tokenizer
from tokweb.unicode import forms

_FORMS: tuple[spec.Form, ...] = ("NFC", "NFKC", "NFD", "NFKD")


@dataclass(frozen=True, slots=True, eq=False)
class Suspect:
    """A possible cause, with the means to act it out. Suspects of one `family` exclude each other.

    `retype` changes the text, and `rewire` the tokenizer.
    """

    family: str
    cause: Cause
    retype: Callable[[str], str] | None = None
    rewire: Callable[[spec.Spec], spec.Spec] | None = None
    flips_typed_specials: bool = False


def suspects_for(tok: Tokenizer, texts: list[str]) -> list[Suspect]:
    """Those that change something about this tokenizer or this text, likeliest first."""
    return [
        suspect
        for suspect in _every_suspect(tok)
        if (suspect.retype and list(map(suspect.retype, texts)) != texts)
        or (suspect.rewire and suspect.rewire(tok.spec) != tok.spec)
        or (suspect.flips_typed_specials and tok.pipeline.added.special)
    ]


def _every_suspect(tok: Tokenizer) -> Iterator[Suspect]:
    def typed(family: str, name: CauseName, detail: str, retype: Callable[[str], str]) -> Suspect:
        return Suspect(family, Cause(name, detail), retype=retype)

    def staged(family: str, name: CauseName, detail: str, edit: Callable[[Any], Any]) -> Suspect:
        return Suspect(family, Cause(name, detail), rewire=partial(_each_stage, edit))

    if tok.encode_special_tokens:
        cause = Cause("special tokens matched", "Special tokens typed in the text got their ids.")
    else:
        cause = Cause("special tokens as text", "Special tokens typed in the text were split up.")
    yield Suspect("typed", cause, flips_typed_specials=True)
    cause = Cause("added tokens ignored", "The model alone was used, without the added tokens.")
    yield Suspect("typed", cause, rewire=lambda s: replace(s, added_tokens=()))

    added: CauseName = "prefix space added"
    missing: CauseName = "prefix space missing"
    yield typed("prefix", added, "A space was put before the text.", " ".__add__)
    detail = "A space was put before the text and after each added token."
    yield staged("prefix", added, detail, _always_prefixed)
    yield staged("prefix", missing, "No space was put before the text.", _never_prefixed)
    detail = "A space was put before the text, but not after the added tokens in it."
    yield Suspect("prefix", Cause(missing, detail), rewire=_prefixed_once)

    yield typed("case", "lowercased", "The text was lowercased.", str.lower)
    cause = Cause("lowercased", "The text was lowercased, after added tokens had been found.")
    yield Suspect("case", cause, rewire=lambda s: replace(s, lowercase=True))
    cause = Cause("not lowercased", "The lowercasing step was left out.")
    yield Suspect("case", cause, rewire=lambda s: replace(_each_stage(_cased, s), lowercase=False))

    for form in _FORMS:
        detail = f"The text was normalized to {form}."
        yield typed("form", "unicode normalized", detail, partial(forms.normalize, form))
    detail = "The Unicode normalization step was left out."
    yield staged("form", "not unicode normalized", detail, _unnormalized)

    cause = Cause("accents stripped", "Accents were taken off the letters.")
    stripping = spec.BertNormalizer(False, False, strip_accents=True, lowercase=False)
    yield Suspect(
        "accents", cause, rewire=lambda s: replace(s, normalizers=(*s.normalizers, stripping))
    )
    yield staged("accents", "accents kept", "Accents were not stripped.", _accented)

    for detail, retype in (
        ("Whitespace was stripped from the ends of the text.", str.strip),
        ("The text had a line feed at its end.", lambda text: text + "\n"),
        ("CRLF line ends were read as LF.", lambda text: text.replace("\r\n", "\n")),
        ("Line ends were CRLF.", lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n")),
    ):
        yield typed("whitespace", "whitespace changed", detail, retype)


def _each_stage(edit: Callable[[Any], Any], description: spec.Spec) -> spec.Spec:
    """`edit` gives the stage to run in place of a normalizer or pre-tokenizer, or None."""
    return replace(
        description,
        normalizers=tuple(filter(None, map(edit, description.normalizers))),
        pre_tokenizers=tuple(filter(None, map(edit, description.pre_tokenizers))),
    )


def _always_prefixed(stage: Any) -> Any:
    match stage:
        case spec.ByteLevel():
            return replace(stage, add_prefix_space=True)
        case spec.Metaspace():
            return replace(stage, prepend="always")
    return stage


def _never_prefixed(stage: Any) -> Any:
    match stage:
        case spec.ByteLevel():
            return replace(stage, add_prefix_space=False)
        case spec.Metaspace():
            return replace(stage, prepend="never")
        case spec.SentencePieceNormalizer():
            return replace(stage, add_dummy_prefix=False)
        case spec.PrefixSpace() | spec.Prepend(prefix=" " | "▁"):
            return None
    return stage


def _prefixed_once(description: spec.Spec) -> spec.Spec:
    """What transformers calls `legacy=False`."""

    def edit(stage: Any) -> Any:
        is_always = isinstance(stage, spec.Metaspace) and stage.prepend == "always"
        return replace(stage, prepend="first") if is_always else stage

    if spec.Prepend("▁") not in description.normalizers:
        return _each_stage(edit, description)
    rest = _each_stage(_never_prefixed, description)
    once = spec.Metaspace(prepend="first", split=False)
    return replace(rest, pre_tokenizers=(once, *rest.pre_tokenizers))


def _cased(stage: Any) -> Any:
    if isinstance(stage, spec.BertNormalizer):
        return replace(stage, lowercase=False)
    return None if isinstance(stage, spec.Lowercase) else stage


def _unnormalized(stage: Any) -> Any:
    if isinstance(stage, spec.SentencePieceNormalizer):
        return replace(stage, charsmap=b"")
    return None if isinstance(stage, spec.UnicodeForm | spec.Precompiled) else stage


def _accented(stage: Any) -> Any:
    if isinstance(stage, spec.BertNormalizer) and (stage.strip_accents or stage.lowercase):
        return replace(stage, strip_accents=False)
    return None if isinstance(stage, spec.StripAccents) else stage
