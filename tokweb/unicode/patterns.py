"""The published split patterns, in Oniguruma's syntax, and the named rules built from them."""

from tokweb import spec

GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"

# tiktoken writes \p{N}{1,3}+ and $, which Oniguruma would read as a repeat and as a line end.
CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++\z|\s*[\r\n]|\s+(?!\S)|\s"
)

_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
O200K = (
    f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

CONTROLS = r"[\p{Cc}\p{Cf}\p{Co}\x{fffd}&&\S]"
"""What BERT's cleaning deletes where it goes by category."""

RULES: dict[str, tuple[spec.PreTokenizer, ...]] = {
    "whole": (),
    "gpt2": (spec.Split(spec.Pattern(GPT2)),),
    "cl100k": (spec.Split(spec.Pattern(CL100K)),),
    "o200k": (spec.Split(spec.Pattern(O200K)),),
    "whitespace": (spec.WhitespaceSplit(),),
    "metaspace": (spec.Split(spec.Pattern("[ ▁]"), "MergedWithNext"),),
    "space-marker": (spec.Split(spec.Pattern("▁", "literal"), "MergedWithNext"),),
    "digits": (spec.Digits(individual_digits=True),),
    "digit-runs": (spec.Digits(individual_digits=False),),
}
"""Each named rule, as the pre-tokenizers that make its cuts."""
