"""The right ids. They are slow to get, so the cache keeps their fingerprints."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import sentencepiece
import tokenizers

from scripts.benchmark.trial import fingerprint
from tests.support import real_files


def expected_ids(tokenizer: Path, text: Path) -> str:
    """The fingerprint of the text's own ids: no template, padding or truncation."""

    def fill(folder: Path) -> None:
        (folder / "ids").write_text(fingerprint(_encoder(tokenizer)(text.read_bytes().decode())))

    versions = f"{tokenizers.__version__} {sentencepiece.__version__}".encode()
    key = hashlib.sha256(versions + tokenizer.read_bytes() + text.read_bytes()).hexdigest()[:16]
    return Path(real_files.cached(f"ids-{key}", fill), "ids").read_text()


def page_ids(tokenizer: Path, text: str) -> list[int]:
    """With the file's own template, padding and truncation, as the page shows them."""
    return list(tokenizers.Tokenizer.from_file(str(tokenizer)).encode(text).ids)


@lru_cache(maxsize=1)
def _encoder(path: Path) -> Callable[[str], list[int]]:
    if path.suffix == ".model":
        processor = sentencepiece.SentencePieceProcessor(model_file=str(path))
        return lambda text: list(processor.encode(text))
    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return lambda text: list(tokenizer.encode(text, add_special_tokens=False).ids)
