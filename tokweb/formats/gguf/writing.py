"""From a spec to a GGUF file that holds only a tokenizer."""

import warnings
from array import array
from collections import Counter
from collections.abc import Mapping

from tokweb import spec
from tokweb.errors import SaveError
from tokweb.formats import chat_templates
from tokweb.formats.gguf import container, conventions, fitting
from tokweb.formats.gguf.fitting import Fit
from tokweb.formats.gguf.settings import PREFIX, ROLE_KEYS, TEMPLATE_KEY
from tokweb.formats.gguf.vocabulary import GgufVocabulary, filler
from tokweb.formats.node import quote
from tokweb.formats.piece_types import PieceType
from tokweb.pipeline.sentencepiece import MARKER
from tokweb.spec.components import unknown_token

_MOST_REASONS = 8
# A filler's length field, name, score and type.
_BYTES_PER_FILLER = 8 + len(filler(10**6)) + 4 + 4


def write(source: spec.Spec, *, lossy: bool = False) -> bytes:
    """Without `lossy`, what GGUF cannot say is refused, and what it says loosely is warned of."""
    vocabulary = GgufVocabulary.of(source)
    size = max(vocabulary.types, default=-1) + 1
    if not size or size * _BYTES_PER_FILLER > container.METADATA_LIMIT:
        raise SaveError(
            f"GGUF lists every id up to the highest, and {size:,} ids is "
            + ("past the limit of 256 MB" if size else "too few")
        )
    fit = fitting.fit(source, vocabulary)
    _fit_added_tokens(vocabulary, fit)
    ids = _special_ids(source, vocabulary, fit)
    tokens = _token_list(vocabulary, size, fit)
    if source.padding or source.truncation:
        fit.caveats.append("padding and truncation are not stored")
    if fit.refusals and not lossy:
        raise SaveError(
            f"GGUF cannot express this tokenizer: {'; '.join(fit.refusals[:_MOST_REASONS])}",
            remedy="lossy",
        )

    types = array("i", (vocabulary.types.get(id, PieceType.UNUSED) for id in range(size)))
    settings = {"model": fit.kind, "pre": "default", "tokens": tokens, "token_type": types}
    if fit.scores is not None:
        listed = (vocabulary.tokens.get(id, "") for id in range(size))
        settings["scores"] = array("f", (fit.scores.get(token, 0.0) for token in listed))
    metadata: dict[str, object] = {"general.architecture": fit.kind}
    metadata |= {PREFIX + key: value for key, value in (settings | fit.settings).items()}
    metadata |= {PREFIX + ROLE_KEYS[role]: id for role, id in ids.items()}
    metadata |= _template_keys(source.chat_templates)
    data = container.pack(metadata)
    if len(data) > container.METADATA_LIMIT:
        raise SaveError(f"the GGUF metadata takes {len(data):,} bytes, past the limit of 256 MB")
    if fit.caveats and not lossy:
        warnings.warn(
            f"the GGUF file can give other ids on some text: {'; '.join(fit.caveats)}",
            stacklevel=3,
        )
    return data


def _template_keys(templates: Mapping[str, str]) -> dict[str, object]:
    keys: dict[str, object] = {}
    for name, template in templates.items():
        if len(template.encode()) > chat_templates.SIZE_LIMIT:
            raise SaveError(
                f"the chat template {quote(name)} is larger than the limit of 1 MB: "
                "shorten or remove it"
            )
        keys[TEMPLATE_KEY if name == chat_templates.DEFAULT else f"{TEMPLATE_KEY}.{name}"] = (
            template
        )
    if names := [name for name in templates if name != chat_templates.DEFAULT]:
        keys["tokenizer.chat_templates"] = names
    return keys


def _fit_added_tokens(vocabulary: GgufVocabulary, fit: Fit) -> None:
    added = vocabulary.added.values()
    for flag in ("lstrip", "rstrip", "single_word"):
        if flagged := next((token for token in added if getattr(token, flag)), None):
            fit.refusals.append(f"it has no {flag}, which {quote(flagged.content)} uses")
    normalized = [token.content for token in added if token.normalized and token.matches_text]
    if normalized and fit.rewrites_text:
        fit.refusals.append(
            f"it matches added tokens before normalizing, but {quote(normalized[0])} is "
            "matched after"
        )
    if fit.kind == "llama" and (spaced := [t for t in normalized if MARKER in t or " " in t]):
        # llama.cpp looks for them in the raw text, where the markers are still spaces.
        fit.spellings |= {token: token.replace(MARKER, " ") for token in spaced}
        fit.caveats.append(f"{quote(spaced[0])} matches spaces, but no longer a typed {MARKER}")
    named = {t for t in conventions.NAMED_TOKENS & vocabulary.ids.keys() if t not in fit.spellings}
    for token, kind in sorted(conventions.forced_types(named).items()):
        id = vocabulary.ids[token]
        if kind == PieceType.NORMAL and id in vocabulary.added:
            fit.caveats.append(f"llama.cpp does not match {quote(token)} whole in this vocabulary")
        elif kind != PieceType.NORMAL and vocabulary.types[id] == PieceType.NORMAL:
            fit.caveats.append(f"llama.cpp always matches {quote(token)} whole")


def _special_ids(source: spec.Spec, vocabulary: GgufVocabulary, fit: Fit) -> dict[str, int]:
    roles = dict(source.roles)
    if (unknown := unknown_token(source.model)) is not None:
        roles["unk"] = unknown
    ids = {role: vocabulary.ids[token] for role, token in roles.items() if token in vocabulary.ids}
    if "pad" not in ids and source.padding and source.padding.pad_id in vocabulary.tokens:
        ids["pad"] = source.padding.pad_id
    before, after = _ids_around_text(source, fit)
    if len(before) > 1 or len(after) > 1:
        fit.refusals.append("it adds at most one token before the text and one after")
    if stray := set(before + after) - vocabulary.types.keys():
        raise SaveError(f"the post-processor adds the id {min(stray)}, which is no token")
    if before:
        ids["bos"] = before[0]
    if after:
        ids["sep" if fit.kind == "bert" else "eos"] = after[-1]
    if fit.kind != "bert":
        fit.settings |= {"add_bos_token": bool(before), "add_eos_token": bool(after)}
        return ids
    if not (before and after):
        fit.refusals.append("a bert tokenizer always adds a token before the text and one after")
    if not before and "cls" in ids:
        ids["bos"] = ids["cls"]
    if not ids.keys() >= {"bos", "sep", "unk"}:
        raise SaveError(
            "GGUF's WordPiece needs a cls, a sep and an unknown token in the vocabulary: "
            "save as tokenizer.json"
        )
    return ids


def _ids_around_text(source: spec.Spec, fit: Fit) -> tuple[list[int], list[int]]:
    before: list[int] = []
    after: list[int] = []
    for processor in source.post_processors or ():
        if isinstance(processor, spec.BertProcessing | spec.RobertaProcessing):
            before, after = [processor.cls[1], *before], [*after, processor.sep[1]]
        elif isinstance(processor, spec.Template):
            sides: list[list[int]] = [[]]
            for slot in processor.single:
                if isinstance(slot, spec.TextSlot):
                    sides.append([])
                else:
                    sides[-1] += slot.ids
            if len(sides) != 2:
                fit.refusals.append("it has no template that repeats or leaves out the text")
            before, after = sides[0] + before, after + sides[-1]
    return before, after


def _token_list(vocabulary: GgufVocabulary, size: int, fit: Fit) -> list[str]:
    """Every id's token, all different: llama.cpp stops at a repeat, and at a NUL."""
    if len(vocabulary.tokens) < len(vocabulary.ids):
        ((id, _),) = Counter(vocabulary.ids.values()).most_common(1)
        fit.refusals.append(f"it has one token for each id, but several have the id {id}")
    spelled = {id: fit.spellings.get(token, token) for id, token in vocabulary.tokens.items()}
    taken = {token: id for id, token in spelled.items()}
    tokens = []
    for id in range(size):
        token = spelled.get(id)
        if token is not None and (taken[token] != id or "\0" in token):
            problem = "holds a NUL" if "\0" in token else "would be the spelling of two tokens"
            if not any(refusal.endswith(problem) for refusal in fit.refusals):
                fit.refusals.append(f"{quote(token)} {problem}")
            token = None
        if token is None:
            token = filler(id)
            while token in taken:
                token += "_"
        tokens.append(token)
    return tokens
