"""What config.json and generation_config.json say about the tokenizer's ids."""

import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tokweb.errors import LoadError
from tokweb.formats.configs import Configs
from tokweb.formats.file_names import GENERATION_CONFIG, MODEL_CONFIG
from tokweb.formats.sources.files import in_memory
from tokweb.spec import Provenance

Section = Mapping[str, Any]

# A model of several parts has a nested config for each, and most have a `vocab_size` of their own.
_TEXT_PART = re.compile("text|llm|language")
_OTHER_PART = re.compile("vision|visual|image|video|audio|speech|voice|talker|codec|depth|vq")
_NUMBERS = ("vocab_size", "eos_token_id", "bos_token_id", "pad_token_id")
_PLACEHOLDER_ID = re.compile("(image|audio|video)_token_(id|index)")
_GENERATES = re.compile("CausalLM|ConditionalGeneration|LMHead")


class Stated(NamedTuple):
    """The ids that one file gives to a role."""

    file: str
    ids: tuple[int, ...]


class ModelFiles:
    """A file that is missing or damaged counts as empty, and `damage` says why it is damaged."""

    def __init__(self, provenance: Provenance) -> None:
        self.damage: list[str] = []
        kept = provenance.model_files
        self._configs = Configs({name: in_memory(name, data) for name, data in kept.items()})
        self._readable = set(kept)
        self._model = self._read(MODEL_CONFIG)
        self._generation = self._read(GENERATION_CONFIG)
        self._stop_ids = provenance.stop_ids
        self._parts = dict(_parts(self._model))

    def embedding_size(self) -> tuple[str, int] | None:
        """The key that gives the number of text ids, such as `text_config.vocab_size`, and that."""
        sizes = {
            path + key: size
            for path, part in self._parts.items()
            for key in ("vocab_size", "text_vocab_size")
            if type(size := part.get(key)) is int and size > 0
        }
        of_text = {key: size for key, size in sizes.items() if _TEXT_PART.search(key)}
        # An encoder and a decoder may each have a tokenizer, and this one may be the larger's.
        return max((of_text or sizes).items(), key=lambda item: item[1], default=None)

    def placeholder_ids(self) -> set[int]:
        """The ids that config.json sets aside for the place of a picture or a sound."""
        keys = filter(_PLACEHOLDER_ID.fullmatch, self._model)
        return {id for key in keys for id in _ids(self._model[key])}

    def stop(self) -> Stated | None:
        """Where generation stops. Beside a generation_config.json, config.json does not count."""
        if GENERATION_CONFIG in self._readable and self._generation.get("eos_token_id") is None:
            return Stated(GENERATION_CONFIG, ())
        return next(iter(self.stated("eos")), None)

    def stated(self, role: str) -> list[Stated]:
        """The files that give `eos`, `bos` or `pad` an id. generation_config.json comes first."""
        key = f"{role}_token_id"
        # A part that only encodes never uses these ids, and often keeps its class's defaults.
        generates = self._generation or _GENERATES.search(str(self._model.get("architectures")))
        parts = [
            part
            for path, part in self._parts.items()
            if not path or (generates and _TEXT_PART.search(path))
        ]
        in_model = next(filter(None, (_ids(part.get(key)) for part in parts)), ())
        in_generation = (self._stop_ids or ()) if role == "eos" else _ids(self._generation.get(key))
        found = (Stated(GENERATION_CONFIG, in_generation), Stated(MODEL_CONFIG, in_model))
        return [each for each in found if each.ids]

    def _read(self, name: str) -> Section:
        try:
            section = self._configs.document(name).members()
        except LoadError as error:
            self.damage.append(error.fact)
            self._readable.discard(name)
            return {}
        for key in _NUMBERS:
            value = section.get(key)
            values = value if isinstance(value, list) else [value]
            if value is not None and any(type(each) is not int for each in values):
                self.damage.append(f"{name} sets {key} to {reprlib.repr(value)}, not to a number")
        return section


def _parts(section: Section, path: str = "") -> Iterator[tuple[str, Section]]:
    """The config and those nested in it that may be about text, each with its path."""
    yield path, section
    for key, inner in section.items():
        if isinstance(inner, dict) and not _OTHER_PART.search(key):
            yield from _parts(inner, f"{path}{key}.")


def _ids(value: object) -> tuple[int, ...]:
    """Some configs write -1 for a role that has no token."""
    values = value if isinstance(value, list) else [value]
    return tuple(id for id in values if type(id) is int and id >= 0)
