"""Files as people really have them: repacked, mistaken for others, or past a limit."""

import bz2
import gzip
import io
import json
import os
import tarfile
import zipfile

import pytest

from tests.support.small_files import pretty, small, zipped
from tokweb import LoadError, Tokenizer, load
from tokweb.formats.sources import files

CLEAN = pretty(small())
TEXT = CLEAN.decode()
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1355256\n"

SAME = {
    "bom": TEXT.encode("utf-8-sig"),
    **{name: TEXT.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "utf-16-be with a mark": ("\ufeff" + TEXT).encode("utf-16-be"),
    "crlf": CLEAN.replace(b"\n", b"\r\n"),
    "leading blank lines": b"\n\n " + CLEAN + b"\n\n",
    "minified": json.dumps(small(), separators=(",", ":")).encode(),
    "sorted keys": json.dumps(small(), sort_keys=True, indent=2).encode(),
    "reversed keys": pretty(dict(reversed(small().items()))),
    "gzip": gzip.compress(CLEAN),
    "gzip twice": gzip.compress(gzip.compress(CLEAN)),
    "gzip of utf-16": gzip.compress(TEXT.encode("utf-16")),
    "zip": zipped({"tokenizer.json": CLEAN}, zipfile.ZIP_STORED),
    "zip of a folder": zipped(
        {
            "README.txt": "notes",
            "__MACOSX/model/._tokenizer.json": b"\0\5\26\7",
            "model/config.json": "{}",
            "model/pytorch_model.bin": zipped({"data.pkl": "x"}),
            "model/tokenizer.json": CLEAN,
            "model/onnx/tokenizer.json": "not this one",
        }
    ),
    "zip from Windows": zipped({"model\\tokenizer\\tokenizer.json": CLEAN}),
    "zip of a renamed gzip": zipped({"tokenizer.json.gz": gzip.compress(CLEAN)}),
}


def tarred(data):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        info = tarfile.TarInfo("tokenizer.json")
        info.size = len(data)
        archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


MISTAKES = {
    "Git LFS pointer": LFS_POINTER,
    "Git LFS pointer, not": zipped({"m/tokenizer.json": LFS_POINTER, "m/vocab.txt": "[UNK]\n"}),
    "saved web page": b'\n<!doctype html>\n<html class="">',
    "server's error": b"Entry not found",
    "is empty": b"",
    "empty, but for blanks": b" \r\n",
    "gzip file that is cut off": gzip.compress(CLEAN)[:-20],
    "zip file that is damaged or cut off": zipped({"tokenizer.json": CLEAN})[:-30],
    "UTF-16-LE text that is cut off": TEXT.encode("utf-16")[:101],
    "is a tokenizer_config.json": b'{"model_max_length": 1024}',
    "only names special tokens": b'{"eos_token": "</s>"}',
    "model's config.json": b'{"model_type": "gpt2"}',
    "together with its merges.txt": b'{"a": 0, "model": 1, "b": 2}',
    "not UTF-8 text: line 1 has the byte 0xE9": '{"model": {"é": 1}}'.encode("cp1252"),
    "line 3, column 3": CLEAN.replace(b'"1.0",', b'"1.0"'),
    "line 2: NaN is not": CLEAN.replace(b'"1.0"', b"NaN"),
    "extra data": CLEAN + CLEAN,
    "lone surrogate": CLEAN.replace(b'"aab"', b'"\\ud800"'),
    "limit of 100 levels": b'{"model": ' + b"[" * 100_000,
    "tar archive": tarred(CLEAN),
    "bzip2 file": bz2.compress(CLEAN),
    "other than deflate": zipped({"tokenizer.json": CLEAN}, zipfile.ZIP_BZIP2),
    "zip inside a zip": zipped({"inner.zip": zipped({"tokenizer.json": CLEAN})}),
    "layers of gzip": gzip.compress(gzip.compress(gzip.compress(CLEAN))),
    "several tokenizers": zipped({"a/tokenizer.json": CLEAN, "b/tokenizer.json": CLEAN}),
    "starts with": b"Dear diary",
}


@pytest.fixture(params=["from_file", "from_buffer", "path", "bytes", "mapping"])
def open_as(request, tmp_path):
    def opener(data):
        path = tmp_path / "download (1).txt"
        path.write_bytes(data)
        return {
            "from_file": lambda: Tokenizer.from_file(path),
            "from_buffer": lambda: Tokenizer.from_buffer(data),
            "path": lambda: load(path),
            "bytes": lambda: load(data),
            "mapping": lambda: load({path.name: io.BytesIO(data)}),
        }[request.param]()

    return opener


@pytest.mark.parametrize("form", SAME)
def test_a_repacked_file_is_the_same_tokenizer(form, open_as):
    assert open_as(SAME[form]).encode("ab é😀<s>").ids == [6, 4, 5, 1]


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistaken_file_is_refused_with_its_cause(cause, open_as):
    with pytest.raises(LoadError, match=cause):
        open_as(MISTAKES[cause])


@pytest.mark.parametrize("data", [CLEAN, SAME["minified"]], ids=["pretty", "minified"])
def test_a_download_that_stops_anywhere_is_called_cut_off(data):
    for size in range(1, len(data)):
        with pytest.raises(LoadError, match="cut off"):
            load(data[:size])


def test_a_string_may_have_a_mark_but_no_surrogate():
    assert Tokenizer.from_str("\ufeff" + TEXT).encode("ab").ids == [6]
    with pytest.raises(LoadError, match="lone surrogate"):
        Tokenizer.from_str(TEXT.replace("é", "\ud800"))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "tokenizer.json"
    path.write_bytes(CLEAN)
    os.truncate(path, 5 * 2**30)
    for open_path in (load, Tokenizer.from_file):
        with pytest.raises(LoadError, match="larger than the limit of 256 MB"):
            open_path(path)


@pytest.mark.slow
def test_a_gzip_bomb_stops_at_the_limit():
    bomb = gzip.compress(CLEAN) + gzip.compress(b" " * 2**24) * 1000
    with pytest.raises(LoadError, match="unpacks to more than the limit of 256 MB"):
        load(bomb)


def test_the_limit_is_exact_in_every_wrapping(monkeypatch):
    monkeypatch.setattr(files, "SIZE_LIMIT", 2**20)
    for pack in (bytes, gzip.compress, lambda data: zipped({"tokenizer.json": data})):
        assert load(pack(CLEAN.ljust(2**20))).encode("ab").ids == [6]
        with pytest.raises(LoadError, match="limit of 1 MB"):
            load(pack(CLEAN.ljust(2**20 + 1)))
