"""Normalizers rewrite a text before it is cut up. The classes are those of `tokenizers`.

```python
tok.normalizer = normalizers.Sequence([normalizers.NFD(), normalizers.StripAccents()])
tok.normalizer.normalize_str("Héllò")  # "Hello"
```
"""

from collections.abc import Iterable

from tokweb import spec
from tokweb.formats.tokenizer_json import stage_writers
from tokweb.handles import checks
from tokweb.handles.handle import Field
from tokweb.handles.regex import Regex, from_pattern, to_pattern
from tokweb.handles.stages import StageHandle, StageSequence
from tokweb.interface import arguments
from tokweb.pipeline.normalizers import build_normalizer

__all__ = [
    "NFC",
    "NFD",
    "NFKC",
    "NFKD",
    "BertNormalizer",
    "ByteLevel",
    "Lowercase",
    "Nmt",
    "Normalizer",
    "Precompiled",
    "Prepend",
    "Replace",
    "Sequence",
    "Strip",
    "StripAccents",
    "unicode_normalizer_from_str",
]


class Normalizer(StageHandle[spec.Normalizer]):
    """The base of every normalizer."""

    _noun = "normalizer"
    _write = stage_writers.normalizer

    def normalize_str(self, sequence: str) -> str:
        """The text as this normalizer leaves it."""
        text = checks.text("sequence", sequence)
        for step in self._steps:
            text = build_normalizer(step).normalize(text)
        return text


class Sequence(StageSequence[Normalizer], Normalizer, holds=tuple):
    """Runs normalizers in turn. Its members can be read and replaced by index."""

    _key = "normalizers"

    def __init__(self, normalizers: Iterable[Normalizer]) -> None:
        super().__init__(normalizers)


class BertNormalizer(Normalizer, holds=spec.BertNormalizer):
    """Drops control characters, puts spaces around CJK characters, strips accents, lowercases.

    With `strip_accents=None`, accents are stripped if `lowercase` is on.
    """

    clean_text = Field[bool](checks.flag)
    handle_chinese_chars = Field[bool](checks.flag)
    strip_accents = Field[bool | None](checks.flag_or_none)
    lowercase = Field[bool](checks.flag)

    def __init__(
        self,
        clean_text: bool = True,
        handle_chinese_chars: bool = True,
        strip_accents: bool | None = None,
        lowercase: bool = True,
    ) -> None:
        super().__init__(spec.BertNormalizer())
        self.clean_text = clean_text
        self.handle_chinese_chars = handle_chinese_chars
        self.strip_accents = strip_accents
        self.lowercase = lowercase


class NFC(Normalizer, holds=spec.UnicodeForm("NFC")):
    """Composes: `e` and a combining acute become `é`."""

    def __init__(self) -> None:
        super().__init__(spec.UnicodeForm("NFC"))


class NFD(Normalizer, holds=spec.UnicodeForm("NFD")):
    """Decomposes: `é` becomes `e` and a combining acute."""

    def __init__(self) -> None:
        super().__init__(spec.UnicodeForm("NFD"))


class NFKC(Normalizer, holds=spec.UnicodeForm("NFKC")):
    """Like NFC, and also replaces variants of characters: `ﬁ` becomes `fi`."""

    def __init__(self) -> None:
        super().__init__(spec.UnicodeForm("NFKC"))


class NFKD(Normalizer, holds=spec.UnicodeForm("NFKD")):
    """Like NFD, and also replaces variants of characters: `²` becomes `2`."""

    def __init__(self) -> None:
        super().__init__(spec.UnicodeForm("NFKD"))


class Lowercase(Normalizer, holds=spec.Lowercase):
    """Lowercases each character."""

    def __init__(self) -> None:
        super().__init__(spec.Lowercase())


class StripAccents(Normalizer, holds=spec.StripAccents):
    """Deletes combining marks. Put NFD before it, or `é` stays as it is."""

    def __init__(self) -> None:
        super().__init__(spec.StripAccents())


class Strip(Normalizer, holds=spec.Strip):
    """Deletes whitespace at the ends of the text."""

    left = Field[bool](checks.flag)
    right = Field[bool](checks.flag)

    def __init__(self, left: bool = True, right: bool = True) -> None:
        super().__init__(spec.Strip())
        self.left = left
        self.right = right


class Prepend(Normalizer, holds=spec.Prepend):
    """Puts `prepend` before any text that is not empty."""

    prepend = Field[str](checks.text, stored_as="prefix")

    def __init__(self, prepend: str = "▁") -> None:
        super().__init__(spec.Prepend(checks.text("prepend", prepend)))


class Replace(Normalizer, holds=spec.Replace):
    """Replaces each match of a string or a `Regex` by `content`, which is taken literally."""

    pattern = Field[str | Regex](to_pattern, show=from_pattern)
    content = Field[str](checks.text)

    def __init__(self, pattern: str | Regex, content: str) -> None:
        super().__init__(
            spec.Replace(to_pattern("pattern", pattern), checks.text("content", content))
        )


class Nmt(Normalizer, holds=spec.Nmt):
    """SentencePiece's clean-up: deletes control characters, and makes odd spaces plain ones."""

    def __init__(self) -> None:
        super().__init__(spec.Nmt())


class Precompiled(Normalizer, holds=spec.Precompiled):
    """Applies the table of replacements from a SentencePiece model."""

    def __init__(self, precompiled_charsmap: bytes) -> None:
        from tokweb.unicode.charsmap import Charsmap

        charsmap = bytes(memoryview(precompiled_charsmap))
        Charsmap(charsmap)  # This refuses a damaged table now, and not at the first text.
        super().__init__(spec.Precompiled(charsmap))

    def __repr__(self) -> str:
        # The table itself would fill many screens.
        assert isinstance(self.spec, spec.Precompiled)
        return f"Precompiled(precompiled_charsmap=<{len(self.spec.charsmap):,} bytes>)"


class ByteLevel(Normalizer, holds=spec.ByteLevelNormalizer):
    """Spells the text's UTF-8 bytes in GPT-2's alphabet, where a space is `Ġ`."""

    def __init__(self) -> None:
        super().__init__(spec.ByteLevelNormalizer())


NORMALIZERS = {"nfc": NFC, "nfd": NFD, "nfkc": NFKC, "nfkd": NFKD}


def unicode_normalizer_from_str(normalizer: str) -> Normalizer:
    """The normalizer for `nfc`, `nfd`, `nfkc` or `nfkd`."""
    return NORMALIZERS[arguments.choice("normalizer", normalizer, tuple(NORMALIZERS))]()
