"""What a prepared file records of how it was made."""

import json
import warnings
from contextlib import suppress
from hashlib import sha256
from typing import Any

from tokweb.chat import ChatError
from tokweb.chat.messages import plain
from tokweb.data.job import Job

FORMAT_VERSION = 1


def metadata_of(job: Job) -> dict[str, Any]:
    """The format's version, the hashes of the tokenizer and the template, and the options."""
    [checker] = job.checkers.values()
    renderer = checker.encoder.renderer
    with warnings.catch_warnings(action="ignore"):
        stages = renderer.tokenizer.to_str(lossy=True)
    # These change ids too, and a tokenizer.json holds neither.
    settings = [renderer.named_tokens, renderer.tokenizer.encode_special_tokens]
    hashes: dict[str, str | None] = {
        "tokenizer_sha256": _hash(stages + json.dumps(settings, sort_keys=True))
    }
    for key, has_tools in (("template_sha256", False), ("tool_template_sha256", True)):
        hashes[key] = None
        with suppress(ChatError):
            hashes[key] = _hash(renderer.source(has_tools))
    options = {**vars(job.options), "as_rows": job.writes == "rows"}
    del options["template"]
    return {"version": FORMAT_VERSION, **hashes, "options": json.loads(json.dumps(plain(options)))}


def metadata_file(metadata: dict[str, Any]) -> bytes:
    """The content of the file that goes beside JSON Lines."""
    return json.dumps(metadata, indent=2).encode() + b"\n"


def _hash(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()
