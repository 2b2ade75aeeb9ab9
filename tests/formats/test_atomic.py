import os
import stat

import pytest

from tokweb.formats import atomic


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match=r"free some space.*No space left on device: .*out\.json"):
        atomic.write_bytes(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("out.json", b"old")]


def test_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"make the folder first.*out\.json"):
        atomic.write_bytes(tmp_path / "missing" / "out.json", b"new")


def test_permissions_are_kept(tmp_path):
    path = tmp_path / "out.json"
    path.touch(mode=0o600)
    atomic.write_bytes(path, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        atomic.write_bytes(path, b"new")
        assert reader.read() == b"new"
