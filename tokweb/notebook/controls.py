"""The playground's controls, and the result that follows them."""

import copy
from dataclasses import replace
from typing import Any

import ipywidgets as w

from tokweb.analysis import round_trip
from tokweb.display.page_files import page_folder
from tokweb.display.pieces import Speller
from tokweb.display.settings import MAX_PADDING, Settings, apply, pad_id_of, stored_settings
from tokweb.encoding import Encoding
from tokweb.errors import SettingError, TokwebError
from tokweb.loading import load
from tokweb.notebook import markup as m
from tokweb.notebook.markup import Html
from tokweb.notebook.round_trip import view as round_trip_view
from tokweb.notebook.show import TokenView
from tokweb.results.words import counted
from tokweb.spec import ID_LIMIT
from tokweb.tokenizer import Tokenizer, bare

_SAMPLE = "Type here, and watch the tokens change."


class Playground(w.VBox):  # type: ignore[misc]
    """`encoding` follows the controls. While they cannot work it is None, and `error` says why."""

    def __init__(self, tok: Tokenizer | None) -> None:
        self.encoding: Encoding | None = None
        self.error: str | None = None
        self._settling = False
        # ipywidgets writes the number of files after the description.
        self._upload = w.FileUpload(multiple=True, description="Your files")
        self._uploaded: tuple[dict[str, Any], ...] = ()
        self._stored = Settings()
        self._name = w.HTML()
        self._notice = w.HTML()
        self._text = w.Textarea(_SAMPLE, rows=3, placeholder="Text", layout={"width": "99%"})
        self._pad_to = _length("Pad to", MAX_PADDING)
        self._max_length = _length("Max length", ID_LIMIT - 1)
        self._side = w.Dropdown(options=["right", "left"], **_field("Pad side", "10em"))
        self._pad_token = w.Text(**_field("Pad token", "15em"))
        self._template = w.Checkbox(True, indent=False, **_field("Special tokens", "auto"))
        self._result = w.HTML()
        self._controls = {
            "pad_to": self._pad_to,
            "pad_side": self._side,
            "max_length": self._max_length,
        }
        settings = [self._pad_to, self._side, self._pad_token, self._max_length, self._template]
        rows = [w.HBox([self._upload, self._name]), self._notice, self._text]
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
        """What the text box holds. It may be set."""
        return str(self._text.value)

    @text.setter
    def text(self, value: str) -> None:
        self._text.value = value

    def _adopt(self, tok: Tokenizer, name: str) -> None:
        """Switch to `tok`. A control follows what `tok` stores, unless the user has set it."""
        earlier, stored = self._stored, Settings(**stored_settings(tok))
        self._loaded, self._stored, self.tokenizer = tok, stored, copy.copy(tok)
        self._settling = True
        self._name.value = str(m.frame(m.quiet(name)))
        for field, control in self._controls.items():
            if control.value == (getattr(earlier, field) or 0):
                control.value = getattr(stored, field) or 0
        typed = self._pad_token.value
        if typed == earlier.pad_token or tok.token_to_id(typed) is None:
            self._pad_token.value = stored.pad_token
        self._settling = False
        self._refresh()

    def _open_upload(self, change: Any) -> None:
        files = {file["name"]: bytes(file["content"]) for file in change["new"]}
        if self._settling or not files:
            return
        names, megabytes = ", ".join(files), sum(map(len, files.values())) / 1e6
        self._notice.value = str(
            m.frame(m.badge(m.GREY, "Loading"), f"{names} ({megabytes:.1f} MB)")
        )
        notice = ""
        try:
            self._adopt(load(files), names)
            # With its content, the widget would hold a file and save it with the notebook's state.
            self._uploaded = tuple({**file, "content": memoryview(b"")} for file in change["new"])
        except TokwebError as error:
            kept = f"{error}. The previous tokenizer stays."
            notice = str(m.frame(m.badge(m.BAD, "Not loaded"), kept))
        finally:
            self._notice.value = notice
            self._settling = True
            self._upload.value = self._uploaded
            self._settling = False

    def _refresh(self, change: object = None) -> None:
        if self._settling:
            return
        try:
            self.tokenizer = self._configured()
            encoding = self.tokenizer.encode(self.text, add_special_tokens=self._template.value)
            view = TokenView(encoding, Speller(self.tokenizer))
            self._result.value = view._repr_html_() + m.frame(self._round_trip(encoding))
            self.encoding, self.error = encoding, None
        except TokwebError as error:
            self.encoding, self.error = None, str(error)
            self._result.value = str(m.frame(m.badge(m.BAD, "No result"), self.error))

    def _configured(self) -> Tokenizer:
        settings = replace(
            self._stored,
            pad_token=self._pad_token.value,
            pad_to=self._pad_to.value or None,
            pad_side=self._side.value,
            max_length=self._max_length.value or None,
        )
        if settings.pad_to is None and not settings.pad_longest:
            settings = replace(settings, pad_multiple=None)
        stored, token = self._loaded.spec, settings.pad_token
        tok = bare(self._loaded)
        if settings.wants_padding and pad_id_of(token, tok, stored) is None:
            cause = f"{token!r} is not in the vocabulary" if token else "there is no pad token"
            raise SettingError(f"Cannot pad: {cause}. Type one of its tokens under Pad token.")
        apply(settings, tok, stored)
        return tok

    def _round_trip(self, shown: Encoding) -> Html:
        """`round_trip` is about the whole text, so its verdict is not that of truncated ids."""
        trip = round_trip(self.tokenizer, self.text)
        whole = bare(self.tokenizer).encode(self.text, add_special_tokens=self._template.value)
        lost = len(whole) - sum(shown.attention_mask)
        if not lost:
            return round_trip_view(trip)
        cut = f"Max length leaves out {counted(lost, 'token')} of {len(whole):,}, so these ids "
        verdict = m.line(m.badge(m.BAD, "Cut"), cut, "do not decode to the whole text.")
        if trip.exact:
            return m.join([verdict, m.line(m.quiet("Without the cut, they would."))])
        return m.join([verdict, m.line(m.quiet("Without the cut:")), round_trip_view(trip)])


def _field(label: str, width: str) -> dict[str, Any]:
    layout = {"width": width, "margin": "2px 14px 2px 2px"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def _length(label: str, most: int) -> Any:
    options = _field(label, "11em")
    return w.BoundedIntText(
        0, min=0, max=most, continuous_update=True, tooltip="0 is off", **options
    )
