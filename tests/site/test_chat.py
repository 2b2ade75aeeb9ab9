"""Chat mode in the browser, held against transformers."""

import json
from functools import cache
from urllib.parse import urlencode

import transformers
from playwright.sync_api import expect

from tests.site.driver import offline_page
from tests.site.references import EXAMPLE, checkpoint, small_tokenizer
from tests.support.chat_templates import CHATML, TOOLS, conversation, folder, tool_use
from tests.support.editor import text_of

SAMPLE = conversation(
    "What is a token?", "A piece of text with a number.", system="Answer briefly."
)
SMOL = "SmolLM2-135M-Instruct"
ENDLESS = "{% for a in range(99999) %}{% set b = lipsum() %}{% endfor %}"


@cache
def reference(name=None):
    return transformers.AutoTokenizer.from_pretrained(folder(name) if name else EXAMPLE.parent)


def assert_shows(page, messages, name=None, **options):
    render = reference(name).apply_chat_template
    assert page.hook("rendered").text_content() == render(messages, tokenize=False, **options)
    assert page.ids() == render(messages, **options)["input_ids"]


def fill(page, box, text, state="ready"):
    box.fill(text)
    page.settle(state)


def tick(page, label, checked=True, state="ready"):
    page.control(label).click()
    page.settle(state)
    assert page.control(label).is_checked() == checked


def trained_text(page):
    return "".join(page.find("#rendered mark").all_text_contents())


def clipboard(page):
    return page.browser_page.evaluate("() => navigator.clipboard.readText()")


def test_editing_messages_shows_what_is_read_and_what_is_trained(page):
    page.type("my own text")
    page.set(batch=True)
    assert page.hook("rendered").is_hidden()
    page.click("Chat")
    assert_shows(page, SAMPLE)

    markup = "<img src=x onerror=alert(1)> 🙂"
    fill(page, page.control("Content of turn 2"), markup)
    page.click("Add message")
    fill(page, page.control("Content of turn 3"), "More")
    tick(page, "Generation prompt")
    messages = conversation("What is a token?", markup, "More", system="Answer briefly.")
    assert_shows(page, messages, add_generation_prompt=True)
    assert trained_text(page) == f"{markup}</s>"
    speakers = page.find("#rendered .turn").evaluate_all(
        "(all) => all.map((e) => e.dataset.speaker)"
    )
    assert speakers == ["0 system", "1 user", "2 assistant", "3 user", "template"]
    expect(page.find("#chat-findings")).to_contain_text("double-bos")

    page.click("Copy labels")
    labels = json.loads(clipboard(page))
    trained = reference().encode(f"{markup}</s>", add_special_tokens=False)
    assert [label for label in labels if label != -100] == trained
    assert page.find("#tokens .chip.trained").count() == len(trained)
    fill(page, page.find("#pasted-ids"), str(labels))
    assert page.find("#pasted-text").text_content() == f"{markup}</s>"
    assert page.find("#pasted-text .ignored").count() == 2

    page.find("#tokens .chip.trained").first.hover()
    expect(page.find("#rendered .lit-box")).to_have_count(1)

    page.click("Remove turn 0")
    assert_shows(page, messages[1:], add_generation_prompt=True)
    page.click("Undo")
    assert_shows(page, messages, add_generation_prompt=True)

    page.set(max_length=4, pad_to=6)
    assert page.grid("labels")[0] == [-100] * 6
    expect(page.find("#chat-findings")).to_contain_text(f"cuts {len(trained)} of {len(trained)}")
    expect(page.find("#chat-findings li").first).to_contain_text("Warning truncated")
    page.click("Text")
    assert (page.text(), page.grid("labels")) == ("my own text", [])


def test_pasted_and_dropped_json_keeps_all_that_it_has(page, tmp_path):
    messages = tool_use({"town": "Oslo", "days": 1.0, "2024": '"7": 1', "7": {" 1": 0, "0": 1}})
    request = {"model": "m", "tools": TOOLS, "messages": messages, "add_generation_prompt": True}
    path = tmp_path / "request.json"
    path.write_text(json.dumps(request), encoding="utf-16")
    page.drop(path)
    assert_shows(page, messages, tools=TOOLS, add_generation_prompt=True)

    messages[0]["content"] = "Other"
    fill(page, page.control("Content of turn 0"), "Other")
    tick(page, "Generation prompt", checked=False)
    assert_shows(page, messages, tools=TOOLS)

    tick(page, "Edit as JSON")
    fill(page, page.hook("conversation"), '[{"from": "human"', state="error")
    expect(page.hook("error")).to_contain_text("not JSON (line 1")
    tick(page, "Edit as JSON", checked=True, state="error")
    assert text_of(page.hook("conversation")) == '[{"from": "human"'
    fill(page, page.hook("conversation"), '[{"from": "human", "value": "Hi"}]')
    tick(page, "Edit as JSON", checked=False)
    assert page.control("Content of turn 0").input_value() == "Hi"
    assert_shows(page, conversation("Hi"))


def test_a_template_is_edited_dropped_compared_and_given_back(page, tmp_path):
    page.click("Chat")
    assert text_of(page.hook("template")) == reference().chat_template
    fill(page, page.hook("template"), "{{ bos_token }}\n{{ messages.__class__ }}", state="error")
    expect(page.hook("error")).to_contain_text("line 2")
    expect(page.find("#template .lit-box")).to_have_count(1)
    assert page.control("Content of turn 1").input_value() == "What is a token?"

    path = tmp_path / "mine.jinja"
    path.write_text(CHATML)
    page.hook("template-file").set_input_files(path)
    page.settle()
    assert_shows(page, SAMPLE, chat_template=CHATML)
    expect(page.notice("replaced")).to_contain_text("mine.jinja has replaced your template.")

    page.find("#tab-compare").click()
    heads = page.find(".template-row.heads > div")
    expect(heads.nth(1)).to_contain_text("The text differs, first at character 1.")
    fill(page, page.hook("second-template"), CHATML)
    expect(heads.nth(1)).to_contain_text("The same text, ids and mask.")
    page.click("Close")

    page.open(small_tokenizer(tmp_path, 1)[0])
    expect(page.find("#chat-findings")).to_contain_text("split-marker")
    page.open(*checkpoint(SMOL))
    page.click("Use the tokenizer’s own")
    assert_shows(page, SAMPLE, SMOL)
    (tmp_path / "talk.json").write_text(json.dumps(SAMPLE))
    page.hook("conversation-file").set_input_files(tmp_path / "talk.json")
    page.settle()
    # The conversation took nothing of the user's, so the earlier offer to undo still stands.
    expect(page.notice("replaced")).to_contain_text("has replaced your template.")
    expect(page.notice("replaced")).not_to_contain_text("talk.json")
    assert page.find("#finding-count").text_content() == "No findings"
    page.open(small_tokenizer(tmp_path, 2)[0], state="error")
    expect(page.hook("error")).to_contain_text("has no chat template")
    assert text_of(page.hook("template")) == ""
    page.click("Text")
    page.drop(path)
    assert page.find("#template-origin").text_content() == "Yours"


def test_only_a_template_that_goes_with_its_tokenizer_is_called_its_own(page, tmp_path):
    red, blue, gold = (f"{word} {CHATML}" for word in ("red", "blue", "gold"))

    def open_with(seed, **templates):
        path = small_tokenizer(tmp_path, seed)[0]
        listed = [{"name": name, "template": text} for name, text in templates.items()]
        config = path.with_name("tokenizer_config.json")
        config.write_text(json.dumps({"chat_template": listed}))
        page.open(path, config)

    def shown():
        return page.find("#template-origin").text_content(), text_of(page.hook("template"))

    page.click("Chat")
    for key in ("x", "Control+z"):
        page.hook("template").press(key)
        page.settle()
    open_with(1, default=red, other=blue)
    assert shown() == ("The tokenizer’s own", red)

    page.control("The tokenizer’s templates").select_option("other")
    page.settle()
    assert shown() == ("The tokenizer’s own", blue)
    open_with(2, default=gold)
    assert shown() == ("The tokenizer’s own", gold)

    (tmp_path / "same.jinja").write_text(gold, encoding="utf-8-sig")
    page.hook("template-file").set_input_files(tmp_path / "same.jinja")
    page.settle()
    assert shown() == ("Your copy of the tokenizer’s", gold)
    expect(page.notice("byte-order-mark")).to_contain_text("same.jinja")


def test_undo_takes_back_only_what_its_notice_names(page, tmp_path):
    page.click("Chat")
    fill(page, page.hook("template"), CHATML)
    page.click("Use the tokenizer’s own")
    (tmp_path / "talk.json").write_text(json.dumps(conversation("Hi")))
    page.hook("conversation-file").set_input_files(tmp_path / "talk.json")
    page.settle()
    page.click("Undo")
    assert_shows(page, conversation("Hi"), chat_template=CHATML)


def test_a_links_template_waits_for_a_click_and_work_survives_offline(profile, built_site):
    with offline_page(profile, built_site) as page:
        page.type("a private note")
        page.click("Chat")
        fill(page, page.hook("template"), CHATML)
        link = page.share()
        assert "private" not in link
        page.reload()
        assert_shows(page, SAMPLE, chat_template=CHATML)

        page.follow(link.replace("briefly", "kindly"))
        fill(page, page.control("Content of turn 1"), "Edited")
        page.reload()
        messages = conversation("Edited", SAMPLE[2]["content"], system="Answer kindly.")
        assert_shows(page, messages)
        assert page.find("#held-template pre").text_content() == CHATML
        page.click("Run the template")
        assert_shows(page, messages, chat_template=CHATML)


def test_the_watchdog_stops_a_template_that_loops(page):
    # With this many turns, the budget of steps lasts far longer than the watchdog waits.
    messages = [{"role": role, "content": "a"} for role in ("user", "assistant") * 400]
    fields = {"v": 2, "mode": "chat", "template": ENDLESS, "conversation": json.dumps(messages)}
    page.follow(f"#{urlencode(fields)}")
    page.click("Run the template", state="error")
    expect(page.hook("error")).to_contain_text("The chat template may be looping")
    assert text_of(page.hook("template")) == ENDLESS
    page.click("Use the tokenizer’s own")
    ids, shown = reference(None).apply_chat_template(messages)["input_ids"], page.ids()
    assert page.count() == len(ids)
    assert shown == ids[: max(len(shown), 1)]
