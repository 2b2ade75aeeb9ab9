"""Bytes to a checked spec, and back."""

import os
from collections.abc import Mapping, Sequence

from tokweb.formats import checkpoint
from tokweb.formats.sources import files
from tokweb.formats.sources.files import Content
from tokweb.spec import Spec

Source = str | os.PathLike[str] | Content | Mapping[str, Content]

_NEEDS_ITS_FOLDER = {"vocab.json", "merges.txt", "vocab.txt", "encoder.json", "vocab.bpe"}


def read_spec(
    source: Source,
    *,
    split: str | Sequence[str] | None = None,
    special_tokens: Mapping[str, int] | None = None,
) -> Spec:
    """The tokenizer in a path, a folder, bytes, a binary file or a `{name: bytes}` mapping."""
    options = checkpoint.RankOptions(split, special_tokens)
    if isinstance(source, Mapping):
        if isinstance(source.get("model"), Mapping):
            raise TypeError("this is parsed JSON: use Tokenizer.from_str(json.dumps(...))")
        given = files.from_mapping(source)
        if len(given) == 1:
            return checkpoint.read_file(given[0], options)
        return checkpoint.read(given, "the set of files", options)
    if not isinstance(source, str | os.PathLike):
        return checkpoint.read_file(files.in_memory("the file", source), options)
    path = os.fsdecode(source)
    if os.path.isdir(path):
        return checkpoint.read(files.in_folder(path), path, options)
    folder, name = os.path.split(path)
    file = files.on_disk(path, name)
    if name.lower().removesuffix(".gz") not in _NEEDS_ITS_FOLDER:
        return checkpoint.read_file(file, options)
    return checkpoint.read_with_neighbours(file, files.in_folder(folder), options)
