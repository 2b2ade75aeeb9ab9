"""Show what a model reads for a conversation, and which tokens it is trained on.

FILE holds JSON: a list of messages, or a whole OpenAI request. The rendered text is printed, and
findings go to standard error.
"""

import argparse
import json
import os
import sys
from typing import Any

from tokweb.chat import RenderedChat, read_conversation, render_chat
from tokweb.cli import options, terminal
from tokweb.errors import SettingError
from tokweb.tokenizer import AnyTokenizer, backend

_VIEWS = {
    "ids": "print the ids",
    "mask": "print 1 for each trained token, and 0 for the others",
    "labels": "print the ids, with -100 for those that are not trained",
    "marked": "print the text, with what is trained between ⟦ and ⟧",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's operands and options."""
    options.add_tokenizer(parser)
    parser.add_argument("file", metavar="FILE", nargs="?", help="default: standard input")
    views = parser.add_mutually_exclusive_group()
    for view, help in _VIEWS.items():
        views.add_argument(f"--{view}", dest="view", action="store_const", const=view, help=help)
    parser.add_argument(
        "--template", help="a Jinja file, or the name of one of the tokenizer's own templates"
    )
    parser.add_argument(
        "--generation-prompt",
        action=argparse.BooleanOptionalAction,
        help="end with the header of the assistant's next turn",
    )
    parser.add_argument(
        "--var",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a variable for the template, such as enable_thinking=false; may be repeated",
    )


def run(args: argparse.Namespace) -> None:
    """Render the conversation, and print the view that was asked for."""
    tok = options.load_tokenizer(args)
    conversation = read_conversation(terminal.read_text(args.file))
    prompted = args.generation_prompt
    if prompted is None:
        prompted = conversation.add_generation_prompt
    chat = render_chat(
        tok,
        conversation.messages,
        tools=conversation.tools,
        template=chosen_template(tok, args.template),
        add_generation_prompt=bool(prompted),
        variables=conversation.variables | dict(map(_variable, args.var)),
    )
    if args.json:
        terminal.print_json(chat.to_dict())
        return
    _print_view(chat, args.view)
    sys.stdout.flush()
    for finding in chat.findings:
        terminal.warn(str(finding))


def _print_view(chat: RenderedChat, view: str | None) -> None:
    if view in ("ids", "mask", "labels"):
        numbers = getattr(chat, "trained" if view == "mask" else view)
        terminal.print_exact(" ".join(map(str, numbers)))
    elif view == "marked":
        terminal.print_text(chat.marked_text())
    elif sys.stdout.isatty():
        terminal.print_text(chat.text)
    else:
        # A line end of ours would be one more token for the program that reads this.
        sys.stdout.buffer.write(chat.text.encode(errors="backslashreplace"))


def chosen_template(tok: AnyTokenizer, given: str | None) -> str | None:
    """What `--template` stands for: the name of one of the tokenizer's, or a file's text."""
    names = backend(tok).spec.chat_templates
    if given is None or given in names:
        return given
    if not os.path.exists(given):
        raise SettingError(
            f"--template: {given} is neither a file nor one of the tokenizer's templates "
            f"({', '.join(names) or 'it has none'})"
        )
    if given.lower().endswith(".json"):
        raise SettingError(f"--template takes a Jinja file: put {given} beside the tokenizer")
    return terminal.read_text(given)


def _variable(given: str) -> tuple[str, Any]:
    """VALUE is JSON if it can be, and otherwise a string. Python's `False` is JSON's `false`."""
    name, found, value = terminal.argument_text(given).partition("=")
    if not found or not name.isidentifier():
        raise SettingError(f"--var takes NAME=VALUE, such as enable_thinking=false, not {given!r}")
    try:
        return name, json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return name, value
