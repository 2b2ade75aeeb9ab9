"""Text files in the encodings that editors save, and the things people get in place of a file."""

import codecs
import json
import re

from tokweb.errors import LoadError
from tokweb.formats.node import quote
from tokweb.formats.sources import archives
from tokweb.formats.sources.files import HEAD_SIZE, File

_UNPACK = "which tokweb does not open: unpack it first"
_WEIGHTS = "not a tokenizer: use the tokenizer.json from the same folder"
_POINTERS = (
    (
        rb"\s*version https://(git-lfs|hawser)\.",
        "is a Git LFS pointer, not the file itself: run `git lfs pull`",
    ),
    (
        rb"(\.\./)*(/|\.git/)annex/objects/",
        "is a git-annex pointer, not the file itself: run `git annex get`",
    ),
    (
        rb"(\.\./)+blobs/[0-9a-f]+\s*\Z",
        "is a link into the Hub's cache, not the file itself: copy it with `cp -L`",
    ),
)
_IMPOSTORS = (
    *_POINTERS,
    (
        rb"(?i)\s*<(!doctype|!--|\?xml|(html|head|body|meta|script)[\s>])",
        "is a saved web page (HTML), not the file itself: use the page's download or raw link",
    ),
    (
        rb"\s*(Entry not found|Repository not found|Invalid username|Access to model|404: Not F)",
        "is a server's error message, not the file itself: check the address and your access",
    ),
    (rb"(?s).{257}ustar(\x0000|  \0)", f"is a tar archive, {_UNPACK}"),
    (rb"BZh[1-9]1AY", f"is a bzip2 file, {_UNPACK}"),
    (rb"\xfd7zXZ", f"is an xz file, {_UNPACK}"),
    (rb"\x28\xb5\x2f\xfd", f"is a Zstandard file, {_UNPACK}"),
    (rb"7z\xbc\xaf|Rar!\x1a", f"is a 7-Zip or RAR archive, {_UNPACK}"),
    (rb'(?s).{4}\0\0\0\0\{"', f"is a safetensors file of model weights, {_WEIGHTS}"),
    (rb"\x80[\x02-\x05]", f"is a Python pickle, {_WEIGHTS}"),
)


def encoding_of(start: bytes) -> str:
    """UTF-8, or the UTF-16 or UTF-32 that a text's first bytes show."""
    return json.detect_encoding(start).removesuffix("-sig")


def to_utf8(data: bytes, name: str, *, partial: bool = False) -> bytes:
    """UTF-16 and UTF-32 as UTF-8, with no byte order mark. Other bytes stay as they are.

    `partial` is for the start of a file, which may stop inside a character or not be text at all.
    """
    encoding = encoding_of(data)
    if encoding == "utf-8":
        return data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode(encoding, "ignore" if partial else "strict").encode()
    except UnicodeDecodeError as error:
        fault = "cut off" if len(data) - error.start < 4 else f"damaged at byte {error.start}"
        raise LoadError(f"{name} is {error.encoding.upper()} text that is {fault}") from None


def read(file: File) -> bytes:
    """All of a text file as UTF-8, unpacked if it is gzip."""
    file = archives.gunzipped(file)
    data = file.read()
    refuse_impostor(data[:HEAD_SIZE], file.name)
    return to_utf8(data, file.name)


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":
            raise LoadError(f"{name} is cut off inside a character: download it again") from None
        line = data.count(b"\n", 0, error.start) + 1
        raise LoadError(
            f"{name} is not UTF-8 text: line {line} has the byte 0x{data[error.start]:02X}; "
            "use the original file, or save it as UTF-8"
        ) from None


def lines(data: bytes, name: str) -> list[str]:
    """Lines ended by LF, CRLF or, in a file with no LF, CR. Other separators may be tokens."""
    content = decode(data, name).rstrip("\r\n")
    rows = content.split("\n" if "\n" in content else "\r") if content else []
    return [row.rstrip("\r") for row in rows]


def is_pointer(head: bytes) -> bool:
    """Whether a file that starts so only says where the real one is, as Git LFS's do."""
    return any(re.match(start, head) for start, _ in _POINTERS)


def refuse_impostor(head: bytes, name: str) -> None:
    """Say what a file is, given its start, if it is a common stand-in for a tokenizer."""
    as_text = to_utf8(head, name, partial=True)
    if not head.removeprefix(codecs.BOM_UTF8):
        raise LoadError(f"{name} is empty: download it again")
    # Compiling the patterns would be a tenth of a small file's load.
    if head[:64].lstrip().startswith(b"{") and b"\0" not in head[:512]:
        return
    for start, problem in _IMPOSTORS:
        if re.match(start, head) or re.match(start, as_text):
            raise LoadError(f"{name} {problem}")


def unrecognised(data: bytes, name: str, expected: str) -> LoadError:
    if not data.strip(b"\0 \t\r\n"):
        return LoadError(f"{name} is empty, but for blanks: download it again")
    start = quote(data[:32].decode(errors="replace"))
    return LoadError(f"{name} is not {expected}: it starts with {start}")
