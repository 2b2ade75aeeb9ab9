"""Post-processors put special tokens around the texts. The classes are those of `tokenizers`.

```python
tok.post_processor = processors.TemplateProcessing(
    single="[CLS] $A [SEP]",
    pair="[CLS] $A [SEP] $B:1 [SEP]:1",
    special_tokens=[("[CLS]", 1), ("[SEP]", 2)],
)
```
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from tokweb import spec
from tokweb.encoding import Encoding, post_processed
from tokweb.formats.tokenizer_json import stage_writers
from tokweb.handles import checks, reprs, template
from tokweb.handles.handle import Field
from tokweb.handles.stages import StageHandle, StageSequence
from tokweb.pipeline.templates import added_count

__all__ = [
    "BertProcessing",
    "ByteLevel",
    "PostProcessor",
    "RobertaProcessing",
    "Sequence",
    "TemplateProcessing",
]


class PostProcessor(StageHandle[spec.PostProcessor]):
    """The base of every post-processor."""

    _noun = "post-processor"
    _write = stage_writers.post_processor

    def num_special_tokens_to_add(self, is_pair: bool) -> int:
        """How many tokens it puts around one text, or around a pair."""
        return added_count(self._steps, is_pair)

    def process(
        self, encoding: Encoding, pair: Encoding | None = None, add_special_tokens: bool = True
    ) -> Encoding:
        """A new encoding of one text or a pair, with this processor's tokens and type ids."""
        alone = spec.Spec(spec.WordLevel({}), post_processors=self._steps)
        return post_processed(alone, encoding, pair, add_special_tokens)


class Sequence(StageSequence[PostProcessor], PostProcessor, holds=tuple):
    """Runs post-processors in turn. Its members can be read and replaced by index."""

    _key = "processors"

    def __init__(self, processors: Iterable[PostProcessor]) -> None:
        super().__init__(processors)


class TemplateProcessing(PostProcessor, holds=spec.Template):
    """Lays out one text by the template `single`, and two by `pair`.

    A template is a list of pieces, or a string with a space between them. `$A` and `$B` are the
    texts; any other piece is one of `special_tokens`, each given as `(token, id)`. `:1` after a
    piece sets its type id. A piece can stand for several tokens, if it is given as
    `{"id": name, "ids": [...], "tokens": [...]}`.
    """

    _given: Mapping[str, spec.TokenSlot] = MappingProxyType({})
    """The spec keeps only the tokens in use, but a template that is set later may name others."""

    def __init__(
        self,
        single: str | Iterable[str] | None = None,
        pair: str | Iterable[str] | None = None,
        special_tokens: Iterable[Any] | None = None,
    ) -> None:
        self._given = table = template.read_table(special_tokens or ())
        super().__init__(
            spec.Template(
                template.read_slots("single", "$A" if single is None else single, table),
                template.read_slots("pair", "$A $B:1" if pair is None else pair, table),
            )
        )

    @property
    def single(self) -> str:
        """The template for one text. It can be set."""
        return template.write_slots(self._template.single)

    @single.setter
    def single(self, value: str | Iterable[str]) -> None:
        self.spec = replace(self._template, single=self._slots("single", value))

    @property
    def pair(self) -> str:
        """The template for two texts. It can be set."""
        return template.write_slots(self._template.pair)

    @pair.setter
    def pair(self, value: str | Iterable[str]) -> None:
        self.spec = replace(self._template, pair=self._slots("pair", value))

    @property
    def _template(self) -> spec.Template:
        assert isinstance(self.spec, spec.Template)
        return self.spec

    def _slots(self, name: str, value: str | Iterable[str]) -> template.Slots:
        self._given = table = {**self._given, **template.table_of(self._template)}
        return template.read_slots(name, value, table)

    def _settings_hint(self) -> str:
        return "it has single, pair"

    def __repr__(self) -> str:
        def piece(slot: spec.TextSlot | spec.TokenSlot) -> str:
            if isinstance(slot, spec.TokenSlot):
                return reprs.call("SpecialToken", {"id": slot.name, "type_id": slot.type_id})
            text = reprs.Name("AB"[slot.sequence])
            return reprs.call("Sequence", {"id": text, "type_id": slot.type_id})

        table = {
            name: reprs.call("SpecialToken", {"id": name, "ids": [*s.ids], "tokens": [*s.tokens]})
            for name, s in sorted(template.table_of(self._template).items())
        }
        single, pair = (list(map(piece, s)) for s in (self._template.single, self._template.pair))
        return reprs.call(self._name, {"single": single, "pair": pair, "special_tokens": table})


class BertProcessing(PostProcessor, holds=spec.BertProcessing):
    """`[CLS] A [SEP]`, and `B [SEP]` with type id 1. Each token is given as `(token, id)`."""

    sep = Field[tuple[str, int]](checks.token_and_id)
    cls = Field[tuple[str, int]](checks.token_and_id)

    def __init__(self, sep: tuple[str, int], cls_token: tuple[str, int]) -> None:
        cls = checks.token_and_id("cls_token", cls_token)
        super().__init__(spec.BertProcessing(cls, checks.token_and_id("sep", sep)))


class RobertaProcessing(PostProcessor, holds=spec.RobertaProcessing):
    """`<s> A </s>`, and `</s> B </s>`, all with type id 0. It trims offsets as `ByteLevel` does."""

    sep = Field[tuple[str, int]](checks.token_and_id)
    cls = Field[tuple[str, int]](checks.token_and_id)
    trim_offsets = Field[bool](checks.flag)
    add_prefix_space = Field[bool](checks.flag)

    def __init__(
        self,
        sep: tuple[str, int],
        cls_token: tuple[str, int],
        trim_offsets: bool = True,
        add_prefix_space: bool = True,
    ) -> None:
        cls = checks.token_and_id("cls_token", cls_token)
        super().__init__(spec.RobertaProcessing(cls, checks.token_and_id("sep", sep)))
        self.trim_offsets = trim_offsets
        self.add_prefix_space = add_prefix_space


class ByteLevel(PostProcessor, holds=spec.ByteLevelProcessing):
    """Adds no token. With `trim_offsets`, a token's offsets leave out the spaces at its ends.

    With `add_prefix_space`, the first token keeps one leading space. `use_regex` is only saved.
    None means True for all three.
    """

    add_prefix_space = Field[bool](checks.flag)
    trim_offsets = Field[bool](checks.flag)
    use_regex = Field[bool](checks.flag)

    def __init__(
        self,
        add_prefix_space: bool | None = None,
        trim_offsets: bool | None = None,
        use_regex: bool | None = None,
    ) -> None:
        super().__init__(spec.ByteLevelProcessing())
        self.add_prefix_space = add_prefix_space is None or add_prefix_space
        self.trim_offsets = trim_offsets is None or trim_offsets
        self.use_regex = use_regex is None or use_regex
