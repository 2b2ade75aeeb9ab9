"""What several tabs need from the session."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from tokweb.analysis.twins import twin
from tokweb.analysis.vocabulary import Vocabulary
from tokweb.page.session import Session
from tokweb.pipeline.pipeline import Pipeline
from tokweb.tokenizer import Tokenizer

T = TypeVar("T")

# The session forgets on every keystroke; these must last as long as their tokenizer.
_VOCABULARIES: WeakKeyDictionary[Pipeline, Vocabulary] = WeakKeyDictionary()


def vocabulary_of(session: Session) -> Vocabulary:
    tok = session.stored()
    if tok.pipeline not in _VOCABULARIES:
        _VOCABULARIES[tok.pipeline] = Vocabulary(tok)
    return _VOCABULARIES[tok.pipeline]


def latest(session: Session, name: str, key: Hashable, compute: Callable[[], T]) -> T:
    """Like `Session.remember`, but a new `key` replaces what was kept under `name`."""
    kept: dict[Hashable, Any] = session.remember(name, dict)
    if key not in kept:
        kept.clear()
        kept[key] = compute()
    value: T = kept[key]
    return value


def as_on_screen(session: Session) -> Tokenizer:
    """The main tokenizer, such that a plain `encode` follows the page's settings."""
    tok = session.configured()
    return tok if session.settings.special_tokens else twin(tok, post_processors=None)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
