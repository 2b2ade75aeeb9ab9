"""What transformers makes of a checkpoint's files, and its calling conventions.

`opening` reads the files into a `Blueprint`, with the class that `choice` names. `assembly` runs
that class's row in `classes` on it. The result is an `AutoTokenizer`, or its subclass in `methods`.
"""

from tokweb.checkpoint import methods
from tokweb.checkpoint.auto_tokenizer import (
    AutoTokenizer,
    as_transformers,
    load_as_transformers,
    spec_by_class,
)
from tokweb.checkpoint.batch_encoding import BatchEncoding
from tokweb.checkpoint.choice import UnsupportedClassError

__all__ = [
    "AutoTokenizer",
    "BatchEncoding",
    "UnsupportedClassError",
    "as_transformers",
    "load_as_transformers",
    "methods",
    "spec_by_class",
]
