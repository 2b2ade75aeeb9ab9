"""The result of encoding a text or a pair."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar, get_args

from tokweb import spec
from tokweb.interface import arguments
from tokweb.pipeline import padding
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.encoded_text import EncodedText
from tokweb.pipeline.rows import FixedRun, Row, Shift, TextRun
from tokweb.pipeline.templates import trimmed
from tokweb.results import Result

Item = TypeVar("Item")

IGNORED_LABEL = -100
"""The label that PyTorch's cross-entropy leaves out of the loss."""

_REPR_TOKENS = 12
_NO_TOKENS = Row(())


class _StoredText(NamedTuple):
    """An `EncodedText` with every detail worked out, so that it pickles without its tokenizer."""

    text: str | tuple[str, ...]
    ids: list[int]
    tokens: list[str]
    offsets: list[Span]
    word_ids: list[int]


class Encoding(Result):
    """Token ids, and what else is known about each token.

    `ids` is ready at once; the rest is computed when first read. Each read gives a new list.
    Offsets count code points.
    """

    def __init__(
        self, sources: Sequence[EncodedText | _StoredText] = (), row: Row = _NO_TOKENS
    ) -> None:
        self._sources = sources
        self._row = row

    def __len__(self) -> int:
        return self._row.size

    def __repr__(self) -> str:
        ids = self.ids
        shown = ", ".join(map(str, ids[:_REPR_TOKENS])) + ", ..." * (len(ids) > _REPR_TOKENS)
        return f"Encoding(num_tokens={len(ids)}, ids=[{shown}])"

    def __reduce__(self) -> tuple[Any, ...]:
        sources = [
            _StoredText(s.text, s.ids, s.tokens, s.offsets, s.word_ids) for s in self._sources
        ]
        return Encoding, (sources, _stored(self._row))

    @property
    def texts(self) -> tuple[str | tuple[str, ...], ...]:
        """The inputs, two for a pair. A pre-tokenized one is a tuple of its words."""
        return tuple(source.text for source in self._sources)

    @property
    def ids(self) -> list[int]:
        """What the model gets, with the template's tokens and any padding."""
        return self._column(
            lambda run: self._sources[run.source].ids[run.start : run.stop], lambda run: run.ids
        )

    @property
    def tokens(self) -> list[str]:
        """Each token as the vocabulary spells it, such as `Ġworld` or `##ing`."""
        return self._column(self._run_tokens, lambda run: run.tokens)

    @property
    def offsets(self) -> list[Span]:
        """Each token's span in its own text; (0, 0) for template tokens and padding."""
        return list(self._offsets)

    @property
    def word_ids(self) -> list[int | None]:
        """The number of each token's word in its own text; None for the template and padding."""
        return list(self._word_ids)

    @property
    def words(self) -> list[int | None]:
        """The older name of `word_ids`."""
        return self.word_ids

    @property
    def type_ids(self) -> list[int]:
        """The template's segment number for each token: with BERT, 1 for the second text."""
        return self._column(*[lambda run: [run.type_id] * run.size] * 2)

    @property
    def attention_mask(self) -> list[int]:
        """0 for padding, and 1 for every other token."""
        return self._column(lambda run: [1] * run.size, lambda run: [int(run.attended)] * run.size)

    @property
    def special_tokens_mask(self) -> list[int]:
        """1 for template tokens and padding; 0 for the text's own, even a typed special token."""
        return self._column(lambda run: [0] * run.size, lambda run: [int(run.special)] * run.size)

    @property
    def sequence_ids(self) -> list[int | None]:
        """Which text each token is from, 0 or 1; None for the template's tokens."""
        sequences: list[int | None] = [None] * len(self)
        for sequence in range(self.n_sequences):
            start, stop = self._range(sequence)
            sequences[start:stop] = [sequence] * (stop - start)
        return sequences

    @property
    def n_sequences(self) -> int:
        """2 for a pair, and otherwise 1."""
        return len(self._row.ranges) or 1

    @property
    def is_truncated(self) -> bool:
        """Whether `overflowing` has any windows. Unlike reading that, this does not make them."""
        return self._row.overflow is not None

    @property
    def overflowing(self) -> "list[Encoding]":
        """The windows that hold what truncation cut."""
        return [Encoding(self._sources, row) for row in self._row.overflowing()]

    def pad(
        self,
        length: int,
        direction: str = "right",
        pad_id: int = 0,
        pad_type_id: int = 0,
        pad_token: str = "[PAD]",
    ) -> None:
        """Fill this encoding, and each overflowing one, up to `length`. It never shortens."""
        length = arguments.count("length", length)
        options = arguments.padding(direction, pad_id, pad_type_id, pad_token, length, None)
        self._become(*padding.pad([self._row], options))

    def truncate(self, max_length: int, stride: int = 0, direction: str = "right") -> None:
        """Cut this encoding to `max_length`, template and all. The rest becomes `overflowing`."""
        from tokweb.pipeline import rearranging

        options = spec.Truncation(
            arguments.count("max_length", max_length),
            arguments.count("stride", stride),
            direction=arguments.choice("direction", direction, get_args(spec.Side)),
        )
        self._become(rearranging.truncate(self._row, options))

    def set_sequence_id(self, sequence_id: int) -> None:
        """Count all its tokens as the text with this number, as before merging two into a pair."""
        self._become(self._row.as_sequence(arguments.count("sequence_id", sequence_id)))

    @staticmethod
    def merge(encodings: "Iterable[Encoding]", growing_offsets: bool = True) -> "Encoding":
        """A new encoding with all their tokens.

        With `growing_offsets`, each one's offsets count on from the end of the token before it.
        """
        from tokweb.pipeline import rearranging

        sources, rows = _pooled(encodings)

        def end_of(row: Row) -> int:
            return Encoding(sources, row)._offsets[-1][1] if row.size else 0

        return Encoding(sources, rearranging.merge(rows, end_of if growing_offsets else None))

    def _become(self, row: Row) -> None:
        # A new dict also drops what was cached about the old row.
        self.__dict__ = {k: v for k, v in vars(self).items() if k not in vars(Encoding)}
        self._row = row

    def token_to_sequence(self, token_index: int) -> int | None:
        """Which text a token is from, 0 or 1; None for one of the template's."""
        ranges = self._row.ranges
        if not ranges:
            return 0 if 0 <= token_index <= len(self) else None
        # Two templates in a row can make the ranges overlap. The reference then picks one at
        # random, and this picks the one that `sequence_ids` shows.
        holders = (s for s, (start, stop) in ranges.items() if start <= token_index < stop)
        return max(holders, default=None)

    def token_to_chars(self, token_index: int) -> Span | None:
        """A token's span in its own text."""
        return self._offsets[token_index] if self._is_in_text(token_index) else None

    def token_to_word(self, token_index: int) -> int | None:
        """The number of a token's word."""
        return self._word_ids[token_index] if self._is_in_text(token_index) else None

    def word_to_tokens(self, word_index: int, sequence_index: int = 0) -> Span | None:
        """The range of a word's tokens, with its end excluded."""
        tokens = self._range(sequence_index)
        if tokens not in self._tokens_by_word:
            self._tokens_by_word[tokens] = _tokens_by_word(self._word_ids, range(*tokens))
        return self._tokens_by_word[tokens].get(word_index)

    def word_to_chars(self, word_index: int, sequence_index: int = 0) -> Span | None:
        """A word's span in its own text."""
        tokens = self.word_to_tokens(word_index, sequence_index)
        return tokens and (self._offsets[tokens[0]][0], self._offsets[tokens[1] - 1][1])

    def char_to_token(self, char_pos: int, sequence_index: int = 0) -> int | None:
        """The index of the first token that covers a character; None for a dropped one."""
        tokens = self._range(sequence_index)
        if tokens not in self._token_by_char:
            self._token_by_char[tokens] = _token_by_char(self._offsets, range(*tokens))
        owners = self._token_by_char[tokens]
        return owners[char_pos] if 0 <= char_pos < len(owners) else None

    def char_to_word(self, char_pos: int, sequence_index: int = 0) -> int | None:
        """The number of the word that a character is in."""
        token = self.char_to_token(char_pos, sequence_index)
        return None if token is None else self.token_to_word(token)

    @cached_property
    def _tokens_by_word(self) -> dict[Span, dict[int, Span]]:
        """An index for each range of tokens that was asked about, so that a loop stays linear."""
        return {}

    @cached_property
    def _token_by_char(self) -> dict[Span, list[int | None]]:
        return {}

    @cached_property
    def _offsets(self) -> list[Span]:
        return self._column(
            self._run_offsets, lambda run: [(run.position, run.position)] * run.size
        )

    @cached_property
    def _word_ids(self) -> list[int | None]:
        return self._column(
            lambda run: self._sources[run.source].word_ids[run.start : run.stop],
            lambda run: [None] * run.size,
        )

    def _column(
        self,
        of_text: Callable[[TextRun], Sequence[Item]],
        of_fixed: Callable[[FixedRun], Sequence[Item]],
    ) -> list[Item]:
        column: list[Item] = []
        for run in self._row.runs:
            column += of_text(run) if isinstance(run, TextRun) else of_fixed(run)
        return column

    def _run_tokens(self, run: TextRun) -> list[str]:
        return self._sources[run.source].tokens[run.start : run.stop]

    def _run_offsets(self, run: TextRun) -> list[Span]:
        offsets = self._sources[run.source].offsets[run.start : run.stop]
        for trim in run.trims:
            if isinstance(trim, Shift):
                offsets = [(start + trim.distance, end + trim.distance) for start, end in offsets]
            else:
                offsets = trimmed(offsets, self._run_tokens(run), trim)
        return offsets

    def _range(self, sequence: int) -> Span:
        return self._row.ranges.get(sequence, (0, len(self)))

    def _is_in_text(self, token_index: int) -> bool:
        return token_index < len(self) and self.token_to_sequence(token_index) is not None


def post_processed(
    description: spec.Spec, encoding: Encoding, pair: Encoding | None, add_special_tokens: bool
) -> Encoding:
    """A new encoding of one or two, with the spec's truncation, template and padding."""
    from tokweb.pipeline import rearranging

    sources, rows = _pooled([encoding] if pair is None else [encoding, pair])
    return Encoding(sources, rearranging.lay_out_again(description, rows, add_special_tokens))


def _pooled(encodings: Iterable[Encoding]) -> tuple[list[EncodedText | _StoredText], list[Row]]:
    """The texts of all the encodings in one list, and their rows, which now point into it."""
    from tokweb.pipeline import rearranging

    sources: list[EncodedText | _StoredText] = []
    rows = []
    for encoding in encodings:
        if not isinstance(encoding, Encoding):
            raise TypeError(f"expected an Encoding from tokweb, not {type(encoding).__name__}")
        rows.append(rearranging.renumbered(encoding._row, len(sources)))
        sources += encoding._sources
    return sources, rows


def _tokens_by_word(word_ids: list[int | None], tokens: range) -> dict[int, Span]:
    found: dict[int, Span] = {}
    latest = -1
    for at in tokens:
        # The reference stops looking for a word once it has seen a later one.
        if (word := word_ids[at]) is not None and word >= latest:
            found[word] = (found[word][0] if word == latest else at, at + 1)
            latest = word
    return found


def _token_by_char(offsets: list[Span], tokens: range) -> list[int | None]:
    first_with_span = {offsets[at]: at for at in reversed(tokens)}
    owners: list[int | None] = [None] * max((end for _, end in first_with_span), default=0)
    # Earlier tokens are written last, so they win a character that several cover.
    for (start, end), at in sorted(first_with_span.items(), key=itemgetter(1), reverse=True):
        owners[start:end] = [at] * (end - start)
    return owners


def _stored(row: Row) -> Row:
    windows = [_stored(window) for window in row.overflowing()]
    return Row(row.runs, dict(row.ranges), windows.copy if windows else None)
