"""`from_pretrained` takes a site's own copy first. Site and Hub are stand-ins on loopback."""

import json
import sys
from unittest import mock

import pytest

from tests.support import browser
from tests.support.small_files import pretty, small_with
from tests.support.stand_in_hub import TOKENIZER, serving
from tokweb import AutoTokenizer, LoadError, Tokenizer
from tokweb.formats.sources import http
from tokweb.formats.sources.hub import download
from tokweb.formats.sources.site_presets import SITE_VARIABLE, SitePresets

COPY = pretty(small_with(vocab={"a": 7, "b": 8}, merges=[]))


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The Hub, while a site serves `COPY` in two parts under each of three names."""
    (tmp_path / "one").write_bytes(COPY[:20])
    (tmp_path / "two").write_bytes(COPY[20:])
    (tmp_path / "config").write_bytes(b'{"pad_token": "b"}')
    files = [
        {"name": "tokenizer.json", "parts": ["one", "two"]},
        {"name": "tokenizer_config.json", "url": "config"},
    ]
    presets = [{"repo": name, "files": files} for name in (None, "org/model", "google-t5/t5-small")]
    (tmp_path / "site.json").write_text(json.dumps({"presets": presets}))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server, browser.serve(tmp_path) as site:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv(SITE_VARIABLE, site)
        yield server


@pytest.mark.parametrize("name", ["org/model", "Org/Model", "t5-small", "hf.co/google-t5/t5-small"])
def test_a_preset_is_found_without_asking_the_hub(hub, name):
    assert Tokenizer.from_pretrained(name).encode("ab").ids == [7, 8]
    assert AutoTokenizer.from_pretrained(name, local_files_only=True).pad_token_id == 8
    assert hub.tokens == []


def test_anything_else_comes_from_the_hub(hub):
    assert download("org/model", "v2")["tokenizer.json"] != COPY
    assert download("org/nested")["tokenizer/tokenizer.json"] == TOKENIZER
    with pytest.raises(LoadError):
        download("model", token=False)


def test_with_no_hub_the_error_lists_the_sites_copies(hub):
    hub.server.shutdown()
    hub.server.server_close()
    with pytest.raises(LoadError, match="has its own copy of org/model, google-t5/t5-small"):
        Tokenizer.from_pretrained("org/old")


def test_a_failed_download_asks_the_site_once(hub):
    hub.server.shutdown()
    hub.server.server_close()
    with mock.patch.object(http, "get", wraps=http.get) as get, pytest.raises(LoadError):
        download("org/old")
    assert sum(call.args[0].endswith("/site.json") for call in get.call_args_list) == 1


def test_a_missing_part_is_named_and_so_is_a_missing_site(hub, tmp_path):
    (tmp_path / "two").unlink()
    with pytest.raises(LoadError, match="/two cannot be fetched: the site answers 404"):
        download("org/model")
    (tmp_path / "site.json").unlink()
    with pytest.warns(UserWarning, match="TOKWEB_SITE is .* the site answers 404"):
        assert download("org/model")["tokenizer.json"] == TOKENIZER
    (tmp_path / "site.json").write_text("<html>")
    with pytest.warns(UserWarning, match="not that of a tokweb site"):
        download("org/model")


def test_a_site_that_the_browser_blocks_is_named_with_the_likely_cause(monkeypatch):
    monkeypatch.setenv(SITE_VARIABLE, "https://example.org/")
    monkeypatch.setitem(sys.modules, "pyodide_js", mock.Mock(lockfileBaseUrl=""))
    monkeypatch.setattr(http, "IN_BROWSER", True)
    monkeypatch.setattr(http, "get", mock.Mock(side_effect=ConnectionError("blocked")))
    with pytest.warns(UserWarning, match="site.json cannot be fetched: .*Access-Control-Allow"):
        assert SitePresets().repos() == []
