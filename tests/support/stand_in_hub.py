"""One stand-in for the Hub on loopback, for every client: CPython's two, Pyodide's and the page's.

As on the Hub, a small file is redirected within the host and a large one to a storage host, whose
answer names no commit. Scripts of other origins may read only the headers that are exposed.
"""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import quote, unquote

from tests.support.small_files import pretty, small, small_with

TOKENIZER = pretty(small())
REPOS = {
    "org/model": {"tokenizer.json": TOKENIZER, "tokenizer_config.json": b'{"pad_token": "b"}'},
    "org/nested": {
        "tokenizer/tokenizer.json": TOKENIZER,
        "tokenizer/special_tokens_map.json": b'{"pad_token": "b"}',
    },
    "org/old": {"vocab.txt": b"[UNK]\nab\n"},
    "org/gated": {"tokenizer.json": TOKENIZER},
    "org/weights": {"README.md": b"Weights."},
    "org/chat": {
        "tokenizer.json": TOKENIZER,
        "config.json": b'{"vocab_size": 3}',
        "generation_config.json": b'{"eos_token_id": 2}',
        "chat_template.jinja": b"{{ 1 }}",
        "additional_chat_templates/rag.jinja": b"{{ 2 }}",
    },
    "org/roberta": {
        "vocab.json": b'{"<s>": 0, "</s>": 1, "a": 2}',
        "merges.txt": b"#version: 0.2",
        "config.json": b'{"model_type": "roberta"}',
    },
    "org/speech": {
        "tokenizer.json": TOKENIZER,
        "vocab.json": b'{"<pad>": 0, "<unk>": 1, "|": 2, "a": 3}',
        "config.json": b'{"model_type": "wav2vec2"}',
    },
    "org/letters": {
        "vocab.json": b'{"<pad>": 0, "<unk>": 1, "|": 2, "a": 3}',
        "config.json": b'{"model_type": "wav2vec2"}',
    },
    "org/bytes": {"tokenizer_config.json": b'{"tokenizer_class": "ByT5Tokenizer"}'},
    "bare": {"tokenizer.json": TOKENIZER},
    **{
        f"org/{name}": {name: b"content"}
        for name in ("spm.model", "tiktoken.model", "tekken.json", "any.tiktoken")
    },
}
# The second commit of every model.
V2 = {
    "tokenizer.json": pretty(small_with(merges=[])),
    "tokenizer_config.json": b'{"pad_token": "a"}',
    "sub/vocab.txt": b"[UNK]\nab\n",
    "sub/tokenizer.json": pretty(small_with(vocab={"a": 7, "b": 8}, merges=[])),
}
FIRST, SECOND = "1" * 40, "2" * 40
LISTING = "the listing"
"""Stands for a file's name in `Hub.faults`."""
DROP, CUT, STALL = "drop", "cut", "stall"
"""Faults besides a status with headers: no answer, half a body, and silence."""
NO_CORS_HOST = "closed.hf.co"

_LARGE = ("tokenizer.json", ".model")
_EXPOSED = "X-Repo-Commit,X-Error-Code,ETag,X-Linked-Size,X-Linked-ETag,RateLimit,Retry-After"


class Request(NamedTuple):
    host: str
    path: str
    token: str | None
    headers: str


class Hub:
    def __init__(self, repos):
        self.repos = repos
        self.ended = threading.Event()
        self.url = self.own_storage = ""
        self.reset()

    def reset(self):
        self.seen = []
        self.faults = {}
        """By a file's name, what happens to each of its next requests."""
        self.main = FIRST
        self.moves = False
        """Whether `main` gets its second commit right after the first answer that names it."""
        self.lists = True
        self.storage = self.own_storage

    @property
    def tokens(self):
        return [request.token for request in self.seen]

    def commit(self, revision):
        named = {"main": self.main, "refs/pr/1": FIRST, "v2": SECOND, FIRST: FIRST, SECOND: SECOND}
        if self.moves and revision == "main":
            self.main = SECOND
        return named.get(unquote(revision))

    def files(self, repo, commit):
        return V2 if commit == SECOND else self.repos[repo]


class _Handler(BaseHTTPRequestHandler):
    def do_OPTIONS(self):
        self.answer(204, {"Access-Control-Allow-Headers": "authorization"})

    def do_GET(self):
        hub, path = self.server.hub, self.path.partition("?")[0]
        token = self.headers["Authorization"]
        hub.seen.append(Request(self.headers["Host"], self.path, token, str(self.headers)))
        if path.startswith(("/blobs/", "/api/resolve-cache/")):
            return self.deliver(hub, path)
        if path.startswith("/api/models/"):
            repo, route, revision = self.api_route(path.removeprefix("/api/models/"))
            name = LISTING
            if not hub.lists:
                return self.answer(404)
        else:
            repo, route, rest = path[1:].partition("/resolve/")
            revision, _, name = map(unquote, rest.partition("/"))
        if hub.faults.get(name) and hub.faults[name][0] != CUT:
            return self.fail(hub, hub.faults[name].pop(0))
        if token == "Bearer expired":
            return self.answer(401)
        if repo not in hub.repos:
            return self.answer(401, {"X-Error-Code": "RepoNotFound"})
        if repo == "org/gated" and name != LISTING and token != "Bearer secret":
            return self.answer(401, {"X-Error-Code": "GatedRepo"})
        if (commit := hub.commit(revision)) is None:
            return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        files = hub.files(repo, commit)
        if name == LISTING:
            return self.list(route, repo, commit, files)
        return self.redirect(hub, repo, commit, name, files.get(name))

    do_HEAD = do_GET

    def api_route(self, path):
        repo, route, revision = path.partition("/tree/" if "/tree/" in path else "/revision/")
        return repo, route, revision or "main"

    def list(self, route, repo, commit, files):
        listed = {"id": repo, "sha": commit, "siblings": [{"rfilename": name} for name in files]}
        if route == "/tree/":
            listed = [
                {"type": "file", "path": name, "size": len(content), "oid": _digest(content)}
                for name, content in files.items()
            ]
        self.answer(200, {}, json.dumps(listed).encode())

    def redirect(self, hub, repo, commit, name, content):
        headers = {"X-Repo-Commit": commit}
        if content is None:
            return self.answer(404, headers | {"X-Error-Code": "EntryNotFound"})
        place = quote(f"{repo}/at/{commit}/{name}")
        if not name.endswith(_LARGE):
            return self.answer(307, headers | {"Location": f"/api/resolve-cache/{place}"})
        headers |= {"X-Linked-ETag": _digest(content), "X-Linked-Size": len(content)}
        return self.answer(302, headers | {"Location": f"{hub.storage}/blobs/{place}"})

    def deliver(self, hub, path):
        place = unquote(path).removeprefix("/blobs/").removeprefix("/api/resolve-cache/")
        repo, _, rest = place.partition("/at/")
        commit, _, name = rest.partition("/")
        content = hub.files(repo, commit)[name]
        headers = {} if path.startswith("/blobs/") else {"X-Repo-Commit": commit}
        sent = 10 if CUT in hub.faults.get(name, ()) else None
        self.answer(200, headers | {"ETag": _digest(content)}, content, sent)

    def fail(self, hub, fault):
        if fault == STALL:
            hub.ended.wait()
        elif fault != DROP:
            self.answer(*fault)

    def answer(self, status, headers=None, content=b"", sent=None):
        self.send_response(status)
        always = {"Content-Length": len(content), "Cache-Control": "no-store"}
        if self.headers["Host"] != NO_CORS_HOST:
            always["Access-Control-Allow-Origin"] = self.headers["Origin"] or "*"
            always["Access-Control-Expose-Headers"] = _EXPOSED
        for name, value in ((headers or {}) | always).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[:sent])

    def log_message(self, *_):
        pass


def _digest(content):
    return hashlib.sha1(content).hexdigest()


@contextmanager
def _server(hub, tls):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.hub = hub
        if tls:
            server.socket = tls.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            hub.ended.set()
            server.shutdown()


@contextmanager
def serving(more_repos=None, tls=None):
    """The Hub, with its storage on another port. With `tls`, the browser must map hosts to it."""
    hub = Hub(REPOS | (more_repos or {}))
    with _server(hub, tls) as front, _server(hub, None) as storage:
        hub.server, hub.url = front, f"http://127.0.0.1:{front.server_port}"
        hub.own_storage = "https://cdn.hf.co" if tls else f"http://127.0.0.1:{storage.server_port}"
        hub.reset()
        yield hub
