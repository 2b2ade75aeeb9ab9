"""What a tokenizer holds: its model, sizes, special tokens and stages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import Any

from tokweb import arguments, spec
from tokweb.analysis.result import Result, counted, escaped, first_few, quoted
from tokweb.formats.gguf.vocabulary import token_types
from tokweb.spec.components import is_byte_level, name_of
from tokweb.tokenizer import Tokenizer

TOKEN_TYPES = ("normal", "unknown", "control", "user-defined", "unused", "byte")

Setting = str | int | float | bool | None

_NEVER_SHOWN = {"vocab", "merges", "pieces", "scores", "unmatched_ids", "form"}
_SHOWN_WHEN_SET = {
    "added_tokens_as_written",
    "collapse_whitespace",
    "continuing_subword_prefix",
    "denormalizer",
    "dropout",
    "end_of_word_suffix",
    "protected",
    "single_precision",
    "start_from_graphemes",
    "unk_score",
}


@dataclass(frozen=True, slots=True)
class Component:
    kind: str
    name: str
    settings: dict[str, Setting]


@dataclass(frozen=True, slots=True)
class SpecialToken:
    id: int
    content: str
    roles: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Summary(Result):
    model: str
    """`BPE`, `WordPiece`, `Unigram` or `WordLevel`."""
    byte_level: bool
    byte_fallback: bool
    format: str
    files: tuple[str, ...]
    """Those that were read, the one that holds the vocabulary first."""
    vocab_size: int
    """Added tokens included."""
    model_vocab_size: int
    added_tokens: int
    highest_id: int | None
    merges: int | None
    """None where the model has no list of merges."""
    token_types: dict[str, int]
    special_tokens: tuple[SpecialToken, ...]
    """Those with a role first."""
    pipeline: tuple[Component, ...]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        return asdict(self)

    def facts(self) -> list[tuple[str, str]]:
        """The sizes and the source, as labelled lines of text."""
        model = f"byte-level {self.model}" if self.byte_level else self.model
        sizes = counted(self.vocab_size, "token")
        if beyond := self.vocab_size - self.model_vocab_size:
            sizes += f" ({self.model_vocab_size:,} in the model and {beyond:,} more)"
        if self.highest_id is not None and self.highest_id != self.vocab_size - 1:
            sizes += f", with ids up to {self.highest_id:,}"
        types = ", ".join(f"{count:,} {name}" for name, count in self.token_types.items())
        facts = [
            ("model", model + " with byte fallback" * self.byte_fallback),
            ("format", self.format),
            ("files", escaped(", ".join(self.files))),
            ("vocabulary", sizes),
            ("token types", types),
            ("added tokens", f"{self.added_tokens:,}"),
            ("merges", "" if self.merges is None else f"{self.merges:,}"),
        ]
        return [fact for fact in facts if fact[1]]

    def __repr__(self) -> str:
        special = first_few(self.special_tokens, _special_line) or ["none"]
        rows = [*self.facts(), ("special tokens", special[0]), *(("", s) for s in special[1:])]
        for part in self.pipeline:
            if part.kind not in ("model", "added tokens"):
                settings = ", ".join(f"{key}={_written(v)}" for key, v in part.settings.items())
                rows.append((part.kind, f"{part.name} {settings}".strip()))
        return "\n".join(f"{label:<16}{value}" for label, value in rows)


def summary(tok: Tokenizer) -> Summary:
    arguments.tokenizer("tok", tok, Tokenizer)
    description, model = tok.spec, tok.spec.model
    types = token_types(description)
    counts = Counter(types.values())
    return Summary(
        model=name_of(model),
        byte_level=is_byte_level(description),
        byte_fallback=getattr(model, "byte_fallback", False),
        format=description.provenance.format,
        files=description.provenance.files,
        vocab_size=tok.get_vocab_size(),
        model_vocab_size=tok.get_vocab_size(with_added_tokens=False),
        added_tokens=len(tok.pipeline.added.tokens),
        highest_id=max(types, default=None),
        merges=len(model.merges) if isinstance(model, spec.Bpe) else None,
        token_types={name: counts[name] for name in TOKEN_TYPES if counts[name]},
        special_tokens=_special_tokens(tok),
        pipeline=tuple(_pipeline(tok)),
    )


def _special_tokens(tok: Tokenizer) -> tuple[SpecialToken, ...]:
    roles: dict[tuple[int, str], tuple[str, ...]] = {}
    for role, token in tok.special.items():
        roles[token] = (*roles.get(token, ()), role)
    for id, added in sorted(tok.pipeline.added.tokens.items()):
        if added.special:
            roles.setdefault((id, added.content), ())
    return tuple(SpecialToken(id, content, names) for (id, content), names in roles.items())


def _pipeline(tok: Tokenizer) -> Iterator[Component]:
    description = tok.spec
    if added := tok.pipeline.added.tokens:
        special = sum(token.special for token in added.values())
        yield Component("added tokens", "", {"special": special, "other": len(added) - special})
    yield from _components("normalizer", *tok.pipeline.normalizer_specs)
    yield from _components("pre-tokenizer", *description.pre_tokenizers)
    yield from _components("model", description.model)
    if description.truncation:
        yield Component("truncation", "", asdict(description.truncation))
    yield from _components("post-processor", *description.post_processors or ())
    if description.padding:
        yield Component("padding", "", asdict(description.padding))
    yield from _components("decoder", *description.decoders or ())


def _components(kind: str, *stages: Any) -> Iterator[Component]:
    for stage in stages:
        settings = {
            field.name: _setting(value)
            for field in fields(stage)
            if field.name not in _NEVER_SHOWN
            and ((value := getattr(stage, field.name)) or field.name not in _SHOWN_WHEN_SET)
        }
        yield Component(kind, name_of(stage), settings)


def _setting(value: object) -> Setting:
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


def _special_line(token: SpecialToken) -> str:
    return f"{token.id} {quoted(token.content)} {', '.join(token.roles)}".strip()


def _written(value: Setting) -> str:
    """Not `repr`, which would double every backslash of a regex."""
    return f'"{escaped(value)}"' if isinstance(value, str) else str(value)
