"""Writing a file so that a failure leaves the old one, and a reader never sees half."""

import os
import stat
from contextlib import suppress

from tokweb.errors import SaveError


def write_bytes(path: str | os.PathLike[str], data: bytes) -> None:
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
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.unlink(scratch)


def _holds_tensors(path: str | os.PathLike[str]) -> bool:
    """A tokenizer is often read from a GGUF model, so that name is easily given as the output."""
    with open(path, "rb") as stream:
        magic, _version, tensor_count = stream.read(4), stream.read(4), stream.read(8)
    return magic == b"GGUF" and any(tensor_count)
