"""What llama.cpp does to particular tokens on loading, whatever the file says of them."""

from collections.abc import Callable, Container, Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

from tokweb import spec
from tokweb.formats.gguf.settings import Settings
from tokweb.formats.piece_types import PieceType
from tokweb.spec import Added

_ALWAYS_CONTROL = frozenset(
    """
    </s> <eos> <EOT> _<EOT> [EOT] [EOS] <end_of_turn> <end_of_utterance> <turn|> <|tool_response>
    <|endoftext|> <|end_of_text|> <|end|> <|eot_id|> <|eom_id|> <|im_end|> <｜end▁of▁sentence｜>
    <|return|> <|call|> <|calls|> <|flush|> <|eot|> [e~[ <|ifm|im_end|>
    """.split()  # noqa: SIM905
)
"""End-of-text markers, which are matched whole even when the file calls them normal."""

_SIGNS_OF_A_PLAIN_END = frozenset(["<|tool_response>", '<rfl:parameter name="'])
"""In a vocabulary with one of these, such as Gemma 4's, `</s>` is only an HTML tag."""


# For each kind of fill-in-the-middle marker: the keys that can give its id, and its spellings.
_FILL_IN_MARKERS = {
    "fim_pre prefix": "<|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE> "
    "<|code_prefix|> <|prefix|>",
    "fim_suf suffix": "<|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF> "
    "<|code_suffix|> <|suffix|>",
    "fim_mid middle": "<|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID> "
    "<|code_middle|> <|middle|>",
    "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
    "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
    "fim_sep": "<|file_sep|>",
}
_HARMONY_MARKERS = frozenset(["<|start|>", "<|channel|>", "<|constrain|>", "<|message|>"])
# Beside one token of each set, `<|end|>` ends one message of an answer, and not the answer.
_SIGNS_OF_AN_INNER_END = ({"<|return|>", "<|flush|>"}, {"<|call|>", "<|calls|>"})

NAMED_TOKENS = frozenset(" ".join(_FILL_IN_MARKERS.values()).split()).union(
    _ALWAYS_CONTROL, _SIGNS_OF_A_PLAIN_END, _HARMONY_MARKERS
)
"""Every token that `forced_types` and `fill_in_markers` look for."""

BERT_SPLIT = (spec.Split(spec.Pattern(r"[\p{P}$+<=>^`|~]")), spec.WhitespaceSplit())
"""As BertPreTokenizer, but with today's punctuation in place of Unicode 8's."""


def forced_types(tokens: Set[str], keys: Container[str] = ()) -> dict[str, PieceType]:
    """The types that some of `tokens` get in a file that has these `keys`."""
    types = dict.fromkeys(tokens & _ALWAYS_CONTROL, PieceType.CONTROL)
    for found in fill_in_markers(tokens, keys):
        if len(found) == 1:
            types[found[0]] = PieceType.CONTROL
    # A user-defined token is kept in decoded text, where a chat's parser needs these.
    types |= dict.fromkeys(tokens & _HARMONY_MARKERS, PieceType.USER_DEFINED)
    if "<|end|>" in tokens and all(tokens & signs for signs in _SIGNS_OF_AN_INNER_END):
        types["<|end|>"] = PieceType.USER_DEFINED
    if "</s>" in tokens and tokens & _SIGNS_OF_A_PLAIN_END:
        types["</s>"] = PieceType.NORMAL
    return types


def fill_in_markers(tokens: Set[str], keys: Container[str] = ()) -> Iterator[list[str]]:
    """For each kind that no key names, its spellings among `tokens`. Any one becomes control."""
    for names, spellings in _FILL_IN_MARKERS.items():
        if not any(f"{name}_token_id" in keys for name in names.split()):
            yield [token for token in spellings.split() if token in tokens]


def with_stripping(added: Sequence[Added], settings: Settings) -> tuple[Added, ...]:
    """GGUF has no key for tokens that swallow whitespace, so llama.cpp goes by these labels."""

    def stripping(side: str, strips: Callable[[str], bool]) -> tuple[Added, ...]:
        flags: dict[str, Any] = {side: True, "strips_only_ascii": True}
        return tuple(replace(t, **flags) if strips(t.content) else t for t in added)

    name, architecture = settings.general("name").lower(), settings.general("architecture")
    masks = settings.text("pre", "").startswith(("jina-v2-", "mmbert"))
    if masks or architecture in ("nomic-bert-moe", "jina-bert-v3"):
        return stripping("lstrip", "<mask>".__eq__)
    if "phi-3" in name or "phi3" in name:
        return stripping("rstrip", lambda token: token not in ("<unk>", "<s>", "<|endoftext|>"))
    if "modern-bert" in name:
        return stripping("lstrip", "[MASK]".__eq__)
    return tuple(added)
