"""Loading by Hub name under the shipped policy. The browser finds every host on loopback."""

import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.site.driver import hosted_page
from tests.site.references import EXAMPLE, reference
from tests.support import real_files
from tests.support.browser import launch_chromium, new_profile, running
from tokweb.formats.sources.hub import FORMS

SECRET = "my private words"
REFUSALS = {
    "gated": (401, "GatedRepo"),
    "missing": (401, "RepoNotFound"),
    "down": (503, ""),
    "swamped": (429, ""),
}
# The hosts to which some models' downloads are redirected.
REDIRECTS = {"moved": "cdn.hf.co", "no-cors": "closed.hf.co", "elsewhere": "cdn.example.test"}


def content_of(model, name):
    if (model, name) in (("gpt2", "tokenizer.json"), ("bert-base-uncased", "vocab.txt")):
        return real_files.hub_file(model, name).read_bytes()
    if (model, name) == ("gpt2", "tokenizer_config.json"):
        return b'{"pad_token": "!"}'
    if (model, name) in (("busy", "tokenizer.json"), ("nested", "text/tokenizer.json")):
        return EXAMPLE.read_bytes()
    return None


class StandIn(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        seen, host = self.server.seen, self.headers["Host"]
        again = any(self.requestline in request for request in seen)
        seen.append(f"{self.requestline}\n{self.headers}")
        if host != "huggingface.co":
            return self.answer(200, EXAMPLE.read_bytes(), cors=host != "closed.hf.co")
        _, _, model, _, _, name = self.path.split("/", 5)
        if model == "stalled":
            return self.server.ended.wait()
        if model in REDIRECTS and name == "tokenizer.json":
            return self.answer(302, Location=f"https://{REDIRECTS[model]}/file")
        if model == "busy" and (not again or name == "tokenizer_config.json"):
            return self.answer(429)
        if content := content_of(model, name):
            return self.answer(200, content)
        status, code = REFUSALS.get(model, (404, "EntryNotFound"))
        return self.answer(status, **{"X-Error-Code": code})

    def answer(self, status, body=b"", cors=True, **headers):
        self.send_response(status)
        headers |= {"Content-Length": len(body), "Retry-After": 0, "Cache-Control": "no-store"}
        if cors:
            headers["Access-Control-Allow-Origin"] = "*"
            headers["Access-Control-Expose-Headers"] = "X-Error-Code, Retry-After"
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    key, certificate = (tmp_path_factory.mktemp("tls") / name for name in ("key", "certificate"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=hub"
    command = ["openssl", *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.seen, server.ended = [], threading.Event()
    with running(server):
        yield server
        server.ended.set()


@pytest.fixture(scope="module")
def hub_page(chromium, hub, built_site):
    rules = f"--host-resolver-rules=MAP * 127.0.0.1:{hub.server_port}, EXCLUDE 127.0.0.1"
    playwright = SimpleNamespace(chromium=chromium.browser_type)
    with (
        launch_chromium(playwright, rules, "--no-proxy-server") as browser,
        hosted_page(new_profile(browser, ignore_https_errors=True), built_site) as page,
    ):
        page.visit()
        yield page


@pytest.fixture
def page(hub_page, hub):
    hub_page.reset()
    hub.seen.clear()
    return hub_page


def load(page, name, state="ready"):
    page.control("Name on the Hugging Face Hub").fill(name)
    page.click("Load from Hub", state)


def paths(hub):
    return [request.split()[1] for request in hub.seen]


def test_the_hub_is_asked_only_on_a_click_and_never_sees_the_text(page, hub):
    page.type(SECRET)
    page.control("Name on the Hugging Face Hub").fill("owner/gpt2")
    page.set(special_tokens=False)
    assert hub.seen == []
    page.click("Load from Hub")
    page.set(pad_to=4)
    assert page.ids() == [*reference("gpt2").encode(SECRET).ids, 0]
    names = ["tokenizer.json", *FORMS["tokenizer.json"]]
    assert sorted(paths(hub)) == sorted(f"/owner/gpt2/resolve/main/{name}" for name in names)
    assert not any(word in seen for seen in hub.seen for word in ("private", "Referer", "Cookie"))


def test_a_model_with_only_a_vocabulary_loads_with_its_config(page, hub):
    page.type("hello world")
    load(page, "https://huggingface.co/owner/bert-base-uncased/tree/main")
    assert page.ids() == reference("bert-base-uncased").encode("hello world").ids
    assert "/owner/bert-base-uncased/resolve/main/config.json" in paths(hub)


@pytest.mark.parametrize(
    ("typed", "folder"),
    [
        ("owner/busy@v2", "/owner/busy/resolve/v2/"),
        ("https://huggingface.co/owner/busy/tree/v2", "/owner/busy/resolve/v2/"),
        (
            "hf.co/owner/nested/tree/refs%2Fpr%2F1/text/",
            "/owner/nested/resolve/refs%2Fpr%2F1/text/",
        ),
        ("hf.co/owner/nested/blob/v2/text/tokenizer.json?x", "/owner/nested/resolve/v2/text/"),
    ],
)
def test_an_address_s_revision_and_folder_are_heeded(page, hub, typed, folder):
    load(page, typed)
    assert page.name().startswith("owner/")
    assert {path.rpartition("/")[0] + "/" for path in paths(hub)} == {folder}


def test_a_download_follows_a_redirect_to_another_origin(page, hub):
    load(page, "owner/moved")
    assert page.name() == "owner/moved"
    assert "Host: cdn.hf.co" in hub.seen[1]


def test_a_429_is_tried_again_and_on_an_optional_file_only_warns(page):
    load(page, "owner/busy")
    assert page.name() == "owner/busy"
    expect(page.notice("warnings")).to_contain_text("too busy to give tokenizer_config.json,")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("owner/gated", "owner/gated is gated"),
        ("owner/missing", "owner/missing was not found"),
        ("owner/weights-only", "has no tokenizer file"),
        ("owner/down", "HTTP 503"),
        ("owner/swamped", "HTTP 429"),
        ("owner/no-cors", "a host that this page may not read"),
        ("owner/elsewhere", "a host that this page may not read"),
        ("two words", "not a Hub name"),
        ("hf.co/owner/model/tree/main/../..", "not a Hub name"),
    ],
)
def test_a_refusal_is_explained_and_the_tokenizer_stays(page, hub, name, message):
    load(page, name, state="error")
    expect(page.hook("error")).to_contain_text(message)
    assert page.name() == "Example"
    assert not any(REDIRECTS["elsewhere"] in request for request in hub.seen)


def test_while_the_hub_stalls_the_results_follow_the_text(page):
    page.control("Name on the Hugging Face Hub").fill("owner/stalled")
    page.control("Name on the Hugging Face Hub").press("Enter")
    page.hook("text").fill("new words")
    expect(page.hook("decoded")).to_have_text("new words")
    assert page.ids() == reference().encode("new words").ids
    page.click("Stop")
    assert page.name() == "Example"


def test_a_link_does_not_call_the_hub_until_the_user_clicks(page, hub):
    page.follow("#v=1&tokenizer=hub%3Aowner%2Fgpt2&max_length=1&text=Hello+you")
    expect(page.notice("link")).to_contain_text("owner/gpt2")
    assert hub.seen == []
    page.click("Load it from the Hub")
    assert page.ids() == [15496]
