"""Loading files into a slot, and what the page says about them."""

import warnings
from typing import Generic, TypedDict, TypeVar

from tokweb import loading
from tokweb.display.settings import Settings, stored_settings
from tokweb.errors import worded
from tokweb.formats.foreign_config import why_foreign
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.page.session import MAIN, Session
from tokweb.spec import Bpe, ScoredBpe, Spec
from tokweb.spec.components import is_byte_level
from tokweb.tokenizer import Tokenizer, backend, bare

_PAD_CANDIDATES = 50

T = TypeVar("T")


class Partial(dict[str, object], Generic[T]):
    """Some of the fields of the dataclass `T`, by name."""


class TokenizerInfo(TypedDict):
    model: str
    vocab_size: int
    format: str
    files: list[str]
    warnings: list[str]
    settings: Partial[Settings]
    """Those that the files bring with them."""
    stores_padding: bool
    stores_truncation: bool
    pad_candidates: list[str]
    lacks_lowercasing: bool
    misfits: list[str]
    """The tokens that the config names and the vocabulary lacks."""
    foreign_config: str | None
    """Why the config as a whole seems to be another tokenizer's, if it does."""


def load(session: Session, *, slot: str = MAIN, split: str | None = None) -> TokenizerInfo:
    """Read the files that came with the request.

    The slot is emptied first, so that two large tokenizers never share the heap. After a failure
    the page loads the previous files again.
    """
    session.drop(slot)
    with warnings.catch_warnings(record=True, action="always") as caught:
        tokenizer = backend(loading.load(session.files, split=split))
    session.put(slot, tokenizer)
    spec = tokenizer.spec
    return TokenizerInfo(
        model=_model_name(spec),
        vocab_size=tokenizer.get_vocab_size(),
        format=spec.provenance.format,
        files=list(spec.provenance.files),
        warnings=list(dict.fromkeys(worded(each.message, ON_THE_PAGE) for each in caught or ())),
        settings=Partial(stored_settings(tokenizer), reader="file"),
        stores_padding=spec.padding is not None,
        stores_truncation=spec.truncation is not None,
        pad_candidates=_pad_candidates(tokenizer),
        lacks_lowercasing=_lacks_lowercasing(session.stored(slot, "file")),
        misfits=sorted({t for t in spec.roles.values() if tokenizer.token_to_id(t) is None}),
        foreign_config=why_foreign(spec),
    )


def unload(session: Session, *, slot: str) -> None:
    session.drop(slot)


def _model_name(spec: Spec) -> str:
    if not isinstance(spec.model, Bpe | ScoredBpe):
        return type(spec.model).__name__
    if is_byte_level(spec):
        return "Byte-level BPE"
    return "BPE with byte fallback" if spec.model.byte_fallback else "BPE"


def _pad_candidates(tokenizer: Tokenizer) -> list[str]:
    """Tokens that people pad with, likeliest first."""
    special = tokenizer.special
    by_role = [special[role].content for role in ("pad", "eos", "unk") if role in special]
    others = [added.content for added in tokenizer.spec.added_tokens if added.special]
    return list(dict.fromkeys(by_role + others))[:_PAD_CANDIDATES]


def _lacks_lowercasing(tokenizer: Tokenizer) -> bool:
    """Whether the config asks for lowercasing that the pipeline does not do."""
    spec = tokenizer.spec
    if spec.provenance.config.get("do_lower_case") is not True or why_foreign(spec):
        return False
    encode = bare(tokenizer).encode
    return encode("The Cat").ids != encode("the cat").ids


REQUESTS = (load, unload)
