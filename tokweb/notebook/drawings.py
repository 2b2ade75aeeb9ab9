"""The pictures of the notebook "Build a tokenizer"."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from tokweb.errors import SettingError
from tokweb.notebook import markup as m
from tokweb.notebook.chips import token_label
from tokweb.notebook.markup import Content, Html
from tokweb.pipeline.models.bpe import Bpe
from tokweb.tokenizer import AnyTokenizer, backend

MAX_MERGES = 40
MAX_TEXT = 200
_LONGEST_BAR_IN_EM = 14


@dataclass(frozen=True, slots=True, repr=False)
class Drawing:
    """A picture in a notebook, and lines of text anywhere else."""

    html: Html
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return str(m.frame(self.html))


def draw_merges(tok: AnyTokenizer, text: str) -> Drawing:
    """A short text as characters, and again after each merge that changes it."""
    pipeline = backend(tok).pipeline
    model = pipeline.model
    if not isinstance(model, Bpe):
        raise SettingError("only a BPE model has merges to draw: try tokweb.explain")
    if len(text) > MAX_TEXT:
        raise SettingError(f"draw_merges has room for {MAX_TEXT} characters: pass a shorter text")

    # Each token is kept under its word's number and its position in that word.
    tokens: dict[tuple[int, int], str] = {}
    steps_of_words = []
    words = [word for segment in pipeline.segments(text, False) for word in segment.words()]
    for number, (added_id, word, _) in enumerate(words):
        if added_id is not None:
            tokens[number, 0] = word
            continue
        start, steps = model.trace(word)
        tokens |= {(number, at): token.text for at, token in enumerate(start)}
        steps_of_words.append([(s.rank, (number, s.left), (number, s.right)) for s in steps])

    rows: list[list[Content]] = [["", m.quiet("no merge yet"), *_sentence(tokens, set())]]
    lines = [" ".join(tokens.values())]
    for rank, group in groupby(heapq.merge(*steps_of_words), key=lambda step: step[0]):
        made = set()
        for _, left, right in group:
            parts = tokens[left], tokens.pop(right)
            tokens[left] = model.tokens_by_id[model.spec.merges.results[rank]]
            made.add(left)
        pair = [m.snippet(parts[0]), m.quiet(" + "), m.snippet(parts[1])]
        rows.append([f"{rank + 1:,}", _unbroken(pair), *_sentence(tokens, made)])
        lines.append(f"{' '.join(tokens.values())}    (merge {rank + 1}: {' + '.join(parts)})")
    table = m.table(["Merge", "Pair", "The text", "Tokens"], rows[: MAX_MERGES + 1])
    return Drawing(
        m.join([table, m.cut_note(MAX_MERGES, len(rows) - 1, "merge")]), "\n".join(lines)
    )


def _sentence(tokens: Mapping[tuple[int, int], str], made: set[tuple[int, int]]) -> list[Content]:
    """The tokens, with those just `made` picked out; then how many there are."""
    shape = f"{m.MONO}display:inline-block;border-radius:3px;padding:0 2px;margin:1px 2px 1px 0;"
    new, old = m.tint(m.hue(1), 0.55) + "font-weight:600", m.tint(m.hue(0), 0.18)
    chips = [
        m.tag("span", shape + (new if place in made else old), token_label(token))
        for place, token in tokens.items()
    ]
    return [chips, str(len(tokens))]


def draw_bars(heading: str, columns: Mapping[str, Mapping[object, int]]) -> Drawing:
    """A column of bars for each `{label: number}` in `columns`, all to one scale.

    `heading` says what the labels are.
    """
    labels = list(dict.fromkeys(label for column in columns.values() for label in column))
    largest = max([1, *(number for column in columns.values() for number in column.values())])

    def bar(number: int, colour: str) -> Html:
        size = f"width:{_LONGEST_BAR_IN_EM * number / largest:.2f}em;height:1em;"
        shape = "display:inline-block;vertical-align:middle;border-radius:2px;margin-right:6px"
        return _unbroken([m.tag("span", m.tint(colour, 0.75) + size + shape), f"{number:,}"])

    rows = [
        [
            str(label),
            *(
                bar(column[label], m.hue(at)) if label in column else ""
                for at, column in enumerate(columns.values())
            ),
        ]
        for label in labels
    ]
    lines = [
        f"{name}: {', '.join(f'{label} → {number:,}' for label, number in column.items())}"
        for name, column in columns.items()
    ]
    return Drawing(m.table([heading, *columns], rows), "\n".join(lines))


def _unbroken(content: Content) -> Html:
    return m.tag("span", "white-space:nowrap", content)
