"""tokenizer.json, formats 1.0 and 2.0."""

from tokweb.formats import json_text
from tokweb.formats.tokenizer_json.reader import read_document
from tokweb.spec import Spec


def read(data: bytes | str, name: str = "tokenizer.json") -> Spec:
    if isinstance(data, str):
        data = data.encode()
    with json_text.collector_paused():
        return read_document(json_text.parse(data, name), name)


def write(spec: Spec, *, pretty: bool = False, lossy: bool = False) -> str:
    raise NotImplementedError
