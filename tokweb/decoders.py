"""Decoders turn token strings back into text. The classes are those of `tokenizers`.

```python
tok.decoder = decoders.WordPiece()
tok.decoder.decode(["token", "##izer", "!"])  # "tokenizer!"
```
"""

from collections.abc import Iterable

from tokweb import spec
from tokweb.formats.tokenizer_json import stage_writers
from tokweb.handles import checks
from tokweb.handles.decode_stream import DecodeStream
from tokweb.handles.handle import Field
from tokweb.handles.regex import Regex, from_pattern, to_pattern
from tokweb.handles.stages import StageHandle, StageSequence
from tokweb.interface import arguments
from tokweb.speedups import run_decoders

__all__ = [
    "CTC",
    "BPEDecoder",
    "ByteFallback",
    "ByteLevel",
    "DecodeStream",
    "Decoder",
    "Fuse",
    "Metaspace",
    "Replace",
    "Sequence",
    "Strip",
    "WordPiece",
]


class Decoder(StageHandle[spec.Decoder]):
    """The base of every decoder."""

    _noun = "decoder"
    _write = stage_writers.decoder

    def decode(self, tokens: Iterable[str]) -> str:
        """The text of token strings. For ids, use `Tokenizer.decode`."""
        if isinstance(tokens, str):
            raise TypeError("pass a list of tokens, not one str")
        pieces = [checks.text("each token", token) for token in tokens]
        pieces = run_decoders(self._steps, pieces)
        return "".join(pieces)


class Sequence(StageSequence[Decoder], Decoder, holds=tuple):
    """Each decoder rewrites the tokens of the one before. Members can be replaced by index."""

    _key = "decoders"

    def __init__(self, decoders: Iterable[Decoder]) -> None:
        super().__init__(decoders)


class ByteLevel(Decoder, holds=spec.ByteLevelDecoder):
    """Reads GPT-2's alphabet back as UTF-8. Its three settings are only saved."""

    add_prefix_space = Field[bool](checks.flag)
    trim_offsets = Field[bool](checks.flag)
    use_regex = Field[bool](checks.flag)

    def __init__(
        self, *, add_prefix_space: bool = True, trim_offsets: bool = True, use_regex: bool = True
    ) -> None:
        super().__init__(spec.ByteLevelDecoder())
        self.add_prefix_space = add_prefix_space
        self.trim_offsets = trim_offsets
        self.use_regex = use_regex


class WordPiece(Decoder, holds=spec.WordPieceDecoder):
    """Puts a space before each token that lacks `prefix`; with `cleanup`, not before `,` or `.`."""

    prefix = Field[str](checks.text)
    cleanup = Field[bool](checks.flag)

    def __init__(self, prefix: str = "##", cleanup: bool = True) -> None:
        super().__init__(spec.WordPieceDecoder())
        self.prefix = prefix
        self.cleanup = cleanup


class Metaspace(Decoder, holds=spec.MetaspaceDecoder):
    """Turns `replacement` back into spaces, without the one that was put at the start."""

    replacement = Field[str](checks.character)
    prepend_scheme = Field[str](checks.prepend_scheme, stored_as="prepend")
    split = Field[bool](checks.flag)

    def __init__(
        self, replacement: str = "▁", prepend_scheme: str = "always", split: bool = True
    ) -> None:
        super().__init__(spec.MetaspaceDecoder())
        self.replacement = replacement
        self.prepend_scheme = prepend_scheme
        self.split = split


class BPEDecoder(Decoder, holds=spec.BpeDecoder):
    """Turns the `suffix` that ends each word into a space."""

    suffix = Field[str](checks.text)

    def __init__(self, suffix: str = "</w>") -> None:
        super().__init__(spec.BpeDecoder())
        self.suffix = suffix


class CTC(Decoder, holds=spec.CtcDecoder):
    """For speech models: collapses repeated tokens, then drops `pad_token`."""

    pad_token = Field[str](checks.text)
    word_delimiter_token = Field[str](checks.text)
    cleanup = Field[bool](checks.flag)

    def __init__(
        self, pad_token: str = "<pad>", word_delimiter_token: str = "|", cleanup: bool = True
    ) -> None:
        super().__init__(spec.CtcDecoder())
        self.pad_token = pad_token
        self.word_delimiter_token = word_delimiter_token
        self.cleanup = cleanup


class Replace(Decoder, holds=spec.Replace):
    """In each token, replaces each match of a string or a `Regex` by `content`."""

    pattern = Field[str | Regex](to_pattern, show=from_pattern)
    content = Field[str](checks.text)

    def __init__(self, pattern: str | Regex, content: str) -> None:
        super().__init__(
            spec.Replace(to_pattern("pattern", pattern), checks.text("content", content))
        )


class Strip(Decoder, holds=spec.StripDecoder):
    """Takes up to `left` and `right` of the character `content` off the ends of each token."""

    content = Field[str](checks.character)
    start = Field[int](arguments.count)
    stop = Field[int](arguments.count)

    def __init__(self, content: str = " ", left: int = 0, right: int = 0) -> None:
        super().__init__(spec.StripDecoder())
        self.content = content
        self.start = arguments.count("left", left)
        self.stop = arguments.count("right", right)


class ByteFallback(Decoder, holds=spec.ByteFallback):
    """Reads each run of tokens such as `<0xC3>` as UTF-8."""

    def __init__(self) -> None:
        super().__init__(spec.ByteFallback())


class Fuse(Decoder, holds=spec.Fuse):
    """Joins all tokens into one, so that the next decoder sees the whole text."""

    def __init__(self) -> None:
        super().__init__(spec.Fuse())
