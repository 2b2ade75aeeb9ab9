"""How a text becomes ids, and ids become text.

`Pipeline` takes a text through added tokens, normalizers, pre-tokenizers and the model.
`lay_out` then truncates those tokens, puts the template around them, and pads.
docs/how-it-works.md follows one sentence through this file.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokweb import spec
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.added_tokens import AddedVocabulary
from tokweb.pipeline.alignment import Span, span_between
from tokweb.pipeline.models.base import Model, ModelToken
from tokweb.pipeline.normalizers import Chain
from tokweb.pipeline.padding import pad
from tokweb.pipeline.reference_faults import guarded, warn_of_ambiguous_tokens
from tokweb.pipeline.rows import Row
from tokweb.pipeline.stages import (
    PLAIN,
    FindAdded,
    Normalize,
    PreTokenize,
    Segment,
    TextStage,
    Toolkit,
)
from tokweb.pipeline.templates import added_count, post_process
from tokweb.pipeline.truncation import truncate


class PlacedToken(NamedTuple):
    """A token, the span of the input that it came from, and the number of its word."""

    id: int
    text: str
    span: Span
    word: int


class Pipeline:
    """The stages of a spec. It never changes, so a result can go back to it later for details.

    With `specials_as_text`, a special token typed in the text is cut up like any other text.
    """

    def __init__(
        self,
        description: spec.Spec,
        model: Model,
        added: AddedVocabulary | None = None,
        toolkit: Toolkit = PLAIN,
    ) -> None:
        """`added` is for a caller that has registered the spec's added tokens already."""
        self.model = model
        own_step = (spec.Lowercase(),) if description.lowercase else ()
        self.normalizer_specs = own_step + description.normalizers
        self.normalizer = Chain(guarded(self.normalizer_specs, description, toolkit.normalizer))
        self.added = added or AddedVocabulary(
            description.added_tokens,
            model,
            self.normalizer.normalize if description.normalize_added_tokens else str,
        )
        if added is None:
            warn_of_ambiguous_tokens(self.added)

        def find_added(normalized: bool) -> FindAdded:
            return FindAdded(toolkit.matcher(self.added, normalized, description.rstrip_consumes))

        self.stages: list[TextStage] = [
            find_added(normalized=False),
            *map(Normalize, self.normalizer_specs, self.normalizer.steps),
            find_added(normalized=True),
            *(PreTokenize(stage, toolkit.steps(stage)) for stage in description.pre_tokenizers),
        ]

        self.decoder_specs = description.decoders
        self.decoders = [toolkit.decoder(stage) for stage in description.decoders or ()]
        first = description.decoders[0] if description.decoders else None
        self._spells_added = (
            isinstance(first, spec.ByteLevelDecoder) and first.added_tokens_as_written
        )
        self._skips_altered_special = description.skips_altered_special

    def trace(self, text: str, specials_as_text: bool) -> Iterator[tuple[TextStage, list[Segment]]]:
        """Each stage before the model, with the text as that stage leaves it."""
        segments = [Segment.whole(text)]
        for stage in self.stages:
            segments = list(stage.apply(segments, specials_as_text))
            yield stage, segments

    def segments(self, text: str, specials_as_text: bool) -> list[Segment]:
        """Where the trace ends: the added tokens, and the words that the model is given."""
        *_, (_, segments) = self.trace(text, specials_as_text)
        return segments

    def tokenize(
        self, text: str, specials_as_text: bool, *, with_dropout: bool = False
    ) -> Iterator[PlacedToken]:
        cut = self.model.draw if with_dropout else self.model.tokenize
        words = (word for part in self.segments(text, specials_as_text) for word in part.words())
        for number, (id, word, origins) in enumerate(words):
            tokens = cut(word) if id is None else [ModelToken(id, word, 0, len(word))]
            for token in tokens:
                span = span_between(origins[token.start], origins[token.end - 1])
                yield PlacedToken(token.id, token.text, span, number)

    def ids(self, text: str, specials_as_text: bool) -> list[int]:
        return self.ids_of_each([text], specials_as_text)[0]

    # `fast/pipeline.py` replaces the next five, to do only the work that each one needs.

    def words(self, text: str, specials_as_text: bool) -> list[str]:
        """The words that the model is given, with the added tokens among them."""
        return [word for part in self.segments(text, specials_as_text) for word in part.pieces]

    def ids_of_each(self, texts: Sequence[str], specials_as_text: bool) -> list[list[int]]:
        return [[token.id for token in self.tokenize(text, specials_as_text)] for text in texts]

    def tokens(self, text: str, specials_as_text: bool) -> list[str]:
        return [token.text for token in self.tokenize(text, specials_as_text)]

    def offsets(self, text: str, specials_as_text: bool) -> list[Span]:
        return [token.span for token in self.tokenize(text, specials_as_text)]

    def word_ids(self, text: str, specials_as_text: bool) -> list[int]:
        return [token.word for token in self.tokenize(text, specials_as_text)]

    def decode(self, ids: Sequence[int], skip_special: bool) -> str:
        tokens = self.decoder_input(ids, skip_special)
        for decoder in self.decoders:
            tokens = decoder(tokens)
        return (" " if self.decoder_specs is None else "").join(tokens)

    def decoder_input(self, ids: Sequence[int], skip_special: bool) -> list[str]:
        """The token strings that the first decoder sees. Unknown ids are left out."""
        tokens = (self.token_to_decode(id, skip_special) for id in ids)
        return [token for token in tokens if token is not None]

    def token_to_decode(self, id: int, skip_special: bool) -> str | None:
        token = self.id_to_token(id)
        if token is None or (skip_special and self._is_special(id, token)):
            return None
        # Spelled as bytes, an added token comes out of a byte-level decoder as it was written.
        is_spelled = self._spells_added and id in self.added.tokens
        return byte_alphabet.spell(token) if is_spelled else token

    def id_to_token(self, id: int) -> str | None:
        return self.added.token_of(id)

    def _is_special(self, id: int, token: str) -> bool:
        # `tokenizers` goes by the spelling, so it misses a special token that a normalizer altered.
        if token in self.added.special:
            return True
        added = self.added.tokens.get(id)
        return self._skips_altered_special and added is not None and added.special


def lay_out(description: spec.Spec, sizes: list[int], add_special_tokens: bool) -> Row:
    """Arrange one text or a pair, which have `sizes` tokens, into the row that a model gets."""
    reserved = reserved_tokens(description, len(sizes), add_special_tokens)
    texts = truncate(sizes, description.truncation, reserved)
    row = post_process(texts, description.post_processors, add_special_tokens)
    return pad([row], description.padding)[0]


def reserved_tokens(description: spec.Spec, text_count: int, add_special_tokens: bool) -> int:
    """How much of truncation's `max_length` goes to the template."""
    if not (add_special_tokens and description.truncation):
        return 0
    reserved = added_count(description.post_processors, is_pair=text_count == 2)
    if description.truncates_below_template:
        return min(reserved, description.truncation.max_length)
    return reserved
