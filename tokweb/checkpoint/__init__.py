"""What transformers makes of a checkpoint's files, and its calling conventions.

`opening` reads the files into a `Blueprint`, with the class that `choice` names. `assembly` runs
that class's row in `classes` on it. The result is a subclass of `AutoTokenizer` with the name of
that row, and with any methods that `methods` has for it.
"""

from tokweb.checkpoint import methods
from tokweb.checkpoint.auto_tokenizer import (
    AutoTokenizer,
    PreTrainedTokenizerFast,
    as_transformers,
    class_named,
    load_as_transformers,
    spec_by_class,
)
from tokweb.checkpoint.base import PreTrainedTokenizerBase
from tokweb.checkpoint.batch_encoding import BatchEncoding
from tokweb.checkpoint.choice import UnsupportedClassError
from tokweb.checkpoint.methods.python_tokenizer import PythonTokenizer

PreTrainedTokenizer = PythonBackend = PythonTokenizer
TokenizersBackend = PreTrainedTokenizerFast

__all__ = [
    "AutoTokenizer",
    "BatchEncoding",
    "PreTrainedTokenizer",
    "PreTrainedTokenizerBase",
    "PreTrainedTokenizerFast",
    "PythonBackend",
    "TokenizersBackend",
    "UnsupportedClassError",
    "as_transformers",
    "class_named",
    "load_as_transformers",
    "methods",
    "spec_by_class",
]
