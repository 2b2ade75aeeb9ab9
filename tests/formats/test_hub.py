"""`from_pretrained` against a stand-in for the Hub on loopback."""

import errno
import hashlib
import json
import socket
import subprocess
import sys
import threading
import time
import warnings
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from tests.support.small_files import pretty, small, small_with
from tokweb import AutoTokenizer, LoadError, Tokenizer
from tokweb.formats.sources.hub import download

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
    "org/chat": {
        "tokenizer.json": TOKENIZER,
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
    **{
        f"org/{name}": {name: b"content"}
        for name in ("spm.model", "tiktoken.model", "tekken.json", "any.tiktoken")
    },
}
# The revision v2 of every model.
V2 = {
    "tokenizer.json": pretty(small_with(merges=[])),
    "sub/vocab.txt": b"[UNK]\nab\n",
    "sub/tokenizer.json": pretty(small_with(vocab={"a": 7, "b": 8}, merges=[])),
}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.tokens.append(self.headers["Authorization"])
        repo, _, rest = self.path[1:].partition("/resolve/")
        revision, _, filename = rest.partition("/")
        content = (V2 if revision == "v2" else REPOS.get(repo, {})).get(filename)
        listed = REPOS.get(self.path.removeprefix("/api/models/").partition("/revision/")[0])
        if listed is not None:
            siblings = [{"rfilename": name} for name in listed]
            self.answer(200, {}, json.dumps({"siblings": siblings}).encode())
        elif self.server.busy.get(filename):
            self.server.busy[filename] -= 1
            self.answer(429, {"Retry-After": 3})
        elif self.headers["Authorization"] == "Bearer expired":
            self.answer(401, {})
        elif repo not in REPOS:
            self.answer(401, {"X-Error-Code": "RepoNotFound"})
        elif repo == "org/gated" and self.headers["Authorization"] != "Bearer secret":
            self.answer(401, {"X-Error-Code": "GatedRepo"})
        elif revision not in ("main", "v2", "refs%2Fpr%2F1", "0" * 40):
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
        server.busy = {}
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
        monkeypatch.setenv("HF_TOKEN_PATH", str(tmp_path / "login"))
        monkeypatch.setattr(huggingface_hub.constants, "HF_TOKEN_PATH", str(tmp_path / "login"))
        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        server.waits = []
        monkeypatch.setattr(time, "sleep", server.waits.append)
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
        (["https://huggingface.co/datasets/org/model"], "is not a Hub name"),
        (["https://example.org/org/model"], "is not a Hub name"),
        (["hf.co/org/model/tree/v2", "v3"], "names the revision 'v2', and the argument 'v3'"),
        (["hf.co/org/model/tree/main/nothing"], "no tokenizer was found in org/model/nothing"),
        (["hf.co/org/model/blob/main/m.gguf"], "holds a whole model"),
        (["org/model", "main", "expired"], "did not accept your token"),
        (["org/model", "main", True], "asks for your Hub login, and there is none"),
    ],
)
def test_a_refusal_says_why(arguments, message, either_client):
    with pytest.raises(LoadError, match=message):
        Tokenizer.from_pretrained(*arguments)


@pytest.mark.parametrize(
    ("address", "ids"),
    [
        ("https://huggingface.co/org/model/", [6]),
        ("https://huggingface.co/org/model/tree/refs%2Fpr%2F1", [6]),
        ("https://huggingface.co/org/model/tree/refs/pr/1", [6]),
        ("https://huggingface.co/org/model/tree/v2?show=all", [2, 3]),
        ("hf.co/org/model/tree/v2/sub", [7, 8]),
        ("hf.co/org/model/blob/v2/sub/config.json", [7, 8]),
        ("hf.co/org/model/blob/v2/sub/vocab.txt", [1]),
    ],
)
def test_an_address_loads_the_place_that_it_names(address, ids, hub, without_library):
    assert Tokenizer.from_pretrained(address).encode("ab").ids == ids


def test_the_models_config_gives_vocabulary_files_their_template(either_client):
    assert Tokenizer.from_pretrained("org/roberta").encode("a").ids == [0, 2, 1]


def test_named_chat_templates_come_too(either_client):
    templates = Tokenizer.from_pretrained("org/chat").spec.chat_templates
    assert templates == {"default": "{{ 1 }}", "rag": "{{ 2 }}"}


@pytest.mark.parametrize("name", ["spm.model", "tiktoken.model", "tekken.json", "any.tiktoken"])
def test_rarer_forms_are_found(name, hub, without_library):
    assert download(f"org/{name}") == {name: b"content"}


def test_token_true_sends_the_login_and_false_sends_none(either_client, hub, tmp_path, monkeypatch):
    (tmp_path / "login").write_text("secret\n")
    assert Tokenizer.from_pretrained("org/gated", token=True).encode("ab").ids == [6]
    monkeypatch.setenv("HF_TOKEN", "expired")
    assert Tokenizer.from_pretrained("org/model", token=False).encode("ab").ids == [6]
    assert set(hub.tokens) == {"Bearer secret", None}


def test_a_busy_hub_is_asked_again_after_the_pause_that_it_names(either_client, hub):
    hub.busy = {"tokenizer.json": 2, "tokenizer_config.json": 1}
    assert Tokenizer.from_pretrained("org/model").special["pad"].id == 3
    assert not any(hub.busy.values())
    assert min(hub.waits) >= 3


def test_a_hub_that_stays_busy_is_fatal_only_for_files_that_decide_the_ids(either_client, hub):
    hub.busy = {"config.json": 999}
    with pytest.warns(UserWarning, match=r"loaded without config\.json"):
        assert Tokenizer.from_pretrained("org/model").special["pad"].id == 3
    with pytest.raises(LoadError, match=r"429 .* org/roberta/config\.json: try later"):
        Tokenizer.from_pretrained("org/roberta")


@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC])
def test_a_cache_that_cannot_be_written_is_named(hub, monkeypatch, tmp_path, code):
    def refuse(*_, **__):
        raise OSError(code, "the system's reason")

    monkeypatch.setattr("os.makedirs", refuse)
    with pytest.raises(LoadError, match=rf"{tmp_path} \(the system's reason\): set HF_HUB_CACHE"):
        Tokenizer.from_pretrained("org/model")


def test_a_cache_that_holds_only_tokenizer_json_serves_offline(hub, monkeypatch):
    # This is the one download that tokenizers' from_pretrained makes.
    huggingface_hub.hf_hub_download("org/model", "tokenizer.json", endpoint=hub.url)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.warns(UserWarning, match=r"without tokenizer_config\.json"):
        assert Tokenizer.from_pretrained("org/model").encode("ab").ids == [6]


@pytest.mark.slow
def test_a_process_that_has_not_used_huggingface_hub_can_download(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    code = "import tokweb; print(tokweb.Tokenizer.from_pretrained('org/model').encode('ab').ids)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[6]\n"


def test_the_cache_serves_offline(hub, monkeypatch):
    Tokenizer.from_pretrained("org/model")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with warnings.catch_warnings(action="error"):
        assert Tokenizer.from_pretrained("org/model").special["pad"].id == 3
    with pytest.raises(LoadError, match="cannot be reached"):
        Tokenizer.from_pretrained("org/old")


def test_auto_tokenizer_keeps_to_the_cache_that_it_is_given(hub, tmp_path):
    own = {"cache_dir": tmp_path / "own"}
    AutoTokenizer.from_pretrained("org/model", **own)
    hub.tokens.clear()
    assert AutoTokenizer.from_pretrained("org/model", local_files_only=True, **own).pad_token == "b"
    with pytest.raises(LoadError, match="leave out local_files_only"):
        AutoTokenizer.from_pretrained("org/model", local_files_only=True)
    assert not hub.tokens


def test_a_class_gets_its_own_files_though_there_is_a_tokenizer_json(hub, without_library):
    assert AutoTokenizer.from_pretrained("org/speech").encode("a a") == [3, 2, 3]


def test_files_that_need_their_class_point_to_auto_tokenizer(hub, without_library):
    with pytest.raises(LoadError, match=r"AutoTokenizer\.from_pretrained"):
        Tokenizer.from_pretrained("org/letters")
    assert AutoTokenizer.from_pretrained("org/letters").encode("a a") == [3, 2, 3]


def test_the_token_does_not_follow_a_redirect_elsewhere(hub, without_library):
    with serving() as storage:
        hub.storage = storage.url
        assert Tokenizer.from_pretrained("org/moved", token="secret").encode("ab").ids == [6]
    assert (set(hub.tokens), storage.tokens) == ({"Bearer secret"}, [None])


def test_a_broken_connection_is_not_a_damaged_file(hub, without_library):
    with pytest.raises(LoadError, match=r"cannot be reached .*cut off"):
        Tokenizer.from_pretrained("org/cut")
