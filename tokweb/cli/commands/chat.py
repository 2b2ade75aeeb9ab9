"""Show what a model reads for a conversation, and which tokens it is trained on.

FILE holds JSON: a list of messages, or a whole OpenAI request. The rendered text is printed, and
findings go to standard error.
"""

import argparse
import sys

from tokweb.chat import ChatRenderer, RenderedChat
from tokweb.chat.conversation import conversation_in, read_pasted
from tokweb.checks.render_chat import render_row
from tokweb.cli import options, templates, terminal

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
    templates.add_arguments(parser)
    parser.add_argument(
        "--generation-prompt",
        action=argparse.BooleanOptionalAction,
        help="end with the header of the assistant's next turn",
    )


def run(args: argparse.Namespace) -> None:
    """Render the conversation, and print the view that was asked for."""
    tok = options.load_tokenizer(args)
    row = read_pasted(terminal.read_text(args.file))
    prompted = args.generation_prompt
    if prompted is None:
        prompted = conversation_in(row).add_generation_prompt
    template = templates.chosen_template(tok, args.template)
    renderer = ChatRenderer(tok, template, variables=templates.variables(args))
    chat = render_row(renderer, row, bool(prompted))
    if args.json:
        terminal.print_json(chat.to_dict())
        return
    _print_view(chat, args.view)
    for finding in (*chat.findings, *chat.notes):
        terminal.tell(f"{finding.severity}: {finding}")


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
        terminal.write(chat.text.encode(errors="backslashreplace"))
