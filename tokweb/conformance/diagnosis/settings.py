"""Mistakes that tokweb can act out: a step left out or added, or a setting not followed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from functools import cache, partial
from typing import Any, get_args

from tokweb import spec
from tokweb.analysis.model_input import model_input
from tokweb.analysis.twins import own_encoding, twin
from tokweb.checkpoint import as_transformers
from tokweb.conformance.diagnosis.verdict import Verdict
from tokweb.conformance.probes.probe import spread
from tokweb.conformance.verification import Stage
from tokweb.errors import EncodeError, LoadError
from tokweb.results.words import quoted, written
from tokweb.spec.components import name_of, space_marker
from tokweb.tokenizer import Tokenizer, backend
from tokweb.unicode import patterns

_MOST_STEPS = 12
_CHOICES: dict[str, tuple[object, ...]] = {
    "prepend": ("always", "first", "never"),
    "behavior": get_args(spec.Behavior),
    "form": get_args(spec.Form),
    "strip_accents": (True, False),
}
# `diff_ids` has names for these, and the same mistake should have the same name.
_NAMES: dict[tuple[str, object], str] = {
    ("add_prefix_space", True): "prefix space added",
    ("add_dummy_prefix", True): "prefix space added",
    ("prepend", "always"): "prefix space added",
    ("add_prefix_space", False): "prefix space missing",
    ("add_dummy_prefix", False): "prefix space missing",
    ("prepend", "never"): "prefix space missing",
    ("prepend", "first"): "prefix space missing",
    ("lowercase", True): "lowercased",
    ("lowercase", False): "not lowercased",
    ("strip_accents", True): "accents stripped",
    ("strip_accents", False): "accents kept",
}
_NAMES_WHEN_LEFT_OUT = {
    spec.Lowercase: "not lowercased",
    spec.UnicodeForm: "not unicode normalized",
    spec.Precompiled: "not unicode normalized",
    spec.StripAccents: "accents kept",
    spec.Prepend: "prefix space missing",
    spec.PrefixSpace: "prefix space missing",
}
_PUBLISHED = {"GPT-2": patterns.GPT2, "cl100k": patterns.CL100K, "o200k": patterns.O200K}
_RETYPINGS: tuple[tuple[str, str, Callable[[str], str]], ...] = (
    ("lowercased", "The port lowercases the text.", str.lower),
    ("prefix space added", "The port puts a space before the text.", " ".__add__),
    ("whitespace changed", "The port strips whitespace from the ends of the text.", str.strip),
    ("whitespace changed", "The port adds a line feed to the text.", lambda text: text + "\n"),
    ("whitespace changed", "The port reads CRLF as LF.", lambda t: t.replace("\r\n", "\n")),
    ("ends at NUL", "The text ends at U+0000, as in C.", lambda t: t.partition("\0")[0]),
    ("byte order mark", "The port drops a leading U+FEFF.", lambda t: t.removeprefix("\ufeff")),
)


def suspects(tok: Tokenizer) -> Iterator[Verdict]:
    """Of two that fit equally well, the earlier is the likelier."""
    yield from _framing(tok)
    yield from _added_tokens(tok)
    if tok.spec.lowercase:
        detail = "The port leaves out the lowercasing."
        yield _rewired(tok, "normalizer", "not lowercased", detail, lowercase=False)
    yield from _steps(tok, "normalizer", "normalizers")
    yield from _steps(tok, "pre-tokenizer", "pre_tokenizers")
    for cause, detail, retype in _RETYPINGS:
        yield Verdict("normalizer", cause, detail, partial(_retyped, tok, retype))
    for form in get_args(spec.Form):
        forms = (spec.UnicodeForm(form), *tok.spec.normalizers)
        detail = f"The port normalizes the text to {form}."
        yield _rewired(tok, "normalizer", "unicode normalized", detail, normalizers=forms)
    if spec.Prepend("▁") in tok.spec.normalizers:
        rest = tuple(step for step in tok.spec.normalizers if step != spec.Prepend("▁"))
        for prepend in ("first", "always"):
            marked = (spec.Metaspace(prepend=prepend, split=False), *tok.spec.pre_tokenizers)
            detail = f'The port uses Metaspace with prepend = "{prepend}" in place of Prepend.'
            changes = {"normalizers": rest, "pre_tokenizers": marked}
            yield _rewired(tok, "normalizer", "prefix space missing", detail, **changes)
    if (marker := space_marker(tok.spec)) != " ":
        cut = spec.Split(spec.Pattern(marker, "literal"), "MergedWithNext")
        detail = f"The port cuts before each {marker}, so that no token can hold several."
        steps = (*tok.spec.pre_tokenizers, cut)
        yield _rewired(tok, "pre-tokenizer", "cut otherwise", detail, pre_tokenizers=steps)
    yield from _model(tok)
    yield from _transformers(tok)


def _ids(tok: Tokenizer, text: str) -> list[int] | None:
    try:
        return own_encoding(tok, text).ids
    except EncodeError:
        return None


def _retyped(tok: Tokenizer, retype: Callable[[str], str], text: str) -> list[int] | None:
    return _ids(tok, retype(text))


def _rewired(tok: Tokenizer, stage: Stage, cause: str, detail: str, /, **changes: Any) -> Verdict:
    rewired = cache(lambda: twin(tok, **changes))

    def ids(text: str) -> list[int] | None:
        with suppress(EncodeError):
            return _ids(rewired(), text)
        return None

    return Verdict(stage, cause, detail, ids)


def _framing(tok: Tokenizer) -> Iterator[Verdict]:
    def around(before: list[int], after: list[int], text: str) -> list[int] | None:
        ids = _ids(tok, text)
        return None if ids is None else before + ids + after

    def templated(text: str) -> list[int] | None:
        return None if _ids(tok, text) is None else tok.encode(text).ids

    def added(what: str, ids: Callable[[str], list[int] | None]) -> Verdict:
        detail = f"The port adds {what}. These cases are for ids with no special tokens added."
        return Verdict("post-processor", "special tokens added", detail, ids)

    yield added("the template's tokens", templated)
    for token in tok.special.values():
        yield added(f"{quoted(token.content)} at the start", partial(around, [token.id], []))
        yield added(f"{quoted(token.content)} at the end", partial(around, [], [token.id]))


def _added_tokens(tok: Tokenizer) -> Iterator[Verdict]:
    tokens = tok.spec.added_tokens
    if not tokens:
        return
    flipped = twin(tok)
    flipped.encode_special_tokens = not tok.encode_special_tokens
    cause, detail = "special tokens as text", "Special tokens typed in the text are split up."
    if tok.encode_special_tokens:
        cause, detail = "special tokens matched", "Special tokens typed in the text get their ids."
    yield Verdict("added tokens", cause, detail, partial(_ids, flipped))
    detail = "The port uses the model alone, without the added tokens."
    yield _rewired(tok, "added tokens", "added tokens ignored", detail, added_tokens=())
    variants = {
        "The port finds only the added tokens that are special.": tuple(
            replace(token, matches_text=token.matches_text and token.special) for token in tokens
        ),
        "Control tokens typed in the text get their ids, though they should stay text.": tuple(
            replace(token, matches_text=True) for token in tokens
        ),
    }
    for flag in ("lstrip", "rstrip", "single_word", "normalized"):
        for value in (False, True):
            changes: dict[str, Any] = {flag: value}
            detail = f"The port acts as if every added token had {flag} = {_as_json(value)}."
            variants[detail] = tuple(replace(token, **changes) for token in tokens)
    for detail, changed in variants.items():
        if changed != tokens:
            yield _rewired(tok, "added tokens", "flag not followed", detail, added_tokens=changed)


def _steps(tok: Tokenizer, stage: Stage, field: str) -> Iterator[Verdict]:
    steps = getattr(tok.spec, field)
    for at in spread(range(len(steps)), _MOST_STEPS):
        step = steps[at]
        name = name_of(step) + (f" (step {at + 1})" if len(steps) > 1 else "")
        variants = [(cause, detail, (changed,)) for cause, detail, changed in _variants(step, name)]
        cause = _NAMES_WHEN_LEFT_OUT.get(type(step), "step left out")
        for each, detail, instead in [*variants, (cause, f"The port leaves out {name}.", ())]:
            changed = (*steps[:at], *instead, *steps[at + 1 :])
            yield _rewired(tok, stage, each, detail, **{field: changed})


def _variants(component: Any, name: str) -> Iterator[tuple[str, str, Any]]:
    """The component with one setting changed, after a cause and a sentence for that."""
    for field in fields(component):
        value = getattr(component, field.name)
        others = _CHOICES.get(field.name, (not value,) if isinstance(value, bool) else ())
        if field.name == "max_input_chars_per_word" and value:
            others = (None, value - 1, value + 1)
        if isinstance(component, spec.Split) and field.name == "pattern":
            for rule, source in _PUBLISHED.items():
                changed = replace(component, pattern=spec.Pattern(source))
                yield "other pattern", f"The port splits by the pattern of {rule}.", changed
        for other in others if field.compare else ():
            if other != value:
                yield (
                    _NAMES.get((field.name, other), "setting not followed"),
                    f"The port acts as if {name} had {field.name} = {_as_json(other)}.",
                    replace(component, **{field.name: other}),
                )


def _as_json(value: object) -> str:
    return (
        "null"
        if value is None
        else written(value).replace("True", "true").replace("False", "false")
    )


def _model(tok: Tokenizer) -> Iterator[Verdict]:
    model = tok.spec.model
    for cause, detail, changed in _variants(model, name_of(model)):
        yield _rewired(tok, "model", cause, detail, model=changed)
    for shift, word in ((1, "higher"), (-1, "lower")):
        detail = f"Every id is one {word} than it should be."
        yield Verdict("model", "ids shifted", detail, partial(_shifted, tok, shift))
    if isinstance(model, spec.Bpe | spec.ScoredBpe | spec.Unigram):
        detail = f"The port takes the longest token at each place, which {name_of(model)} does not."
        yield Verdict("model", "longest match", detail, partial(_longest_matches, tok))


def _shifted(tok: Tokenizer, shift: int, text: str) -> list[int] | None:
    ids = _ids(tok, text)
    return ids and [id + shift for id in ids]


def _longest_matches(tok: Tokenizer, text: str) -> list[int] | None:
    model, ids = tok.pipeline.model, []
    try:
        for word in model_input(tok, text):
            while isinstance(word, str) and word:
                size = next((n for n in range(64, 1, -1) if word[:n] in model.vocab), 1)
                head, word = word[:size], word[size:]
                is_known = head in model.vocab
                ids += [model.vocab[head]] if is_known else [t.id for t in model.tokenize(head)]
            ids += [word] if isinstance(word, int) else []
    except EncodeError:
        return None
    return ids


def _transformers(tok: Tokenizer) -> Iterator[Verdict]:
    with suppress(LoadError, EncodeError):
        if (auto := as_transformers(tok)) is not None:
            theirs = backend(auto)
            stages: dict[Stage, bool] = {
                "normalizer": theirs.spec.normalizers != tok.spec.normalizers,
                "pre-tokenizer": theirs.spec.pre_tokenizers != tok.spec.pre_tokenizers,
                "added tokens": True,
            }
            stage = next(name for name, differs in stages.items() if differs)
            detail = (
                "The port does as transformers does, which builds another pipeline of these files."
            )
            yield Verdict(stage, "transformers pipeline", detail, partial(_ids, theirs))
