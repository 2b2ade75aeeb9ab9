"""Work that does not end: Stop, the watchdog, a lack of memory, and reloads in between."""

import json

import pytest
from playwright.sync_api import expect

from tests.site.references import EXAMPLE, reference
from tests.support.editor import expect_text

ENDLESS = "a" * 60 + "!"
# Lets the watchdog count so many seconds for the next request of each name.
BE_SLOW = """(delays) => {
    const [post, repeat] = [Worker.prototype.postMessage, setInterval];
    let tick;
    window.delays = delays;
    window.setInterval = (callback, delay) => repeat((tick = callback), delay);
    Worker.prototype.postMessage = function (call) {
        for (let second = 0; second < delays[call.request.name]; second++) tick();
        delete delays[call.request.name];
        if (Object.keys(delays).length === 0)
            [Worker.prototype.postMessage, setInterval] = [post, repeat];
        post.call(this, call);
    };
}"""
# Work that lasts, takes no core from the other tab, and never meets the watchdog.
NEVER_SEND = "() => { Worker.prototype.postMessage = window.setInterval = () => {}; }"


@pytest.fixture
def backtracking(tmp_path):
    document = json.loads(EXAMPLE.read_bytes())
    document["normalizer"] = {"type": "Replace", "pattern": {"Regex": "(a|aa)+b"}, "content": ""}
    (tmp_path / "endless.json").write_text(json.dumps(document))
    return tmp_path / "endless.json"


def assert_restarted_from_the_snapshot(page, earlier):
    fetched = " ".join(request.url for request in page.requests[earlier:])
    assert "/snapshot/" in fetched
    assert "micropip" not in fetched


def test_stop_ends_the_work_and_the_next_text_is_encoded(page, backtracking):
    earlier = len(page.requests)
    page.open(backtracking)
    page.hook("text").fill(ENDLESS)
    expect(page.find("#progress")).to_be_visible()
    page.click("Stop", state="error")
    expect(page.hook("error")).to_contain_text("Stopped")
    expect_text(page.hook("text"), ENDLESS)
    page.type("hello")
    assert (page.name(), page.ids()) == ("endless.json", reference().encode("hello").ids)
    expect(page.hook("error")).to_be_hidden()
    assert_restarted_from_the_snapshot(page, earlier)


def test_the_watchdog_sets_the_file_aside_for_good(page, backtracking):
    expected = reference("gpt2").encode(ENDLESS).ids
    earlier = len(page.requests)
    page.click("gpt2")
    page.open(backtracking)
    page.type(ENDLESS, state="error")
    expect(page.hook("error")).to_contain_text("endless.json was set aside")
    assert (page.name(), page.ids()) == ("gpt2", expected)
    assert_restarted_from_the_snapshot(page, earlier)
    page.reload()
    expect_text(page.hook("text"), ENDLESS)
    assert (page.name(), page.ids()) == ("gpt2", expected)


def test_a_slow_device_gets_time_to_load_and_then_to_encode(page):
    page.browser_page.evaluate(BE_SLOW, {"load": 120, "encode": 60})
    page.click("gpt2")
    assert page.browser_page.evaluate("() => Object.keys(delays)") == []
    assert page.ids() == reference("gpt2").encode(page.text()).ids


def test_work_is_unfinished_after_a_reload_but_not_while_its_tab_is_at_it(page, backtracking):
    page.open(backtracking)
    page.browser_page.evaluate(NEVER_SEND)
    page.hook("text").fill("still going")
    page.browser_page.wait_for_function("() => localStorage.length > 0")
    with page.other_tab() as tab:
        assert (tab.name(), tab.notice("unfinished").count()) == ("endless.json", 0)
        assert tab.ids() == reference().encode("still going").ids
    page.reload()
    page.click("Load it again")

    page.hook("text").fill(ENDLESS)
    expect(page.button("Stop")).to_be_visible()
    page.reload()
    expect(page.notice("unfinished")).to_contain_text("endless.json")
    assert (page.name(), page.ids()) == ("Example", reference().encode(ENDLESS).ids)


def test_running_out_of_memory_ends_in_a_message_and_a_fresh_worker(page, tmp_path):
    document = json.loads(EXAMPLE.read_bytes())
    swell = {"type": "Replace", "pattern": {"String": "§"}, "content": "§" * 2000}
    document["normalizer"] = {"type": "Sequence", "normalizers": [swell] * 3}
    (tmp_path / "swelling.json").write_text(json.dumps(document))
    page.type("§")
    page.open(tmp_path / "swelling.json", state="error")
    expect(page.hook("error")).to_contain_text("out of memory")
    assert (page.name(), page.ids()) == ("Example", reference().encode("§").ids)


def test_stale_requests_are_dropped(page):
    names = page.hook("text").evaluate(
        """async (box) => {
            const { view } = box.getRootNode().host;
            const names = [];
            const post = Worker.prototype.postMessage;
            Worker.prototype.postMessage = function (call) {
                names.push(call.request.name);
                post.call(this, call);
            };
            for (let count = 1; count <= 50; count++) {
                const changes = { from: 0, to: view.state.doc.length, insert: "x".repeat(count) };
                view.dispatch({ changes });
                await null;
            }
            const status = document.querySelector("[data-testid=status]");
            while (status.dataset.state !== "ready") await new Promise(requestAnimationFrame);
            Worker.prototype.postMessage = post;
            return names;
        }"""
    )
    assert 1 <= names.count("encode") <= 2
    assert page.ids() == reference().encode("x" * 50).ids


def test_swapping_tokenizers_does_not_grow_the_heap(page):
    def heap_after(swaps):
        for _ in range(swaps):
            page.click("gpt2")
            page.click("bert-base-uncased")
        return int(page.hook("status").get_attribute("data-heap"))

    assert 0 < heap_after(2) == heap_after(4)
