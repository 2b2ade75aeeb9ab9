"""Writing a file so that a failure leaves the old one, and a reader never sees half."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from tokweb.errors import SaveError

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)
_ADVICE: dict[int | None, str] = {
    **dict.fromkeys(DISK_FULL, "free some space, or save to another disk"),
    **dict.fromkeys(READ_ONLY, "pick a folder that you may write to"),
    errno.ENOENT: "make the folder first",
}


def write_bytes(path: str | os.PathLike[str], data: bytes) -> None:
    """Put `data` at `path` in one step. An OSError names `path` and says what to do."""
    with _explaining(path), _replacing(path, _scratch_for(path)) as stream:
        stream.write(data)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write to, which takes the name `path` only if the block ends without an error."""
    scratch = _scratch_for(path)
    with _explaining(path, only_of=scratch), _replacing(path, scratch) as stream:
        yield stream


def write_together(contents: Mapping[str, bytes], remove: Iterable[str] = ()) -> None:
    """Write some files and remove others, or after any failure leave them all as they were.

    Every old file is set aside, the last of `contents` first, before any new one takes its place.
    So a process that is killed never leaves old files beside new ones. A link is replaced and not
    followed, since other folders may share what it points to.
    """
    old = [
        path for path in dict.fromkeys([*list(contents)[::-1], *remove]) if os.path.lexists(path)
    ]
    aside = {path: _scratch_in(os.path.dirname(path)) for path in old}
    staged = {path: _scratch_in(os.path.dirname(path)) for path in contents}
    with ExitStack() as undo:
        for path in old:
            if os.path.isdir(path):
                raise SaveError(f"{path} is a folder, so nothing was saved: move it away")
        for path, data in contents.items():
            with _explaining(path):
                _make_folder(os.path.dirname(path), undo)
                undo.callback(_discard, staged[path])
                with open(staged[path], "xb") as stream:
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
                with suppress(FileNotFoundError):
                    if stat.S_ISREG(mode := os.lstat(path).st_mode):
                        os.chmod(staged[path], stat.S_IMODE(mode))
        for path in old:
            # Each process of a training run may be saving the same files, and may have moved it.
            with _explaining(path), suppress(FileNotFoundError):
                _move(path, aside[path], undo)
        for path in contents:
            with _explaining(path):
                _move(staged[path], path, undo)
        undo.pop_all()
    for path in aside.values():
        _discard(path)


def _make_folder(folder: str, undo: ExitStack) -> None:
    if folder and not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), undo)
        with suppress(FileExistsError):
            os.mkdir(folder)
            undo.callback(os.rmdir, folder)


def _move(source: str, target: str, undo: ExitStack) -> None:
    def move_back() -> None:
        if os.path.lexists(target) and not os.path.lexists(source):
            os.rename(target, source)

    # This comes first, because Ctrl-C may arrive just after the move.
    undo.callback(move_back)
    os.replace(source, target)


def _discard(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def _scratch_for(path: str | os.PathLike[str]) -> str:
    return _scratch_in(os.path.dirname(os.path.realpath(path)))


def _scratch_in(folder: str) -> str:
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
        _discard(scratch)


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
