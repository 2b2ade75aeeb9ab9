"""Loading by Hub name under the shipped policy. The browser finds every host on loopback."""

import ssl
import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.site.driver import hosted_page
from tests.site.references import EXAMPLE, reference
from tests.support import real_files
from tests.support.browser import launch_chromium, new_profile
from tests.support.stand_in_hub import DROP, FIRST, NO_CORS_HOST, STALL, serving

SECRET = "my private words"
NOW = {"Retry-After": 0}


def real_repos():
    return {
        "owner/gpt2": {
            "tokenizer.json": real_files.tokenizer_json("gpt2").read_bytes(),
            "tokenizer_config.json": b'{"pad_token": "!"}',
        },
        "owner/example": {
            "tokenizer.json": EXAMPLE.read_bytes(),
            "tokenizer_config.json": b"{}",
            "config.json": b'{"vocab_size": 100}',
        },
    }


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    key, certificate = (tmp_path_factory.mktemp("tls") / name for name in ("key", "certificate"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=hub"
    command = ["openssl", *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(real_repos(), tls) as hub:
        yield hub


@pytest.fixture(scope="module")
def hub_page(chromium, hub, built_site):
    rules = f"--host-resolver-rules=MAP * 127.0.0.1:{hub.server.server_port}, EXCLUDE 127.0.0.1"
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
    hub.reset()
    return hub_page


def load(page, name, state="ready"):
    page.control("Name on the Hugging Face Hub").fill(name)
    page.click("Load from Hub", state)


def paths(hub):
    return [request.path for request in hub.seen]


def test_the_hub_is_asked_only_on_a_click_and_never_sees_the_text(page, hub):
    page.type(SECRET)
    page.control("Name on the Hugging Face Hub").fill("owner/gpt2")
    page.set(special_tokens=False)
    assert hub.seen == []
    page.click("Load from Hub")
    page.set(pad_to=4)
    assert page.ids() == [*reference("gpt2").encode(SECRET).ids, 0]
    assert [path for path in paths(hub) if "/at/" not in path] == [
        "/api/models/owner/gpt2/revision/main",
        f"/owner/gpt2/resolve/{FIRST}/tokenizer.json",
        f"/owner/gpt2/resolve/{FIRST}/tokenizer_config.json",
    ]
    assert {request.host for request in hub.seen} == {"huggingface.co", "cdn.hf.co"}
    assert not any(word in str(hub.seen) for word in ("private", "Referer", "Cookie"))


@pytest.mark.parametrize("lists", [True, False])
def test_all_files_are_of_one_commit_though_the_branch_moves(page, hub, lists):
    hub.moves, hub.lists = True, lists
    page.type("ab")
    load(page, "org/model")
    page.set(pad_to=2)
    assert page.ids() == [6, 3]


def test_an_address_s_revision_and_folder_are_heeded(page):
    page.type("AB")
    load(page, "https://huggingface.co/org/model/blob/v2/sub/vocab.txt?x")
    assert (page.name(), page.ids()) == ("org/model/blob/v2/sub/vocab.txt", [1])


def test_a_busy_hub_is_asked_again(page, hub):
    hub.faults = {
        "tokenizer.json": [(500, NOW)],
        "config.json": [(429, {"RateLimit": "a;r=0;t=0"})],
    }
    load(page, "owner/example")
    assert page.name() == "owner/example"
    assert not any(hub.faults.values())


@pytest.mark.parametrize(
    ("name", "state", "message"),
    [
        ("org/gated", {}, "org/gated is gated"),
        ("owner/example", {"faults": {"config.json": [(503, NOW)] * 9}}, "answered 503"),
        ("owner/example", {"faults": {"config.json": [DROP] * 9}}, "cannot be reached"),
        (
            "owner/example",
            {"faults": {"config.json": [(429, {"RateLimit": '"resolvers";r=0;t=99'})]}},
            "again in 100 seconds",
        ),
        ("owner/example", {"storage": f"https://{NO_CORS_HOST}"}, "this page may not read"),
        ("owner/example", {"storage": "https://cdn.example.test"}, "this page may not read"),
        ("two words", {}, "not a Hub name"),
    ],
)
def test_a_refusal_is_explained_and_the_tokenizer_stays(page, hub, name, state, message):
    vars(hub).update(state)
    load(page, name, state="error")
    expect(page.hook("error")).to_contain_text(message)
    assert page.name() == "Example"
    assert "cdn.example.test" not in {request.host for request in hub.seen}


def test_while_the_hub_stalls_the_results_follow_the_text(page, hub):
    hub.faults = {"tokenizer.json": [STALL]}
    page.control("Name on the Hugging Face Hub").fill("owner/example")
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
