"""Split patterns that several formats imply without spelling them out."""

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.unicode.patterns import O200K, RULES

CONTRACTIONS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"


def like_llama3(letters: str = r"\p{L}", digits: str = r"\p{N}", marks: str = "") -> str:
    """Llama 3's pattern with other words or numbers. `marks` are kept out of punctuation."""
    return (
        rf"{CONTRACTIONS}|[^\r\n\p{{L}}\p{{N}}]?{letters}+|{digits}"
        rf"| ?[^\s\p{{L}}{marks}\p{{N}}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )


LLAMA3 = like_llama3(digits=r"\p{N}{1,3}")
QWEN2 = like_llama3()
TEKKEN = O200K.replace(CONTRACTIONS + "?", "").replace("{1,3}", "")
# o200k's, with Han characters kept apart from other letters, and no slash after punctuation.
KIMI = r"\p{Han}+|" + O200K.replace(r"\p{M}]", r"\p{M}&&[^\p{Han}]]").replace(r"\n/]", r"\n]")


def stages(split: object, name: str) -> tuple[spec.PreTokenizer, ...]:
    """The rules that a user names for the file `name`, in a list or joined by `+`, as stages."""
    found: list[spec.PreTokenizer] = []
    for given in split if isinstance(split, list | tuple) else [split]:
        for rule in given.split("+") if isinstance(given, str) else [given]:
            if not isinstance(rule, str) or rule not in RULES:
                choices = ", ".join(RULES)
                raise LoadError(f"{name}: {rule!r} is not a split rule: choose from {choices}")
            found += RULES[rule]
    return tuple(found)
