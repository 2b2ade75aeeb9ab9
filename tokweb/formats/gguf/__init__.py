"""The tokenizer in a GGUF file's metadata, as llama.cpp defines it."""

from tokweb.formats.gguf.reading import read
from tokweb.formats.gguf.vocabulary import token_types
from tokweb.formats.gguf.writing import write

__all__ = ["read", "token_types", "write"]
