"""What the worker remembers between requests: tokenizers, the text and the settings."""

import gc
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from tokweb.display.settings import Reader, Settings, apply
from tokweb.errors import LoadError, SettingError
from tokweb.page.inputs import Inputs
from tokweb.page.remedies import ON_THE_PAGE
from tokweb.spec import Spec
from tokweb.tokenizer import Tokenizer, bare

if TYPE_CHECKING:
    from tokweb.checkpoint import AutoTokenizer
    from tokweb.checks.render_chat import CheckedChat

MAIN = "main"
"""The slot of the first screen's tokenizer. Compare puts its own in other slots."""

Progress = Callable[[str, float], object]
T = TypeVar("T")


class Session:
    """`stored`, `tokenizer` and `configured` give cheap, independent copies of a slot's tokenizer.

    Where a method takes a `reader`, the default is the one that the user has chosen.
    """

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress: Progress = progress or (lambda label, fraction: None)
        """Tells the page how far long work has come, and so keeps its watchdog waiting."""
        self.files: Mapping[str, BinaryIO] = {}
        """The files that came with the request that is being answered."""
        self._inputs = Inputs()
        self._slots: dict[str, Tokenizer] = {}
        self._about_inputs: dict[str, tuple[Hashable, Any]] = {}
        self._about_slots: dict[tuple[tuple[str, ...], str, Reader], Any] = {}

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
    def chat(self) -> "CheckedChat | None":
        """The conversation as the main tokenizer reads it; None in Text mode."""
        if self._inputs.mode != "chat":
            return None
        # Imported on first use, so that the first ids do not wait for it.
        from tokweb.page.conversation import rendered

        inputs = self._inputs
        return self.remember("chat", lambda: rendered(self.tokenizer(), inputs, inputs.template))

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
        self._about_slots = {k: v for k, v in self._about_slots.items() if slot not in k[0]}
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

    def remember_about(
        self,
        slots: tuple[str, ...],
        name: str,
        compute: Callable[[], T],
        reader: Reader | None = None,
    ) -> T:
        """`compute()`, kept through every keystroke, for as long as the tokenizers in `slots`."""
        key = slots, name, reader or self.settings.reader
        if key not in self._about_slots:
            self._about_slots[key] = compute()
        value: T = self._about_slots[key]
        return value

    def spec(self, slot: str = MAIN) -> Spec:
        """The description of the tokenizer that `stored` gives."""
        return self.stored(slot).spec

    def stored(self, slot: str = MAIN, reader: Reader | None = None) -> Tokenizer:
        """As `reader` loads it. Files that transformers has no view of are used as they say."""
        if slot not in self._slots:
            raise SettingError("No tokenizer is loaded.")
        if (reader or self.settings.reader) == "transformers":
            theirs, _ = self.in_transformers(slot)
            if theirs is not None:
                return copy(theirs.backend_tokenizer)
        return copy(self._slots[slot])

    def in_transformers(self, slot: str = MAIN) -> "tuple[AutoTokenizer | None, str | None]":
        """What transformers makes of the slot's files, or else why tokweb cannot tell.

        Both are None if there is nothing to compare, as for a GGUF file or one with no config.
        """

        def build() -> "tuple[AutoTokenizer | None, str | None]":
            tokenizer = self.stored(slot, "file")
            if not tokenizer.spec.provenance.config_files:
                return None, None
            # The first ids do not wait for this import.
            from tokweb.checkpoint import as_transformers

            try:
                return as_transformers(tokenizer), None
            except LoadError as error:
                return None, error.worded(ON_THE_PAGE)

        return self.remember_about((slot,), "in transformers", build, "file")

    def tokenizer(self, slot: str = MAIN, reader: Reader | None = None) -> Tokenizer:
        """With the page's lowercasing, and with no padding or truncation."""
        tokenizer = self.stored(slot, reader)

        def recased() -> Tokenizer:
            tokenizer.lowercase = self.settings.lowercase
            return tokenizer

        if tokenizer.lowercase != self.settings.lowercase:
            # Changing it starts new word caches, which should outlast one keystroke.
            tokenizer = self.remember_about((slot,), "recased", recased, reader)
        return bare(tokenizer)

    def configured(self, reader: Reader | None = None) -> Tokenizer:
        """The main tokenizer with all the page's settings."""
        tokenizer = self.tokenizer(MAIN, reader)
        apply(self.settings, tokenizer, self.stored(MAIN, reader).spec)
        return tokenizer
