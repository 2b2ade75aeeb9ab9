import os

import pytest

from tokweb.sitebuild import downloads
from tokweb.sitebuild.cache import cache_folder
from tokweb.sitebuild.tools import BuildError


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty cache, and the only folder on PATH."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("TOKWEB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "bin"


def stand_in_npm(programs, script):
    (programs / "npm").write_text(f"#!/bin/sh\n{script}\n")
    (programs / "npm").chmod(0o755)


def test_without_npm_the_message_offers_both_ways_out(programs):
    with pytest.raises(BuildError, match=r"npm.* not on PATH: install Node\.js, or .*--pyodide"):
        downloads.pyodide_runtime()


def test_npms_own_reason_is_quoted(programs):
    stand_in_npm(programs, "echo 'npm error code ENOTFOUND' >&2; exit 1")
    with pytest.raises(BuildError, match=r"cannot download pyodide@.* code ENOTFOUND"):
        downloads.pyodide_runtime()


def test_npm_is_kept_out_of_the_home_folder_which_may_be_read_only(programs):
    stand_in_npm(programs, 'echo "npm error $1" >&2; exit 1')
    with pytest.raises(BuildError, match=f"--cache={cache_folder()}/"):
        downloads.pyodide_runtime()


def test_an_archive_with_another_hash_is_refused_and_not_cached(programs):
    stand_in_npm(programs, f"echo other > pyodide-{downloads.PYODIDE_VERSION}.tgz")
    with pytest.raises(BuildError, match="not the pinned"):
        downloads.pyodide_runtime()
    assert os.listdir(cache_folder()) == []


@pytest.mark.slow
def test_a_second_build_needs_neither_npm_nor_pip(monkeypatch):
    first = downloads.pyodide_runtime(), downloads.micropip_wheel()
    monkeypatch.setattr(downloads, "run", lambda *args: pytest.fail(f"ran {args}"))
    assert (downloads.pyodide_runtime(), downloads.micropip_wheel()) == first


def test_an_incomplete_pyodide_folder_is_refused_by_file_name(tmp_path):
    (tmp_path / "pyodide.mjs").touch()
    with pytest.raises(BuildError, match=r"lacks Pyodide's pyodide\.asm\.mjs, pyodide\.asm\.wasm"):
        downloads.pyodide_runtime(tmp_path)
