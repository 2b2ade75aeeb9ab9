"""What the worker remembers between requests: tokenizers, the text and the settings."""

import gc
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, TypeVar

from tokweb.display.settings import Settings, apply
from tokweb.errors import SettingError
from tokweb.spec import Spec
from tokweb.tokenizer import Tokenizer

MAIN = "main"
MAX_TEXT_BYTES = 32 * 2**20

Progress = Callable[[str, float], object]
Arguments = Mapping[str, Any]
T = TypeVar("T")


class Session:
    """`stored`, `bare` and `configured` give cheap twins of a slot's tokenizer, free to change."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.text = ""
        self.pair: str | None = None
        self.settings = Settings()
        self.progress: Progress = progress or (lambda label, fraction: None)
        """Tells the page how far long work has come, and so keeps its watchdog waiting."""
        self._slots: dict[str, Tokenizer] = {}
        self._recased: Tokenizer | None = None
        self._remembered: dict[str, Any] = {}

    def update(self, inputs: Arguments) -> None:
        """Take whichever of `text`, `pair` and `settings` have changed."""
        self._remembered.clear()
        self.text = inputs.get("text", self.text)
        self.pair = inputs.get("pair", self.pair)
        if "settings" in inputs:
            self.settings = Settings(**inputs["settings"])

    def put(self, slot: str, tokenizer: Tokenizer) -> None:
        self.drop(slot)
        self._slots[slot] = tokenizer

    def drop(self, slot: str) -> None:
        self._remembered.clear()
        if slot == MAIN:
            self._recased = None
        if self._slots.pop(slot, None) is not None:
            # WebAssembly memory never shrinks, so nothing may linger into the next load.
            gc.collect()

    def remember(self, key: str, compute: Callable[[], T]) -> T:
        """`compute()`, kept until the inputs or the tokenizers change."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        value: T = self._remembered[key]
        return value

    def check_text(self) -> None:
        for text in (self.text, self.pair or ""):
            if len(text) * 4 > MAX_TEXT_BYTES and len(text.encode()) > MAX_TEXT_BYTES:
                raise SettingError("The text is over the page's limit of 32 MB.")

    def spec(self, slot: str = MAIN) -> Spec:
        """The tokenizer as its files describe it."""
        return self.stored(slot).spec

    def stored(self, slot: str = MAIN) -> Tokenizer:
        """As it was loaded."""
        if slot not in self._slots:
            raise SettingError("No tokenizer is loaded.")
        return copy(self._slots[slot])

    def bare(self, slot: str = MAIN) -> Tokenizer:
        """With no padding or truncation. The main tokenizer takes the page's lowercasing."""
        tokenizer = self.stored(slot)
        if slot == MAIN and tokenizer.lowercase != self.settings.lowercase:
            # Changing it starts new word caches, which should outlast one keystroke.
            if self._recased is None:
                tokenizer.lowercase = self.settings.lowercase
                self._recased = tokenizer
            tokenizer = copy(self._recased)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def configured(self) -> Tokenizer:
        """The main tokenizer with the page's settings."""
        tokenizer = self.bare()
        apply(self.settings, tokenizer, self.spec())
        return tokenizer
