"""What several tabs need from the session."""

from tokweb.analysis.twins import twin
from tokweb.analysis.vocabulary import VocabularyIndex
from tokweb.page.batch import batch_of
from tokweb.page.session import MAIN, Session
from tokweb.tokenizer import Tokenizer


def vocabulary_of(session: Session) -> VocabularyIndex:
    return session.remember_about((MAIN,), "vocabulary", lambda: VocabularyIndex(session.stored()))


def as_on_screen(session: Session) -> Tokenizer:
    """The main tokenizer, such that a plain `encode` of a row gives the ids on screen."""
    tok = batch_of(session).tokenizer
    return tok if session.settings.special_tokens else twin(tok, post_processors=None)
