"""The classes that have methods of their own, each as a subclass of `AutoTokenizer`.

Each names the rows that it `stands_for`, so importing it here is what puts it to use.
"""

from tokweb.checkpoint.methods import (
    clip,
    code_llama,
    codegen,
    esm,
    languages,
    marian,
    parakeet,
    pieces,
    utf8,
    wav2vec2,
    whisper,
)

__all__ = [
    "clip",
    "code_llama",
    "codegen",
    "esm",
    "languages",
    "marian",
    "parakeet",
    "pieces",
    "utf8",
    "wav2vec2",
    "whisper",
]
