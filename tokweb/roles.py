"""Which token plays which role: what the files name, then what the tokenizer itself shows."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tokweb import spec
from tokweb.errors import MissingRoleError
from tokweb.pipeline.added_tokens import AddedVocabulary

_USUAL_NAMES = {
    "bos": ("<s>", "<bos>", "[BOS]", "<|begin_of_text|>", "<|startoftext|>"),
    "eos": ("</s>", "<eos>", "[EOS]", "<|end_of_text|>", "<|endoftext|>"),
    "unk": ("[UNK]", "<unk>"),
    "pad": ("[PAD]", "<pad>", "<|pad|>", "<|padding|>"),
    "cls": ("[CLS]", "<cls>"),
    "sep": ("[SEP]", "<sep>"),
    "mask": ("[MASK]", "<mask>"),
}


class RoleToken(NamedTuple):
    id: int
    content: str


class Roles(Mapping[str, RoleToken]):
    """The roles that have a token in the vocabulary. Asking for another says why it has none."""

    def __init__(self, description: spec.Spec, added: AddedVocabulary) -> None:
        self._named = {**_shown(description, added), **description.roles}
        ids = {role: added.id_of(self._named[role]) for role in spec.ROLES if role in self._named}
        self._tokens = {
            role: RoleToken(id, self._named[role]) for role, id in ids.items() if id is not None
        }

    def __getitem__(self, role: str) -> RoleToken:
        if role in self._tokens:
            return self._tokens[role]
        if role not in spec.ROLES:
            raise MissingRoleError(f"{role!r} is not a role: the roles are {', '.join(spec.ROLES)}")
        if role in self._named:
            raise MissingRoleError(
                f"the {role} token is named as {self._named[role]!r}, which is not in the "
                "vocabulary"
            )
        raise MissingRoleError(
            f"this tokenizer has no {role} token (its roles: {', '.join(self) or 'none'}); "
            "a tokenizer_config.json loaded with it can name one"
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._tokens)

    def __len__(self) -> int:
        return len(self._tokens)

    def __repr__(self) -> str:
        return repr(self._tokens)


def _shown(description: spec.Spec, added: AddedVocabulary) -> dict[str, str]:
    """What a token is used for outranks what it is called."""
    shown = {
        role: name
        for role, names in _USUAL_NAMES.items()
        for name in reversed(names)
        # Gemma's mask is not marked special, while its `<s>` is an HTML tag.
        if name in (added.ids if role == "mask" else added.special)
    }
    used = dict(_template_roles(description))
    if padding := description.padding:
        used["pad"] = (padding.pad_token, padding.pad_id)
    shown |= {role: name for role, (name, id) in used.items() if added.id_of(name) == id}
    model = description.model
    if isinstance(model, spec.Unigram):
        if model.unk_id is not None:
            shown["unk"] = model.pieces[model.unk_id]
    elif model.unk_token is not None:
        shown["unk"] = model.unk_token
    return shown


def _template_roles(description: spec.Spec) -> Iterator[tuple[str, tuple[str, int]]]:
    for processor in description.post_processors or ():
        if isinstance(processor, spec.BertProcessing | spec.RobertaProcessing):
            yield from (("cls", processor.cls), ("sep", processor.sep))
        elif isinstance(processor, spec.Template):
            for at, role, other in ((0, "bos", "cls"), (-1, "eos", "sep")):
                slot = processor.single[at] if processor.single else None
                if isinstance(slot, spec.TokenSlot) and slot.ids and slot.tokens:
                    name = slot.tokens[at]
                    known = [r for r, names in _USUAL_NAMES.items() if name in names]
                    if not known or known[0] in (role, other):
                        yield known[0] if known else role, (name, slot.ids[at])
