import errno
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.site.driver import hosted_page
from tests.site.references import reference
from tests.support import browser, real_files
from tokweb.cli import main
from tokweb.sitebuild import bytecode, downloads, lite
from tokweb.sitebuild.bundles import bundle_scripts
from tokweb.sitebuild.publish import file_hashes
from tokweb.sitebuild.site import build_site
from tokweb.sitebuild.tools import BuildError
from tokweb.sitebuild.wheel import read_zip, write_wheel

pytestmark = pytest.mark.slow


def settings(site):
    return json.loads((site / "site.json").read_text())


def connect_sources(site):
    return re.search(r'connect-src ([^;"]*)', (site / "index.html").read_text())[1].split()


def test_site_json_names_files_that_exist_with_their_sizes(built_site):
    site = settings(built_site)
    sizes = {site["pyodide"]["path"] + name: n for name, n in site["pyodide"]["files"].items()}
    sizes |= {file["url"]: file["size"] for preset in site["presets"] for file in preset["files"]}
    assert sizes == {name: (built_site / name).stat().st_size for name in sizes}
    assert site["pyodide"]["stdlib"] in sizes
    assert zipfile.is_zipfile(built_site / site["micropip"])
    assert [preset["name"] for preset in site["presets"]] == ["gpt2", "bert-base-uncased"]


def test_the_pages_wheel_is_compiled_and_lean(built_site):
    names = zipfile.ZipFile(built_site / settings(built_site)["wheel"]).namelist()
    assert "tokweb/page/handler.pyc" in names
    assert not [name for name in names if re.search(r"\.py$|static/|builder/|notebook/", name)]


def test_the_first_screen_needs_only_the_scripts_that_index_html_names(built_site):
    named = re.findall(r'"([^"]+\.js)"', (built_site / "index.html").read_text())
    for name in (*named, "engine/worker.js"):
        script = built_site / name
        paths = re.findall(r'(?:from|import) ?"(\.[^"]+)"', script.read_text("utf-8"))
        imported = {(script.parent / path).resolve() for path in paths}
        assert imported <= {(built_site / each).resolve() for each in named}
        assert imported or name != "main.js"
    assert not (built_site / "panels").exists()


def test_a_module_that_two_of_the_pages_bundles_would_hold_stops_the_bundling(tmp_path):
    files = {"a.js": 'import "./shared.js"', "b.js": 'import "./shared.js"', "shared.js": "go()"}
    files |= {"index.html": '<script src="a.js"></script><script src="b.js"></script>'}
    files |= dict.fromkeys(["libraries/package.json", "widgets/text-area.js"], "")
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    notes = []
    bundle_scripts(tmp_path, notes.append)
    assert "shared.js is in two bundles" in notes[0]
    assert (tmp_path / "shared.js").exists()


def test_equal_inputs_give_the_same_build_and_others_another(built_site, tmp_path):
    again = browser.build(tmp_path)
    assert file_hashes(again) == file_hashes(built_site)
    browser.build(again, presets=["gpt2"])
    assert settings(again)["build"] != settings(built_site)["build"]
    assert [path.name for path in (again / "presets").iterdir()] == ["gpt2"]


def test_the_policy_admits_the_hubs_hosts_and_no_others(built_site):
    hosts = ["https://huggingface.co", "https://*.huggingface.co", "https://*.hf.co"]
    assert connect_sources(built_site) == ["'self'", *hosts]
    assert settings(built_site)["hub"] == "https://huggingface.co"


def test_no_hub_admits_no_host(tmp_path):
    assert main(["site", str(tmp_path), "--no-hub"]) == 0
    assert connect_sources(tmp_path) == ["'self'"]
    assert settings(tmp_path)["hub"] is None


def test_without_node_a_copy_of_pyodide_gives_a_site_with_micropip_and_a_textarea(
    tmp_path, monkeypatch, capsys, profile
):
    runtime = downloads.pyodide_runtime()
    for wheel in (downloads.micropip_wheel(), downloads.jinja_wheels()[0]):
        shutil.copytree(wheel.parent, tmp_path / "cache" / wheel.parent.name)
    with monkeypatch.context() as patch:
        patch.setenv("TOKWEB_CACHE", str(tmp_path / "cache"))
        patch.setenv("PATH", str(tmp_path))
        assert main(["site", str(tmp_path / "site"), "--pyodide", str(runtime)]) == 0
    notes = capsys.readouterr().err
    assert "start more slowly" in notes
    assert "plain text box" in notes
    assert settings(tmp_path / "site")["wheel"].endswith("-py3-none-any.whl")
    (tmp_path / "lines.txt").write_bytes(b"one\r\ntwo")
    with hosted_page(profile, tmp_path / "site") as page:
        page.visit()
        page.drop(tmp_path / "lines.txt")
        page.browser_page.evaluate("() => navigator.clipboard.writeText('a\\r\\nb\\n')")
        for keys, edited in (
            ("Control+End s", "one\r\ntwos"),
            ("Home Backspace", "onetwos"),
            ("Control+z", "one\r\ntwos"),
            ("Control+Shift+z", "onetwos"),
            ("Control+z Control+End Enter", "one\r\ntwos\r\n"),
            ("Control+v", "one\r\ntwos\r\na\r\nb\n"),
        ):
            for key in keys.split():
                page.find("textarea[data-testid=text]").press(key)
            page.settle()
            assert (page.decoded(), page.ids()) == (edited, reference().encode(edited).ids)
        parquet = "() => import('./libraries/parquet.js').catch((error) => error.message)"
        assert "cannot read Parquet files" in page.browser_page.evaluate(parquet)


def test_a_change_to_one_source_compiles_that_source_alone(tmp_path, monkeypatch):
    python = bytecode.compiled_python(downloads.pyodide_runtime(), downloads.micropip_wheel())
    monkeypatch.setenv("TOKWEB_CACHE", str(tmp_path / "cache"))
    jobs, run_job = [], bytecode._run_job
    monkeypatch.setattr(bytecode, "_run_job", lambda *a: jobs.append(list(a[3])) or run_job(*a))
    path = tmp_path / "x-1-py3-none-any.whl"
    for second in (b"b = 1", b"b = 2"):
        write_wheel(path, {"a.py": b"a = 1", "b.py": second, "x-1.dist-info/WHEEL": b""})
        (compiled,) = bytecode.compiled_wheels(python, [path])
        assert {"a.pyc", "b.pyc"} < read_zip(compiled).keys()
    assert jobs == [["a.py", "b.py"], ["b.py"]]


def test_no_file_is_over_25_mib_and_the_parts_join(tmp_path, monkeypatch):
    large, in_notebook = browser.preset("siglip2-base-patch16-224"), {}

    def keep_contents(output, runtime, wheel, contents, note):
        in_notebook.update({name: path.read_bytes() for name, path in contents.items()})

    monkeypatch.setattr(lite, "build_lite", keep_contents)
    build_site(tmp_path, presets=[large], notebook=True)
    sizes = [path.stat().st_size for path in tmp_path.rglob("*")]
    assert max(*sizes, *map(len, in_notebook.values())) <= 25 * 2**20
    file = settings(tmp_path)["presets"][0]["files"][0]
    joined = b"".join((tmp_path / part).read_bytes() for part in file["parts"])
    assert (joined, file["size"]) == (large.files["tokenizer.json"], len(joined))
    assert gzip.decompress(in_notebook[f"bundled/{large.name}/tokenizer.json.gz"]) == joined


def test_a_stock_python_gitignore_drops_nothing(tmp_path, capsys):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=tmp_path, text=True).splitlines()

    git("init", "--quiet")
    (tmp_path / ".gitignore").write_text("build/\nlib/\nparts/\nwheels/\n*.bin\n.env\n")
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/.env").touch()
    assert main(["site", str(tmp_path / "docs")]) == 0
    assert git("ls-files", "--others", "--ignored", "--exclude-standard") == ["docs/.env"]
    assert capsys.readouterr().err == ""

    # Where the .gitignore is the user's own, it stays, and the build says what to add.
    assert main(["site", str(tmp_path)]) == 0
    _, advice = capsys.readouterr().err.split(".gitignore:\n")
    with (tmp_path / ".gitignore").open("a") as rules:
        rules.write(advice)
    assert git("ls-files", "--others", "--ignored", "--exclude-standard") == ["docs/.env"]


@pytest.mark.parametrize(
    ("number", "cause"), [(errno.EACCES, "read-only"), (errno.ENOSPC, "disk is full")]
)
def test_a_cache_that_cannot_be_written_names_the_way_on(
    tmp_path, monkeypatch, capsys, number, cause
):
    def refuse(*args, **options):
        raise OSError(number, os.strerror(number))

    monkeypatch.setenv("TOKWEB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(os, "mkdir", refuse)
    assert main(["site", str(tmp_path / "site")]) == 1
    assert re.search(f"cache in {tmp_path}.*{cause}.*TOKWEB_CACHE", capsys.readouterr().err)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_killed_build_leaves_no_partial_site(built_site, tmp_path, name):
    dies_while_publishing = f"""if True:
        import os, signal, sys, tokweb.cli, tokweb.sitebuild.publish as publish
        publish._swap = lambda *args, **options: os.kill(os.getpid(), signal.{name})
        sys.exit(tokweb.cli.main(sys.argv[1:]))"""
    (tmp_path / "tmp").mkdir()
    command = [sys.executable, "-c", dies_while_publishing, "site", tmp_path / "public/site"]
    assert subprocess.run(command, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")}).returncode
    assert not (tmp_path / "public/site").exists()
    if name == "SIGTERM":
        assert os.listdir(tmp_path / "public") == os.listdir(tmp_path / "tmp") == []
    else:
        assert main(["site", str(tmp_path / "public/site")]) == 0
        assert os.listdir(tmp_path / "public") == ["site"]


def test_a_failed_build_leaves_the_old_site(tmp_path, monkeypatch):
    def fail(*args):
        raise BuildError("no JupyterLite")

    before = file_hashes(browser.build(tmp_path, presets=[]))
    monkeypatch.setattr(lite, "build_lite", fail)
    with pytest.raises(BuildError, match="no JupyterLite"):
        browser.build(tmp_path, notebook=True)
    assert file_hashes(tmp_path) == before


def test_local_presets_of_one_name_are_kept_apart(tmp_path):
    arguments = ["site", str(tmp_path / "site")]
    for parent in ("gpt2", "t5-small"):
        folder = tmp_path / parent / "My Model"
        folder.mkdir(parents=True)
        shutil.copy(real_files.tokenizer_json(parent), folder)
        (folder / "model.safetensors").write_bytes(b"weights")
        arguments += ["--preset", str(folder)]
    assert main(arguments) == 0
    presets = settings(tmp_path / "site")["presets"]
    assert [(preset["name"], [file["url"] for file in preset["files"]]) for preset in presets] == [
        ("My Model", ["presets/my-model/tokenizer.json"]),
        ("My Model (2)", ["presets/my-model-2/tokenizer.json"]),
    ]


def test_a_preset_that_would_not_load_stops_the_build(tmp_path, capsys):
    (tmp_path / "tokenizer.json").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert main(["site", str(tmp_path / "site"), "--preset", str(tmp_path)]) == 1
    assert "Git LFS pointer" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_file_is_no_place_for_a_site(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert main(["site", str(tmp_path / "notes")]) == 1
    assert "is a file" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "mine"
