"""What each `tokenizer.ggml.pre` means for a BPE that has a list of merges.

A rule has the model's patterns, by which writing knows it. Where llama.cpp cuts text otherwise, it
also has patterns that cut as llama.cpp does, and reading runs those.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from tokweb import spec
from tokweb.formats.split_patterns import CONTRACTIONS, KIMI, LLAMA3, QWEN2, TEKKEN, like_llama3
from tokweb.formats.tiktoken import UTF8_BYTES
from tokweb.pipeline.byte_alphabet import ALPHABET
from tokweb.unicode.patterns import GPT2, O200K

_QWEN35 = like_llama3(letters=r"[\p{L}\p{M}]", marks=r"\p{M}")
_BAILING = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]++[\r\n]*"
    r"|\s*[\r\n]|\s+(?!\S)|\s+"
)
_SEED = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1}| ?[^\s\p{L}\p{N}\r\n]+"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_DIGIT = r"\p{N}"
_THREE_DIGITS = "[0-9][0-9][0-9]"
_BLOOM = " ?[^(\\s|.,!?…。，、।۔،)]+"
_DEEPSEEK_CJK = "[\u4e00-\u9fa5\u0800-\u4e00\uac00-\ud7ff]+"
_DEEPSEEK_CASED = (
    "\\s?[A-Za-z\xb5\xc0-\xd6\xd8-\xf6\xf8-\u01ba\u01bc-\u01bf\u01c4-\u0293\u0295-\u02af"
    "\u0370-\u0373\u0376\u0377\u037b-\u037d\u037f\u0386\u0388-\u038a\u038c\u038e-\u03a1"
    "\u03a3-\u03f5\u03f7-\u0481\u048a-\u052f\u0531-\u0556\u10a0-\u10c5\u13a0-\u13f5\u13f8-\u13fd"
    "\u1c90-\u1cba\u1cbd-\u1cbf\u1d00-\u1d2b\u1d6b-\u1d77\u1d79-\u1d9a\u1e00-\u1f15\u1f18-\u1f1d"
    "\u1f20-\u1f45\u1f48-\u1f4d\u1f50-\u1f57\u1f59\u1f5b\u1f5d\u1f5f-\u1f7d\u1f80-\u1fb4"
    "\u1fb6-\u1fbc\u1fbe\u1fc2-\u1fc4\u1fc6-\u1fcc\u1fd0-\u1fd3\u1fd6-\u1fdb\u1fe0-\u1fec"
    "\u1ff2-\u1ff4\u1ff6-\u1ffc\u2102\u2107\u210a-\u2113\u2115\u2119-\u211d\u2124\u2126\u2128"
    "\u212a-\u212d\u212f-\u2134\u2139\u213c-\u213f\u2145-\u2149\u214e\u2183\u2184\u2c00-\u2c7b"
    "\u2c7e-\u2ce4\u2ceb-\u2cee\u2cf2\u2cf3\ua640-\ua66d\ua680-\ua69b\ua722-\ua76f\ua771-\ua787"
    "\ua78b-\ua78e\uab70-\uabbf\ufb00-\ufb06\ufb13-\ufb17\uff21-\uff3a\uff41-\uff5a"
    "\U00010400-\U0001044f\U000104b0-\U000104d3\U000104d8-\U000104fb\U00010c80-\U00010cb2"
    "\U00010cc0-\U00010cf2\U000118a0-\U000118df\U0001e900-\U0001e943]+"
)
_DEEPSEEK_LLM = (
    r"[\r\n]",
    _DEEPSEEK_CASED,
    "\\s?[!-/:-~\uff01-\uff0f\uff1a-\uff5e\u2018-\u201f\u3000-\u3002]+",
    r"\s+$",
    _DEEPSEEK_CJK,
    r"\p{N}+",
)
_DEEPSEEK_CODER = (r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _DEEPSEEK_CJK, _DIGIT)
_DEEPSEEK_V3 = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u309f\u30a0-\u30ff]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"""
    r"| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
)
# These match every character, so keeping the matches is the same as isolating them.
_COVERING = (GPT2, LLAMA3, QWEN2, _QWEN35, O200K, TEKKEN)

_UP_TO_THREE, _KANJI_AND_KANA, _DEEPSEEK_WORDS = _DEEPSEEK_V3
_THOUSANDS = r"\p{N}{1,3}(?=(?:\p{N}{3})*(?!\p{N}))"
_LINES = r"[^\n]+|\n+"
_PUNCTUATION = r" ?[^\s\p{L}\p{N}]+[\r\n/]*"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_CASED_WORDS = O200K.partition("|" + _UP_TO_THREE)[0]
_JAIS2 = LLAMA3.removesuffix(r"\s+(?!\S)|\s+") + "|".join(
    [*(rf"\s{{{size}}}(?!\S)" for size in (512, 256, 128, 64, 32, 16, 8, 4, "1,2")), r"\s{1}"]
)
_EXAONE_MOE = (
    rf"{CONTRACTIONS}|[^\r\n\p{{L}}\p{{N}}]?(?:\p{{L}}\p{{M}}*(?: \p{{L}}\p{{M}}*)*)+"
    r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]?|\s*[\r\n]|\s+(?!\S)|\s+"
)
_RAON_WORD = rf"(?:(?!{_KANJI_AND_KANA[:-1]})\p{{L}}\p{{M}}*)+"
_RAON = (
    f" ?{_KANJI_AND_KANA}| ?{_RAON_WORD}(?: {_RAON_WORD})*|{_THOUSANDS}|{_PUNCTUATION}|{_SPACES}"
)
_YOUTU_SCRIPTS = (
    "[\uac00-\ud7a3\u3131-\u318e]+|[！…“”‘’—：；，\u3001-\u303f\ufe30-\ufe4f]+|[\u3105-\u312f]+|"
    + _KANJI_AND_KANA
)
_AFMOE_SCRIPTS = (
    "[\u4e00-\u9fff\u3400-\u4dbf\uf900-\ufaff\u3040-\u309f\u30a0-\u30ff\uff65-\uff9f\u2f00-\u2fdf"
    "\u0e40-\u0e7f\u0e80-\u0eff\u1780-\u17ff\u1000-\u109f\uaa60-\uaa7f\ua9e0-\ua9ff\uac00-\ud7af"
    "\u1100-\u11ff]+"
)
_CHAMELEON = (
    "<sentinel:[0-9]+>",
    "IMGIMG[A-I]{1,4}Z",
    r"[\t\n]|    |  ",
    _DIGIT,
    r"[\p{P}!-/:-@\[-`{-~]",
    GPT2,
)
_SPARK_WORDS = _DEEPSEEK_WORDS.replace(r"[\r\n]*|\s*[\r\n]+", r"|[\r\n]")
_FLINT_WORDS = rf"{_CASED_WORDS}| ?[\p{{P}}\p{{S}}]+[\r\n]*|{_SPACES}"

_O200K_BY_DIGIT = O200K.replace("{1,3}", "")
_TEKKEN_NUM3 = TEKKEN.replace(r"|\p{N}|", rf"|{_THOUSANDS}|\p{{N}}{{1,2}}|")

# What follows is how llama.cpp cuts, where that is not how the model does.
_ASCII_CONTRACTIONS = "(?:'[sStTmMdD]|'[rRvV][eE]|'[lL][lL])"
_CAPITALS, _SMALL_LETTERS = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_HAN_BLOCKS = (
    r"\x{3400}-\x{4dbf}\x{4e00}-\x{9fff}\x{f900}-\x{faff}\x{20000}-\x{2a6df}\x{2a700}-\x{2ebef}"
    r"\x{2f800}-\x{2fa1f}"
)
_KIMI_AS_RUN = (
    rf"[{_HAN_BLOCKS}]+|[^\r\n\p{{L}}\p{{N}}]?[\p{{L}}&&[^{_HAN_BLOCKS}]]+{_ASCII_CONTRACTIONS}?"
    rf"|{_UP_TO_THREE}|{_PUNCTUATION.replace('/', '')}|{_SPACES}"
)
# This cuts after each group of digits, but not before the first.
_THOUSANDS_AS_RUN = rf"\P{{N}}+(?:{_THOUSANDS})?|{_THOUSANDS}"


def _with_ascii_case(pattern: str, letters: str = r"\p{L}") -> str:
    """Any of `letters` outside ASCII is both a capital and a small letter."""
    pattern = pattern.replace(_CAPITALS, f"[{letters}&&[^a-z]]")
    pattern = pattern.replace(_SMALL_LETTERS, f"[{letters}&&[^A-Z]]")
    return pattern.replace(CONTRACTIONS, _ASCII_CONTRACTIONS)


def _without_case(pattern: str) -> str:
    words = rf"[^\r\n\p{{L}}\p{{N}}]?[\p{{L}}\p{{M}}]+{_ASCII_CONTRACTIONS}?"
    return pattern.replace(_CASED_WORDS, words)


def _with_fewer_symbols(pattern: str) -> str:
    """llama.cpp's symbols lack the tilde, and the emoji that Unicode 16 brought."""
    lacking = r"~\x{1fa89}\x{1fa8f}\x{1fabe}\x{1fac6}\x{1fadc}\x{1fadf}\x{1fae9}"
    pattern = pattern.replace(r"[\p{P}\p{S}]", rf"[\p{{P}}\p{{S}}&&[^{lacking}]]")
    others = r"[^\r\n\p{L}\p{P}\p{S}]"
    return pattern.replace(others, f"[{lacking}{others}]")


def _without_wide_spaces(pattern: str) -> str:
    """llama.cpp does not find whitespace in a range of characters outside ASCII."""
    return pattern.replace("\u3000-", "\u3001-").replace(
        _DEEPSEEK_CJK, _DEEPSEEK_CJK.replace("]", r"&&\S]")
    )


class Approximation(NamedTuple):
    """How llama.cpp runs a rule that it does not run as the model does."""

    patterns: tuple[str, ...]
    effect: str
    """What llama.cpp then does, to follow its name in a sentence."""


@dataclass(frozen=True, slots=True)
class Rule:
    """How the models of one family prepare text for their merges."""

    patterns: tuple[str, ...]
    """Applied in turn; each isolates its matches."""
    ignore_merges: bool = False
    adds_bos: bool = False
    normalizers: tuple[spec.Normalizer, ...] = ()
    spelling: Literal["bytes", "markers", "text"] = "bytes"
    """Whether tokens are in the byte alphabet, are text with ▁ for each space, or plain text."""
    approximation: Approximation | None = None
    needs_merges: bool = True

    @property
    def patterns_as_run(self) -> tuple[str, ...]:
        """The patterns that cut text as llama.cpp does."""
        return self.approximation.patterns if self.approximation else self.patterns

    @property
    def stages(self) -> tuple[spec.PreTokenizer, ...]:
        """The pre-tokenizers that cut text as llama.cpp does."""
        ends_like_gpt2 = self.patterns_as_run[-1] == GPT2
        patterns = self.patterns_as_run[:-1] if ends_like_gpt2 else self.patterns_as_run
        splits = tuple(spec.Split(spec.Pattern(source)) for source in patterns)
        if self.spelling != "bytes":
            return splits
        return (*splits, spec.ByteLevel(use_regex=ends_like_gpt2))


def _approximated(rule: Rule, effect: str, *rewrites: Callable[[str], str]) -> Rule:
    """`rule` as llama.cpp runs it, which is with `rewrites` applied to each pattern."""
    patterns = rule.patterns
    for rewrite in rewrites:
        patterns = tuple(map(rewrite, patterns))
    return replace(rule, approximation=Approximation(patterns, effect))


def _cut_before_marks(rule: Rule) -> Rule:
    effect = "cuts words at combining marks, as in Hindi and Thai, and knows only ASCII's capitals"
    return _approximated(rule, effect, _with_ascii_case)


def _ascii_case(rule: Rule) -> Rule:
    rewrite = partial(_with_ascii_case, letters=r"\p{L}\p{M}")
    return _approximated(rule, "knows only ASCII's capitals", rewrite)


_NO_CASE = "does not cut words at a capital"
_FEWER_SYMBOLS = 'does not take "~" or the newest emoji for symbols'
_WIDE_SPACES = "cuts otherwise at wide spaces, such as U+3000"
_TINY_AYA = Rule(
    (r"\d{1,3}(?=(?:\d{3})*\b)", O200K),
    approximation=Approximation(
        (_THOUSANDS_AS_RUN, _without_case(O200K)), f"{_NO_CASE}, nor text before a number"
    ),
)
_AFMOE = Rule(
    (_THOUSANDS, _AFMOE_SCRIPTS, _DEEPSEEK_WORDS),
    approximation=Approximation(
        (
            _THOUSANDS_AS_RUN,
            # llama.cpp's source has the ideograph that U+F900 normalizes to.
            _AFMOE_SCRIPTS.replace("\uf900", "\u8c48"),
            _with_fewer_symbols(_DEEPSEEK_WORDS),
        ),
        f"{_FEWER_SYMBOLS}, and does not cut text before a number",
    ),
)

# Writing picks the first name that fits. These are the names that older builds know too.
_FAMILIES = {
    "gpt-2 phi-2 mpt olmo jais roberta-bpe modern-bert gigachat mellum trillion exaone4 a.x-4.0 "
    "granite-docling jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code": Rule((GPT2,)),
    "llama-bpe llama3 llama-v3 falcon3 falcon-h1 midm-2.0 lfm2 jina-v5-nano pixtral": Rule(
        (LLAMA3,), ignore_merges=True, adds_bos=True
    ),
    "dbrx smaug-bpe chatglm-bpe glm4": Rule((LLAMA3,)),
    "qwen2 deepseek-r1-qwen stablelm2 hunyuan megrez kormo solar-open grok-2": Rule((QWEN2,)),
    "qwen35": Rule((_QWEN35,)),
    "smollm starcoder refact command-r codeshell exaone minerva-7b": Rule((_DIGIT, GPT2)),
    "gpt-4o llama4 kanana2 minimax-m2": _cut_before_marks(Rule((O200K,))),
    "tekken": _cut_before_marks(Rule((TEKKEN,), ignore_merges=True, adds_bos=True)),
    "deepseek-v3 hunyuan-dense joyai-llm": _approximated(
        Rule(_DEEPSEEK_V3), _FEWER_SYMBOLS, _with_fewer_symbols
    ),
    "deepseek-llm": _approximated(Rule(_DEEPSEEK_LLM), _WIDE_SPACES, _without_wide_spaces),
    "deepseek-coder": _approximated(Rule(_DEEPSEEK_CODER), _WIDE_SPACES, _without_wide_spaces),
    "falcon": Rule((r"[\p{P}$+<=>^~|`]+", GPT2, _THREE_DIGITS)),
    "bloom poro-chat gpt3-finnish": Rule((_BLOOM,)),
    "viking": Rule((_BLOOM, _DIGIT)),
    "bailingmoe bailingmoe2 llada-moe": Rule((_BAILING,)),
    "seed-coder": Rule((_SEED,)),
    "default": Rule((r"[\p{P}$+<=>^~|]+", GPT2, r"\p{N}+", _THREE_DIGITS)),
}
_NEWER_FAMILIES = {
    "f2llmv2": Rule((QWEN2,)),
    "kimi-k2": Rule(
        (KIMI,),
        approximation=Approximation((_KIMI_AS_RUN,), f"{_NO_CASE}, and cuts at combining marks"),
        needs_merges=False,
    ),
    "jais-2": Rule((_JAIS2,)),
    "exaone-moe": Rule((_EXAONE_MOE,)),
    "chameleon": Rule(_CHAMELEON, adds_bos=True),
    "tiny_aya": _TINY_AYA,
    "superbpe": _approximated(
        Rule((r"\p{N}+", r"(?=(\d{3})+(?!\d))")),
        "groups only ASCII's digits in threes",
        lambda pattern: pattern.replace(r"\d", "[0-9]"),
    ),
    "afmoe": _AFMOE,
    "youtu": _approximated(
        Rule((_YOUTU_SCRIPTS, _O200K_BY_DIGIT), ignore_merges=True), _NO_CASE, _without_case
    ),
    "gemma4": Rule((_LINES,), adds_bos=True, spelling="markers"),
    "sarvam-moe": Rule((_LINES,), spelling="markers"),
}
# The reference build does not load these. They follow the source of later builds.
_LATER_FAMILIES = {
    "glm5": Rule((LLAMA3,), ignore_merges=True),
    "domyn-edge": Rule((QWEN2,)),
    "mellum2": Rule((_DIGIT, GPT2)),
    "talkie": _ascii_case(Rule((O200K,))),
    "inkling2 granite-embed-multi-97m": _ascii_case(Rule((O200K,), ignore_merges=True)),
    "hy_v4": Rule(_DEEPSEEK_V3),
    "cohere2moe": _TINY_AYA,
    "zonos3": Rule((r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)",)),
    "flint": _approximated(
        Rule((_UP_TO_THREE, _KANJI_AND_KANA, _FLINT_WORDS)), _NO_CASE, _without_case
    ),
    "spark2_5": Rule((_UP_TO_THREE, _KANJI_AND_KANA, _SPARK_WORDS, _DIGIT)),
    "minicpm5": Rule((_UP_TO_THREE, like_llama3(digits=r"\p{N}+")), ignore_merges=True),
    "laguna": Rule((_LINES, QWEN2)),
    "ufakzeka": Rule((QWEN2.removeprefix(CONTRACTIONS + "|"),)),
    "k2-horizon": Rule((like_llama3(r"(?:\p{L}|\p{M}|\u200C|\u200D)", _UP_TO_THREE),)),
    "raon": Rule((_RAON,), normalizers=(spec.UnicodeForm("NFC"),)),
    "tekken-num3": _ascii_case(Rule((_TEKKEN_NUM3,), ignore_merges=True, adds_bos=True)),
    "nemotron-3.5-embed": _ascii_case(
        Rule(
            (TEKKEN,),
            ignore_merges=True,
            adds_bos=True,
            normalizers=tuple(spec.Replace(spec.Pattern(c + "\u200c", "literal"), c) for c in "[<"),
        )
    ),
    "granite-embed-multi-311m": _NEWER_FAMILIES["gemma4"],
    "domyn-small mmbert": _NEWER_FAMILIES["sarvam-moe"],
    "whitespace": Rule((r"\S+",), spelling="text"),
    "soprano": Rule(
        (_DIGIT, r"\s+|[\p{L}\p{N}_]+|[^\p{L}\p{N}_\s]+"),
        normalizers=(spec.Lowercase(), spec.Replace(spec.Pattern(r"\s+"), " ")),
        spelling="text",
    ),
}
RULES = {
    name: rule
    for names, rule in (_FAMILIES | _NEWER_FAMILIES | _LATER_FAMILIES).items()
    for name in names.split()
}
LATER_NAMES = frozenset(" ".join(_LATER_FAMILIES).split())


def names_for(patterns: tuple[str, ...] | None) -> list[str]:
    """The byte-level rules with just these patterns, the model's or llama.cpp's.

    Newer names come only if no other does, since older builds refuse them.
    """
    for families in (_FAMILIES, _NEWER_FAMILIES, _LATER_FAMILIES):
        fitting = [
            name
            for names, rule in families.items()
            if patterns in (rule.patterns, rule.patterns_as_run)
            and (rule.spelling, rule.normalizers) == ("bytes", ())
            for name in names.split()
        ]
        if fitting:
            return fitting
    return []


def cut_at_missing_bytes(vocab: Mapping[str, int]) -> tuple[spec.PreTokenizer, ...]:
    """llama.cpp drops a byte that has no token only after merging, so no merge crosses it."""
    missing = sorted(ord(ALPHABET[byte]) for byte in UTF8_BYTES if ALPHABET[byte] not in vocab)
    listed = "".join(rf"\x{{{code:x}}}" for code in missing)
    return (spec.Split(spec.Pattern(f"[{listed}]")),) if missing else ()


def patterns_of(stages: Sequence[spec.PreTokenizer]) -> tuple[str, ...] | None:
    """`stages` as a rule's patterns, or None if they do anything but isolate matches."""
    patterns = []
    for stage in stages:
        if isinstance(stage, spec.Digits):
            patterns.append(_DIGIT if stage.individual_digits else _DIGIT + "+")
        elif isinstance(stage, spec.Split) and stage.pattern.dialect != "literal":
            source = stage.pattern.source.replace("\r", r"\r").replace("\n", r"\n")
            keeps_matches = (stage.behavior, stage.invert) == ("Removed", True)
            if stage.behavior != "Isolated" and not (keeps_matches and source in _COVERING):
                return None
            patterns.append(source)
        else:
            return None
    return tuple(patterns)
