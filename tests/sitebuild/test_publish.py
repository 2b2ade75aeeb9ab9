import json
import os

import pytest

from tokweb.sitebuild.publish import RECORD, publish
from tokweb.sitebuild.tools import BuildError

FIRST = {"index.html": "one", "same.js": "same", "presets/old/vocab.txt": "old"}
SECOND = {"index.html": "two", "same.js": "same", "presets/new/vocab.txt": "new"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    """Every file but the record, and every empty folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_text() if path.is_file() else None
        for path in folder.rglob("*")
        if path.name != RECORD and (path.is_file() or not any(path.iterdir()))
    }


@pytest.fixture
def site(tmp_path):
    publish(write(tmp_path / "first", FIRST), tmp_path / "new" / "site")
    return tmp_path / "new" / "site"


@pytest.fixture
def second(tmp_path):
    return write(tmp_path / "second", SECOND)


def test_a_rebuild_leaves_nothing_of_the_earlier_build(site, second):
    assert read(site) == FIRST
    publish(second, site)
    assert read(site) == SECOND


def test_the_users_own_files_stay(site, second):
    own = {"CNAME": "example.test", ".git/HEAD": "main", "presets/old/notes.txt": "mine"}
    publish(second, write(site, own))
    assert read(site) == SECOND | own


def test_a_users_file_in_the_way_stops_the_build(tmp_path, second):
    folder = write(tmp_path / "blog", {"index.html": "my blog"})
    with pytest.raises(BuildError, match=r"would overwrite index\.html"):
        publish(second, folder)
    assert os.listdir(folder) == ["index.html"]
    assert read(folder) == {"index.html": "my blog"}


def test_a_built_file_that_the_user_edited_is_not_overwritten(site, second):
    before = read(write(site, {"same.js": "edited"}))
    with pytest.raises(BuildError, match=r"would overwrite same\.js"):
        publish(second, site)
    assert read(site) == before


def test_an_edited_file_outlives_the_build_that_made_it(site, second):
    publish(second, write(site, {"presets/old/vocab.txt": "edited"}))
    assert read(site) == SECOND | {"presets/old/vocab.txt": "edited"}


def test_a_users_file_that_equals_a_built_one_is_never_removed(tmp_path, second):
    folder = write(tmp_path / "site", {"presets/old/vocab.txt": "old"})
    publish(write(tmp_path / "first", FIRST), folder)
    publish(second, folder)
    assert read(folder) == SECOND | {"presets/old/vocab.txt": "old"}


def test_a_file_where_a_folder_belongs_stops_the_build(tmp_path, second):
    with pytest.raises(BuildError, match="would overwrite presets,"):
        publish(second, write(tmp_path / "site", {"presets": "a list"}))


def test_nothing_is_written_through_a_link(site, second, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (site / "presets" / "new").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(BuildError, match="would overwrite presets/new,"):
        publish(second, site)
    assert read(tmp_path / "elsewhere") == {}


@pytest.mark.parametrize("failing", range(6))
def test_a_failure_at_any_move_leaves_the_old_site(site, second, monkeypatch, failing):
    replace, calls = os.replace, iter(range(100))

    def flaky(source, target):
        if next(calls) == failing:
            raise OSError("No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", flaky)
    with pytest.raises(OSError, match="No space"):
        publish(second, site)
    # The last move only tidies the record, when the new site is already whole.
    assert read(site) == (SECOND if failing == 5 else FIRST)
    publish(second, site)
    assert read(site) == SECOND


@pytest.mark.parametrize(
    "record",
    ["", "[]", '{"version": 2, "files": {}}', json.dumps({"version": 1, "files": {"../x": []}})],
)
def test_a_damaged_record_is_refused(site, second, record):
    (site / RECORD).write_text(record)
    with pytest.raises(BuildError, match="damaged or from a newer tokweb"):
        publish(second, site)
    assert read(site) == FIRST
