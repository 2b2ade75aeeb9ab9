"""What llama.cpp does to particular tokens on loading, whatever the file says of them."""

from collections.abc import Sequence
from dataclasses import replace

from tokweb.formats.gguf.settings import Settings
from tokweb.spec import Added

ALWAYS_CONTROL = frozenset(
    """
    </s> <eos> <EOT> _<EOT> [EOT] [EOS] <end_of_turn> <end_of_utterance> <turn|> <|tool_response>
    <|endoftext|> <|end_of_text|> <|end|> <|eot_id|> <|eom_id|> <|im_end|> <｜end▁of▁sentence｜>
    <|return|> <|call|> <|calls|> <|flush|> <|eot|> [e~[ <|ifm|im_end|>
    """.split()  # noqa: SIM905
)
"""End-of-text markers, which are matched whole even when the file calls them normal."""

SIGNS_OF_A_PLAIN_END = frozenset(["<|tool_response>", '<rfl:parameter name="'])
"""In a vocabulary with one of these, such as Gemma 4's, `</s>` is only an HTML tag."""


def with_stripping(added: Sequence[Added], settings: Settings) -> tuple[Added, ...]:
    """GGUF has no key for tokens that swallow whitespace, so llama.cpp goes by these labels."""
    name = settings.general("name").lower()
    if settings.text("pre", "").startswith(("jina-v2-", "mmbert")) or settings.general(
        "architecture"
    ) in (
        "nomic-bert-moe",
        "jina-bert-v3",
    ):
        return tuple(replace(token, lstrip=token.content == "<mask>") for token in added)
    if "phi-3" in name or "phi3" in name:
        plain = ("<unk>", "<s>", "<|endoftext|>")
        return tuple(replace(token, rstrip=token.content not in plain) for token in added)
    if "modern-bert" in name:
        return tuple(replace(token, lstrip=token.content == "[MASK]") for token in added)
    return tuple(added)
