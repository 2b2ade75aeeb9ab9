"""What `tokenizers` gives, to hold the page against."""

from pathlib import Path

from tokenizers import Tokenizer

from tests.support import real_files

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "site" / "example" / "tokenizer.json"
MIXED = "Hello, World!  Café 1234567\n\tمرحبا بالعالم नमस्ते दुनिया 你好，世界 👩‍👩‍👧 🙂"


def reference(name=None):
    """One of the real tokenizers, or the page's example."""
    return Tokenizer.from_file(str(real_files.tokenizer_json(name) if name else EXAMPLE))


def checkpoint(name):
    return real_files.tokenizer_json(name), real_files.hub_file(name, "tokenizer_config.json")
