"""What one text's wrong ids show about the stage that made them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, groupby
from math import fsum

from tokweb import spec
from tokweb.analysis.diff_ids import diff_ids
from tokweb.analysis.line_up import shared_ends
from tokweb.analysis.model_input import model_input
from tokweb.analysis.twins import own_encoding, twin
from tokweb.conformance.checks import spelling
from tokweb.conformance.diagnosis.verdict import Verdict
from tokweb.conformance.verification import Stage
from tokweb.errors import EncodeError
from tokweb.pipeline.decoders import byte_value
from tokweb.pipeline.spelling import spelling_reader
from tokweb.results.words import counted, quoted
from tokweb.spec.components import unknown_id
from tokweb.tokenizer import Tokenizer

_SHORT_TEXT = 40
_LONGEST_RECUT = 64
_SHORTEST_TRUNCATION = 16
_NEAR_TIE = 1e-4
# The causes of `diff_ids` that say something about a short text. Any id lost at the end of one
# could be called truncation.
_STAGES: dict[str, Stage] = {
    **dict.fromkeys(("special tokens as text", "special tokens matched"), "added tokens"),
    "added tokens ignored": "added tokens",
    **dict.fromkeys(("prefix space added", "prefix space missing"), "pre-tokenizer"),
    **dict.fromkeys(("lowercased", "not lowercased", "whitespace changed"), "normalizer"),
    **dict.fromkeys(("unicode normalized", "not unicode normalized"), "normalizer"),
    **dict.fromkeys(("accents stripped", "accents kept"), "normalizer"),
}

Word = str | int
"""A word that the model is given, or the id of an added token."""


class Evidence:
    def __init__(self, tok: Tokenizer) -> None:
        # Without its configs, `diff_ids` does not build transformers' pipeline for each text.
        self._tok = twin(tok, provenance=spec.Provenance())
        self._unnormalized = twin(tok, normalizers=(), lowercase=False)
        at_spaces = spec.Metaspace | spec.WhitespaceSplit
        self._cuts_by_class = not all(isinstance(s, at_spaces) for s in tok.spec.pre_tokenizers)
        self._read = spelling_reader(tok.spec)
        self._unknown = unknown_id(tok.spec.model)
        model = twin(tok, added_tokens=(), normalizers=(), pre_tokenizers=(), lowercase=False)
        self._ids_of_word = cache(lambda word: own_encoding(model, word).ids)

    def verdict(
        self,
        text: str,
        expected: list[int],
        got: list[int],
        *,
        thorough: bool,
        fitting: Sequence[Verdict] = (),
    ) -> Verdict:
        """`fitting` are mistakes that give `got` for this text, but that other cases rule out."""
        head, tail = shared_ends(expected, got)
        lost, came = expected[head : len(expected) - tail], got[head : len(got) - tail]
        clues = [self._of_ids(expected, got, lost, came), self._of_cuts(text, got, lost, came)]
        if thorough and len(text) <= _SHORT_TEXT:
            clues.insert(1, self._of_spaces(text, got))
            clues.append(self._of_characters(text, got, fitting))
        with suppress(EncodeError):
            for verdict in chain.from_iterable(clues):
                return verdict
        return self._of_spelling(lost, came)

    def _of_ids(
        self, expected: list[int], got: list[int], lost: list[int], came: list[int]
    ) -> Iterator[Verdict]:
        pipeline = self._tok.pipeline
        if len(expected) == len(got):
            moves = {theirs - ours for ours, theirs in zip(lost, came, strict=True)} - {0}
            if all(move % 2**16 == 0 for move in moves):
                yield Verdict("model", "ids overflow", "The port keeps ids in 16 bits.")
        for id in came:
            if pipeline.id_to_token(id) is None:
                yield Verdict("model", "no such id", f"The vocabulary has no id {id}.")
        if len(expected) > len(got) >= _SHORTEST_TRUNCATION and expected[: len(got)] == got:
            detail = f"The port stops after {counted(len(got), 'id')}."
            yield Verdict("post-processor", "truncation", detail)
        is_by_word = isinstance(self._tok.spec.model, spec.WordPiece | spec.WordLevel)
        if not is_by_word and self._fused(expected) == self._fused(got):
            detail = "Unknown characters in a row should " + (
                "make one token." if len(got) > len(expected) else "not be fused here."
            )
            yield Verdict("model", "unknown characters", detail)
        ours, theirs = (
            [id for id in side if id in pipeline.added.tokens and id != self._unknown]
            for side in (lost, came)
        )
        if ours != theirs:
            extra = [id for id in theirs if id not in ours]
            name = quoted(pipeline.added.tokens[(extra or ours or theirs)[0]].content)
            rule = "Added tokens match leftmost first, then longest, and as their flags say."
            if extra or len(theirs) > len(ours):
                yield Verdict("added tokens", "wrongly matched", f"{name} does not belong. {rule}")
            yield Verdict("added tokens", "not matched", f"The port misses {name}. {rule}")

    def _fused(self, ids: list[int]) -> list[int]:
        return [each for id, run in groupby(ids) for each in ([id] if id == self._unknown else run)]

    def _of_cuts(
        self, text: str, got: list[int], lost: list[int], came: list[int]
    ) -> Iterator[Verdict]:
        """For ids that spell the right text, or that the right text gives when cut otherwise."""
        model = self._tok.spec.model
        same_text = spelling(self._tok, lost) == spelling(self._tok, came)
        if same_text and getattr(model, "dropout", None):
            detail = "The file asks for BPE dropout, which is random. Turn it off in the port."
            yield Verdict("model", "dropout", detail)
        if same_text and isinstance(model, spec.Unigram) and max(lost + came) < len(model.scores):
            ours, theirs = (fsum(model.scores[id] for id in side) for side in (lost, came))
            if abs(ours - theirs) < _NEAR_TIE:
                bits = 32 if model.single_precision else 64
                detail = (
                    f"Both ways score {ours:.4f}. Which wins depends on how the scores are parsed, "
                    f"on summing them in {bits} bits, and on the longest last piece winning a tie."
                )
                yield Verdict("model", "tie broken otherwise", detail)
        words, rest = self._around_the_difference(list(model_input(self._tok, text)), got)
        for recut in self._recuts(words):
            if self._ids(recut) == rest:
                yield self._cut_otherwise(words, recut)
        if isinstance(model, spec.WordPiece) and self._unknown in lost + came:
            limit = model.max_input_chars_per_word
            if limit and any(isinstance(word, str) and 4 * len(word) > limit for word in words):
                detail = f"A word is unknown from {limit + 1} characters on, after normalizing."
                yield Verdict("model", "length limit", detail + " Count code points, not bytes.")
        if not same_text:
            return
        ends = set(accumulate(len(spelling(self._tok, [id]) or b"") for id in rest))
        sizes = (len(spelling(self._tok, self._ids([word])) or b"") for word in words)
        if not ends.issuperset(filter(None, accumulate(sizes))):
            yield self._cut_otherwise(words, None)
        if not any(map(self._stands_for_unknown, lost + came)):
            rule = _MODEL_RULES.get(type(model), "")
            detail = f"The ids spell the right text in other tokens. {rule}".strip()
            yield Verdict("model", "other tokens", detail)

    def _ids(self, words: Sequence[Word]) -> list[int]:
        return [id for w in words for id in ([w] if isinstance(w, int) else self._ids_of_word(w))]

    def _around_the_difference(
        self, words: list[Word], got: list[int]
    ) -> tuple[list[Word], list[int]]:
        """The words from just before the first wrong id to just after the last, and their ids."""
        sizes = [len(self._ids([word])) for word in words]
        head, tail = shared_ends(self._ids(words), got)
        first = sum(total < head for total in accumulate(sizes))
        after = sum(total < tail for total in accumulate(reversed(sizes)))
        last = len(words) - after
        return words[first:last], got[sum(sizes[:first]) : len(got) - sum(sizes[last:])]

    def _recuts(self, words: list[Word]) -> Iterator[list[Word]]:
        """The words with one cut taken away, moved or added."""
        if sum(len(word) for word in words if isinstance(word, str)) > _LONGEST_RECUT:
            return
        for count in (2, 3, 1):
            for at in range(len(words) - count + 1):
                parts = [word for word in words[at : at + count] if isinstance(word, str)]
                if len(parts) < count:
                    continue
                before, joined, after = words[:at], "".join(parts), words[at + count :]
                yield [*before, joined, *after]
                for cut in range(1, len(joined)):
                    if self._could_be_cut(joined[:cut], joined[cut:], is_new=count == 1):
                        yield [*before, joined[:cut], joined[cut:], *after]
                        if cut + 1 < len(joined):
                            yield [*before, joined[:cut], joined[cut], joined[cut + 1 :], *after]

    def _could_be_cut(self, left: str, right: str, *, is_new: bool) -> bool:
        """Some added cut mimics nearly any mistake of a model. Split rules cut between classes."""
        try:
            before, after = self._read(left).decode()[-1:], self._read(right).decode()[:1]
        except UnicodeDecodeError:
            return False
        # WordPiece marks the tokens inside a word, so there a cut always shows.
        if not is_new or isinstance(self._tok.spec.model, spec.WordPiece):
            return True
        if before.isdigit() and after.isdigit() and before != after:
            return True
        if not self._cuts_by_class:
            return before.isspace() != after.isspace() and before != " "
        if before == " " and after.isalpha():
            return False
        return _class_of(before) != _class_of(after) and not (before.isupper() and after.islower())

    def _cut_otherwise(self, words: list[Word], recut: list[Word] | None) -> Verdict:
        def listed(pieces: list[Word]) -> str:
            texts = (self._read(w).decode(errors="replace") for w in pieces if isinstance(w, str))
            return " ".join(quoted(text, 20) for text in list(texts)[:8])

        theirs = (
            f"The port's ids are those of {listed(recut)}" if recut else "A token crosses a cut"
        )
        detail = f"The words should be {listed(words)}. {theirs}: look at the rule and its classes."
        return Verdict("pre-tokenizer", "cut otherwise", detail)

    def _of_spaces(self, text: str, got: list[int]) -> Iterator[Verdict]:
        """A character that is taken for a space makes a cut, but the cut is not the mistake."""
        words = self._tok.pipeline.words
        for char in sorted(set(text) - {" "}):
            is_deleted = words(f"a{char}b", False) == words("ab", False)
            if is_deleted and self._gives(text.replace(char, " "), got):
                detail = f"The port takes U+{ord(char):04X} for a space. It should be deleted."
                yield Verdict("normalizer", "character as a space", detail)

    def _of_characters(
        self, text: str, got: list[int], fitting: Sequence[Verdict]
    ) -> Iterator[Verdict]:
        """Mistakes that concern only some characters, so that other cases pass."""
        normalize = self._tok.pipeline.normalizer.normalize
        has_added = any(isinstance(word, int) for word in model_input(self._tok, text))
        if not has_added and own_encoding(self._unnormalized, text).ids == got:
            detail = f"The normalizer should make {normalize(text)!a} of this. The port leaves it."
            yield Verdict("normalizer", "text not normalized", detail)
        stage: Stage = "normalizer" if self._tok.spec.normalizers else "pre-tokenizer"
        stage = "added tokens" if has_added else stage
        for char in sorted(set(text) - {" "}, key=lambda char: (char.isalnum(), char)):
            if self._gives(text.replace(char, ""), got):
                yield Verdict(stage, "character dropped", f"The port drops U+{ord(char):04X} here.")
            if self._gives(text.replace(char, " "), got):
                detail = f"The port takes U+{ord(char):04X} for a space."
                yield Verdict(stage, "character as a space", detail)
        causes = diff_ids(self._tok, text, got, add_special_tokens=False).causes
        if len(causes) == 1 and (cause := causes[0]).name in _STAGES:
            if cause.name == "lowercased" and normalize("A").endswith("a"):
                detail = "Lowercasing should go one character at a time, whatever its neighbours."
                yield Verdict("normalizer", "lowercased otherwise", detail)
            stages = (each.stage for each in fitting if each.cause == cause.name)
            detail = f"{cause.detail} That fits this text, though perhaps not all."
            yield Verdict(next(stages, _STAGES[cause.name]), cause.name, detail)
        for suspect in fitting:
            if suspect.stage != "post-processor":
                detail = f"{suspect.detail} That fits this text, though not all."
                yield Verdict(suspect.stage, "differs on some characters", detail)

    def _gives(self, text: str, ids: list[int]) -> bool:
        return own_encoding(self._tok, text).ids == ids

    def _of_spelling(self, lost: list[int], came: list[int]) -> Verdict:
        ours, theirs = (any(map(self._stands_for_unknown, side)) for side in (lost, came))
        # No model makes a known character of an unknown one.
        if theirs or (ours and not (came and self._tok.spec.normalizers)):
            detail = (
                "The unknown token or byte tokens differ. Look at how the model treats what it "
                "cannot spell, and at whether the text reaches it unchanged."
            )
            return Verdict("model", "unknown characters", detail)
        right, wrong = (
            quoted((spelling(self._tok, side) or b"").decode(errors="replace"), 30)
            for side in (lost, came)
        )
        return Verdict("normalizer", "text changed", f"The ids spell {wrong} in place of {right}.")

    def _stands_for_unknown(self, id: int) -> bool:
        return (
            id == self._unknown or byte_value(self._tok.pipeline.id_to_token(id) or "") is not None
        )


def _class_of(char: str) -> tuple[object, ...]:
    sign = "" if char.isalnum() else char
    return char.isalpha(), char.isupper(), char.isdigit(), char.isascii(), sign


_MODEL_RULES = {
    spec.Bpe: "BPE makes one merge at a time: the lowest rank, and of equals the leftmost.",
    spec.ScoredBpe: "BPE joins the pair that spells the best token, and of equals the leftmost.",
    spec.Unigram: "Unigram takes the pieces whose scores have the highest sum.",
    spec.WordPiece: "WordPiece takes the longest token at each place, from the left.",
}
