"""The tokenizer that a question is about."""

from tokweb.interface import arguments
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend


def subject(tok: AnyTokenizer, name: str = "tok") -> Tokenizer:
    """`tok` itself, or the `Tokenizer` inside an `AutoTokenizer`. An error calls it `name`."""
    try:
        return backend(tok)
    except TypeError:
        arguments.tokenizer(name, tok, Tokenizer)
        raise
