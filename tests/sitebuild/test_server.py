import http.client
from urllib.parse import urlsplit

import pytest

from tests.support.browser import serve


@pytest.fixture
def get(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "site" / "wheels").mkdir(parents=True)
    for name in ("index.html", "a.mjs", "a.js", "a.wasm", "wheels/a.whl"):
        (tmp_path / "site" / name).write_text(name)

    def get(path):
        connection = http.client.HTTPConnection(urlsplit(url).netloc)
        connection.request("GET", path)
        with connection.getresponse() as response:
            return response.status, response.headers, response.read()

    with serve(tmp_path / "site", prefix="/sub/") as url:
        assert urlsplit(url).hostname == "127.0.0.1"
        yield get


def test_modules_and_webassembly_have_the_types_that_browsers_demand(get):
    types = [get(f"/sub/a.{suffix}")[1]["Content-Type"] for suffix in ("js", "mjs", "wasm")]
    assert types == ["text/javascript", "text/javascript", "application/wasm"]
    assert get("/sub/?x=1")[2] == b"index.html"


def test_only_the_sites_files_are_served(get):
    paths = ["/a.js", "/sub/../private.txt", "/sub/%2e%2e/private.txt", "/sub/wheels/", "/sub/%00"]
    assert [get(path)[0] for path in paths] == [404] * len(paths)


def test_other_origins_may_read_the_wheels_alone(get):
    assert get("/sub/wheels/a.whl")[1]["Access-Control-Allow-Origin"] == "*"
    assert get("/sub/a.js")[1]["Access-Control-Allow-Origin"] is None
