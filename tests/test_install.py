"""tokweb, installed as users install it, and run away from the checkout."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import real_files
from tokweb.sitebuild import wheel
from tokweb.sitebuild.publish import file_hashes

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def without_node(tmp_path_factory):
    """An environment in which Node.js fails if anything calls it."""
    programs = tmp_path_factory.mktemp("programs")
    for name in ("node", "npm", "npx"):
        (programs / name).symlink_to(shutil.which("false"))
    return os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the working tree as it is now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("tokweb", "site"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
    return folder


@pytest.fixture(scope="module")
def built_wheel(repository, without_node, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, repository, env=without_node)
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def bare_install(repository, without_node, tmp_path_factory):
    """The folder of programs of a new environment that holds nothing but tokweb, from git."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    source = f"git+{repository.as_uri()}"
    run(*PIP, "--python", folder, "install", "--no-compile", source, env=without_node)
    return folder / "bin"


@contextmanager
def site_extra(programs):
    """Lends the tests' own copy of the `site` extra; installing it anew would take a minute."""
    (packages,) = programs.parent.glob("lib/*/site-packages")
    (packages / "extra.pth").write_text(sysconfig.get_path("purelib"))
    yield
    (packages / "extra.pth").unlink()


def test_the_wheel_is_pure_and_requires_nothing(built_wheel):
    assert built_wheel.name.endswith("-py3-none-any.whl")
    files = wheel.read_zip(built_wheel)
    (metadata,) = (data for name, data in files.items() if name.endswith("/METADATA"))
    requirements = [line for line in metadata.splitlines() if line.startswith(b"Requires-Dist")]
    assert all(b"extra ==" in line for line in requirements)


def test_git_installs_just_what_the_wheel_holds(bare_install, built_wheel):
    """So what the tests below show of one is true of the other."""
    (packages,) = bare_install.parent.glob("lib/*/site-packages")
    installed = {
        path.relative_to(packages).as_posix(): path.read_bytes()
        for path in packages.glob("tokweb*/**/*")
        if path.is_file() and path.suffix != ".pyc"
    }
    real = wheel.read_zip(built_wheel)
    others = {name for name in {*real, *installed} if real.get(name) != installed.get(name)}
    written_by_pip = {"INSTALLER", "RECORD", "REQUESTED", "direct_url.json"}
    assert {Path(name).name for name in others} == written_by_pip


def test_the_library_works_with_no_other_package(bare_install, tmp_path):
    script = """
import sys, tokweb
print(tokweb.__file__, tokweb.load(sys.argv[1]).encode("Hello world").ids)
"""
    path = real_files.tokenizer_json("gpt2")
    location, ids = run(bare_install / "python", "-c", script, path, cwd=tmp_path).split(" ", 1)
    assert Path(location).is_relative_to(bare_install.parent)
    assert json.loads(ids) == [15496, 995]


def test_the_notebook_names_the_extra_that_it_needs(bare_install, tmp_path):
    command = [bare_install / "tokweb", "site", "out", "--notebook"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "`site` extra" in done.stderr


def test_site_holds_the_whole_page_and_the_whole_package(
    bare_install, tmp_path, repository, built_wheel
):
    with site_extra(bare_install):
        run(bare_install / "tokweb", "site", "out", cwd=tmp_path)
    page, built = file_hashes(repository / "site"), file_hashes(tmp_path / "out")
    changed = {name for name in page if built.get(name) != page[name]}
    unbundled = {name for name in changed if not name.endswith(".js")}
    assert unbundled == {"index.html", "libraries/package.json"}
    assert {"main.js", "engine/worker.js", "libraries/codemirror.js", "sw.js"} <= built.keys()
    real, repacked = map(wheel.read_zip, (built_wheel, tmp_path / "out/wheels" / built_wheel.name))
    assert real.keys() == repacked.keys()
    assert {Path(name).name for name in real if real[name] != repacked[name]} == {"RECORD", "WHEEL"}


def test_serve_offers_the_example_when_the_hub_does_not_answer(bare_install, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub, site_extra(bare_install):
        endpoint = f"http://127.0.0.1:{silent_hub.getsockname()[1]}"
        with subprocess.Popen(
            [bare_install / "tokweb", "serve", "--port", "0", "--no-browser"],
            cwd=tmp_path,
            env=os.environ | {"HF_ENDPOINT": endpoint, "TMPDIR": str(tmp_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                announcement = server.stdout.readline()
                assert "http://127.0.0.1:" in announcement, server.stderr.read()
                url = announcement.split()[3]
                site = json.load(urllib.request.urlopen(url + "site.json"))
                assert site["presets"] == []
                for path in ("", site["wheel"], site["notebook"], "example/tokenizer.json"):
                    assert urllib.request.urlopen(url + path).read()
            finally:
                server.send_signal(signal.SIGTERM)
            assert "Hub does not answer" in server.communicate()[1]
    assert server.returncode == 0
    assert not list(tmp_path.glob("tokweb-*"))
