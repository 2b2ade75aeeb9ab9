"""Bytes to a checked spec, and back."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from tokweb.formats import detect, reading, tokenizer_json
from tokweb.formats.reading import ByClass, ReadOptions
from tokweb.formats.sources import archives, files
from tokweb.formats.sources.files import Content, File
from tokweb.spec import Spec

Source = str | os.PathLike[str] | Content | Mapping[str, Content]

_NEEDS_ITS_FOLDER = {"vocab.json", "merges.txt", "vocab.txt", "encoder.json", "vocab.bpe"}


def read_spec(
    source: Source,
    *,
    split: str | Sequence[str] | None = None,
    special_tokens: Mapping[str, int] | None = None,
    by_class: ByClass | None = None,
) -> Spec:
    """The tokenizer in a path, a folder, bytes, a binary file or a `{name: bytes}` mapping.

    `by_class` is asked for the spec where vocabulary files alone do not say how text is split.
    """
    options = ReadOptions(split, special_tokens, by_class)
    if isinstance(source, Mapping):
        if isinstance(source.get("model"), Mapping):
            raise TypeError("this is parsed JSON: use Tokenizer.from_str(json.dumps(...))")
        given = files.from_mapping(source)
        if len(given) == 1:
            return reading.read_file(given[0], options)
        return reading.read_folder(given, "the set of files", options)
    if not isinstance(source, str | os.PathLike):
        return reading.read_file(files.in_memory("the file", source), options)
    path = os.fsdecode(source)
    if os.path.isdir(path):
        try:
            return reading.read_folder(files.in_folder(path), path, options)
        except detect.NoTokenizerError as error:
            raise detect.pointing_at_subfolders(path, error) from None
    folder, name = os.path.split(path)
    file = files.on_disk(path, name)
    if name.lower().removesuffix(".gz") not in _NEEDS_ITS_FOLDER:
        return reading.read_file(file, options)
    return reading.read_with_neighbours(file, files.in_folder(folder), options)


def read_tokenizer_json(data: bytes | str, name: str = "tokenizer.json") -> Spec:
    """A tokenizer.json in any encoding, as it is, gzipped or in a zip of its folder."""
    return _tokenizer_json(files.in_memory(name, data))


def read_tokenizer_json_path(path: str | os.PathLike[str]) -> Spec:
    """Like `read_tokenizer_json`, but a file past the size limit is refused without being read."""
    return _tokenizer_json(files.on_disk(os.fsdecode(path), os.path.basename(os.fsdecode(path))))


def _tokenizer_json(file: File) -> Spec:
    file = archives.gunzipped(file)
    if archives.is_zip(file):
        return reading.read_file(file)
    return tokenizer_json.read_file(file, hint=" (tokweb.load reads the other formats)")


@contextmanager
def opened(source: Source) -> Iterator[dict[str, File]]:
    """The files of the tokenizer's folder in a source, by name, readable until the block ends."""
    if isinstance(source, Mapping):
        found = files.from_mapping(source)
    elif not isinstance(source, str | os.PathLike):
        found = [files.in_memory("the file", source)]
    elif os.path.isdir(path := os.fsdecode(source)):
        found = files.in_folder(path)
    else:
        found = [files.on_disk(path, os.path.basename(path))]
    if len(found) == 1 and archives.is_zip(archive := archives.gunzipped(found[0])):
        with archives.members(archive) as members:
            yield detect.tokenizer_folder(members)
    else:
        yield detect.tokenizer_folder(found)
