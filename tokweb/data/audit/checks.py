"""Encoding one row with one tokenizer, and finding what is wrong with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tokweb.analysis.line_up import shared_ends
from tokweb.analysis.twins import own_encoding, twin
from tokweb.chat import IGNORED_LABEL, ChatError
from tokweb.data import shapes
from tokweb.data.audit.chats import Chats
from tokweb.data.audit.findings import Example
from tokweb.data.audit.report import Report
from tokweb.data.audit.scripts import main_script
from tokweb.data.audit.unknown import Unknowns
from tokweb.data.errors import BadRow
from tokweb.data.shapes import Chat, Ready, Sample, Text
from tokweb.errors import EncodeError
from tokweb.results.words import counted, quoted
from tokweb.tokenizer import AnyTokenizer, backend


@dataclass(slots=True)
class _Checked:
    """What is known of a row so far. Each finding has the detail of its first sighting."""

    sizes: list[int] = field(default_factory=list)
    trained: int = 0
    unknown: int = 0
    has_mask: bool = True
    contents: list[str] = field(default_factory=list)
    text_bytes: int = 0
    text_tokens: int = 0
    findings: dict[str, str] = field(default_factory=dict)

    def find(self, name: str, detail: str) -> None:
        self.findings.setdefault(name, detail)


class Auditor:
    """Checks rows with one tokenizer. The tokenizer's own truncation and padding are not used."""

    def __init__(
        self, tok: AnyTokenizer, max_length: int | None, field: str | None, template: str | None
    ) -> None:
        self._arguments = (tok, max_length, field, template)
        self.max_length = max_length
        self.chats = Chats(tok, template)
        self.reading = shapes.Reading(field, self.chats.has_template, template is not None)
        self.tokenizer = twin(backend(tok), truncation=None, padding=None)
        self._reserved = self.tokenizer.num_special_tokens_to_add(False)
        self._unknowns = Unknowns(self.tokenizer)
        roles = {role: token.id for role, token in self.tokenizer.special.items()}
        self._bos = roles.get("bos", roles.get("cls"))
        self._eos = roles.get("eos", roles.get("sep"))
        self._pad = roles.get("pad")
        self._added = self.tokenizer.pipeline.added.tokens
        self._special_sizes = {
            id: len(token.content.encode())
            for id, token in self._added.items()
            if token.special and id != self._unknowns.id
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Auditor, self._arguments

    def add_row(self, report: Report, row: Any, file: str | None, number: int) -> None:
        """Count `row` into `report`. Raises `BadRow`, and then counts nothing."""
        shape, samples = shapes.samples_of(row, self.reading)
        found = _Checked()
        for sample in samples:
            self._check(sample, found)
        report.rows += 1
        report.shapes[shape] += 1
        if len(found.sizes) == len(samples):
            report.lengths.add_row(found.sizes)
            report.trained_tokens += found.trained
            report.unknown_tokens += found.unknown
            report.rows_without_mask += not found.has_mask
            if found.text_bytes:
                script = main_script("".join(found.contents))
                report.add_script(script, (1, found.text_bytes, found.text_tokens))
        if "empty" in found.findings:
            # That says it already.
            found.findings.pop("nothing to train on", None)
        for name, detail in found.findings.items():
            report.add_finding(name, Example(file, number, detail))

    def sample_with(self, finding: str, row: Any) -> Sample:
        """The one of a row's samples that has this finding."""
        *others, last = shapes.samples_of(row, self.reading)[1]
        for sample in others:
            found = _Checked()
            self._check(sample, found)
            if finding in found.findings:
                return sample
        return last

    def _check(self, sample: Sample, found: _Checked) -> None:
        if isinstance(sample, Ready):
            self._check_ready(sample, found)
            return
        contents = shapes.contents_of(sample)
        found.contents += contents
        self._check_contents(contents, found)
        try:
            if isinstance(sample, Text):
                self._check_text(sample, found)
            elif sample.messages:
                self._check_chat(sample, found)
            else:
                found.sizes.append(0)
        except ChatError as error:
            found.find("template error", str(error))
        except EncodeError as error:
            if "surrogate" in str(error):
                raise BadRow(str(error)) from None
            found.find("unknown tokens", str(error))

    def _check_contents(self, contents: list[str], found: _Checked) -> None:
        if not any(content and not content.isspace() for content in contents):
            found.find("empty", "it has only blanks" if any(contents) else "it has no text")
        for content in contents if self._typed_special else ():
            if self._typed_special and (typed := self._typed_special.search(content)):
                found.find("typed special token", f"it holds {quoted(typed[0])}")

    def _check_text(self, sample: Text, found: _Checked) -> None:
        text = sample.prompt + sample.text
        ids = self.tokenizer.encode(text).ids
        own_ids = own_encoding(self.tokenizer, text).ids if self._reserved else ids
        self._check_ids(ids, found)
        self._check_spelling(text, own_ids, found)
        in_prompt = 0
        found.trained += len(ids)
        if sample.prompt:
            found.trained -= shared_ends(self.tokenizer.encode(sample.prompt).ids, ids)[0]
            in_prompt = shared_ends(own_encoding(self.tokenizer, sample.prompt).ids, own_ids)[0]
        # Truncation cuts the text and keeps the template, so a template's eos is never lost.
        first = in_prompt + self._reserved if in_prompt < len(own_ids) else None
        self._check_training(first, found)
        if self._is_cut(len(ids)) and own_ids[-1:] == [self._eos] and ids[-2:-1] != [self._eos]:
            found.find("end token lost", f"it closes with {self._name(own_ids[-1])}")

    def _check_chat(self, sample: Chat, found: _Checked) -> None:
        text, ids, trained, dropped = self.chats.render(sample)
        self._check_ids(ids, found)
        self._check_spelling(text, ids, found)
        self._check_end(ids, found)
        if dropped:
            found.find("content dropped", dropped)
        if trained is None:
            found.has_mask = False
        else:
            count = trained.count(1)
            found.trained += count
            self._check_training(trained.index(1) if count else None, found)

    def _check_ready(self, sample: Ready, found: _Checked) -> None:
        ids, labels = sample
        if not ids:
            found.find("empty", "it has no ids")
        self._check_ids(ids, found)
        self._check_end(ids, found)
        if strangers := set(ids) - self._spelled_ids:
            found.unknown += sum(map(strangers.__contains__, ids))
            id = next(id for id in ids if id in strangers)
            what = "is the unknown token" if id == self._unknowns.id else "has no token"
            found.find("unknown tokens", f"the id {id} {what}")
        if labels is not None and (fault := _misalignment(ids, labels)):
            found.find("labels misaligned", fault)
        trained = list(_trained_places(ids if labels is None else labels[: len(ids)]))
        found.trained += len(trained)
        self._check_training(trained[0] if trained else None, found)

    def _check_ids(self, ids: list[int], found: _Checked) -> None:
        found.sizes.append(len(ids))
        if self._is_cut(len(ids)):
            found.find("too long", f"it has {counted(len(ids), 'token')}")
        if ids[:2] == [self._bos, self._bos] and not self._is_left_padded(ids):
            found.find("doubled bos", f"it starts with {self._name(ids[0])} twice")

    def _check_spelling(self, text: str, ids: list[int], found: _Checked) -> None:
        special_sizes = list(filter(None, map(self._special_sizes.get, ids)))
        size = len(text) if text.isascii() else len(text.encode())
        found.text_bytes += max(size - sum(special_sizes), 0)
        found.text_tokens += len(ids) - len(special_sizes)
        if unknown := self._unknowns.count(text, ids):
            found.unknown += unknown
            found.find("unknown tokens", f"no token spells {self._unknowns.first(text)}")

    def _check_training(self, first_trained: int | None, found: _Checked) -> None:
        if first_trained is None:
            found.find("nothing to train on", "no token is trained")
        elif self._is_cut(first_trained + 1):
            found.find("nothing to train on", "its trained tokens all come after the cut")

    def _check_end(self, ids: list[int], found: _Checked) -> None:
        """The closing token is the last one, but for blanks and padding, if it is a marker."""
        if not self._is_cut(len(ids)):
            return
        at = len(ids) - 1
        while at and self._is_filler(ids[at], ids[at - 1]):
            at -= 1
        if self._is_cut(at + 1) and (ids[at] == self._eos or ids[at] in self._added):
            detail = f"its closing {self._name(ids[at])} is token {at + 1:,}"
            found.find("end token lost", detail)

    def _is_filler(self, id: int, before: int) -> bool:
        if id == self._pad:
            # Where the eos pads too, the first of a run is the real one.
            return id != self._eos or before == id
        return id in self._spelled_ids and not self.tokenizer.decode([id], False).strip()

    def _is_left_padded(self, ids: list[int]) -> bool:
        """Where the bos pads too, a run of more than two of it is padding."""
        return self._pad == self._bos and ids[2:3] == [self._pad]

    def _is_cut(self, length: int) -> bool:
        return self.max_length is not None and length > self.max_length

    def _name(self, id: int) -> str:
        return quoted(self.tokenizer.id_to_token(id) or "")

    @cached_property
    def _spelled_ids(self) -> frozenset[int]:
        return frozenset(self.tokenizer.get_vocab().values()) - {self._unknowns.id}

    @cached_property
    def _typed_special(self) -> re.Pattern[str] | None:
        """Finds the special tokens that typed text can produce."""
        tokens = [token for token in self._added.values() if token.special and token.matches_text]
        if not tokens or self.tokenizer.encode_special_tokens:
            return None
        contents = sorted((token.content for token in tokens), key=len, reverse=True)
        return re.compile("|".join(map(re.escape, contents)))


def _trained_places(labels: list[int]) -> Iterator[int]:
    return (at for at, label in enumerate(labels) if label != IGNORED_LABEL)


def _misalignment(ids: list[int], labels: list[int]) -> str | None:
    if len(labels) != len(ids):
        return f"it has {counted(len(ids), 'id')} and {counted(len(labels), 'label')}"
    wrong = next((at for at in _trained_places(labels) if labels[at] != ids[at]), None)
    if wrong is None:
        return None
    is_shifted = all(labels[at] == ids[at + 1] for at in _trained_places(labels[:-1]))
    if is_shifted and wrong < len(ids) - 1:
        return "the labels are shifted by one already"
    return f"labels[{wrong}] is {labels[wrong]}, and input_ids[{wrong}] is {ids[wrong]}"
