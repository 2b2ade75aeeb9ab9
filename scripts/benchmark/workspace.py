"""A scratch folder of tokenizers and texts, which every runtime reads from."""

import hashlib
import shutil
from pathlib import Path

import tokenizers

from tests.support import real_files

TOKENIZERS = {
    "gpt2": "gpt2",
    "llama3": "llama3_1",
    "siglip2": "siglip2-base-patch16-224",
    "bert": "bert-base-uncased",
    "xlmr": "xlm-roberta-base",
}
_SENTENCEPIECE = {
    "siglip2.model": (TOKENIZERS["siglip2"], "tokenizer.model"),
    "t5.model": ("t5-small", "spiece.model"),
}
# The models that none of the five has.
SCALING_ONLY = ("wordlevel", *_SENTENCEPIECE)


def add_tokenizer(workspace: Path, name: str) -> str:
    target = workspace / (name if name in _SENTENCEPIECE else f"{name}.json")
    if target.exists():
        return target.name
    if name in TOKENIZERS:
        shutil.copyfile(real_files.tokenizer_json(TOKENIZERS[name]), target)
    elif name in _SENTENCEPIECE:
        shutil.copyfile(real_files.hub_file(*_SENTENCEPIECE[name]), target)
    else:
        _word_level().save(str(target))
    return target.name


def add_text(workspace: Path, text: str) -> str:
    data = text.encode()
    name = f"{hashlib.sha256(data).hexdigest()[:16]}.txt"
    (workspace / name).write_bytes(data)
    return name


def _word_level() -> tokenizers.Tokenizer:
    """BERT's pipeline and vocabulary, looked up by whole words."""
    tokenizer = tokenizers.Tokenizer.from_file(str(real_files.tokenizer_json(TOKENIZERS["bert"])))
    tokenizer.model = tokenizers.models.WordLevel(tokenizer.get_vocab(), unk_token="[UNK]")
    return tokenizer
