"""The texts that show a finding. Each is encoded before it is shown."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from tokweb.errors import EncodeError
from tokweb.results.words import examples, quoted
from tokweb.tokenizer import Tokenizer

_TOKENS_TO_TRY = 50


def ids_of(tok: Tokenizer, text: str) -> list[int]:
    """The text's own ids, with typed special tokens matched. There are none if it is refused."""
    with suppress(EncodeError):
        return tok.pipeline.ids(text, False)
    return []


def text_giving(tok: Tokenizer, ids: Iterable[int]) -> tuple[str, int] | None:
    """A text whose ids hold one of `ids`, and that id."""
    for id in islice(ids, _TOKENS_TO_TRY):
        added = tok.pipeline.added.tokens.get(id)
        spelled = added.content if added else tok.pipeline.decode([id], False)
        for text in (spelled, f"a {spelled.strip()}", f"a{spelled.removeprefix('##')}"):
            if id in ids_of(tok, text):
                return text, id
    return None


def named(tok: Tokenizer, id: int) -> str:
    """A token with its id, as in `'</s>' (2)`."""
    added = tok.pipeline.added.tokens.get(id)
    token = added.content if added else tok.pipeline.id_to_token(id)
    return f"{id} (no token)" if token is None else f"{quoted(token)} ({id})"


def all_named(tok: Tokenizer, ids: list[int]) -> str:
    """The first few of these tokens, and how many more there are."""
    return examples(ids, lambda id: named(tok, id))


def spelled_out(tok: Tokenizer, ids: list[int]) -> str:
    """What a text became, as in `'govern' + 'ment'`."""
    return " + ".join(quoted(tok.pipeline.id_to_token(id) or "") for id in ids)
