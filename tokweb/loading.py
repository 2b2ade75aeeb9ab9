"""Tokenizers from files of any supported format, and to GGUF."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tokweb.formats import Source, atomic, read_spec
from tokweb.formats.sources.files import File
from tokweb.runtime.collector import collector_paused
from tokweb.spec import Spec
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend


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
    their ids. Where vocabulary files do not say how text is split, as with CLIP, Whisper and
    Marian, the pipeline is the one that transformers builds for them.

    A file that cannot be used is a `LoadError` that says why.
    """
    return Tokenizer(
        read_spec(source, split=split, special_tokens=special_tokens, by_class=_spec_by_class)
    )


def _spec_by_class(files: Mapping[str, File]) -> Spec | None:
    from tokweb.checkpoint import spec_by_class  # Few files need the table of classes.

    return spec_by_class(files)


def write_gguf(tok: AnyTokenizer, path: str | os.PathLike[str], *, lossy: bool = False) -> None:
    """Write a GGUF file that holds only the tokenizer.

    A pipeline that GGUF cannot express is refused, unless `lossy` allows the nearest thing.
    """
    from tokweb.formats import gguf

    tok = backend(tok)
    # GGUF readers infer nothing, so the roles that tokweb inferred are written too.
    roles = {role: token.content for role, token in tok.special.items()}
    with collector_paused():
        data = gguf.write(replace(tok.spec, roles=roles), lossy=lossy)
    atomic.write_bytes(path, data)
