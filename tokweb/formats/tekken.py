"""Mistral's tekken.json: tiktoken ranks and their pattern, after a block of control tokens."""

from binascii import a2b_base64
from codecs import charmap_decode

from tokweb import spec
from tokweb.errors import LoadError, PatternError
from tokweb.formats import json_text, tiktoken
from tokweb.formats.node import Node, quote
from tokweb.formats.split_patterns import TEKKEN
from tokweb.pipeline.byte_alphabet import ALPHABET
from tokweb.unicode.regex import compile_pattern

_ROLES = {"unk": "<unk>", "bos": "<s>", "eos": "</s>", "pad": "<pad>"}
_CONTROL_LIMIT = 100_000
# Files of these versions may leave their control tokens to mistral-common, which has this list.
_EARLY_VERSIONS = ("v1", "v2", "v3", "v7")
_EARLY_CONTROLS = """
    <unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS]
    [/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX]
    [SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]
"""


def read(data: bytes, name: str) -> spec.Spec:
    """As in mistral-common, no bos is added, and typed text never becomes a control token."""
    root = Node(json_text.parse(data, name), name)
    config = root.field("config")
    controls = _controls(root)
    size = config.field("default_vocab_size")
    listed = len(root.field("vocab").elements())
    if not len(controls) <= size.id() <= len(controls) + listed:
        raise size.expected(f"at most {len(controls):,} control tokens and {listed:,} others")
    ids = _ids(root.field("vocab"), first=len(controls), stop=size.id())
    for control in controls:
        if control in ids:
            raise LoadError(f"{name}: the control token {quote(control)} is an ordinary token too")
    return spec.Spec(
        tiktoken.model(ids, controls, name),
        added_tokens=tuple(spec.Added(text, special=True, matches_text=False) for text in controls),
        pre_tokenizers=(_split(config.field("pattern")), spec.ByteLevel(use_regex=False)),
        decoders=(spec.ByteLevelDecoder(added_tokens_as_written=True),),
        roles={role: token for role, token in _ROLES.items() if token in controls},
        provenance=spec.Provenance(format="tekken.json", files=(name,)),
    )


def _controls(root: Node) -> dict[str, int]:
    """The ids before the vocabulary. Those that the file leaves unnamed get placeholders."""
    config = root.field("config")
    if (
        root.optional("special_tokens") is None
        and config.field("version").text() in _EARLY_VERSIONS
    ):
        names = _EARLY_CONTROLS.split()
    else:
        names = []
        for entry in root.field("special_tokens").items():
            if entry.field("rank").id() != len(names):
                raise entry.field("rank").expected(f"its place in the list, {len(names)}")
            names.append(entry.field("token_str").text())
    count = config.field("default_num_special_tokens")
    if not len(names) <= count.id() <= _CONTROL_LIMIT:
        raise count.expected(f"a number from {len(names)} to the limit of {_CONTROL_LIMIT:,}")
    names += [f"<SPECIAL_{id}>" for id in range(len(names), count.id())]
    controls = {text: id for id, text in enumerate(names)}
    if len(controls) < len(names) or "" in controls:
        raise root.field("special_tokens").error("a token is empty, or is listed twice")
    return controls


def _ids(vocab: Node, first: int, stop: int) -> dict[str, int]:
    """The file lists more tokens than the model has; only the ids below `stop` are used."""
    ids: dict[str, int] = {}
    for rank, entry in enumerate(vocab.elements()[: stop - first]):
        try:
            data = a2b_base64(entry["token_bytes"], strict_mode=True)
            is_sound = bool(data) and entry["rank"] == rank
        except (TypeError, KeyError, ValueError):
            is_sound = False
        if not is_sound:
            raise vocab.item(rank).error(f'expected the "rank" {rank}, and "token_bytes" in base64')
        if (
            ids.setdefault(charmap_decode(data, "strict", ALPHABET)[0], first + rank)
            != first + rank
        ):
            raise vocab.item(rank).error(f"the token {data[:40]!r} is listed twice")
    return ids


def _split(pattern: Node) -> spec.Split:
    if pattern.text() == TEKKEN:
        return spec.Split(spec.Pattern(TEKKEN))
    try:
        compile_pattern(pattern.text(), "fancy_regex")
    except PatternError as error:
        raise error.recast(LoadError, pattern.where) from None
    # tiktoken drops the text between matches.
    return spec.Split(spec.Pattern(pattern.text(), "fancy_regex"), "Removed", invert=True)
