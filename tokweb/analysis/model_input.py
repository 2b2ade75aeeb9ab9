"""What the stages before the model make of a text."""

from collections.abc import Iterator

from tokweb.tokenizer import Tokenizer


def model_input(tok: Tokenizer, text: str) -> Iterator[str | int]:
    """In order, each word that the model is given and the id of each added token."""
    for segment in tok.pipeline.segments(text, tok.encode_special_tokens):
        for id, word, _ in segment.words():
            yield word if id is None else id
