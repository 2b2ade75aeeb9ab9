"""The trainers, which hold the options for `Tokenizer.train` and `train_from_iterator`.

```python
tok = Tokenizer(models.BPE(unk_token="[UNK]"))
tok.pre_tokenizer = pre_tokenizers.Whitespace()
tok.train(["corpus.txt"], trainers.BpeTrainer(vocab_size=8000, special_tokens=["[UNK]"]))
```

The algorithms are in `tokweb/training/`.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from numbers import Real
from typing import Any

from tokweb import added_token, spec
from tokweb.added_token import AddedToken
from tokweb.errors import SettingError
from tokweb.handles import checks
from tokweb.interface import arguments
from tokweb.pipeline.pipeline import Pipeline
from tokweb.runtime.collector import collector_paused
from tokweb.training import bpe, corpus, progress, unigram, wordlevel, wordpiece
from tokweb.training.progress import Report

__all__ = ["BpeTrainer", "Trainer", "UnigramTrainer", "WordLevelTrainer", "WordPieceTrainer"]

_OPTIONAL = (
    "limit_alphabet",
    "max_token_length",
    "continuing_subword_prefix",
    "end_of_word_suffix",
    "unk_token",
)


class Trainer:
    """What the four trainers share. Each option is also an attribute, which can be set.

    `vocab_size` includes the `special_tokens`, which get the first ids. With `show_progress`, a
    terminal or a notebook shows a bar for each stage.
    """

    _word_count = 0

    vocab_size: int
    show_progress: bool
    special_tokens: list[AddedToken]

    def __init__(self, unknown: Mapping[str, Any], **options: Any) -> None:
        if unknown:
            # The reference goes on too, and lessons rely on that.
            warnings.warn(f"{type(self).__name__} ignores {', '.join(unknown)}", stacklevel=3)
        vars(self).update({name: _checked(name, value) for name, value in options.items()})

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            if name not in vars(self):
                raise AttributeError(f"{type(self).__name__} has no option {name}")
            value = _checked(name, value)
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        options = {name: value for name, value in vars(self).items() if name[0] != "_"}
        options["special_tokens"] = list(self._special_contents())
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in options.items())})"

    def _special_contents(self) -> tuple[str, ...]:
        return tuple(map(str, self.special_tokens))

    def _display(self) -> AbstractContextManager[Report]:
        return progress.display() if self.show_progress else nullcontext(progress.silent)

    def _train(self, model: Any, words: Mapping[str, int], report: Report) -> spec.Model:
        """A model learned from `words`, with those settings of `model` that are not learned."""
        raise NotImplementedError


class _MergingTrainer(Trainer):
    min_frequency: int
    limit_alphabet: int | None
    initial_alphabet: list[str]
    continuing_subword_prefix: str | None
    end_of_word_suffix: str | None

    def _options(self, max_token_length: int | None = None) -> bpe.Options:
        return bpe.Options(
            self.vocab_size,
            self._special_contents(),
            self.min_frequency,
            self.limit_alphabet,
            tuple(self.initial_alphabet),
            self.continuing_subword_prefix or "",
            self.end_of_word_suffix or "",
            max_token_length,
        )


class BpeTrainer(_MergingTrainer):
    """Learns merges, the most frequent pair first, until there are `vocab_size` tokens.

    It stops early when no pair occurs `min_frequency` times. The alphabet is the text's characters
    and `initial_alphabet`; `limit_alphabet` drops the rarest. `continuing_subword_prefix` marks
    all but a word's first token, and `end_of_word_suffix` its last. Merged tokens stay shorter
    than `max_token_length`. `progress_format` is `"indicatif"` (bars), `"json"` or `"silent"`.
    """

    progress_format: str
    max_token_length: int | None

    def __init__(
        self,
        vocab_size: int = 30000,
        min_frequency: int = 0,
        show_progress: bool = True,
        progress_format: str = "indicatif",
        special_tokens: Sequence[str | AddedToken] = (),
        limit_alphabet: int | None = None,
        initial_alphabet: Iterable[str] = (),
        continuing_subword_prefix: str | None = None,
        end_of_word_suffix: str | None = None,
        max_token_length: int | None = None,
        **unknown: Any,
    ) -> None:
        super().__init__(
            unknown,
            vocab_size=vocab_size,
            min_frequency=min_frequency,
            show_progress=show_progress,
            progress_format=progress_format,
            special_tokens=special_tokens,
            limit_alphabet=limit_alphabet,
            initial_alphabet=initial_alphabet,
            continuing_subword_prefix=continuing_subword_prefix,
            end_of_word_suffix=end_of_word_suffix,
            max_token_length=max_token_length,
        )

    def get_word_count(self) -> int:
        """How many different words the last corpus had."""
        return self._word_count

    def _display(self) -> AbstractContextManager[Report]:
        if self.progress_format == "indicatif":
            return super()._display()
        is_json = self.progress_format == "json"
        return nullcontext(progress.json_lines if is_json else progress.silent)

    def _train(self, model: spec.Bpe, words: Mapping[str, int], report: Report) -> spec.Bpe:
        return replace(
            bpe.train(words, self._options(self.max_token_length), report),
            unk_token=model.unk_token,
            fuse_unk=model.fuse_unk,
            byte_fallback=model.byte_fallback,
            ignore_merges=model.ignore_merges,
            dropout=model.dropout,
        )


class WordPieceTrainer(_MergingTrainer):
    """Learns a vocabulary as `BpeTrainer` does, whose options it shares."""

    def __init__(
        self,
        vocab_size: int = 30000,
        min_frequency: int = 0,
        show_progress: bool = True,
        special_tokens: Sequence[str | AddedToken] = (),
        limit_alphabet: int | None = None,
        initial_alphabet: Iterable[str] = (),
        continuing_subword_prefix: str | None = "##",
        end_of_word_suffix: str | None = None,
        **unknown: Any,
    ) -> None:
        super().__init__(
            unknown,
            vocab_size=vocab_size,
            min_frequency=min_frequency,
            show_progress=show_progress,
            special_tokens=special_tokens,
            limit_alphabet=limit_alphabet,
            initial_alphabet=initial_alphabet,
            continuing_subword_prefix=continuing_subword_prefix,
            end_of_word_suffix=end_of_word_suffix,
        )

    def _train(
        self, model: spec.WordPiece, words: Mapping[str, int], report: Report
    ) -> spec.WordPiece:
        return replace(
            wordpiece.train(words, self._options(), report),
            unk_token=model.unk_token,
            max_input_chars_per_word=model.max_input_chars_per_word,
        )


class WordLevelTrainer(Trainer):
    """Keeps the most frequent words, of those that occur at least `min_frequency` times."""

    min_frequency: int

    def __init__(
        self,
        vocab_size: int = 30000,
        min_frequency: int = 0,
        show_progress: bool = True,
        special_tokens: Sequence[str | AddedToken] = (),
        **unknown: Any,
    ) -> None:
        super().__init__(
            unknown,
            vocab_size=vocab_size,
            min_frequency=min_frequency,
            show_progress=show_progress,
            special_tokens=special_tokens,
        )

    def _train(
        self, model: spec.WordLevel, words: Mapping[str, int], report: Report
    ) -> spec.WordLevel:
        found = wordlevel.train(
            words, self.vocab_size, self._special_contents(), self.min_frequency
        )
        return replace(model, vocab=found.vocab)


class UnigramTrainer(Trainer):
    """Starts from up to `seed_size` substrings, none longer than `max_piece_length`, and prunes.

    Each round scores the pieces `n_sub_iterations` times, and keeps the share `shrinking_factor`
    of them. Every character of the text and of `initial_alphabet` is kept. Without an `unk_token`,
    encoding any other character is an error.
    """

    initial_alphabet: list[str]
    shrinking_factor: float
    unk_token: str | None
    max_piece_length: int
    n_sub_iterations: int
    seed_size: int

    def __init__(
        self,
        vocab_size: int = 8000,
        show_progress: bool = True,
        special_tokens: Sequence[str | AddedToken] = (),
        initial_alphabet: Iterable[str] = (),
        shrinking_factor: float = 0.75,
        unk_token: str | None = None,
        max_piece_length: int = 16,
        n_sub_iterations: int = 2,
        seed_size: int = 1_000_000,
        **unknown: Any,
    ) -> None:
        super().__init__(
            unknown,
            vocab_size=vocab_size,
            show_progress=show_progress,
            special_tokens=special_tokens,
            initial_alphabet=initial_alphabet,
            shrinking_factor=shrinking_factor,
            unk_token=unk_token,
            max_piece_length=max_piece_length,
            n_sub_iterations=n_sub_iterations,
            seed_size=seed_size,
        )

    def _train(self, model: spec.Unigram, words: Mapping[str, int], report: Report) -> spec.Unigram:
        options = unigram.Options(
            self.vocab_size,
            self._special_contents(),
            tuple(self.initial_alphabet),
            self.unk_token,
            self.shrinking_factor,
            self.max_piece_length,
            self.n_sub_iterations,
            self.seed_size,
        )
        return unigram.train(words, options, report)


_TRAINER_OF: dict[type[spec.Model], type[Trainer]] = {
    spec.Bpe: BpeTrainer,
    spec.WordPiece: WordPieceTrainer,
    spec.WordLevel: WordLevelTrainer,
    spec.Unigram: UnigramTrainer,
}


def trainer_for(model: spec.Model, **options: Any) -> Trainer:
    """The trainer of this kind of model, with its defaults for all but `options`."""
    if type(model) not in _TRAINER_OF or (isinstance(model, spec.WordLevel) and model.word_marker):
        raise SettingError(
            "this model is of a kind that only SentencePiece, tiktoken or GGUF files have, and "
            "cannot be trained: assign a new one first, as in tok.model = models.BPE()"
        )
    return _TRAINER_OF[type(model)](**options)


def train_model(
    untrained: spec.Model,
    pipeline: Pipeline,
    specials_as_text: bool,
    read: Callable[[Report], Iterator[str]],
    trainer: Trainer | None,
) -> tuple[spec.Model, list[spec.Added]]:
    """For `Tokenizer`: a model learned from the texts that `read` gives, and its special tokens."""
    default = trainer_for(untrained)
    trainer = default if trainer is None else trainer
    if not isinstance(trainer, type(default)):
        raise SettingError(
            f"this tokenizer's model needs a tokweb.trainers.{type(default).__name__}, "
            f"not a {type(trainer).__module__}.{type(trainer).__name__}"
        )
    with trainer._display() as report:
        words = corpus.count_words(read(report), pipeline, specials_as_text)
        with collector_paused():
            model = trainer._train(untrained, words, report)
    trainer._word_count = len(words)
    return model, [added_token.to_spec(t, make_special=True) for t in trainer.special_tokens]


def with_trained(
    description: spec.Spec, model: spec.Model, specials: list[spec.Added]
) -> spec.Spec:
    """`description`, with what `train_model` gave."""
    # The added tokens are numbered afresh, since the new vocabulary may have taken their ids.
    added = {t.content: replace(t, id=None) for t in (*description.added_tokens, *specials)}
    return replace(
        description, model=model, added_tokens=tuple(added.values()), provenance=spec.Provenance()
    )


def warn_of_stale_ids(description: spec.Spec, id_of: Callable[[str], int | None]) -> None:
    """A template and padding hold ids of their own, which training does not change."""
    held: list[tuple[str, int]] = []
    for stage in description.post_processors or ():
        if isinstance(stage, spec.BertProcessing | spec.RobertaProcessing):
            held += [stage.cls, stage.sep]
        elif isinstance(stage, spec.Template):
            for slot in (*stage.single, *stage.pair):
                if isinstance(slot, spec.TokenSlot):
                    held += zip(slot.tokens, slot.ids, strict=False)
    if description.padding:
        held.append((description.padding.pad_token, description.padding.pad_id))
    stale = [
        f"{token} as id {id}, but it now has {'none' if id_of(token) is None else id_of(token)}"
        for token, id in dict.fromkeys(held)
        if id_of(token) != id
    ]
    if stale:
        warnings.warn(
            f"the post-processor or the padding adds {'; '.join(stale)}: set it again",
            stacklevel=4,
        )


def _checked(name: str, value: Any) -> Any:
    """An option's value as the trainer keeps it."""
    if value is None and name in _OPTIONAL:
        return None
    match name:
        case "show_progress":
            return bool(value)
        case "progress_format":
            return arguments.choice(name, value, ("indicatif", "json", "silent"))
        case "special_tokens":
            if isinstance(value, str | AddedToken):
                raise TypeError(f"special_tokens is a list of tokens: pass [{str(value)!r}]")
            return [added_token.from_spec(added_token.to_spec(t, make_special=True)) for t in value]
        case "initial_alphabet":
            # As in the reference, only the first character of each string counts.
            return sorted({checks.text(name, entry)[:1] for entry in value} - {""})
        case "continuing_subword_prefix" | "end_of_word_suffix" | "unk_token":
            return checks.text(name, value)
        case "shrinking_factor":
            if not (isinstance(value, Real) and 0 <= float(value) < 1):
                raise SettingError(f"shrinking_factor must be from 0 to below 1, not {value!r}")
            return float(value)
    number = arguments.count(name, value)
    if not number and name in ("n_sub_iterations", "max_piece_length"):
        raise SettingError(f"{name} must be at least 1")
    return number
