"""Code Llama, which can be asked to fill a gap in a text."""

from dataclasses import replace
from typing import Any

from tokweb import spec
from tokweb.checkpoint import calling, stages, templates
from tokweb.checkpoint.auto_tokenizer import PreTrainedTokenizerFast
from tokweb.checkpoint.base import warn_of_unknown
from tokweb.checkpoint.batch_encoding import BatchEncoding
from tokweb.checkpoint.options import Options
from tokweb.errors import EncodeError

_PARTS = ("prefix", "middle", "suffix", "eot")


class CodeLlamaTokenizer(PreTrainedTokenizerFast, stands_for="CodeLlamaTokenizer"):
    """A text that holds `<FILL_ME>`, or comes with `suffix=`, is laid out for filling the gap."""

    def __getattr__(self, name: str) -> Any:
        part = name.removesuffix("_id")
        if part != name and part in _PARTS:
            return getattr(self, f"{part}_token_id", None)
        return super().__getattr__(name)

    def tokenize(  # type: ignore[override]
        self, text: str, suffix: str | None = None, suffix_first: bool = False, **others: Any
    ) -> list[str]:
        """The tokens of a text. A gap's marks are left out, unless `add_special_tokens` is set."""
        return super().tokenize(
            text, suffix=suffix, suffix_first=suffix_first, marks=False, **others
        )

    def _encode(
        self,
        text: Any,
        text_pair: Any,
        chosen: Options,
        suffix: Any = None,
        suffix_first: bool = False,
        marks: bool = True,
        **unknown: Any,
    ) -> BatchEncoding:
        gap = getattr(self, "fill_token", None)
        if suffix is None and text_pair is None and gap and isinstance(text, str) and gap in text:
            if text.count(gap) > 1:
                raise EncodeError(
                    f"the text has {gap} {text.count(gap)} times, but one gap at most"
                )
            text, suffix = text.split(gap)
        if not suffix:
            return super()._encode(text, text_pair if suffix is None else suffix, chosen, **unknown)

        warn_of_unknown(unknown)
        has_ends = marks and chosen.add_special_tokens
        layout = "prefix suffix B middle A" if suffix_first else "prefix A suffix B middle"
        layout = "bos " * (has_ends and self.add_bos_token) + layout
        layout += " eos" * (has_ends and self.add_eos_token)
        infilling = self._backend.with_spec(
            normalizers=(stages.MARK_SPACES,),
            post_processors=(templates.template("A", layout, self._marker),),
        )
        spaced = " " + text if isinstance(text, str) else [" " + item for item in text]
        chosen = replace(chosen, add_special_tokens=marks or chosen.add_special_tokens)
        result = calling.call(infilling, spaced, suffix, chosen, self._pad(chosen.lengths))
        # transformers does not put its own pipeline back, so later texts get the ids of this one.
        self._change_spec(normalizers=(spec.Prepend("▁"), stages.MARK_SPACES))
        self.update_post_processor()
        return result
