"""What each dropped or picked file is, so that the page knows where to open it.

A tokenizer under its usual name is told with no further import. Its ids then do not wait for the
modules that the page downloads after Python has started.
"""

import io
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, Literal, TypedDict

from tokweb.errors import LoadError, TokwebError
from tokweb.formats import detect, file_names, text
from tokweb.formats.detect import Form
from tokweb.formats.sources import archives
from tokweb.formats.sources.files import HEAD_SIZE, File, in_memory
from tokweb.page.session import Session

Kind = Literal["tokenizer", "text", "template", "conversation", "data", "picture", "other"]

_LARGEST_CONVERSATION = 4 * 2**20
_COMPRESSED = r"\.(gz|zst|zstd|xz|bz2)$"
# A workbook is among these because the data readers say what to do with one.
_TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".parquet", ".arrow", ".feather", ".xlsx")
_DATA_ENDINGS = (".jsonl", ".ndjson", *_TABLE_ENDINGS)
_TEMPLATE_ENDINGS = (".jinja", ".jinja2", ".j2")
# Browsers and file managers name a second copy "vocab (1).txt" or "vocab copy.txt".
_OTHER_TOKENIZER_NAMES = (
    r"(^|[-_.])(vocab|merges)( ?\(\d+\)| copy( \d+)?| \d+)?\.(txt|bpe)$|tokenizer\.json(?!l)"
)
_ATTACHABLE = (
    file_names.TOKENIZER_CONFIG,
    file_names.SPECIAL_TOKENS_MAP,
    file_names.GENERATION_CONFIG,
)
_CONTROL_BYTE = rb"[\0-\x08\x0e-\x1a\x1c-\x1f]"


class FileIdentity(TypedDict):
    kind: Kind
    """`other` is a file that is of no use, such as the README of a data set."""
    config_name: str | None
    """Its usual name, if it is a config that can be added to the tokenizer that is open."""
    may_be_text: bool
    """Whether to offer it as the text, should it fail as a tokenizer."""


def identify(session: Session, *, paths: list[str], on_data: bool = False) -> list[FileIdentity]:
    """What each file of the request is, in the company of the others.

    The files come in the order of `paths`, which may repeat a name. A path has a slash if its file
    came in a folder. `on_data` says that they were dropped in Data mode, where plain text, or one
    conversation, is a data set too.
    """
    streams = session.files.values()
    files = [in_memory(path, stream) for path, stream in zip(paths, streams, strict=True)]
    by_folder: dict[str, list[File]] = {}
    for file in files:
        by_folder.setdefault(file.folder.partition("/")[0], []).append(file)
    kinds: dict[File, Kind] = {}
    for folder, group in by_folder.items():
        kinds |= _in_folder(group, session) if folder else _loose(group, session, on_data)
    return [
        FileIdentity(
            kind=kinds[file],
            config_name=None if file.folder else _config_name(file),
            may_be_text=len(files) == 1 and _is_text(file.head()),
        )
        for file in files
    ]


def _in_folder(files: list[File], session: Session) -> dict[File, Kind]:
    """A folder is one tokenizer or one data set. If neither, the loader says what it lacks."""
    as_tokenizer: dict[File, Kind] = dict.fromkeys(files, "tokenizer")
    visible = [file for file in files if not detect.is_hidden(file)]
    if any(map(_is_named_as_tokenizer, visible)):
        return as_tokenizer
    kinds = _each_alone(visible, session)
    found = set(kinds.values())
    rows = {file for file, kind in kinds.items() if kind in ("data", "conversation")}
    # Beside weights or other data, a .txt is more likely a licence or a list of requirements.
    if not rows and "other" not in found:
        rows = {file for file, kind in kinds.items() if kind == "text" and _ending(file) == ".txt"}
    if "tokenizer" in found or not rows:
        return as_tokenizer
    return {file: "data" if file in rows else "other" for file in files}


def _loose(files: list[File], session: Session, on_data: bool) -> dict[File, Kind]:
    """Files that came in no folder. The page has room for one text, template and conversation."""
    kinds = _each_alone(files, session)
    found = list(kinds.values())

    def in_company(file: File, kind: Kind) -> Kind:
        is_sole = found.count(kind) == 1
        if kind == "text" and len(files) > 1 and _ending(file) != ".txt":
            return "other"
        if (kind in ("text", "conversation") and on_data) or (
            kind == "conversation" and not is_sole
        ):
            return "data"
        if kind == "template" and "tokenizer" in found:
            return "tokenizer"
        return kind if is_sole or kind in ("tokenizer", "data") else "other"

    kinds = {file: in_company(file, kind) for file, kind in kinds.items()}
    # The loader finds a use for some unknown files, and says best why the rest are no tokenizer.
    if "tokenizer" in found or set(kinds.values()) <= {"other", "picture"}:
        return {file: "tokenizer" if kind == "other" else kind for file, kind in kinds.items()}
    return kinds


def _each_alone(files: list[File], session: Session) -> dict[File, Kind]:
    kinds = {}
    for at, file in enumerate(files):
        if at % 50 == 49:
            session.progress("Looking at the files", at / len(files))
        kinds[file] = _kind_of(file)
    return kinds


def _kind_of(file: File) -> Kind:
    ending = _ending(file)
    if ending in _TEMPLATE_ENDINGS:
        return "template"
    if ending in _DATA_ENDINGS:
        return "data"
    if _is_named_as_tokenizer(file):
        return "tokenizer"
    try:
        head = archives.gunzipped(file, layers=1).head()
    except LoadError:
        return "other"
    form = detect.by_content(head)
    if text.is_pointer(head) or (form is Form.ZIP and file.folder):
        return "other"
    # Any JSON object that starts with two numbers passes for a vocab.json, so that is no proof.
    if form not in (None, Form.VOCAB_JSON):
        return "tokenizer"
    if re.search(_COMPRESSED, file.base.lower()):
        return "tokenizer" if form and len(_first_rows(head, "rows.json")) < 2 else "data"
    if ending == ".json":
        return _kind_of_json(file, like_vocabulary=form is not None)
    return _kind_of_plain_file(file, head)


def _kind_of_json(file: File, *, like_vocabulary: bool) -> Kind:
    with file.open() as stream:
        is_small = stream.seek(0, os.SEEK_END) <= _LARGEST_CONVERSATION
    # A request's messages can come after any length of tools, so a small file is read whole.
    content = file.head(_LARGEST_CONVERSATION if is_small else HEAD_SIZE)
    content = text.to_utf8(content, file.name, partial=True)
    if is_small and _is_conversation(content):
        return "conversation"
    rows = _first_rows(content, file.base)
    is_one_object = content.lstrip().startswith(b"{") and not re.search(rb"\}\s*\n\{", content)
    # A folder's own records, such as state.json, may hold a list of objects that are no rows.
    may_be_records = is_one_object and file.folder
    if content.lstrip().startswith(b"[") or (len(rows) > 1 and not may_be_records):
        return "data"
    if like_vocabulary:
        return "tokenizer"
    return "data" if (is_one_object and not is_small) or _have_known_fields(rows) else "other"


def _kind_of_plain_file(file: File, head: bytes) -> Kind:
    import mimetypes

    media_type = mimetypes.guess_type(f"file{_ending(file)}", strict=False)[0] or ""
    if media_type.startswith("image/"):
        return "picture"
    # This spares prose the import of the data readers.
    may_have_fields = re.match(rb"\s*[\[{]|[^\n]*\t", text.to_utf8(head, "", partial=True))
    if may_have_fields and _have_known_fields(_first_rows(head, file.base)):
        return "data"
    return "text" if media_type.startswith("text/") or _is_text(head) else "other"


def _is_conversation(content: bytes) -> bool:
    from tokweb.chat import ChatError, read_conversation

    try:
        read_conversation(content.decode(errors="replace"))
    except ChatError:
        return False
    return True


def _first_rows(content: bytes, name: str) -> list[Any]:
    """Up to two rows that can be read. `content` may be only the start of a file."""
    from tokweb.data.readers import read_file
    from tokweb.rows import BadRow

    rows = []
    with suppress(TokwebError):
        for record in islice(read_file(io.BytesIO(content), name).records, 10):
            with suppress(BadRow):
                rows.append(record.row())
    return rows[:2]


def _have_known_fields(rows: list[Any]) -> bool:
    from tokweb.rows import can_read

    return any(isinstance(row, Mapping) and can_read(row, None) for row in rows)


def _is_text(head: bytes) -> bool:
    start = text.to_utf8(head[:1024], "", partial=True)
    return bool(start) and not re.search(_CONTROL_BYTE, start) and not text.is_pointer(head)


def _is_named_as_tokenizer(file: File) -> bool:
    name = _unpacked_name(file)
    is_vocabulary = detect.has_a_tokenizers_name(name) or re.search(_OTHER_TOKENIZER_NAMES, name)
    return bool(is_vocabulary or (_ending(file) not in _TEMPLATE_ENDINGS and _config_name(file)))


def _config_name(file: File) -> str | None:
    if re.search(r"chat_template.*\.jinja$", file.base.lower()):
        return file_names.CHAT_TEMPLATE
    found = detect.configs_in({file.base: file}).files
    return next((name for name in _ATTACHABLE if name in found), None)


def _unpacked_name(file: File) -> str:
    return re.sub(_COMPRESSED, "", file.base.lower())


def _ending(file: File) -> str:
    return os.path.splitext(_unpacked_name(file))[1]


REQUESTS = (identify,)
