"""tokenizer.json, formats 1.0 and 2.0."""

import os
import re

from tokweb.collector import collector_paused
from tokweb.errors import LoadError
from tokweb.formats import archives, files, json_text, text
from tokweb.formats.tokenizer_json import row_blocks
from tokweb.formats.tokenizer_json.reader import read_document
from tokweb.spec import Spec


def read(data: bytes | str, name: str = "tokenizer.json") -> Spec:
    """A tokenizer.json in any encoding, as it is, gzipped or in a zip of its folder."""
    return _read(files.in_memory(name, data))


def read_path(path: str | os.PathLike[str]) -> Spec:
    """Like `read`, but a file past the size limit is refused without being read."""
    return _read(files.on_disk(os.fsdecode(path), os.path.basename(os.fsdecode(path))))


def _read(file: files.File) -> Spec:
    file, name = archives.gunzipped(file), file.name
    if file.head(4) in archives.ZIP_MAGICS:
        from tokweb.formats import checkpoint

        return checkpoint.read_file(file, checkpoint.RankOptions())
    content = text.to_utf8(file.read(), name)
    text.refuse_impostor(content, name)
    return read_utf8(content, name, hint=" (tokweb.load reads the other formats)")


def read_utf8(data: bytes, name: str, *, hint: str = "") -> Spec:
    if not re.match(rb"\s*(\{|\[(?![A-Za-z]))", data):
        raise text.unrecognised(data, name, "JSON" + hint)
    with collector_paused():
        try:
            if (document := row_blocks.parse_around(data, name)) is not None:
                return read_document(document, name)
        except LoadError:
            pass  # The plain way finds the same fault, and knows its line or its rank.
        return read_document(json_text.parse(data, name), name)


def write(spec: Spec, *, pretty: bool = False, lossy: bool = False) -> str:
    """Format 1.0. What it cannot express is a SaveError, or with `lossy` the nearest thing."""
    from tokweb.formats.tokenizer_json.writer import write_document

    with collector_paused():
        return write_document(spec, pretty=pretty, lossy=lossy)
