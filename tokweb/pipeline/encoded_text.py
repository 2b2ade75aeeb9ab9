"""One input text with its ids, and the details that are worked out when first read."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain, islice
from typing import TypeVar

from tokweb.errors import SurrogateError
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.pipeline import Pipeline
from tokweb.runtime.collector import collector_paused

Item = TypeVar("Item")
Text = str | tuple[str, ...]


class EncodedText:
    """`text` is a string, or the words of a pre-tokenized one, which are encoded one by one."""

    def __init__(
        self, pipeline: Pipeline, text: Text, ids: list[int], specials_as_text: bool
    ) -> None:
        self.text = text
        self.ids = ids
        self._pipeline = pipeline
        self._specials_as_text = specials_as_text

    @cached_property
    def tokens(self) -> list[str]:
        return self._gather(self._pipeline.tokens)

    @cached_property
    def offsets(self) -> list[Span]:
        return self._gather(self._pipeline.offsets)

    @cached_property
    def word_ids(self) -> list[int]:
        if isinstance(self.text, str):
            return self._gather(self._pipeline.word_ids)
        by_word = self._pipeline.ids_of_each(self.text, self._specials_as_text)
        return [at for at, ids in enumerate(by_word) for _ in ids]

    def _gather(self, compute: Callable[[str, bool], list[Item]]) -> list[Item]:
        if isinstance(self.text, str):
            with collector_paused():
                return compute(self.text, self._specials_as_text)
        return [item for word in self.text for item in compute(word, self._specials_as_text)]


def encode_each(pipeline: Pipeline, texts: list[Text], specials_as_text: bool) -> list[EncodedText]:
    """The texts go to the pipeline together, so that their new words reach the model together."""
    parts: list[str] = []
    for text in texts:
        parts += (text,) if isinstance(text, str) else text
    for part in parts:
        refuse_surrogates(part)
    with collector_paused():
        found = iter(pipeline.ids_of_each(parts, specials_as_text))
        encoded = []
        for text in texts:
            ids = next(found) if isinstance(text, str) else [*chain(*islice(found, len(text)))]
            encoded.append(EncodedText(pipeline, text, ids, specials_as_text))
    return encoded


def draw(pipeline: Pipeline, text: Text, specials_as_text: bool) -> EncodedText:
    """With the model's dropout. A draw cannot be made again, so every detail is kept at once."""
    parts = (text,) if isinstance(text, str) else text
    placed = []
    for at, part in enumerate(parts):
        refuse_surrogates(part)
        for token in pipeline.tokenize(part, specials_as_text, with_dropout=True):
            placed.append(token if isinstance(text, str) else token._replace(word=at))
    drawn = EncodedText(pipeline, text, [token.id for token in placed], specials_as_text)
    drawn.tokens = [token.text for token in placed]
    drawn.offsets = [token.span for token in placed]
    drawn.word_ids = [token.word for token in placed]
    return drawn


def refuse_surrogates(text: str) -> None:
    try:
        if not text.isascii():
            text.encode("utf-32-le")
    except UnicodeEncodeError as error:
        raise SurrogateError(
            f"the text has a lone surrogate, U+{ord(text[error.start]):04X}, at index "
            f"{error.start}: it is not valid Unicode, so remove or replace it"
        ) from None
