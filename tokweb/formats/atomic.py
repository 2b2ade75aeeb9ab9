"""Writing a file so that a failure leaves the old one, and a reader never sees half."""

import os
import stat
from contextlib import suppress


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
