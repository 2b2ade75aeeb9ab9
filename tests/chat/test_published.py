"""Every published template: the text against transformers, and the mask against its own tags."""

import re

import pytest
from transformers.utils.chat_template_utils import render_jinja_template

from tests.support.chat_templates import (
    TOOLS,
    conversation,
    example,
    published,
    tool_use,
    trained_texts,
    with_parts,
    without_tags,
)
from tokweb import render_chat
from tokweb.chat import ChatRenderer, TemplateError
from tokweb.checks.render_chat import CheckedChat
from tokweb.rows import Conversation, Row

# Only the system, the user and tools write in capitals. The first answer also occurs in the prompt.
PLAIN = conversation("QUESTION Same.", "Same.", " QUESTION é\n", " Answer. \n")
THINKING = conversation("QUESTION", "Same.", "QUESTION", "Answer.")
THINKING[1]["reasoning_content"] = THINKING[3]["reasoning_content"] = "Reasons."
CASES = {
    "plain": (PLAIN, None),
    "system": (conversation("QUESTION", "Answer.", system="RULES"), None),
    "parts": (with_parts(PLAIN), None),
    "reasoning": (THINKING, None),
    "inline": (conversation(*["QUESTION", "<think>\nReasons.\n</think>\n\nAnswer."] * 2), None),
    "empty": (conversation("QUESTION", "", "", "Answer."), None),
    "call": (tool_use({"town": 'Orléans "old"'}), TOOLS),
    "call as a string": (tool_use('{"town": "Oslo"}'), TOOLS),
    "call with no arguments": (tool_use({}), TOOLS),
}
FOREIGN = re.compile("QUESTION|RULES|RESULT")

# What may be in one mask and not in the other, besides whitespace. docs/chat.md explains each.
CONVENTIONS = {
    r"phi3.*|phi4_mini.*": r"</s>",
    r"deepseekv4.*": r"</think>",
    r"(laguna(_v2)?|qwen3_5_nothink)_training": r"<think>Reasons\.</think>",
}
FAMILIES = ["[a-f]", "gemma", "g[^e]", "[h-l]", "[m-p]", "qwen[^3]|qwen3_[0-9]", "qwen3(?!_[0-9])"]
FAMILIES.append(f"(?!{'|'.join(FAMILIES)})")


def unrepaired(messages, template, tools, add_generation_prompt):
    """`render_chat` with no repair, so that the template is given what transformers gives it."""
    given = Conversation(messages, tools, add_generation_prompt=add_generation_prompt)
    prepared = ChatRenderer(example(), template).prepare(given)._replace(conversation=given)
    return CheckedChat(prepared, Row("messages", [given]))


def check_repairs(source, case):
    """Whatever form a template takes, no text is lost unsaid, or written in Python's notation."""
    messages, tools = CASES[case]
    try:
        chat = render_chat(example(), messages, template=source, tools=tools)
    except TemplateError as error:
        assert error.line
        return
    assert "{'t" not in chat.text.rpartition("QUESTION")[2]
    words = ("Same.", "Answer.") if case == "parts" else ("RESULT", "Answer.", "Oslo")
    is_whole = all(each in chat.text for each in words)
    assert is_whole or "dropped-content" in [finding.name for finding in chat.findings]


def rendered(source):
    """Each case that the template takes, checked against transformers on the way."""
    untagged = without_tags(source)
    for case, (messages, tools) in CASES.items():
        prompted = case in ("system", "call")
        tokens = {"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>"}
        options = {"tools": tools, "add_generation_prompt": prompted}
        try:
            [text], [spans] = render_jinja_template(
                [messages],
                chat_template=source,
                return_assistant_tokens_mask=True,
                **options,
                **tokens,
            )
        except Exception:
            with pytest.raises(TemplateError) as refusal:
                unrepaired(messages, source, **options)
            assert refusal.value.line, case
            continue
        chat = unrepaired(messages, source, **options)
        assert chat.text == text, case
        if chat.has_generation_tags:
            assert characters(chat.trained_spans) == characters(spans), case
            yield case, chat, unrepaired(messages, untagged, **options)
        else:
            yield case, chat, chat


def characters(spans):
    return {at for span in spans for at in range(*span)}


def check_untagged(chat):
    trained = "\0".join(trained_texts(chat))
    assert not FOREIGN.search(trained)
    for words in ("Answer.", "Reasons.", "Oslo", "Orl"):
        assert trained.count(words) == chat.text.count(words)
    assert "".join(chat.text[slice(*segment.span)] for segment in chat.segments) == chat.text
    for (start, end), turn, _ in chat.segments:
        for word in FOREIGN.findall(chat.text[start:end]):
            assert word in str(chat.messages[turn]["content"])


def check_against_tags(name, tagged, untagged):
    assert untagged.text == tagged.text
    differing = characters(tagged.trained_spans) ^ characters(untagged.trained_spans)
    difference = "".join("".join(tagged.text[at] for at in sorted(differing)).split())
    allowed = [allowed for names, allowed in CONVENTIONS.items() if re.fullmatch(names, name)]
    assert re.fullmatch(f"({'|'.join(allowed)})*", difference), difference


@pytest.mark.parametrize("family", FAMILIES)
def test_published_templates(family):
    faults = []
    templates = {name: source for name, source in published().items() if re.match(family, name)}
    assert templates
    for name, source in templates.items():
        results = list(rendered(source))
        assert any("Answer." in chat.text for _, chat, _ in results), name
        for case, chat, untagged in results:
            try:
                check_untagged(untagged)
                if case in ("inline", "call"):
                    assert all(finding.message for finding in untagged.findings)
                if case in ("parts", "call as a string") and not name.endswith("_training"):
                    check_repairs(source, case)
                if name.endswith("_training"):
                    check_against_tags(name, chat, untagged)
            except (AssertionError, ValueError, TypeError) as error:
                faults.append(f"{name}, {case}: {error!r:.200}")
    assert not faults, "\n".join(faults)
