"""What `tokenizers` gives, to hold the page against."""

import random
from pathlib import Path

from tokenizers import Tokenizer, models, pre_tokenizers

from tests.support import real_files

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "site" / "example" / "tokenizer.json"
MIXED = "Hello, World!  Café 1234567\n\tمرحبا بالعالم नमस्ते दुनिया 你好，世界 👩‍👩‍👧 🙂"
WORDS = ["red", "green", "blue", "pink", "gold", "teal", "grey", "plum"]


def reference(name=None):
    """One of the real tokenizers, or the page's example."""
    return Tokenizer.from_file(str(real_files.tokenizer_json(name) if name else EXAMPLE))


def checkpoint(name):
    return real_files.tokenizer_json(name), real_files.hub_file(name, "tokenizer_config.json")


def small_tokenizer(folder, seed, name="tokenizer.json"):
    """A file that loads in no time, and its reference. Each seed numbers `WORDS` differently."""
    tokens = ["[UNK]", "[PAD]", *random.Random(seed).sample(WORDS, len(WORDS))]
    ids = {token: id for id, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordLevel(ids, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    path = folder / str(seed) / name
    path.parent.mkdir(exist_ok=True)
    tokenizer.save(str(path))
    return path, tokenizer
