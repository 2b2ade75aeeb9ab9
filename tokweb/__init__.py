"""Exact tokenizers in pure Python.

```python
from tokweb import Tokenizer

tok = Tokenizer.from_file("tokenizer.json")
tok.encode("Hello, world!").ids
```
"""

from tokweb.added_token import AddedToken
from tokweb.encoding import Encoding
from tokweb.errors import LoadError, TokwebError
from tokweb.loading import load
from tokweb.tokenizer import Tokenizer

__all__ = ["AddedToken", "Encoding", "LoadError", "Tokenizer", "TokwebError", "load"]
