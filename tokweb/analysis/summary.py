"""What a tokenizer holds: its model, sizes, special tokens and stages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from tokweb import spec
from tokweb.formats.gguf.vocabulary import token_types
from tokweb.results import Result
from tokweb.results.words import counted, escaped, first_few, quoted, written
from tokweb.spec.components import Setting, is_byte_level, name_of, settings_of
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend

TOKEN_TYPES = ("normal", "unknown", "control", "user-defined", "unused", "byte")
"""The kinds of vocabulary entry, as GGUF names them."""


@dataclass(frozen=True, slots=True)
class Component:
    """One step of the pipeline, such as the normalizer (`kind`) NFC (`name`)."""

    kind: str
    name: str
    settings: dict[str, Setting]


@dataclass(frozen=True, slots=True)
class SpecialToken:
    """A token that is marked special, or has roles such as `eos`."""

    id: int
    content: str
    roles: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Summary(Result):
    """The result of `summary`."""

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
                settings = ", ".join(f"{key}={written(v)}" for key, v in part.settings.items())
                rows.append((part.kind, f"{part.name} {settings}".strip()))
        return "\n".join(f"{label:<16}{value}" for label, value in rows)


def summary(tok: AnyTokenizer) -> Summary:
    """What `tok` holds: its model, files, sizes, special tokens and stages.

    ```python
    summary(tok).vocab_size
    ```
    """
    tok = backend(tok)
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


def _components(kind: str, *stages: object) -> Iterator[Component]:
    return (Component(kind, name_of(stage), settings_of(stage)) for stage in stages)


def _special_line(token: SpecialToken) -> str:
    return f"{token.id} {quoted(token.content)} {', '.join(token.roles)}".strip()
