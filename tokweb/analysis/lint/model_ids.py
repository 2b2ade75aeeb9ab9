"""The tokenizer's ids, held against those that the model's configs expect."""

from collections.abc import Iterator

from tokweb.analysis.lint.model_files import ModelFiles, Stated
from tokweb.analysis.lint.witness import all_named, text_giving
from tokweb.formats.file_names import GENERATION_CONFIG, MODEL_CONFIG
from tokweb.results import Finding
from tokweb.results.words import counted, escaped, quoted
from tokweb.tokenizer import Tokenizer

_PLACEHOLDER_KEYS = ("image_token", "audio_token", "video_token")
# The config of an encoder calls the tokens around a text its bos and its eos.
_STAND_INS = {"bos": "cls", "eos": "sep"}
_CONSEQUENCES = {
    "eos": "A model that is trained to end a text with one does not stop on another.",
    "bos": "Generating with no prompt starts from another token than training did.",
    "pad": "The model takes another token for padding than the tokenizer pads with.",
}


def past_embedding(tok: Tokenizer, files: ModelFiles) -> Iterator[Finding]:
    """Ids for which the model has no row."""
    if (found := files.embedding_size()) is None:
        return
    key, size = found
    every = (*tok.pipeline.model.vocab.values(), *tok.pipeline.added.tokens)
    past = sorted({id for id in every if id >= size})
    # A model that sees pictures swaps their placeholder for features before it looks ids up.
    names = (tok.spec.provenance.config.get(name) for name in _PLACEHOLDER_KEYS)
    placeholders = {tok.token_to_id(name) for name in names if isinstance(name, str)}
    placeholders |= files.placeholder_ids()
    limit = f"{MODEL_CONFIG} sets {escaped(key)} to {size:,}"
    if ordinary := [id for id in past if id not in placeholders]:
        yield Finding(
            "id past embedding",
            "error",
            f"{limit}, so the model has no embedding for {counted(len(ordinary), 'token')}: "
            f"{all_named(tok, ordinary)}. It crashes on such an id{_as_in(tok, ordinary)}.",
            f"Call model.resize_token_embeddings({past[-1] + 1}) and save the model into this "
            "folder, or use the tokenizer that the model was trained with.",
        )
    elif pads := [each for each in files.stated("pad") if max(each.ids) >= size]:
        yield Finding(
            "id past embedding",
            "error",
            f"{limit}, so the model has no embedding for the pad_token_id of {pads[0].file}: "
            f"{all_named(tok, list(pads[0].ids))}. It crashes on loading, or on a padded batch.",
            f"Set pad_token_id to the id of the tokenizer's pad token, below {size:,}.",
        )
    elif past:
        yield Finding(
            "placeholder past embedding",
            "note",
            f"{limit}, which leaves out {all_named(tok, past)}. That is usual for what only holds "
            "the place of a picture or a sound.",
            "Keep it out of plain text.",
        )


def _as_in(tok: Tokenizer, ids: list[int]) -> str:
    shown = text_giving(tok, ids)
    return f": the text {quoted(shown[0])} gives {shown[1]}" if shown else ""


def disagreeing_roles(tok: Tokenizer, files: ModelFiles) -> Iterator[Finding]:
    """An eos, bos or pad id that is not the same in every file."""
    for role, consequence in _CONSEQUENCES.items():
        stated = files.stated(role)
        own = _own_id(tok, role, stated)
        every = stated if own is None else [*stated, Stated("the tokenizer", (own,))]
        # Generation may stop on several ids. It is enough that each file's is among them.
        if all(set(other.ids) & set(every[0].ids) for other in every[1:]):
            continue
        said = "; ".join(f"{file} has {all_named(tok, list(ids))}" for file, ids in every)
        where = " and ".join(each.file for each in stated)
        if own is None:
            advice = f"Give {role}_token_id the same value in {where}."
        elif role == "eos" and stated[0].file == GENERATION_CONFIG:
            advice = f"If the tokenizer is right, have eos_token_id include {own} in {where}."
        else:
            advice = f"If the tokenizer is right, set {role}_token_id to {own} in {where}."
        message = f"For the {role} token, {said}. {consequence}"
        yield Finding("role ids disagree", "warning", message, advice)


def _own_id(tok: Tokenizer, role: str, stated: list[Stated]) -> int | None:
    """The tokenizer's id for a role, as far as that is evidence against the files."""
    stand_in = tok.special.get(_STAND_INS.get(role, role))
    if role in _STAND_INS and stand_in and stated and stand_in.id in stated[0].ids:
        return None
    # With no tokenizer_config.json, a role is only a guess from a token's name.
    config = tok.spec.provenance.config
    is_known = role in tok.spec.roles or (config and f"{role}_token" not in config)
    return tok.special[role].id if is_known and role in tok.special else None


def unread_files(files: ModelFiles) -> Iterator[Finding]:
    """What could not be checked is not passed in silence."""
    for fact in files.damage:
        message = f"{escaped(fact)}. Its ids were not checked."
        yield Finding("config not checked", "warning", message, "Mend it, or download it again.")
