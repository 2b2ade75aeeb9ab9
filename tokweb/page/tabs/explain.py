"""The Explain tab: one part of the text through every stage, and one token in detail."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from tokweb.analysis.explain import Explanation, Stage, Token, Word, explain_span
from tokweb.analysis.explain.derivation import Match, PathStep
from tokweb.analysis.twins import twin
from tokweb.display.pieces import Speller
from tokweb.page.result import Passage, row_at, rows
from tokweb.page.session import Arguments, Session
from tokweb.page.tabs.shared import as_on_screen, latest, shortened, vocabulary_of

PART = 240
MOST_PIECES = 1500
WIDEST_TREE = 128

_LOOKAHEAD = 40
_LONGEST_PIECE = 2000
_LONGEST_LABEL = 80
_NEIGHBOURS = 12
_WORD_END = re.compile(r"\S(?=\s)")


def stages(session: Session, args: Arguments) -> dict[str, Any]:
    """Part number `part` of a row's text, or the part that holds position `at` of the text box."""
    passage = _passage(session, args)
    text, count = passage.text, _part_count(passage.text)
    part, at = min(args.get("part", 0), count - 1), args.get("at")
    if at is not None:
        at -= passage.start
        part = max(0, min(at // PART, count - 1))
        part -= part > 0 and at < _edge(text, part)
    explanation, speller = _explanation(session, {**args, "part": part}), Speller(session.bare())
    tokens = [token for word in explanation.words for token in word.tokens][:MOST_PIECES]
    return {
        "part": part,
        "parts": count,
        "span": [_edge(text, part), _edge(text, part + 1)],
        "row": min(args.get("row", 0), len(rows(session)) - 1),
        "rows": len(rows(session)),
        "stages": [_stage(stage, speller) for stage in explanation.stages],
        "selected": None if at is None else _token_at(tokens, at, args.get("id")),
    }


def token(session: Session, args: Arguments) -> dict[str, Any] | None:
    """Token number `index` of a part; or, for one that the text did not give, just `id`."""
    if "index" not in args:
        return _facts(session, args["id"])
    pairs = [(word, token) for word in _explanation(session, args).words for token in word.tokens]
    if args["index"] >= len(pairs):
        return None
    word, chosen = pairs[args["index"]]
    first, stop = chosen.steps
    shown = slice(max(first - _NEIGHBOURS, 0), min(stop, first + WIDEST_TREE) + _NEIGHBOURS)
    every: Sequence[Match | PathStep] = word.matches or word.path
    steps = [
        {**asdict(step), "chosen": first <= at < stop}
        for at, step in enumerate(every[shown], shown.start)
    ]
    return {
        **_facts(session, chosen.id),
        "source": shortened(_passage(session, args).text[slice(*chosen.span)], _LONGEST_LABEL),
        "word": shortened(word.text, _LONGEST_LABEL),
        "method": word.method,
        "tree": _tree(word, chosen) if word.method == "merges" else None,
        "steps": steps,
        "all_steps": len(every),
        "total": sum(step.score for step in word.path),
    }


def _token_at(tokens: list[Token], at: int, id: int | None) -> int | None:
    """Several tokens can share a character, and the page's offsets may be trimmed of spaces."""
    near = [n for n, token in enumerate(tokens) if token.span[0] <= at <= token.span[1]]
    return min(near, key=lambda n: (tokens[n].id != id, tokens[n].span[1] == at), default=None)


def _passage(session: Session, args: Arguments) -> Passage:
    passages = row_at(session, args).passages
    passage: Passage = passages[min(args.get("sequence", 0), len(passages) - 1)]
    return passage


def _explanation(session: Session, args: Arguments) -> Explanation:
    text, part = _passage(session, args).text, args.get("part", 0)

    def compute() -> Explanation:
        tok = as_on_screen(session)
        # These stages would depend on the other texts too, and one text cannot show that.
        if session.pair is not None:
            tok = twin(tok, post_processors=None, truncation=None, padding=None)
        elif session.settings.batch:
            tok = twin(tok, padding=None)
        span = _edge(text, part), _edge(text, part + 1)
        return explain_span(tok, text, span, lambda done: session.progress("Explaining", done))

    return latest(session, "explanation", (text, part), compute)


def _part_count(text: str) -> int:
    """The last part takes in a short remainder."""
    return max(1, -(-(len(text) - _LOOKAHEAD) // PART))


def _edge(text: str, part: int) -> int:
    """Parts meet at the end of a word, where there is one nearby."""
    if not 0 < part < _part_count(text):
        return len(text) if part else 0
    found = _WORD_END.search(text, part * PART, part * PART + _LOOKAHEAD)
    return found.end() if found else part * PART


def _stage(stage: Stage, speller: Speller) -> dict[str, Any]:
    ids = stage.ids[:MOST_PIECES]
    pieces = [shortened(piece, _LONGEST_PIECE) for piece in stage.pieces[:MOST_PIECES]]
    return {
        "kind": stage.kind,
        "name": stage.name,
        "changed": stage.changed,
        "pieces": pieces,
        "ids": ids,
        "kinds": ["text" if id is None else speller.piece(id)["kind"] for id in ids],
        "count": len(stage.pieces),
    }


def _facts(session: Session, id: int) -> dict[str, Any]:
    vocabulary, tok = vocabulary_of(session), session.bare()
    data = vocabulary.token_bytes(id) if id in vocabulary.types else b""
    text = data.decode(errors="surrogateescape")
    whole = [ord(char) for char in text if not "\udc80" <= char <= "\udcff"]
    return {
        "piece": Speller(tok).piece(id),
        "type": vocabulary.types.get(id, "not in the vocabulary"),
        "roles": [role for role, special in tok.special.items() if special.id == id],
        "bytes": shortened(data.hex(" ").upper(), 3 * _LONGEST_LABEL),
        "code_points": shortened(" ".join(f"U+{code:04X}" for code in whole), 7 * _LONGEST_LABEL),
        "stray_bytes": len(text) - len(whole),
    }


def _tree(word: Word, chosen: Token) -> list[dict[str, Any]] | None:
    """A box for each symbol and merge: its columns, and its rows down to the merge that uses it."""
    first, stop = chosen.steps
    if stop - first > WIDEST_TREE:
        return None
    boxes: list[dict[str, Any]] = [
        {"text": symbol, "columns": [at, at + 1], "rows": [0, 1]}
        for at, symbol in enumerate(word.symbols[first:stop])
    ]
    open_at = dict(enumerate(boxes))
    merges = (merge for merge in word.merges if first <= merge.start < stop)
    for order, merge in enumerate(merges, 1):
        left = open_at[merge.start - first]
        right = open_at.pop(left["columns"][1])
        row = left["rows"][1] = right["rows"][1] = max(left["rows"][1], right["rows"][1])
        box = {"text": merge.result, "columns": [merge.start - first, merge.end - first]}
        boxes.append(
            box | {"rows": [row, row + 1], "order": order, "rank": merge.rank, "score": merge.score}
        )
        open_at[merge.start - first] = boxes[-1]
    return boxes
