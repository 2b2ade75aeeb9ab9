"""`show`: a text's tokens as the page draws them."""

from dataclasses import dataclass
from functools import partial

from tokweb.display.pieces import Speller
from tokweb.encoding import Encoding
from tokweb.notebook import markup as m
from tokweb.notebook.chips import token_label
from tokweb.notebook.encoding import view as encoding_view
from tokweb.notebook.markup import Html
from tokweb.results.words import counted
from tokweb.tokenizer import AnyTokenizer, backend

_REPR_TOKENS = 50


@dataclass(frozen=True, slots=True, repr=False)
class TokenView:
    """An encoding that draws its tokens as readable text, not in the vocabulary's spelling."""

    encoding: Encoding
    _speller: Speller

    def __repr__(self) -> str:
        count = len(self.encoding)
        pairs = zip(self.encoding.ids[:_REPR_TOKENS], self.encoding.tokens, strict=False)
        lines = [counted(count, "token"), *(f"{id:>7}  {token!r}" for id, token in pairs)]
        if count > _REPR_TOKENS:
            lines.append(f"... and {count - _REPR_TOKENS:,} more")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return str(m.frame(encoding_view(self.encoding, partial(_readable, self._speller))))


def show(tok: AnyTokenizer, text: str, pair: str | None = None) -> TokenView:
    """The tokens and ids of `text`, drawn when it is a cell's last value."""
    tok = backend(tok)
    return TokenView(tok.encode(text, pair), Speller(tok))


def _readable(speller: Speller, token_id: int) -> Html:
    """Bytes that are only part of a character appear in hexadecimal."""
    return m.join(
        token_label(part) if isinstance(part, str) else m.quiet(f"‹{part:02X}›")
        for part in speller.piece(token_id)["parts"]
    )
