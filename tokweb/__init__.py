"""Exact tokenizers in pure Python.

```python
from tokweb import Tokenizer

tok = Tokenizer.from_file("tokenizer.json")
tok.encode("Hello, world!").ids
```
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import tokweb.results as _results
from tokweb.added_token import AddedToken
from tokweb.encoding import Encoding
from tokweb.errors import LoadError, TokwebError
from tokweb.loading import load, write_gguf
from tokweb.tokenizer import Tokenizer

if TYPE_CHECKING:
    from tokweb import (
        builders,
        decoders,
        models,
        normalizers,
        pre_tokenizers,
        processors,
        split,
        trainers,
    )
    from tokweb.analysis.compare import compare
    from tokweb.analysis.diff_ids import diff_ids
    from tokweb.analysis.diff_tokenizers import diff_tokenizers
    from tokweb.analysis.explain import explain
    from tokweb.analysis.lint import lint
    from tokweb.analysis.round_trip import round_trip
    from tokweb.analysis.summary import summary
    from tokweb.arrays import pad_or_truncate, to_arrays
    from tokweb.checkpoint import (
        AutoTokenizer,
        BatchEncoding,
        PreTrainedTokenizer,
        PreTrainedTokenizerBase,
        PreTrainedTokenizerFast,
        PythonBackend,
        TokenizersBackend,
    )
    from tokweb.checks.render_chat import render_chat
    from tokweb.conformance.vectors import vectors
    from tokweb.conformance.verify import verify
    from tokweb.data.auditing import audit
    from tokweb.data.chunks import chunks
    from tokweb.data.prepare import prepare
    from tokweb.handles.regex import Regex
    from tokweb.handles.token import Token
    from tokweb.notebook.show import show
    from tokweb.notebook.widget import widget

__version__ = "0.1.0"

__all__ = [
    "AddedToken",
    "AutoTokenizer",
    "BatchEncoding",
    "Encoding",
    "LoadError",
    "PreTrainedTokenizer",
    "PreTrainedTokenizerBase",
    "PreTrainedTokenizerFast",
    "PythonBackend",
    "Regex",
    "Token",
    "Tokenizer",
    "TokenizersBackend",
    "TokwebError",
    "audit",
    "builders",
    "chunks",
    "compare",
    "decoders",
    "diff_ids",
    "diff_tokenizers",
    "explain",
    "lint",
    "load",
    "models",
    "normalizers",
    "pad_or_truncate",
    "pre_tokenizers",
    "prepare",
    "processors",
    "render_chat",
    "round_trip",
    "show",
    "split",
    "summary",
    "to_arrays",
    "trainers",
    "vectors",
    "verify",
    "widget",
    "write_gguf",
]

# Imports are slow in Pyodide, so what encoding does not need waits for its first use.
_LAZY_MODULES = (
    "builders",
    "decoders",
    "models",
    "normalizers",
    "pre_tokenizers",
    "processors",
    "split",
    "trainers",
)
_LAZY_NAMES = {
    "analysis": (
        "compare",
        "diff_ids",
        "diff_tokenizers",
        "explain",
        "lint",
        "round_trip",
        "summary",
    ),
    "checks.render_chat": ("render_chat",),
    "checkpoint": (
        "AutoTokenizer",
        "BatchEncoding",
        "PreTrainedTokenizer",
        "PreTrainedTokenizerBase",
        "PreTrainedTokenizerFast",
        "PythonBackend",
        "TokenizersBackend",
    ),
    "data.auditing": ("audit",),
    "data.prepare": ("prepare",),
    "conformance.vectors": ("vectors",),
    "conformance.verify": ("verify",),
    "data.chunks": ("chunks",),
    "handles.regex": ("Regex",),
    "handles.token": ("Token",),
    "arrays": ("pad_or_truncate", "to_arrays"),
    "notebook.widget": ("widget",),
    "notebook.show": ("show",),
}

# What to write in place of the names of `tokenizers` and transformers that tokweb leaves out.
_INSTEAD = {
    "ByteLevelBPETokenizer": "Tokenizer(models.BPE()) with the ByteLevel pre-tokenizer and decoder",
    "CharBPETokenizer": 'Tokenizer(models.BPE(end_of_word_suffix="</w>")) with BertPreTokenizer',
    "SentencePieceBPETokenizer": "Tokenizer(models.BPE()) with NFKC and Metaspace",
    "SentencePieceUnigramTokenizer": "Tokenizer(models.Unigram()) with NFKC and Metaspace",
    "BertWordPieceTokenizer": "Tokenizer(models.WordPiece()) with BertNormalizer and "
    "BertPreTokenizer, or tokweb.load on a vocab.txt",
    "NormalizedString": "normalize_str; tokweb runs no stage written in Python",
    "PreTokenizedString": "pre_tokenize_str; tokweb runs no stage written in Python",
}
_INSTEAD_OF_A_MODELS_CLASS = (
    "tokweb.load to read its files as they are, or PreTrainedTokenizerFast to do so with the "
    "methods of transformers"
)

if not TYPE_CHECKING:  # A type checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> Any:
        if name in _LAZY_MODULES:
            return import_module(f"tokweb.{name}")
        for module, names in _LAZY_NAMES.items():
            if name in names:
                return getattr(import_module(f"tokweb.{module}"), name)
        is_class = name.endswith(("Tokenizer", "TokenizerFast"))
        if is_class and (found := import_module("tokweb.checkpoint").class_named(name)):
            return found
        if is_class or name in _INSTEAD:
            instead = _INSTEAD.get(name, _INSTEAD_OF_A_MODELS_CLASS)
            raise AttributeError(f"tokweb has no {name}: use {instead}")
        raise AttributeError(f"module 'tokweb' has no attribute {name!r}")


def _as_html(result: object) -> str:
    return str(import_module("tokweb.notebook.html").render(result))


_results.Result._as_html = _as_html


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
