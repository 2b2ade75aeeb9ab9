"""The Explain tab: one part of the text through every stage, and one token in detail."""

import re
from typing import NotRequired, TypedDict

from tokweb.analysis.explain import Explanation, StageOutput, Word, WordToken, explain_span
from tokweb.analysis.explain.derivation import Match, PathStep
from tokweb.analysis.twins import twin
from tokweb.display.pieces import Kind, Piece, Speller
from tokweb.page.batch import batch_of, line_at
from tokweb.page.excerpts import shortened
from tokweb.page.passages import Passage
from tokweb.page.session import Session
from tokweb.page.tabs.shared import as_on_screen, vocabulary_of
from tokweb.tokenizer import bare

PART = 240
MOST_PIECES = 1500
WIDEST_TREE = 128

_LOOKAHEAD = 40
_LONGEST_PIECE = 2000
_LONGEST_LABEL = 80
_NEIGHBOURS = 12
_WORD_END = re.compile(r"\S(?=\s)")


class ShownStage(TypedDict):
    """The text as one stage leaves it: the first of its `count` pieces."""

    kind: str
    name: str
    changed: bool
    pieces: list[str]
    ids: list[int | None]
    kinds: list[Kind]
    count: int


class ExplainedPart(TypedDict):
    """Number `part` of the `parts` of a row's text, which covers `span` of it."""

    part: int
    parts: int
    span: tuple[int, int]
    row: int
    rows: int
    stages: list[ShownStage]
    selected: int | None
    """The token at the position that was asked for."""


class TokenFacts(TypedDict):
    piece: Piece
    type: str
    roles: list[str]
    bytes: str
    code_points: str
    stray_bytes: int


class MergeBox(TypedDict):
    """A symbol or a merge: its columns, and its rows down to the merge that uses it."""

    text: str
    columns: tuple[int, int]
    rows: tuple[int, int]
    order: NotRequired[int]
    rank: NotRequired[int]
    score: NotRequired[float | None]


class TokenOrigin(TypedDict):
    """How the model came to a token. `method` says which of `tree`, `matches` and `path` tells."""

    facts: TokenFacts
    source: str
    word: str
    method: str
    tree: list[MergeBox] | None
    matches: list[Match]
    path: list[PathStep]
    chosen: tuple[int, int]
    """The steps in `matches` or `path` that gave this token."""
    all_steps: int
    total: float
    """The score of the whole path."""


def stages(
    session: Session,
    *,
    row: int = 0,
    sequence: int = 0,
    part: int = 0,
    at: int | None = None,
    id: int | None = None,
) -> ExplainedPart:
    """Part number `part` of a row's text, or the part where token `id` is `at` in the text box."""
    batch, passage = batch_of(session), _passage(session, row, sequence)
    text, count = passage.text, _part_count(passage.text)
    part = min(part, count - 1)
    if at is not None:
        at -= passage.start
        part = max(0, min(at // PART, count - 1))
        part -= part > 0 and at < _edge(text, part)
    explanation, speller = _explanation(session, text, part), Speller(session.tokenizer())
    tokens = [token for word in explanation.words for token in word.tokens][:MOST_PIECES]
    return ExplainedPart(
        part=part,
        parts=count,
        span=(_edge(text, part), _edge(text, part + 1)),
        row=batch.nearest(row),
        rows=len(batch),
        stages=[_stage(stage, speller) for stage in explanation.stages],
        selected=None if at is None else _token_at(tokens, at, id),
    )


def origin(
    session: Session, *, index: int, row: int = 0, sequence: int = 0, part: int = 0
) -> TokenOrigin | None:
    """Of token number `index` of a part."""
    text = _passage(session, row, sequence).text
    words = _explanation(session, text, part).words
    pairs = [(word, token) for word in words for token in word.tokens]
    if index >= len(pairs):
        return None
    word, chosen = pairs[index]
    first, stop = chosen.steps
    shown = slice(max(first - _NEIGHBOURS, 0), min(stop, first + WIDEST_TREE) + _NEIGHBOURS)
    return TokenOrigin(
        facts=facts(session, id=chosen.id),
        source=shortened(text[slice(*chosen.span)], _LONGEST_LABEL),
        word=shortened(word.text, _LONGEST_LABEL),
        method=word.method,
        tree=_tree(word, chosen) if word.method == "merges" else None,
        matches=list(word.matches[shown]),
        path=list(word.path[shown]),
        chosen=(first - shown.start, stop - shown.start),
        all_steps=len(word.matches or word.path),
        total=sum(step.score for step in word.path),
    )


def facts(session: Session, *, id: int) -> TokenFacts:
    """What a token is, whether or not the text gave it."""
    vocabulary, tok = vocabulary_of(session), session.tokenizer()
    data = vocabulary.token_bytes(id) if id in vocabulary.types else b""
    text = data.decode(errors="surrogateescape")
    whole = [ord(char) for char in text if not "\udc80" <= char <= "\udcff"]
    return TokenFacts(
        piece=Speller(tok).piece(id),
        type=vocabulary.types.get(id, "not in the vocabulary"),
        roles=[role for role, special in tok.special.items() if special.id == id],
        bytes=shortened(data.hex(" ").upper(), 3 * _LONGEST_LABEL),
        code_points=shortened(" ".join(f"U+{code:04X}" for code in whole), 7 * _LONGEST_LABEL),
        stray_bytes=len(text) - len(whole),
    )


def _token_at(tokens: list[WordToken], at: int, id: int | None) -> int | None:
    """Several tokens can share a character, and the page's offsets may be trimmed of spaces."""
    near = [n for n, token in enumerate(tokens) if token.span[0] <= at <= token.span[1]]
    return min(near, key=lambda n: (tokens[n].id != id, tokens[n].span[1] == at), default=None)


def _passage(session: Session, row: int, sequence: int) -> Passage:
    passages = line_at(session, row).passages
    return passages[min(sequence, len(passages) - 1)]


def _explanation(session: Session, text: str, part: int) -> Explanation:
    def compute() -> Explanation:
        tok = as_on_screen(session)
        # These stages would depend on the other texts too, and one text cannot show that.
        if len(session.texts) > 1:
            tok = twin(bare(tok), post_processors=None)
        elif session.settings.batch:
            tok = twin(tok, padding=None)
        span = _edge(text, part), _edge(text, part + 1)
        return explain_span(tok, text, span, lambda done: session.progress("Explaining", done))

    return session.remember("explanation", compute, key=(text, part))


def _part_count(text: str) -> int:
    """The last part takes in a short remainder."""
    return max(1, -(-(len(text) - _LOOKAHEAD) // PART))


def _edge(text: str, part: int) -> int:
    """Parts meet at the end of a word, where there is one nearby."""
    if not 0 < part < _part_count(text):
        return len(text) if part else 0
    found = _WORD_END.search(text, part * PART, part * PART + _LOOKAHEAD)
    return found.end() if found else part * PART


def _stage(stage: StageOutput, speller: Speller) -> ShownStage:
    ids = list(stage.ids[:MOST_PIECES])
    return ShownStage(
        kind=stage.kind,
        name=stage.name,
        changed=stage.changed,
        pieces=[shortened(piece, _LONGEST_PIECE) for piece in stage.pieces[:MOST_PIECES]],
        ids=ids,
        kinds=["text" if id is None else speller.piece(id)["kind"] for id in ids],
        count=len(stage.pieces),
    )


def _tree(word: Word, chosen: WordToken) -> list[MergeBox] | None:
    first, stop = chosen.steps
    if stop - first > WIDEST_TREE:
        return None
    boxes = [
        MergeBox(text=symbol, columns=(at, at + 1), rows=(0, 1))
        for at, symbol in enumerate(word.symbols[first:stop])
    ]
    # The boxes that no merge has used yet, by their first column.
    open_at = dict(enumerate(boxes))
    merges = (merge for merge in word.merges if first <= merge.start < stop)
    for order, merge in enumerate(merges, 1):
        left = open_at[merge.start - first]
        right = open_at.pop(left["columns"][1])
        row = max(left["rows"][1], right["rows"][1])
        for used in (left, right):
            used["rows"] = used["rows"][0], row
        open_at[merge.start - first] = MergeBox(
            text=merge.result,
            columns=(merge.start - first, merge.end - first),
            rows=(row, row + 1),
            order=order,
            rank=merge.rank,
            score=merge.score,
        )
        boxes.append(open_at[merge.start - first])
    return boxes


REQUESTS = (stages, origin, facts)
