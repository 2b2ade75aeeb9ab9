"""The view of `explain`: the text after each stage, and how each word was cut."""

from tokweb.analysis.explain import Explanation, StageOutput, Word
from tokweb.notebook import markup as m
from tokweb.notebook.chips import token_chips
from tokweb.notebook.markup import Content, Html

_MAX_PIECES = 40
_MAX_WORDS = 12
_MAX_STEPS = 16


def view(explanation: Explanation) -> Html:
    """A table of the stages, and one of the first words."""
    stages = [[_stage_name(stage), _pieces(stage)] for stage in explanation.stages]
    words = [
        [m.snippet(word.text), _tokens(word), _steps(word)]
        for word in explanation.words[:_MAX_WORDS]
    ]
    return m.join(
        [
            m.table(("Stage", "Leaves"), stages),
            m.table(("Word", "Tokens", "How"), words) if words else "",
            m.cut_note(_MAX_WORDS, len(explanation.words), "word"),
        ]
    )


def _stage_name(stage: StageOutput) -> Content:
    return [stage.kind, m.quiet(f" {stage.name}")]


def _pieces(stage: StageOutput) -> Html:
    if not stage.changed:
        return m.quiet("no change")
    if stage.ids == (None,):
        return m.code(m.visible(stage.pieces[0], 300))
    return token_chips(stage.pieces, stage.ids, _MAX_PIECES)


def _tokens(word: Word) -> Html:
    tokens = word.tokens
    return token_chips([t.text for t in tokens], [t.id for t in tokens], _MAX_STEPS)


def _steps(word: Word) -> Content:
    steps: list[Content] = [
        [m.snippet(merge.left), " + ", m.snippet(merge.right), m.quiet(f" (rank {merge.rank:,})")]
        for merge in word.merges[:_MAX_STEPS]
    ]
    steps += [
        [m.snippet(match.rest), " → ", m.snippet(match.token) if match.token else "no match"]
        for match in word.matches[:_MAX_STEPS]
    ]
    steps += [
        [
            m.snippet(step.piece),
            m.quiet(f" (score {step.score:.2f}{', unknown' * (not step.known)})"),
        ]
        for step in word.path[:_MAX_STEPS]
    ]
    total = len(word.merges) + len(word.matches) + len(word.path)
    method = "no merge applies" if word.method == "merges" and not steps else word.method
    return [m.quiet(method), [m.tag("div", "", step) for step in steps], m.more(_MAX_STEPS, total)]
