"""What format 2.0 adds: piece normalizers, `byte_level`, roles, and templates of bare ids."""

from collections.abc import Callable
from dataclasses import replace

from tokweb import spec
from tokweb.formats.node import Node
from tokweb.formats.tokenizer_json import vocabulary
from tokweb.formats.tokenizer_json.pre_tokenizers import SCHEMES

_Steps = list[spec.PreTokenizer]


def complete(tokenizer: spec.Spec, root: Node) -> spec.Spec:
    """`tokenizer` holds the parts of `root` that format 1.0 has too."""
    steps = list(tokenizer.pre_tokenizers)
    if piece_normalizer := root.optional("piece_normalizer"):
        reader = piece_normalizer.field("type").choice(_PIECE_NORMALIZERS, "piece normalizer")
        steps.insert(0, reader(piece_normalizer))
    if steps and isinstance(steps[0], spec.Metaspace) and steps[0].prepend == "first":
        steps[0] = replace(steps[0], prepend="opening")
    byte_level = any(isinstance(step, spec.ByteLevel) for step in steps)
    is_bpe = isinstance(tokenizer.model, spec.Bpe)
    if is_bpe and root.field("model").field("byte_level", False).flag() and not byte_level:
        steps.append(spec.ByteLevel(use_regex=False))
        byte_level = True
    if byte_level:
        decoder = spec.ByteLevelDecoder(added_tokens_as_written=True)
        tokenizer = replace(tokenizer, decoders=(decoder,))
    return replace(
        _with_template_tokens(tokenizer),
        pre_tokenizers=tuple(_fold_byte_level(_fold_metaspace(steps))),
        roles=_roles(root.nullable("role_to_token", {})),
        rstrip_consumes=True,
        skips_altered_special=True,
        truncates_below_template=True,
    )


def _metaspace(node: Node) -> spec.Metaspace:
    return spec.Metaspace(
        node.field("replacement").character(),
        node.field("prepend").choice(SCHEMES, "prepend scheme"),
        split=False,
        collapse_whitespace=node.field("whitespace_match").choice(
            {"only_space": False, "any_unicode": True}, "whitespace match"
        ),
    )


_PIECE_NORMALIZERS: dict[str, Callable[[Node], spec.PreTokenizer]] = {
    "Metaspace": _metaspace,
    "PrefixSpace": lambda _: spec.PrefixSpace(),
}


def _fold_metaspace(steps: _Steps) -> _Steps:
    """Undo the way 1.0's Metaspace is spelled in 2.0, so both formats get the same offsets."""
    if len(steps) < 2 or not isinstance(first := steps[0], spec.Metaspace):
        return steps
    if steps[1] != spec.Split(spec.Pattern(first.replacement, "literal"), "MergedWithNext"):
        return steps
    if first.collapse_whitespace and first.prepend == "always":
        return [spec.WhitespaceSplit(), spec.Metaspace(first.replacement), *steps[2:]]
    return [replace(first, split=True), *steps[2:]]


def _fold_byte_level(steps: _Steps) -> _Steps:
    """Likewise for ByteLevel, whose pattern means the same in both regex syntaxes."""
    if not steps or steps[-1] != spec.ByteLevel(use_regex=False):
        return steps

    from tokweb.unicode.patterns import GPT2

    before = steps[:-1]
    use_regex = before[-1:] == [spec.Split(spec.Pattern(GPT2, "fancy_regex"))]
    if use_regex:
        before.pop()
    if before == [spec.PrefixSpace()]:
        return [spec.ByteLevel(True, use_regex)]
    return [*before, spec.ByteLevel(False, use_regex)]


def _roles(node: Node) -> dict[str, str]:
    named = {key: node.field(key).text() for key in node.members()}
    return {role: named[f"{role}_token"] for role in spec.ROLES if f"{role}_token" in named}


def _with_template_tokens(tokenizer: spec.Spec) -> spec.Spec:
    processors = tokenizer.post_processors or ()
    if not any(isinstance(processor, spec.Template) for processor in processors):
        return tokenizer
    token_of = vocabulary.tokens_by_id(tokenizer.model)
    token_of |= {token_id: token for token, token_id in vocabulary.added_ids(tokenizer).items()}

    def named(slot: spec.TextSlot | spec.TokenSlot) -> spec.TextSlot | spec.TokenSlot:
        if isinstance(slot, spec.TextSlot) or slot.tokens:
            return slot
        # The reference emits an id that has no token, too.
        tokens = tuple(token_of.get(token_id, "") for token_id in slot.ids)
        return replace(slot, name="".join(tokens), tokens=tokens)

    return replace(
        tokenizer,
        post_processors=tuple(
            spec.Template(tuple(map(named, step.single)), tuple(map(named, step.pair)))
            if isinstance(step, spec.Template)
            else step
            for step in processors
        ),
    )
