"""gzip and zip. They are unpacked as streams, so a bomb stops at the size limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, BinaryIO, cast

from tokweb.errors import LoadError
from tokweb.formats.node import printable
from tokweb.formats.sources.files import File, in_memory

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")


def gunzipped(file: File, *, layers: int = 2) -> File:
    """`file` itself, unless it is gzip. Two layers, because a server may pack a .gz once more."""
    if file.head(len(GZIP_MAGIC)) != GZIP_MAGIC:
        return file
    if not layers:
        raise LoadError(f"{file.name} has too many layers of gzip: unpack it first")
    inner = File(file.name, partial(_open_gzip, _unpacked(file)), compressed=True)
    return gunzipped(inner, layers=layers - 1)


def is_zip(file: File) -> bool:
    """Whether the file starts as a zip does."""
    return file.head(4) in ZIP_MAGICS


@contextmanager
def members(archive: File) -> Iterator[list[File]]:
    """The files of a zip, which can be read until the block ends."""
    import zipfile

    with _unpacked(archive).open() as stream:
        with _faults(archive.name, "zip"):
            zipped = zipfile.ZipFile(stream)
        yield [
            File(name, partial(_open_member, archive.name, zipped, info), compressed=True)
            for info in zipped.infolist()
            if not (name := info.filename.replace("\\", "/")).endswith("/")
        ]


def _unpacked(file: File) -> File:
    """What holds another layer is bound by the size limit too, whatever that layer gives."""
    return in_memory(file.name, file.read()) if file.compressed else file


@contextmanager
def _open_gzip(file: File) -> Iterator[BinaryIO]:
    import gzip

    with file.open() as packed, _faults(file.name, "gzip"), gzip.GzipFile(fileobj=packed) as stream:
        yield cast(BinaryIO, stream)


@contextmanager
def _open_member(archive: str, zipped: "ZipFile", info: "ZipInfo") -> Iterator[BinaryIO]:
    import zipfile

    name = f"{archive}: {printable(info.filename)}"
    if info.flag_bits & 1:
        raise LoadError(f"{name} needs a password: unpack the zip first")
    # zipfile puts no bound on what one block of the other methods unpacks to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise LoadError(f"{name} is packed by a method other than deflate: unpack the zip first")
    with _faults(archive, "zip"), zipped.open(info) as stream:
        yield cast(BinaryIO, stream)


@contextmanager
def _faults(name: str, kind: str) -> Iterator[None]:
    import struct
    import zipfile
    import zlib

    try:
        yield
    except LoadError:
        raise
    except EOFError:
        raise LoadError(f"{name} is a {kind} file that is cut off: download it again") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        OSError,
        OverflowError,
        ValueError,
        RuntimeError,
    ) as error:
        raise LoadError(
            f"{name} is a {kind} file that is damaged or cut off ({error}): download it again"
        ) from None
