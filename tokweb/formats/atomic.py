"""Writing a file so that a failure leaves the old one, and a reader never sees half."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from tokweb.errors import SaveError

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)
_ADVICE: dict[int | None, str] = {
    **dict.fromkeys(DISK_FULL, "free some space, or save to another disk"),
    **dict.fromkeys(READ_ONLY, "pick a folder that you may write to"),
    errno.ENOENT: "make the folder first",
}


def write_bytes(path: str | os.PathLike[str], data: bytes, *, make_folders: bool = False) -> None:
    """Put `data` at `path` in one step. An OSError names `path` and says what to do."""
    with _explaining(path):
        if make_folders:
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with _replacing(path, _scratch_for(path)) as stream:
            stream.write(data)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write to, which takes the name `path` only if the block ends without an error."""
    scratch = _scratch_for(path)
    with _explaining(path, only_of=scratch), _replacing(path, scratch) as stream:
        yield stream


def _scratch_for(path: str | os.PathLike[str]) -> str:
    folder = os.path.dirname(os.path.realpath(path))
    return os.path.join(folder, f".tokweb-{os.urandom(6).hex()}.tmp")


@contextmanager
def _replacing(path: str | os.PathLike[str], scratch: str) -> Iterator[IO[bytes]]:
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        with open(path, "wb") as stream:
            yield stream
        return
    if mode is not None and _holds_tensors(path):
        raise SaveError(
            f"{os.fspath(path)} holds model weights, which would be lost: pick a new name"
        )
    try:
        with open(scratch, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if mode is not None:
            os.chmod(scratch, stat.S_IMODE(mode))
        os.replace(scratch, os.path.realpath(path))
    finally:
        with suppress(OSError):
            os.unlink(scratch)


@contextmanager
def _explaining(path: str | os.PathLike[str], only_of: str | None = None) -> Iterator[None]:
    """With `only_of`, an error about any other file, such as one being read, passes as it is."""
    try:
        yield
    except OSError as error:
        is_full = error.filename is None and error.errno in DISK_FULL
        if only_of is not None and error.filename != only_of and not is_full:
            raise
        advice = _ADVICE.get(error.errno)
        cause = f"Nothing was saved: {advice}. {error.strerror}" if advice else error.strerror
        raise OSError(error.errno, cause, os.fspath(path)) from None


def _holds_tensors(path: str | os.PathLike[str]) -> bool:
    """A tokenizer is often read from a GGUF model, so that name is easily given as the output."""
    with open(path, "rb") as stream:
        magic, _version, tensor_count = stream.read(4), stream.read(4), stream.read(8)
    return magic == b"GGUF" and any(tensor_count)
