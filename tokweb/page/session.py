"""What the worker remembers between requests: tokenizers, the text and the settings."""

import gc
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, TypeVar

from tokweb.display.settings import Settings, apply
from tokweb.errors import SettingError
from tokweb.spec import Spec
from tokweb.tokenizer import Tokenizer

if TYPE_CHECKING:
    from tokweb.chat import RenderedChat

MAIN = "main"
"""The slot of the first screen's tokenizer. Compare puts its own in other slots."""

Progress = Callable[[str, float], object]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Inputs:
    """What the user has typed and set."""

    text: str = ""
    pair: str | None = None
    """The second text; None while Pair is off."""
    settings: Settings = field(default_factory=Settings)
    mode: Literal["text", "chat"] = "text"
    """Whether the two texts are encoded, or the conversation. The other is kept meanwhile."""
    conversation: str = ""
    """JSON, in any form that `read_conversation` takes."""
    generation_prompt: bool = False
    template: str | None = None
    """The user's chat template; None for the tokenizer's own."""
    held_template: str | None = None
    """A link's chat template. It is never rendered: the user's click makes it `template`."""


class Session:
    """`stored`, `bare` and `configured` give cheap copies of a slot's tokenizer, free to change."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress: Progress = progress or (lambda label, fraction: None)
        """Tells the page how far long work has come, and so keeps its watchdog waiting."""
        self.files: Mapping[str, BinaryIO] = {}
        """The files that came with the request that is being answered."""
        self._inputs = Inputs()
        self._slots: dict[str, Tokenizer] = {}
        self._about_inputs: dict[str, tuple[Hashable, Any]] = {}
        self._about_slots: dict[tuple[str, tuple[str, ...]], Any] = {}

    @property
    def inputs(self) -> Inputs:
        return self._inputs

    @property
    def settings(self) -> Settings:
        """Those in force. A chat is one text, and its template writes its own special tokens."""
        if self._inputs.mode == "chat":
            return replace(self._inputs.settings, special_tokens=False, batch=False)
        return self._inputs.settings

    @property
    def chat(self) -> "RenderedChat | None":
        """The conversation as the main tokenizer reads it; None in Text mode."""
        if self._inputs.mode != "chat":
            return None
        # Imported on first use, so that the first ids do not wait for it.
        from tokweb.page.conversation import rendered

        inputs = self._inputs
        return self.remember("chat", lambda: rendered(self.bare(), inputs, inputs.template))

    @property
    def texts(self) -> tuple[str, ...]:
        """The text, and the second text if Pair is on. Their index is called `sequence`.

        In Chat mode there is one, the rendered conversation.
        """
        if chat := self.chat:
            return (chat.text,)
        text, pair = self._inputs.text, self._inputs.pair
        return (text,) if pair is None else (text, pair)

    def update(self, changes: dict[str, Any]) -> None:
        """Take the fields of `Inputs` that have changed, as JSON gives them."""
        self._about_inputs.clear()
        if "settings" in changes:
            changes = changes | {"settings": Settings(**changes["settings"])}
        self._inputs = replace(self._inputs, **changes)

    def put(self, slot: str, tokenizer: Tokenizer) -> None:
        self.drop(slot)
        self._slots[slot] = tokenizer

    def drop(self, slot: str) -> None:
        self._about_inputs.clear()
        for name, slots in list(self._about_slots):
            if slot in slots:
                del self._about_slots[name, slots]
        if self._slots.pop(slot, None) is not None:
            # WebAssembly memory never shrinks, so nothing may linger into the next load.
            gc.collect()

    def remember(self, name: str, compute: Callable[[], T], key: Hashable = None) -> T:
        """`compute()`, kept until the inputs, the tokenizers or `key` change."""
        if name not in self._about_inputs or self._about_inputs[name][0] != key:
            self._about_inputs.pop(name, None)
            self._about_inputs[name] = key, compute()
        value: T = self._about_inputs[name][1]
        return value

    def remember_about(self, slots: tuple[str, ...], name: str, compute: Callable[[], T]) -> T:
        """`compute()`, kept through every keystroke, for as long as the tokenizers in `slots`."""
        if (name, slots) not in self._about_slots:
            self._about_slots[name, slots] = compute()
        value: T = self._about_slots[name, slots]
        return value

    def spec(self, slot: str = MAIN) -> Spec:
        """The tokenizer as its files describe it."""
        return self.stored(slot).spec

    def stored(self, slot: str = MAIN) -> Tokenizer:
        """As it was loaded."""
        if slot not in self._slots:
            raise SettingError("No tokenizer is loaded.")
        return copy(self._slots[slot])

    def bare(self, slot: str = MAIN) -> Tokenizer:
        """With the page's lowercasing, and with no padding or truncation."""
        tokenizer = self.stored(slot)

        def recased() -> Tokenizer:
            tokenizer.lowercase = self.settings.lowercase
            return tokenizer

        if tokenizer.lowercase != self.settings.lowercase:
            # Changing it starts new word caches, which should outlast one keystroke.
            tokenizer = copy(self.remember_about((slot,), "recased", recased))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def configured(self) -> Tokenizer:
        """The main tokenizer with all the page's settings."""
        tokenizer = self.bare()
        apply(self.settings, tokenizer, self.spec())
        return tokenizer
