"""Small tokenizer.json documents, and ways to pack them."""

import io
import json
import zipfile

FLAGS = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)


def added(content, id=0, **flags):
    return {"id": id, "content": content, **FLAGS, **flags}


def small(**parts):
    """A BPE for which `ab é😀` is [6, 4, 5]."""
    tokens = ["<unk>", "<s>", "a", "b", "é", "😀", "ab", "aab"]
    return {
        "version": "1.0",
        "added_tokens": [added("<s>", 1, special=True)],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {
            "type": "BPE",
            "unk_token": "<unk>",
            "vocab": {token: id for id, token in enumerate(tokens)},
            "merges": [["a", "b"], ["a", "ab"]],
        },
        **parts,
    }


def small_with(**model):
    document = small()
    document["model"] |= model
    return document


def pretty(document):
    """The layout in which the reference saves."""
    return json.dumps(document, indent=2, ensure_ascii=False).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()
