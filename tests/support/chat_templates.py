"""Published chat templates, and conversations to render with them."""

import json
import re
from functools import cache
from pathlib import Path

import tokweb
from tests.support import real_files

EXAMPLE = Path(__file__).parents[2] / "site" / "example"
WITH_TEMPLATE = ("SmolLM2-135M-Instruct", "llama3_1", "gemma3", "qwen3", "deepseek_v3", "gptoss")

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "weather",
            "description": "Today's <sky> in a café's town.",
            "parameters": {
                "type": "object",
                "properties": {"town": {"type": "string", "description": "Its name."}},
                "required": ["town"],
            },
        },
    }
]


def conversation(*texts, system=None):
    """The user and the assistant in turn."""
    turns = [
        {"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)
    ]
    return [{"role": "system", "content": system}] * (system is not None) + turns


def with_parts(messages):
    return [{**m, "content": [{"type": "text", "text": m["content"]}]} for m in messages]


def tool_use(arguments):
    call = {"type": "function", "function": {"name": "weather", "arguments": arguments}}
    return [
        {"role": "user", "content": "QUESTION"},
        {"role": "assistant", "content": "", "tool_calls": [{"id": "call12345", **call}]},
        {"role": "tool", "name": "weather", "tool_call_id": "call12345", "content": "RESULT"},
        {"role": "assistant", "content": "Answer.", "reasoning_content": "Reasons."},
    ]


def trained_texts(chat):
    return [chat.text[start:end] for start, end in chat.trained_spans]


@cache
def example():
    return tokweb.load(EXAMPLE)


def folder(name):
    """A folder with the tokenizer.json and the config of one of `real_files.NAMES`."""
    if name not in real_files.HUB_REPOS:
        return real_files.tokenizer_json(name).parent

    def fill(target):
        for file in ("tokenizer.json", "tokenizer_config.json"):
            (target / file).write_bytes(real_files.hub_file(name, file).read_bytes())

    return real_files.cached(f"chat-{name}", fill)


@cache
def real(name):
    return tokweb.load(folder(name))


@cache
def published():
    """Every template of trl's, and those of the real tokenizers' configs, by name."""
    files = real_files.pip_target("trl==1.20.0").glob("trl/chat_templates/*.jinja")
    templates = {file.stem: file.read_text("utf-8") for file in sorted(files)}
    for name in WITH_TEMPLATE:
        config = json.loads((folder(name) / "tokenizer_config.json").read_bytes())
        if "chat_template" in config:
            templates[f"config of {name}"] = config["chat_template"]
    return templates


def without_tags(source):
    """An empty block takes the place of each generation tag, to trim whitespace as that did."""
    return re.sub(r"\{%(-?)\s*(?:end)?generation\s*(-?)%\}", r"{%\1 if 0 %}{% endif \2%}", source)
