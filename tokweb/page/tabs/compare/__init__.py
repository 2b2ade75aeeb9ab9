"""The Compare tab: each tokenizer in `slots` against the first, on the page's texts and on any."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple, TypedDict

from tokweb.analysis.compare import Comparison, Entry, Group, entry_for
from tokweb.display.pieces import Piece, Speller
from tokweb.display.settings import pad_id_of
from tokweb.errors import EncodeError
from tokweb.page.batch import batch_of
from tokweb.page.excerpts import shortened
from tokweb.page.passages import passages_of
from tokweb.page.session import Session
from tokweb.page.tabs.compare.any_text import FileVerdict, file_verdict, has_two_readers
from tokweb.page.tabs.compare.drops import divide
from tokweb.pipeline.pipeline import lay_out
from tokweb.pipeline.rows import TextRun
from tokweb.tokenizer import Tokenizer

BLOCK = 100
MOST_IN_GROUP = 200

_MOST_IN_TEMPLATE = 12
_LINES_BETWEEN_REPORTS = 500

_Kind = Literal["same", "order", "template", "type ids", "padding", "ids", "vocabulary"]


class TextVerdict(TypedDict):
    """How a tokenizer differs from the first one on the page's texts."""

    kind: _Kind
    places: int
    """Where the ids differ, or with another vocabulary, where the cuts do."""
    passage: str
    """The name of the first passage that differs."""
    index: int
    """Of the first difference among that passage's own tokens."""


class ComparedTokenizer(TypedDict):
    """One tokenizer's counts, of its own tokens in all the rows."""

    tokens: int
    bytes_per_token: float
    unknowns: int
    exact: bool
    template: list[Piece | str]
    """A string names a text."""
    on_text: TextVerdict | None
    """None for the first, as is `on_any_text`."""
    on_any_text: FileVerdict | None


class ComparedTokenizers(TypedDict):
    tokenizers: list[ComparedTokenizer]
    blocks: int
    two_readers: bool
    """Whether to offer the switch between the files' ids and transformers'."""


class GroupTokens(TypedDict):
    """The first of the `count` tokens that one tokenizer has in a group."""

    pieces: list[Piece]
    count: int
    other_ids: bool
    """Whether it shares the first tokenizer's vocabulary, and yet has other ids here."""


class ShownGroup(TypedDict):
    """The text between two places at which all the tokenizers cut."""

    opens: str
    """The name of the passage, such as "line 3", if the group before it is of another."""
    at: int
    text: str
    differs: bool
    tokens: list[GroupTokens]


class _Place(NamedTuple):
    """A passage, and each tokenizer's own tokens for it."""

    line: int | None
    """Counted from 1; None outside a batch."""
    sequence: int | None
    """None while Pair is off."""
    start: int
    comparison: Comparison

    @property
    def name(self) -> str:
        """Such as "line 3, second text"; empty while the page has one passage only."""
        names = [] if self.line is None else [f"line {self.line:,}"]
        if self.sequence is not None:
            names.append("second text" if self.sequence else "first text")
        return ", ".join(names)


class _Template(NamedTuple):
    ids: list[int | str]
    """A string names a text."""
    type_ids: list[int]

    @property
    def texts(self) -> list[str]:
        return [each for each in self.ids if isinstance(each, str)]


class _Compared:
    """The tokenizers on every passage of the page."""

    def __init__(self, session: Session, slots: list[str]) -> None:
        self.tokenizers = [session.tokenizer(slot) for slot in slots]
        self.places = list(_places(session, self.tokenizers))
        self.templates = [_template(session, tok) for tok in self.tokenizers]
        self.pad_ids = [_pad_id(session, slot) for slot in slots]
        ids = {id for place in self.places for id in place.comparison.entries[0].ids}
        self.shares_vocabulary = [
            _mean_the_same(self.tokenizers[0], tok, ids) for tok in self.tokenizers
        ]
        """For each, whether its ids can be held against the first one's at all."""

    @cached_property
    def groups(self) -> list[tuple[_Place, Group]]:
        return [(place, group) for place in self.places for group in place.comparison.groups]

    @cached_property
    def differing_groups(self) -> list[tuple[_Place, Group]]:
        return [each for each in self.groups if self.differs(*each)]

    @cached_property
    def verdicts(self) -> list[TextVerdict | None]:
        return [None, *map(self._verdict, range(1, len(self.tokenizers)))]

    def differs(self, place: _Place, group: Group) -> bool:
        if all(self.shares_vocabulary):
            return not group.same_ids
        return not group.same_cuts or any(self.other_ids(place, group))

    def other_ids(self, place: _Place, group: Group) -> list[bool]:
        ids = _ids_in(place, group)
        return [
            shares and own != ids[0]
            for shares, own in zip(self.shares_vocabulary, ids, strict=True)
        ]

    def _verdict(self, number: int) -> TextVerdict:
        shares = self.shares_vocabulary[number]
        verdict = TextVerdict(kind="same", places=0, passage="", index=0)
        for place in self.places:
            entries = place.comparison.entries
            if entries[0].ids == entries[number].ids:
                continue
            both = _against_first(place.comparison, number)
            if verdict["kind"] == "same":
                kind: _Kind = "ids" if shares else "vocabulary"
                verdict = TextVerdict(
                    kind=kind, places=0, passage=place.name, index=both.index or 0
                )
            alike = (group.same_ids if shares else group.same_cuts for group in both.groups)
            verdict["places"] += sum(not same for same in alike)
        ours, theirs = self.templates[0], self.templates[number]
        beside_own_ids: dict[_Kind, bool] = {
            "order": ours.texts != theirs.texts,
            "template": ours.ids != theirs.ids,
            "padding": self.pad_ids[0] not in (None, self.pad_ids[number]),
            "type ids": ours.type_ids != theirs.type_ids,
        }
        if verdict["kind"] == "same":
            verdict["kind"] = next((kind for kind, so in beside_own_ids.items() if so), "same")
        return verdict


def verdicts(session: Session, *, slots: list[str], differing: bool = False) -> ComparedTokenizers:
    """Each tokenizer's counts and verdicts, and how many blocks `groups` has to give."""
    compared = _compared(session, slots)
    size = sum(len(place.comparison.text.encode()) for place in compared.places)

    def counted(number: int) -> ComparedTokenizer:
        entries = [place.comparison.entries[number] for place in compared.places]
        tokens, speller = (
            sum(entry.count for entry in entries),
            Speller(compared.tokenizers[number]),
        )
        template = compared.templates[number].ids[:_MOST_IN_TEMPLATE]
        return ComparedTokenizer(
            tokens=tokens,
            bytes_per_token=size / tokens if tokens else 0.0,
            unknowns=sum(entry.unknowns for entry in entries),
            exact=all(entry.exact for entry in entries),
            template=[
                id if isinstance(id, str) else speller.piece(id, "special") for id in template
            ],
            on_text=compared.verdicts[number],
            on_any_text=file_verdict(session, (slots[0], slots[number])) if number else None,
        )

    shown = len(_shown(compared, differing)) if len(slots) > 1 else 0
    return ComparedTokenizers(
        tokenizers=list(map(counted, range(len(slots)))),
        blocks=-(-shown // BLOCK),
        two_readers=len(slots) > 1 and has_two_readers(session, slots),
    )


def groups(
    session: Session, *, slots: list[str], start: int, end: int, differing: bool = False
) -> list[list[ShownGroup]]:
    """Blocks `start` to `end` of the groups; with `differing`, of those that differ."""
    compared = _compared(session, slots)
    shown, spellers = _shown(compared, differing), list(map(Speller, compared.tokenizers))

    def drawn(at: int) -> ShownGroup:
        place, group = shown[at]
        sides = zip(spellers, _ids_in(place, group), compared.other_ids(place, group), strict=True)
        return ShownGroup(
            opens="" if at and shown[at - 1][0] is place else place.name,
            at=place.start + group.span[0],
            text=shortened(place.comparison.text[slice(*group.span)], MOST_IN_GROUP),
            differs=compared.differs(place, group),
            tokens=[
                GroupTokens(
                    pieces=list(map(speller.piece, ids[:MOST_IN_GROUP])),
                    count=len(ids),
                    other_ids=other_ids,
                )
                for speller, ids, other_ids in sides
            ],
        )

    return [
        list(map(drawn, range(number * BLOCK, min(len(shown), (number + 1) * BLOCK))))
        for number in range(start, end)
    ]


def _compared(session: Session, slots: list[str]) -> _Compared:
    return session.remember("comparison", lambda: _Compared(session, slots), key=tuple(slots))


def _shown(compared: _Compared, differing: bool) -> list[tuple[_Place, Group]]:
    return compared.differing_groups if differing else compared.groups


def _places(session: Session, tokenizers: list[Tokenizer]) -> Iterator[_Place]:
    """Every passage of every row. Those that read the same share one comparison."""
    texts = passages_of(session)
    rows, is_batch, is_pair = len(texts[0].texts), session.settings.batch, len(texts) > 1
    comparisons: dict[str, Comparison] = {}
    for row, (sequence, passages) in product(range(rows), enumerate(texts)):
        passage = passages.of_row(row)
        if passage.text not in comparisons:
            entries = []
            for number, tok in enumerate(tokenizers):
                if len(comparisons) % _LINES_BETWEEN_REPORTS == 0:
                    session.progress("Comparing", (row + number / len(tokenizers)) / rows)
                entries.append(_entry("ABCD"[number], tok, passage.text))
            comparisons[passage.text] = Comparison(passage.text, tuple(entries))
        line = row + 1 if is_batch else None
        yield _Place(line, sequence if is_pair else None, passage.start, comparisons[passage.text])


def _entry(letter: str, tok: Tokenizer, text: str) -> Entry:
    try:
        return entry_for(letter, tok, text)
    except EncodeError as error:
        raise error.prefixed(f"Tokenizer {letter}") from None


def _against_first(comparison: Comparison, number: int) -> Comparison:
    """A third tokenizer would join places that are apart for these two."""
    entries = comparison.entries
    return (
        comparison
        if len(entries) == 2
        else Comparison(comparison.text, (entries[0], entries[number]))
    )


def _ids_in(place: _Place, group: Group) -> list[tuple[int, ...]]:
    entries = zip(place.comparison.entries, group.ranges, strict=True)
    return [entry.ids[start:stop] for entry, (start, stop) in entries]


def _mean_the_same(first: Tokenizer, other: Tokenizer, ids: set[int]) -> bool:
    """Whether most ids stand for the same token in both.

    A short text could hold nothing but the few ids that differ, so others are sampled too.
    """
    size = first.get_vocab_size()
    sample = ids.union(range(0, size, 1 + size // 200))
    return 2 * sum(first.id_to_token(id) == other.id_to_token(id) for id in sample) > len(sample)


def _template(session: Session, tok: Tokenizer) -> _Template:
    """What `tok` puts around the page's text or pair, and in which order it puts the texts."""
    names = ["…"] if len(session.texts) == 1 else ["first", "second"]
    row = lay_out(tok.spec, [1] * len(names), add_special_tokens=session.settings.special_tokens)
    template = _Template([], [])
    for run in row.runs:
        template.ids.extend([names[run.source]] if isinstance(run, TextRun) else run.ids)
        template.type_ids.extend([run.type_id] * run.size)
    return template


def _pad_id(session: Session, slot: str) -> int | None:
    """The id that the page's pad token has in this tokenizer, while the page pads any row."""
    if not session.settings.wants_padding:
        return None
    batch = batch_of(session)
    if batch.width <= min(batch.sizes):
        return None
    return pad_id_of(session.settings.pad_token, session.stored(slot), session.spec(slot))


REQUESTS = (verdicts, groups, divide)
