"""What in a tokenizer's files will surprise the person who uses them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tokweb import spec
from tokweb.analysis.lint import added_tokens, model_ids, vocabulary
from tokweb.analysis.lint.config import config_disagrees, foreign_config
from tokweb.analysis.lint.model_files import ModelFiles
from tokweb.analysis.lint.transformers import comparison, needs_the_folder, view_of_transformers
from tokweb.analysis.twins import own_encoding
from tokweb.checkpoint import AutoTokenizer
from tokweb.errors import EncodeError
from tokweb.pipeline.byte_alphabet import ALPHABET
from tokweb.pipeline.models.base import BYTE_TOKENS
from tokweb.results import Finding, Result
from tokweb.results.words import counted, examples, quoted
from tokweb.spec.components import is_byte_level, name_of, unknown_id
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend, bare
from tokweb.unicode.regex import dialect_differences

# The other thirteen byte values never occur in UTF-8.
_UTF8_BYTES = (*range(0xC0), *range(0xC2, 0xF5))


@dataclass(frozen=True, repr=False)
class Findings(Result):
    """The result of `lint`. It iterates over its findings, and is false when there are none."""

    findings: tuple[Finding, ...]
    """The errors, and then the warnings."""
    notes: tuple[Finding, ...] = ()
    """What is no fault, such as a check that could not be made."""

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def __getitem__(self, index: int) -> Finding:
        return self.findings[index]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        return {
            "findings": [finding.to_dict() for finding in self],
            "notes": [note.to_dict() for note in self.notes],
        }

    def __repr__(self) -> str:
        lines = (f"{each.severity}: {each}" for each in (*self, *self.notes))
        return "\n  ".join([f"Lint: {counted(len(self), 'finding')}", *lines])


def lint(tok: AnyTokenizer) -> Findings:
    """Check the tokenizer as it is set up now, with the config files that were loaded with it.

    ```python
    for finding in lint(load("t5-small")):
        print(finding.name, finding.message)
    ```
    """
    found = sorted(_every_finding(tok), key=lambda finding: finding.severity != "error")
    return Findings(
        tuple(finding for finding in found if finding.severity != "note"),
        tuple(finding for finding in found if finding.severity == "note"),
    )


def _every_finding(given: AnyTokenizer) -> Iterator[Finding]:
    # This brings in every check of a chat, and the page imports this package for each round trip.
    from tokweb.analysis.lint.stop_token import stop_tokens

    tok = backend(given)
    files = ModelFiles(tok.spec.provenance)
    theirs = view_of_transformers(tok)
    # transformers adds the tokens that only a config lists, and the model gets their ids too.
    if isinstance(theirs, AutoTokenizer) and _has_more_added_tokens(backend(theirs), tok):
        given = theirs
    shipped = backend(given)
    yield from model_ids.past_embedding(shipped, files)
    yield from stop_tokens(given, files)
    yield from comparison(tok, theirs)
    yield from model_ids.unread_files(files)
    if not needs_the_folder(theirs):
        yield from model_ids.disagreeing_roles(shipped, files)
    yield from added_tokens.garbled(shipped)
    yield from added_tokens.splitting_words(shipped)
    yield from added_tokens.special_words(shipped)
    yield from vocabulary.unreachable(tok)
    yield from vocabulary.phrases(tok)
    for name, check in CHECKS.items():
        for message in check(tok):
            yield Finding(name, "warning", message, _ADVICE.get(name, ""))


def _has_more_added_tokens(tok: Tokenizer, other: Tokenizer) -> bool:
    return not tok.pipeline.added.ids.keys() <= other.pipeline.added.ids.keys()


def _stored_padding(tok: Tokenizer) -> Iterator[str]:
    if padding := tok.spec.padding:
        target = "the longest of its batch" if padding.length is None else f"{padding.length:,}"
        yield (
            f"The tokenizers library pads every text to {target}, unless no_padding() is called. "
            "transformers pads only when a call asks for it."
        )


def _stored_truncation(tok: Tokenizer) -> Iterator[str]:
    if truncation := tok.spec.truncation:
        yield (
            f"The tokenizers library cuts every text to {counted(truncation.max_length, 'token')} "
            "without a warning, unless no_truncation() is called. "
            "transformers cuts only when a call asks for it."
        )


def _pad_is_eos(tok: Tokenizer) -> Iterator[str]:
    roles, padding = tok.special, tok.spec.padding
    pads = [roles["pad"].id] if "pad" in roles else []
    if "eos" in roles and roles["eos"].id in ([*pads, padding.pad_id] if padding else pads):
        yield (
            f"{quoted(roles['eos'].content)} both pads and ends a text. Training that masks out "
            "the pad id never teaches the model to stop."
        )


def _added_token_ids(tok: Tokenizer) -> Iterator[str]:
    moved = [
        f"{quoted(content)} is written as {written} but gets {actual}"
        for content, written in tok.spec.provenance.written_ids.items()
        if (actual := tok.token_to_id(content)) not in (written, None)
    ]
    if moved:
        yield f"{examples(moved)}. A runtime that trusts the written ids will disagree."


def _fixed_token_ids(tok: Tokenizer) -> Iterator[str]:
    uses: list[tuple[str, str, int]] = []
    if padding := tok.spec.padding:
        uses.append(("Padding", padding.pad_token, padding.pad_id))
    for processor in tok.spec.post_processors or ():
        if isinstance(processor, spec.BertProcessing | spec.RobertaProcessing):
            uses += [("The template", *token) for token in (processor.cls, processor.sep)]
        elif isinstance(processor, spec.Template):
            for slot in processor.single + processor.pair:
                if isinstance(slot, spec.TokenSlot):
                    uses += [("The template", *t) for t in zip(slot.tokens, slot.ids, strict=False)]
    for user, token, id in dict.fromkeys(uses):
        if tok.token_to_id(token) != id:
            actual = tok.pipeline.id_to_token(id)
            meaning = "no token" if actual is None else quoted(actual)
            yield f"{user} names {quoted(token)} but puts in id {id}, which is {meaning}."


def _missing_roles(tok: Tokenizer) -> Iterator[str]:
    named = dict(tok.spec.roles)
    model = tok.spec.model
    if not isinstance(model, spec.Unigram) and model.unk_token and unknown_id(model) is None:
        named.pop("unk", None)
        yield (
            f"The model's unknown token, {quoted(model.unk_token)}, is not in its vocabulary, so "
            "text that needs it cannot be encoded."
        )
    for role, content in named.items():
        if tok.token_to_id(content) is None:
            yield f"The {role} token is named as {quoted(content)}, which is not in the vocabulary."


def _typed_roles(tok: Tokenizer) -> Iterator[str]:
    guarded = bare(tok)
    guarded.encode_special_tokens = True
    forged = {}
    for role, token in tok.special.items():
        # Any text can produce the unknown token: that is its job.
        if token.id != unknown_id(tok.spec.model):
            with suppress(EncodeError):
                typed = (token.content, f"a{token.content}", f"a {token.content} a")
                if any(token.id in own_encoding(guarded, text).ids for text in typed):
                    forged[token.id] = f"{quoted(token.content)} ({role})"
    if forged:
        yield (
            f"Typing {', '.join(forged.values())} gives the token itself, even with "
            "encode_special_tokens on."
        )


def _missing_bytes(tok: Tokenizer) -> Iterator[str]:
    model, vocab = tok.spec.model, tok.pipeline.model.vocab
    if is_byte_level(tok.spec):
        missing = [byte for byte in _UTF8_BYTES if ALPHABET[byte] not in vocab]
    elif getattr(model, "byte_fallback", False):
        absent = (byte for byte in _UTF8_BYTES if BYTE_TOKENS[byte] not in vocab)
        missing = [byte for byte in absent if byte > 0x7F or chr(byte) not in vocab]
    else:
        return
    if missing:
        fate = "is dropped without a trace" if unknown_id(model) is None else "becomes unknown"
        listed = examples([f"0x{byte:02X}" for byte in missing])
        yield f"No token spells {counted(len(missing), 'byte')} ({listed}). Such a byte {fate}."


def _regex_dialects(tok: Tokenizer) -> Iterator[str]:
    description = tok.spec
    for stage in (
        *description.normalizers,
        *description.pre_tokenizers,
        *(description.decoders or ()),
    ):
        if isinstance(stage, spec.Split | spec.Replace) and (
            notes := dialect_differences(stage.pattern.source, stage.pattern.dialect)
        ):
            yield f"In the {name_of(stage)} pattern: {' '.join(notes)}"


def _dropout(tok: Tokenizer) -> Iterator[str]:
    if isinstance(model := tok.spec.model, spec.Bpe) and model.dropout:
        yield f"Encoding skips merges at random (dropout {model.dropout}), so a text's ids vary."


CHECKS = {
    "foreign config": foreign_config,
    "config disagrees": config_disagrees,
    "stored truncation": _stored_truncation,
    "stored padding": _stored_padding,
    "added token id": _added_token_ids,
    "template or pad id": _fixed_token_ids,
    "role token missing": _missing_roles,
    "pad is eos": _pad_is_eos,
    "role token typeable": _typed_roles,
    "missing bytes": _missing_bytes,
    "regex dialect": _regex_dialects,
    "dropout": _dropout,
}
_ADVICE = {
    "foreign config": "Use the tokenizer_config.json that came with this vocabulary.",
    "pad is eos": "Go by the attention mask.",
    "role token typeable": "Remove such strings from text that you do not trust.",
}
