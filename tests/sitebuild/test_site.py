import json
import re
import shutil
import zipfile

import pytest

from tests.support import browser, real_files
from tokweb.cli import main
from tokweb.sitebuild import downloads, lite
from tokweb.sitebuild.publish import file_hashes
from tokweb.sitebuild.tools import BuildError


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


def test_without_node_a_copy_of_pyodide_gives_a_site_that_runs_from_source(
    tmp_path, monkeypatch, capsys, chromium
):
    runtime = shutil.copytree(downloads.pyodide_runtime(), tmp_path / "pyodide")
    micropip = downloads.micropip_wheel().parent
    shutil.copytree(micropip, tmp_path / "cache" / micropip.name)
    with monkeypatch.context() as patch:
        patch.setenv("TOKWEB_CACHE", str(tmp_path / "cache"))
        patch.setenv("PATH", str(tmp_path))
        assert main(["site", str(tmp_path / "site"), "--pyodide", str(runtime)]) == 0
    assert "start more slowly" in capsys.readouterr().err
    assert settings(tmp_path / "site")["wheel"].endswith("-py3-none-any.whl")
    with browser.serve(tmp_path / "site") as url, chromium.new_context() as context:
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector("[data-testid=status][data-state=ready]", timeout=120_000)
        assert int(page.get_by_test_id("token-count").get_attribute("data-count")) > 0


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
