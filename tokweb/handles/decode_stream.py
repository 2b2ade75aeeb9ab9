"""`DecodeStream`: text from ids that arrive one at a time."""

import codecs
from collections.abc import Iterable
from copy import copy
from typing import Any, Protocol, Self

from tokweb import spec
from tokweb.errors import DecodeError
from tokweb.interface import arguments
from tokweb.pipeline.decoders import byte_value
from tokweb.pipeline.pipeline import Pipeline

_UNFINISHED = "\ufffd"
_PATIENCE = 16
"""After this many steps without text, a step looks only at the last ids before it decodes all."""


class _HasPipeline(Protocol):
    @property
    def pipeline(self) -> Pipeline: ...


class DecodeStream:
    """Decodes the ids of a running generation, giving each piece of text as soon as it is whole.

    ```python
    stream = DecodeStream(skip_special_tokens=True)
    for id in ids:
        print(stream.step(tok, id) or "", end="")
    ```

    A token alone does not decode to its share of the text: it may hold half of a character, and
    its leading space depends on what came before. So each step decodes the new ids together with
    those of the last piece, and returns what they add. `ids` is a prompt, whose text is not given.
    """

    def __init__(self, ids: Iterable[int] | None = None, skip_special_tokens: bool = False) -> None:
        self._skip_special = bool(skip_special_tokens)
        self._ids = [] if ids is None else arguments.token_ids(ids)
        """The ids of the last piece that was given, then those that are held back."""
        self._given_count = 0
        self._given_text = ""
        self._text: str | None = None
        """What `_ids` decoded to at the last step. Only its end counts if that is unfinished."""
        self._quiet_steps = 0
        self._bytes = _ByteRun()

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update({name: copy(value) for name, value in self.__dict__.items()})
        return twin

    def step(self, tokenizer: _HasPipeline, id: int | Iterable[int]) -> str | None:
        """The text that an id, or a list of ids, adds. None if there is no whole character yet."""
        pipeline = _pipeline_of(tokenizer)
        given: Any = id.tolist() if hasattr(id, "tolist") else id
        new = arguments.token_ids(given if isinstance(given, Iterable) else [given])
        if self._text is None:
            self._text = self._decode(pipeline, self._ids)
        if not self._given_text and not self._text.endswith(_UNFINISHED):
            self._given_text, self._given_count = self._text, len(self._ids)
        # An id that decoding leaves out changes nothing, so a long run of padding costs nothing.
        new = [id for id in new if pipeline.decoder_input([id], self._skip_special)]
        if not new:
            return None
        self._ids += new
        if self._quiet_steps >= _PATIENCE and self._stays_quiet(pipeline, len(new)):
            return None
        text = self._text = self._decode(pipeline, self._ids)
        if text.endswith(_UNFINISHED) or len(text.encode()) <= len(self._given_text.encode()):
            self._quiet_steps += 1
            return None
        if not text.startswith(self._given_text):
            raise DecodeError(
                f"the id {new[-1]} changes text that the stream has given already: "
                f"{self._given_text[-40:]!r} became {text[-40:]!r}. Decode these ids all at once"
            )
        piece = text.removeprefix(self._given_text)
        del self._ids[: self._given_count]
        self._given_count = len(self._ids)
        self._given_text = self._text = self._decode(pipeline, self._ids)
        self._quiet_steps, self._bytes = 0, _ByteRun()
        return piece

    def _decode(self, pipeline: Pipeline, ids: list[int]) -> str:
        return pipeline.decode(ids, self._skip_special)

    def _stays_quiet(self, pipeline: Pipeline, new_count: int) -> bool:
        """Whether the new ids are sure to give no text, judged without decoding all that are held.

        Otherwise a long run of broken bytes, or of a speech model's blanks, takes quadratic time.
        """
        last = self._ids[-1:]
        falls_back = spec.ByteFallback() in (pipeline.decoder_specs or ())
        is_byte = falls_back and byte_value(pipeline.id_to_token(last[0]) or "") is not None
        if is_byte and len(self._decode(pipeline, last)) <= 1:
            # One bad byte spoils its whole run, however far back it is.
            unread = self._ids[self._bytes.count :]
            self._bytes.read([pipeline.decoder_input([id], self._skip_special) for id in unread])
            unfinished = self._bytes.is_unfinished
        else:
            # The last id that was given keeps these from being decoded as the start of a text.
            lead = self._ids[max(self._given_count - 1, 0) : self._given_count]
            tail = lead + self._ids[-new_count - _PATIENCE // 2 :]
            text = self._decode(pipeline, tail)
            if not text.endswith(_UNFINISHED):
                return text == self._decode(pipeline, tail[:-new_count])
            unfinished = True
        if unfinished:
            self._text = _UNFINISHED
        return unfinished


class _ByteRun:
    """Follows the run of byte tokens, such as `<0xE2>`, at the end of a growing list of ids."""

    def __init__(self) -> None:
        self.count = 0
        self._start_run()

    def _start_run(self) -> None:
        self._partial, self._last_text, self._is_spoiled = b"", "", False

    @property
    def is_unfinished(self) -> bool:
        return self._is_spoiled or bool(self._partial) or self._last_text == _UNFINISHED

    def read(self, tokens_by_id: list[list[str]]) -> None:
        self.count += len(tokens_by_id)
        for byte in (byte_value(token) for tokens in tokens_by_id for token in tokens):
            if byte is None:
                self._start_run()
            elif not self._is_spoiled:
                data = self._partial + bytes([byte])
                try:
                    self._last_text, used = codecs.utf_8_decode(data, "strict", False)
                    self._partial = data[used:]
                except UnicodeDecodeError:
                    self._is_spoiled = True


def _pipeline_of(tokenizer: object) -> Pipeline:
    pipeline = getattr(getattr(tokenizer, "backend_tokenizer", tokenizer), "pipeline", None)
    if not isinstance(pipeline, Pipeline):
        raise TypeError(f"step takes a tokweb Tokenizer first, not {type(tokenizer).__name__}")
    return pipeline
