"""What transformers makes of a checkpoint's files, and its calling conventions.

`opening` goes from files to an `AutoTokenizer`: `choice` names the class, whose row in `classes`
turns a `Vocabulary` and a `Config` into a spec.
"""

from tokweb.checkpoint.auto_tokenizer import AutoTokenizer
from tokweb.checkpoint.batch_encoding import BatchEncoding
from tokweb.checkpoint.choice import UnsupportedClassError
from tokweb.checkpoint.opening import as_transformers, load_as_transformers, spec_by_class

__all__ = [
    "AutoTokenizer",
    "BatchEncoding",
    "UnsupportedClassError",
    "as_transformers",
    "load_as_transformers",
    "spec_by_class",
]
