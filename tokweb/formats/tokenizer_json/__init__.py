"""tokenizer.json, formats 1.0 and 2.0."""

import re
from contextlib import suppress

from tokweb.errors import LoadError
from tokweb.formats import json_text, text
from tokweb.formats.sources import files
from tokweb.formats.tokenizer_json import in_blocks
from tokweb.formats.tokenizer_json.reader import read_document
from tokweb.runtime.collector import collector_paused
from tokweb.spec import Spec

# Enough to show a byte order mark, UTF-16 or UTF-32.
_HEAD_SIZE = 8


def read_file(file: files.File, *, hint: str = "", nearest_scores: bool = False) -> Spec:
    """A file that is no archive. `hint` ends the error for one that is not JSON.

    `nearest_scores` is for a caller that goes by `Unigram.written_scores` where there are any. It
    allows those to be parsed at once, which saves parsing each score in two ways.
    """
    name, head = file.name, file.head(_HEAD_SIZE)
    is_plain_utf8 = text.to_utf8(head, name, partial=True) == head
    if not (is_plain_utf8 and file.seeks_cheaply()):
        file = files.in_memory(name, text.read(file))
    with collector_paused():
        # The plain way finds the same fault, and knows its line or its rank.
        with suppress(LoadError), file.open() as stream:
            if (found := in_blocks.read(stream, name, nearest_scores=nearest_scores)) is not None:
                return found
        data = file.read()
        text.refuse_impostor(data[: files.HEAD_SIZE], name)
        if not re.match(rb"\s*(\{|\[(?![A-Za-z]))", data):
            raise text.unrecognised(data, name, "JSON" + hint)
        return read_document(json_text.parse(data, name), name)


def write(spec: Spec, *, pretty: bool = False, lossy: bool = False) -> str:
    """Format 1.0. What it cannot express is a SaveError, or with `lossy` the nearest thing."""
    from tokweb.formats.tokenizer_json.writer import write_document

    with collector_paused():
        return write_document(spec, pretty=pretty, lossy=lossy)
