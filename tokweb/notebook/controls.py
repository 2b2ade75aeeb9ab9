"""The playground's controls, and the result that follows them."""

import copy
from dataclasses import replace
from typing import Any

import ipywidgets as w

from tokweb.analysis import round_trip
from tokweb.display.page_files import page_folder
from tokweb.display.settings import MAX_PADDING
from tokweb.encoding import Encoding
from tokweb.errors import SettingError, TokwebError
from tokweb.loading import load
from tokweb.notebook import markup as m
from tokweb.notebook.round_trip import view as round_trip_view
from tokweb.notebook.show import show
from tokweb.spec import ID_LIMIT, Padding
from tokweb.tokenizer import Tokenizer

_SAMPLE = "Type here, and watch the tokens change."


class Playground(w.VBox):  # type: ignore[misc]
    """`encoding` follows the controls. While they cannot work it is None, and `error` says why."""

    def __init__(self, tok: Tokenizer | None) -> None:
        self.encoding: Encoding | None = None
        self.error: str | None = None
        self._settling = False
        self._upload = w.FileUpload(multiple=True, description="Tokenizer")
        self._name = w.HTML()
        self._text = w.Textarea(_SAMPLE, rows=3, placeholder="Text", layout={"width": "99%"})
        self._pad_to = _length("Pad to", MAX_PADDING)
        self._max_length = _length("Max length", ID_LIMIT - 1)
        self._side = w.Dropdown(options=["right", "left"], **_field("Pad side", "10em"))
        self._pad_token = w.Text(**_field("Pad token", "15em"))
        self._template = w.Checkbox(True, indent=False, **_field("Special tokens", "auto"))
        self._result = w.HTML()
        settings = [self._pad_to, self._side, self._pad_token, self._max_length, self._template]
        rows = [w.HBox([self._upload, self._name]), self._text]
        rows += [w.HBox(settings, layout={"flex_flow": "row wrap"}), self._result]
        super().__init__(rows)
        for control in (self._text, *settings):
            control.observe(self._refresh, "value")
        self._upload.observe(self._open_upload, "value")
        if tok is None:
            self._adopt(load(page_folder() / "example"), "tokweb's small example")
        else:
            self._adopt(copy.copy(tok), repr(tok))

    def __repr__(self) -> str:
        return f"Playground({self.error or self.encoding!r})"

    @property
    def text(self) -> str:
        return str(self._text.value)

    @text.setter
    def text(self, value: str) -> None:
        self._text.value = value

    def _adopt(self, tok: Tokenizer, name: str) -> None:
        """Start from the padding and truncation that `tok` brings with it."""
        self._loaded = tok
        self.tokenizer = copy.copy(tok)
        padding, truncation = tok.spec.padding, tok.spec.truncation
        named = tok.special["pad"].content if "pad" in tok.special else ""
        self._settling = True
        self._name.value = str(m.frame(m.quiet(name)))
        self._pad_to.value = (padding and padding.length) or 0
        self._side.value = padding.direction if padding else "right"
        self._pad_token.value = padding.pad_token if padding else named
        self._max_length.value = truncation.max_length if truncation else 0
        self._settling = False
        self._refresh()

    def _open_upload(self, change: Any) -> None:
        files = {file["name"]: bytes(file["content"]) for file in change["new"]}
        if not files:
            return
        try:
            self._adopt(load(files), ", ".join(files))
        except TokwebError as error:
            kept = f"{error}. The previous tokenizer stays."
            self._name.value = str(m.frame(m.badge(m.BAD, "Not loaded"), kept))
        # Otherwise the widget would hold the file, and save it with the notebook's state.
        self._upload.value = ()

    def _refresh(self, change: object = None) -> None:
        if self._settling:
            return
        try:
            self.tokenizer = self._configured()
            view = show(self.tokenizer, self.text)
            if not self._template.value:
                bare = self.tokenizer.encode(self.text, add_special_tokens=False)
                view = replace(view, encoding=bare)
            trip = round_trip_view(round_trip(self.tokenizer, self.text))
            self.encoding, self.error = view.encoding, None
            self._result.value = view._repr_html_() + m.frame(trip)
        except TokwebError as error:
            self.encoding, self.error = None, str(error)
            self._result.value = str(m.frame(m.badge(m.BAD, "No result"), self.error))

    def _configured(self) -> Tokenizer:
        tok = copy.copy(self._loaded)
        if length := self._max_length.value:
            tok.enable_truncation(**(tok.truncation or {}) | {"max_length": length})
        else:
            tok.no_truncation()
        tok.spec = replace(tok.spec, padding=self._padding())
        return tok

    def _padding(self) -> Padding | None:
        stored, token = self._loaded.spec.padding, self._pad_token.value
        # With no length, a stored multiple still pads.
        if not self._pad_to.value and not (stored and stored.length is None):
            return None
        # A file may pair its pad token with another token's id, and the reference goes by the id.
        is_stored = stored is not None and token == stored.pad_token
        pad_id = stored.pad_id if stored and is_stored else self._loaded.token_to_id(token)
        if pad_id is None:
            cause = f"{token!r} is not in the vocabulary" if token else "there is no pad token"
            raise SettingError(f"Cannot pad: {cause}. Type one of its tokens under Pad token.")
        return replace(
            stored or Padding(),
            length=self._pad_to.value or None,
            direction=self._side.value,
            pad_id=pad_id,
            pad_token=token,
        )


def _field(label: str, width: str) -> dict[str, Any]:
    layout = {"width": width, "margin": "2px 14px 2px 2px"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def _length(label: str, most: int) -> Any:
    options = _field(label, "11em")
    return w.BoundedIntText(
        0, min=0, max=most, continuous_update=True, tooltip="0 is off", **options
    )
