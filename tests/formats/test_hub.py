"""`from_pretrained` against a stand-in for the Hub on loopback."""

import hashlib
import socket
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from tests.support.small_files import pretty, small
from tokweb import LoadError, Tokenizer

TOKENIZER = pretty(small())
REPOS = {
    "org/model": {"tokenizer.json": TOKENIZER, "tokenizer_config.json": b'{"pad_token": "b"}'},
    "org/nested": {
        "tokenizer/tokenizer.json": TOKENIZER,
        "tokenizer/special_tokens_map.json": b'{"pad_token": "b"}',
    },
    "org/old": {"vocab.txt": b"[UNK]\nab\n"},
    "org/gated": {"tokenizer.json": TOKENIZER},
    "org/moved": {"tokenizer.json": TOKENIZER},
    "org/cut": {"tokenizer.json": TOKENIZER},
    "org/weights": {},
}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.tokens.append(self.headers["Authorization"])
        repo, _, rest = self.path[1:].partition("/resolve/")
        revision, _, filename = rest.partition("/")
        content = REPOS.get(repo, {}).get(filename)
        if repo not in REPOS:
            self.answer(401, {"X-Error-Code": "RepoNotFound"})
        elif repo == "org/gated" and self.headers["Authorization"] != "Bearer secret":
            self.answer(401, {"X-Error-Code": "GatedRepo"})
        elif revision not in ("main", "refs%2Fpr%2F1", "0" * 40):
            self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        elif content is None:
            self.answer(404, {"X-Error-Code": "EntryNotFound"})
        elif repo == "org/moved":
            self.answer(302, {"Location": f"{self.server.storage}/org/model/resolve/{rest}"})
        else:
            self.answer(200, {"ETag": hashlib.sha1(content).hexdigest()}, content)

    do_HEAD = do_GET

    def answer(self, status, headers, content=b""):
        self.send_response(status)
        always = {"Content-Length": len(content), "X-Repo-Commit": "0" * 40}
        always |= {f"Access-Control-{name}": "*" for name in ("Allow-Origin", "Expose-Headers")}
        for name, value in (headers | always).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[:10] if "org/cut" in self.path else content)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.tokens, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def hub(monkeypatch, tmp_path):
    def loopback_only(host, *args, resolve=socket.getaddrinfo, **options):
        assert host == "127.0.0.1", f"a request left for {host}"
        return resolve(host, *args, **options)

    # A connection kept open by an earlier download would get past that check.
    huggingface_hub.close_session()
    with serving() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield server


@pytest.fixture
def without_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)


@pytest.fixture(params=["huggingface_hub", "urllib"])
def either_client(request, hub):
    if request.param == "urllib":
        request.getfixturevalue("without_library")


@pytest.mark.parametrize("name", ["org/model", "org/nested"])
def test_a_tokenizer_comes_with_its_roles(name, either_client):
    tok = Tokenizer.from_pretrained(name, revision="refs/pr/1")
    assert (tok.encode("ab").ids, tok.special["pad"].id) == ([6], 3)


def test_an_older_form_serves_when_there_is_no_tokenizer_json(either_client):
    assert Tokenizer.from_pretrained("org/old").encode("AB").ids == [1]


def test_a_token_opens_a_gated_model(either_client):
    assert Tokenizer.from_pretrained("org/gated", token="secret").encode("ab").ids == [6]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["org/gated"], "org/gated is gated: accept its terms"),
        (["org/typo"], "org/typo was not found"),
        (["org/model", "v9"], "has no revision 'v9'"),
        (["org/weights"], "no tokenizer was found in org/weights"),
        (["../org/model"], "is not a Hub name"),
    ],
)
def test_a_refusal_says_why(arguments, message, either_client):
    with pytest.raises(LoadError, match=message):
        Tokenizer.from_pretrained(*arguments)


def test_the_cache_serves_offline(hub, monkeypatch):
    Tokenizer.from_pretrained("org/model")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert Tokenizer.from_pretrained("org/model").special["pad"].id == 3
    with pytest.raises(LoadError, match="cannot be reached"):
        Tokenizer.from_pretrained("org/old")


def test_the_token_does_not_follow_a_redirect_elsewhere(hub, without_library):
    with serving() as storage:
        hub.storage = storage.url
        assert Tokenizer.from_pretrained("org/moved", token="secret").encode("ab").ids == [6]
    assert (set(hub.tokens), storage.tokens) == ({"Bearer secret"}, [None])


def test_a_broken_connection_is_not_a_damaged_file(hub, without_library):
    with pytest.raises(LoadError, match=r"cannot be reached .*cut off"):
        Tokenizer.from_pretrained("org/cut")
