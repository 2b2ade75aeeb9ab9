"""Pre-tokenizers cut a text into words, which no token crosses. They are those of `tokenizers`.

```python
tok.pre_tokenizer = pre_tokenizers.Whitespace()
tok.pre_tokenizer.pre_tokenize_str("Hi there!")  # [("Hi", (0, 2)), ("there", (3, 8)), ...]
```

A `behavior` says what becomes of each match. Cutting `a-b` at `-`, `removed` gives `a` `b`,
`isolated` gives `a` `-` `b`, `merged_with_previous` gives `a-` `b`, and `merged_with_next` gives
`a` `-b`. `contiguous` is like `isolated`, but keeps a run of matches together.
"""

from collections.abc import Iterable

from tokweb import spec
from tokweb.errors import SettingError
from tokweb.formats.tokenizer_json import stage_writers
from tokweb.handles import checks, reprs
from tokweb.handles.handle import Field
from tokweb.handles.regex import Regex, from_pattern, to_pattern
from tokweb.handles.stages import StageHandle, StageSequence
from tokweb.interface import arguments
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.alignment import Span, span_between
from tokweb.pipeline.pre_tokenizers import build_steps
from tokweb.pipeline.stages import Segment, run_steps

__all__ = [
    "BertPreTokenizer",
    "ByteLevel",
    "CharDelimiterSplit",
    "Digits",
    "FixedLength",
    "Metaspace",
    "PreTokenizer",
    "Punctuation",
    "Sequence",
    "Split",
    "UnicodeScripts",
    "Whitespace",
    "WhitespaceSplit",
]


class PreTokenizer(StageHandle[spec.PreTokenizer]):
    """The base of every pre-tokenizer."""

    _noun = "pre-tokenizer"
    _write = stage_writers.pre_tokenizer

    def pre_tokenize_str(self, sequence: str) -> list[tuple[str, Span]]:
        """Each word of a text, with the span of the text that it came from."""
        if not checks.text("sequence", sequence):
            return [] if self._steps else [("", (0, 0))]
        steps = [step for stage in self._steps for step in build_steps(stage)]
        words = Segment(None, *run_steps(steps, Segment.whole(sequence)), 0).words()
        return [(word, span_between(origins[0], origins[-1])) for _, word, origins in words]


class Sequence(StageSequence[PreTokenizer], PreTokenizer, holds=tuple):
    """Each pre-tokenizer cuts the words of the one before. Members can be replaced by index."""

    _key = "pretokenizers"

    def __init__(self, pretokenizers: Iterable[PreTokenizer]) -> None:
        super().__init__(pretokenizers)


class ByteLevel(PreTokenizer, holds=spec.ByteLevel):
    """GPT-2's: cuts by its regex, then spells each word's bytes, so that a space is `Ġ`.

    `trim_offsets` is only saved. The one that acts is that of `processors.ByteLevel`.
    """

    add_prefix_space = Field[bool](checks.flag)
    trim_offsets = Field[bool](checks.flag)
    use_regex = Field[bool](checks.flag)

    def __init__(
        self, add_prefix_space: bool = True, trim_offsets: bool = True, use_regex: bool = True
    ) -> None:
        super().__init__(spec.ByteLevel())
        self.add_prefix_space = add_prefix_space
        self.trim_offsets = trim_offsets
        self.use_regex = use_regex

    @staticmethod
    def alphabet() -> list[str]:
        """The 256 characters that spell bytes, in the order of the bytes."""
        return list(byte_alphabet.ALPHABET)


class Whitespace(PreTokenizer, holds=spec.Whitespace):
    """Keeps runs of word characters and runs of punctuation, and drops the whitespace."""

    def __init__(self) -> None:
        super().__init__(spec.Whitespace())


class WhitespaceSplit(PreTokenizer, holds=spec.WhitespaceSplit):
    """Cuts at whitespace alone, and drops it."""

    def __init__(self) -> None:
        super().__init__(spec.WhitespaceSplit())


class BertPreTokenizer(PreTokenizer, holds=spec.BertPreTokenizer):
    """Cuts at whitespace, and makes each punctuation mark a word."""

    def __init__(self) -> None:
        super().__init__(spec.BertPreTokenizer())


class Metaspace(PreTokenizer, holds=spec.Metaspace):
    """SentencePiece's: writes `replacement` for each space, and with `split` cuts before it.

    `prepend_scheme` puts one at the start too: `always`, `never`, or `first` for the start of the
    whole text but not after an added token.
    """

    replacement = Field[str](checks.character)
    prepend_scheme = Field[str](
        checks.prepend_scheme,
        stored_as="prepend",
        show=lambda scheme: "first" if scheme == "opening" else scheme,
    )
    split = Field[bool](checks.flag)

    def __init__(
        self, replacement: str = "▁", prepend_scheme: str = "always", split: bool = True
    ) -> None:
        super().__init__(spec.Metaspace())
        self.replacement = replacement
        self.prepend_scheme = prepend_scheme
        self.split = split

    def __repr__(self) -> str:
        # Format 2.0 has a variant of `first`, and one setting more.
        assert isinstance(self.spec, spec.Metaspace)
        extra = {"collapse_whitespace": True} if self.spec.collapse_whitespace else {}
        return reprs.of_object({"type": self._name, **self._settings(), **extra})


class Split(PreTokenizer, holds=spec.Split):
    """Cuts at each match of a string or a `Regex`; with `invert`, at what lies between them."""

    pattern = Field[str | Regex](to_pattern, show=from_pattern)
    behavior = Field[str](checks.behavior, show=str.lower)
    invert = Field[bool](checks.flag)

    def __init__(self, pattern: str | Regex, behavior: str, invert: bool = False) -> None:
        super().__init__(spec.Split(to_pattern("pattern", pattern)))
        self.behavior = behavior
        self.invert = invert


class Punctuation(PreTokenizer, holds=spec.Punctuation):
    """Cuts at each punctuation mark."""

    behavior = Field[str](checks.behavior, show=str.lower)

    def __init__(self, behavior: str = "isolated") -> None:
        super().__init__(spec.Punctuation())
        self.behavior = behavior


class Digits(PreTokenizer, holds=spec.Digits):
    """Makes a word of each number, or with `individual_digits` of each digit."""

    individual_digits = Field[bool](checks.flag)

    def __init__(self, individual_digits: bool = False) -> None:
        super().__init__(spec.Digits())
        self.individual_digits = individual_digits


class CharDelimiterSplit(PreTokenizer, holds=spec.CharDelimiterSplit):
    """Cuts at one character, and drops it."""

    delimiter = Field[str](checks.character)

    def __init__(self, delimiter: str) -> None:
        super().__init__(spec.CharDelimiterSplit(checks.character("delimiter", delimiter)))


def _length(name: str, value: object) -> int:
    if not (length := arguments.count(name, value)):
        raise SettingError(f"{name} must be at least 1")
    return length


class FixedLength(PreTokenizer, holds=spec.FixedLength):
    """Cuts after every `length` characters."""

    length = Field[int](_length)

    def __init__(self, length: int = 5) -> None:
        super().__init__(spec.FixedLength())
        self.length = length


class UnicodeScripts(PreTokenizer, holds=spec.UnicodeScripts):
    """Cuts where the writing system changes, as from Latin to Han."""

    def __init__(self) -> None:
        super().__init__(spec.UnicodeScripts())
