"""Loading by Hub name, against a stand-in on loopback."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.site.driver import new_page
from tests.site.references import reference
from tests.support import real_files
from tests.support.browser import build, running, serve

SECRET = "my private words"
REFUSALS = {"gated": (401, "GatedRepo"), "missing": (401, "RepoNotFound"), "down": (503, "")}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(f"{self.requestline}\n{self.headers}")
        _, _, model, _, _, name = self.path.split("/", 5)
        status, code = REFUSALS.get(model, (404, "EntryNotFound"))
        body = b""
        if (model, name) in (("gpt2", "tokenizer.json"), ("bert-base-uncased", "vocab.txt")):
            status, body = 200, real_files.hub_file(model, name).read_bytes()
        elif (model, name) == ("gpt2", "tokenizer_config.json"):
            status, body = 200, b'{"pad_token": "!"}'
        self.send_response(status)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Expose-Headers", "X-Error-Code")
        self.send_header("X-Error-Code", code)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def hub():
    with running(ThreadingHTTPServer(("127.0.0.1", 0), StandIn)) as server:
        server.seen = []
        yield server


@pytest.fixture(scope="module")
def hub_page(chromium, hub, tmp_path_factory):
    address = f"http://127.0.0.1:{hub.server_port}"
    site = build(tmp_path_factory.mktemp("hub-site"), presets=(), hub=address)
    with serve(site) as url, new_page(chromium, url) as page:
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


def test_the_hub_is_asked_only_on_a_click_and_never_sees_the_text(page, hub):
    page.type(SECRET)
    page.control("Name on the Hugging Face Hub").fill("owner/gpt2")
    page.set(special_tokens=False)
    assert hub.seen == []
    page.click("Load from Hub")
    page.set(pad_to=4)
    assert page.ids() == [*reference("gpt2").encode(SECRET).ids, 0]
    assert hub.seen[0].startswith("GET /owner/gpt2/resolve/main/tokenizer.json ")
    assert not any(word in seen for seen in hub.seen for word in ("private", "Referer", "Cookie"))


def test_a_model_with_only_a_vocabulary_loads_by_address_or_revision(page, hub):
    page.type("hello world")
    load(page, "https://huggingface.co/owner/bert-base-uncased/tree/main")
    assert page.ids() == reference("bert-base-uncased").encode("hello world").ids
    load(page, "owner/gpt2@v2")
    assert hub.seen[-1].startswith("GET /owner/gpt2/resolve/v2/")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("owner/gated", "owner/gated is gated"),
        ("owner/missing", "owner/missing was not found"),
        ("owner/weights-only", "has no tokenizer file"),
        ("owner/down", "HTTP 503"),
        ("two words", "not a Hub name"),
    ],
)
def test_a_refusal_is_explained_and_the_tokenizer_stays(page, name, message):
    load(page, name, state="error")
    expect(page.hook("error")).to_contain_text(message)
    assert page.name() == "Example"


def test_a_link_does_not_call_the_hub_until_the_user_clicks(page, hub):
    page.browser_page.goto(
        page.url + "#v=1&tokenizer=hub%3Aowner%2Fgpt2&max_length=1&text=Hello+you"
    )
    expect(page.notice("link")).to_contain_text("owner/gpt2")
    page.browser_page.wait_for_selector("#status:is([data-state=ready], [data-state=error])")
    assert hub.seen == []
    page.click("Load it from the Hub")
    assert page.ids() == [15496]
