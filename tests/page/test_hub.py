"""The page's download, with urllib in the browser's place, gets what the library's does."""

import sys

import pytest

from tests.page.client import Client
from tests.support.stand_in_hub import REPOS, serving
from tokweb.formats.sources import http
from tokweb.formats.sources.hub import download


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def on_the_page(client, hub, typed):
    """The name, the files and the waits; or else the error."""
    answers, bodies, waits = [], [], []
    while True:
        reply = client.reply("hub.step", typed=typed, endpoint=hub.url, answers=answers)
        if "error" in reply:
            return reply["error"]
        step = reply["result"]
        if (request := step["request"]) is None:
            return step["name"], {name: bodies[at] for name, at in step["files"].items()}, waits
        got = http.get(request["url"], {})
        text = got.body.decode() if request["needs_text"] else ""
        answers.append({"status": got.status, "headers": got.headers, "text": text})
        bodies.append(got.body)
        waits += [request["wait"]] * bool(request["wait"])


@pytest.mark.parametrize("lists", [True, False])
def test_the_page_gets_the_librarys_files(hub, lists):
    client, hub.lists = Client(), lists
    for name in ("org/model", "org/nested", "org/old", "org/chat", "org/roberta"):
        assert on_the_page(client, hub, name) == (name, download(name), [])


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" https://huggingface.co/org/model/tree/main ", "org/model"),
        ("hf.co/org/model/tree/refs%2Fpr%2F1", "org/model@refs/pr/1"),
        ("hf.co/org/model/tree/v2/sub/", "org/model/tree/v2/sub"),
    ],
)
def test_the_name_that_links_carry_reads_back_as_the_same_place(hub, typed, name):
    client = Client()
    found = on_the_page(client, hub, typed)
    assert found[0] == name
    assert on_the_page(client, hub, name) == found


def test_the_page_is_told_how_long_to_wait(hub):
    hub.faults = {"tokenizer.json": [(429, {"RateLimit": '"resolvers";r=0;t=4'}), (500,)]}
    assert on_the_page(Client(), hub, "org/model") == ("org/model", REPOS["org/model"], [5, 2])


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("org/gated", "token"),
        ("org/typo", "token"),
        ("org/weights", "downloaded"),
        ("hf.co/org/model/tree/main/../..", None),
    ],
)
def test_a_refusal_names_its_remedy(hub, typed, remedy):
    assert on_the_page(Client(), hub, typed)["remedy"] == remedy
