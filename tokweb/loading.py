"""Tokenizers from files of any supported format, and to GGUF."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tokweb.errors import SaveError
from tokweb.formats import Source, atomic, read_spec
from tokweb.tokenizer import Tokenizer


def load(
    source: Source,
    *,
    split: str | Sequence[str] | None = None,
    special_tokens: Mapping[str, int] | None = None,
) -> Tokenizer:
    """The tokenizer in a path, a folder, bytes or a `{name: bytes}` mapping.

    The format is told by content: tokenizer.json, GGUF, SentencePiece, tiktoken ranks, vocab.json
    with merges.txt, or vocab.txt, each as it is, gzipped or in a zip. A rank file that is not a
    published one needs the name of its `split` rule, and may be given `special_tokens` with
    their ids. A file that cannot be used is a `LoadError` that says why.
    """
    return Tokenizer(read_spec(source, split=split, special_tokens=special_tokens))


def write_gguf(tok: Tokenizer, path: str | os.PathLike[str], *, lossy: bool = False) -> None:
    """Write a GGUF file that holds only the tokenizer.

    A pipeline that GGUF cannot express is refused, unless `lossy` allows the nearest thing.
    """
    from tokweb.formats import gguf

    if _holds_tensors(path):
        raise SaveError(
            f"{os.fspath(path)} holds model weights, which would be lost: pick a new name"
        )
    # GGUF readers infer nothing, so the roles that tokweb inferred are written too.
    roles = {role: token.content for role, token in tok.special.items()}
    atomic.write_bytes(path, gguf.write(replace(tok.spec, roles=roles), lossy=lossy))


def _holds_tensors(path: str | os.PathLike[str]) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as stream:
        magic, _version, tensor_count = stream.read(4), stream.read(4), stream.read(8)
    return magic == b"GGUF" and any(tensor_count)
