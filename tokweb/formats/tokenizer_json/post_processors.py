"""`post_processor`."""

from tokweb import spec
from tokweb.formats.node import Node, quote
from tokweb.formats.tokenizer_json.components import Family
from tokweb.formats.tokenizer_json.pre_tokenizers import read_byte_level

_SEQUENCES = {"A": 0, "B": 1}

_Table = dict[str, tuple[tuple[int, ...], tuple[str, ...]]]


def _marker(node: Node) -> tuple[str, int]:
    token, token_id = node.pair("a token and its id")
    return token.text(), token_id.id()


def _bert_or_roberta(node: Node) -> spec.BertProcessing | spec.RobertaProcessing:
    cls, sep = _marker(node.field("cls")), _marker(node.field("sep"))
    if node.version == 2 and "type" in node.members():
        roberta = node.field("type").text() == "RobertaProcessing"
        return spec.RobertaProcessing(cls, sep, False) if roberta else spec.BertProcessing(cls, sep)
    # The reference for format 1.0 tells the two apart by these flags and never looks at `type`.
    flags = node.members().get("trim_offsets"), node.members().get("add_prefix_space")
    if isinstance(flags[0], bool) and isinstance(flags[1], bool):
        return spec.RobertaProcessing(cls, sep, flags[0], flags[1])
    return spec.BertProcessing(cls, sep)


def _byte_level(node: Node) -> spec.ByteLevelProcessing:
    add_prefix_space, trim_offsets, use_regex = read_byte_level(node)
    return spec.ByteLevelProcessing(trim_offsets, add_prefix_space, use_regex)


def _special_tokens(node: Node) -> _Table:
    table = {}
    for name in node.members():
        entry = node.entry(name)
        entry.field("id").text()
        ids = tuple(item.id() for item in entry.field("ids").items())
        tokens = tuple(item.text() for item in entry.field("tokens").items())
        if len(ids) != len(tokens):
            raise entry.error(f"{len(ids)} ids do not match {len(tokens)} tokens")
        table[name] = ids, tokens
    return table


def _slot(node: Node, table: _Table) -> spec.TextSlot | spec.TokenSlot:
    keys = list(node.members())
    if keys not in (["Sequence"], ["SpecialToken"]):
        raise node.error('expected an object with one key, "Sequence" or "SpecialToken"')
    slot = node.field(keys[0])
    name, type_id = slot.field("id"), slot.field("type_id").id()
    if keys == ["Sequence"]:
        return spec.TextSlot(name.choice(_SEQUENCES, "sequence"), type_id)
    if name.text() not in table:
        raise name.error(f"{quote(name.text())} is not among the template's special_tokens")
    return spec.TokenSlot(name.text(), *table[name.text()], type_id)


def _slot_2(node: Node) -> spec.TextSlot | spec.TokenSlot:
    type_id = node.field("type_id", 0).id()
    if "seq" in node.members():
        return spec.TextSlot(node.field("seq").choice(_SEQUENCES, "sequence"), type_id)
    # The token strings are filled in once the vocabulary is known.
    return spec.TokenSlot("", tuple(item.id() for item in node.field("ids").items()), (), type_id)


def _layout_2(node: Node, texts: str) -> tuple[spec.TextSlot | spec.TokenSlot, ...]:
    slots = tuple(map(_slot_2, node.items()))
    if "".join("AB"[slot.sequence] for slot in slots if isinstance(slot, spec.TextSlot)) != texts:
        raise node.error(f"format 2.0 needs {' and then '.join(texts)} here, and only once")
    return slots


def _template(node: Node) -> spec.Template:
    layouts = node.field("single"), node.field("pair")
    if node.version == 2 and "special_tokens" not in node.members():
        single, pair = _layout_2(layouts[0], "A"), _layout_2(layouts[1], "AB")
    else:
        table = _special_tokens(node.field("special_tokens"))
        single, pair = (tuple(_slot(item, table) for item in layout.items()) for layout in layouts)
    if any(isinstance(slot, spec.TextSlot) and slot.sequence == 1 for slot in single):
        raise layouts[0].error("the template for one text uses the second text, B")
    return spec.Template(single, pair)


POST_PROCESSORS = Family[spec.PostProcessor](
    "post-processor",
    "processors",
    readers={
        "BertProcessing": _bert_or_roberta,
        "ByteLevel": _byte_level,
        "RobertaProcessing": _bert_or_roberta,
        "TemplateProcessing": _template,
    },
    shapes={
        "BertProcessing": {"cls", "sep"},
        "TemplateProcessing": {"single", "pair"},
    },
)
