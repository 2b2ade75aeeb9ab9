"""The fields of the first screen, as the worker holds them."""

from dataclasses import dataclass, field
from typing import Literal

from tokweb.display.settings import Settings


@dataclass(frozen=True, slots=True)
class Inputs:
    """What the user has typed and set."""

    text: str = ""
    pair: str | None = None
    """The second text; None while Pair is off."""
    held_pair: str = ""
    """The second text while Pair is off. It is kept, and never encoded."""
    settings: Settings = field(default_factory=Settings)
    mode: Literal["text", "chat", "data"] = "text"
    """Whether the two texts are encoded, or the conversation. Data mode shows neither."""
    conversation: str = ""
    """JSON, in any form that `read_conversation` takes."""
    generation_prompt: bool = False
    template: str | None = None
    """The user's chat template; None for the tokenizer's own."""
    held_template: str | None = None
    """A link's chat template. It is never rendered: the user's click makes it `template`."""
