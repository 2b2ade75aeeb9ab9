"""What can go wrong with a conversation."""

from tokweb.errors import TokwebError


class ChatError(TokwebError, ValueError):
    """A conversation cannot be rendered: it is malformed, or there is no template for it."""


class TemplateError(ChatError):
    """A template is malformed, refused the conversation, or was refused itself.

    `line` counts from 1, and is None when no one line is at fault. `turn` is the message that it
    refuses, where that is known, and `advice` then says which that is and what to change.
    """

    turn: int | None = None
    advice = ""
    is_past_a_limit = False

    def __init__(self, cause: str, line: int | None = None) -> None:
        # In the sandbox's subclass, `super()` can lead to Jinja's error, which takes one argument.
        Exception.__init__(self, cause, line)
        self.details = {"line": str(line)} if line else {}
        self.cause = cause
        self.line = line

    @property
    def fact(self) -> str:
        said = f"chat template{f', line {self.line}' if self.line else ''}: {self.cause}"
        stop = "" if said.endswith((".", "!", "?")) else "."
        return f"{said}{stop} {self.advice}" if self.advice else said


class LimitError(TemplateError):
    """A template takes more steps or memory than it may."""

    is_past_a_limit = True


class MaskError(TokwebError, ValueError):
    """The text and the ids are known, but not where each turn lies in them."""
