"""Writing a file so that a failure leaves the old one, and a reader never sees half."""

import errno
import os
import stat
from contextlib import suppress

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
    try:
        if make_folders:
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        _write(path, data)
    except OSError as error:
        advice = _ADVICE.get(error.errno)
        cause = f"Nothing was saved: {advice}. {error.strerror}" if advice else error.strerror
        raise OSError(error.errno, cause, os.fspath(path)) from None


def _write(path: str | os.PathLike[str], data: bytes) -> None:
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        with open(path, "wb") as stream:
            stream.write(data)
        return
    if mode is not None and _holds_tensors(path):
        raise SaveError(
            f"{os.fspath(path)} holds model weights, which would be lost: pick a new name"
        )
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".tokweb-{os.urandom(6).hex()}.tmp")
    try:
        with open(scratch, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if mode is not None:
            os.chmod(scratch, stat.S_IMODE(mode))
        os.replace(scratch, target)
    finally:
        with suppress(OSError):
            os.unlink(scratch)


def _holds_tensors(path: str | os.PathLike[str]) -> bool:
    """A tokenizer is often read from a GGUF model, so that name is easily given as the output."""
    with open(path, "rb") as stream:
        magic, _version, tensor_count = stream.read(4), stream.read(4), stream.read(8)
    return magic == b"GGUF" and any(tensor_count)
