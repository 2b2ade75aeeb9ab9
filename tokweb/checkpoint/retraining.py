"""`train_new_from_iterator`: a checkpoint's pipeline and settings, with a new vocabulary."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from tokweb import added_token, spec, trainers
from tokweb.added_token import AddedToken
from tokweb.checkpoint.base import PreTrainedTokenizerBase
from tokweb.checkpoint.config import GivenToken
from tokweb.errors import SettingError
from tokweb.pipeline.byte_alphabet import ALPHABET

Checkpoint = TypeVar("Checkpoint", bound=PreTrainedTokenizerBase)


def train_new(
    tok: Checkpoint,
    texts: Iterable[Any],
    length: int | None,
    new_special_tokens: Sequence[GivenToken],
    renamed: Mapping[str, str],
    options: Mapping[str, Any],
) -> Checkpoint:
    """`renamed` gives special tokens new contents, and `options` are the trainer's."""
    if not tok.is_fast:
        raise SettingError(
            f"{tok.class_name} cannot be trained, since transformers runs it in Python: build a "
            "Tokenizer and call its train_from_iterator"
        )
    if isinstance(new_special_tokens, GivenToken):
        raise TypeError(f"new_special_tokens is a list: pass [{str(new_special_tokens)!r}]")
    old = tok.backend_tokenizer.spec
    model = old.model
    if isinstance(model, spec.Bpe | spec.WordPiece | spec.WordLevel) and model.unk_token:
        model = replace(model, unk_token=renamed.get(model.unk_token, model.unk_token))
    added = [replace(t, content=renamed.get(t.content, t.content)) for t in old.added_tokens]
    added = list({token.content: token for token in added}.values())
    # transformers gives the first ids to the special tokens, and with Unigram to every added one.
    kept = [added_token.from_spec(t) for t in added if t.special or isinstance(model, spec.Unigram)]
    trainer = trainers.trainer_for(
        model, special_tokens=[*kept, *new_special_tokens], **_options(old, renamed, options)
    )

    backend = tok.backend_tokenizer.with_spec(model=model, added_tokens=(), post_processors=None)
    backend.train_from_iterator(texts, trainer, length)

    def marker(token: str) -> tuple[str, int]:
        token = renamed.get(token, token)
        if (id := backend.token_to_id(token)) is None:
            raise SettingError(
                f"the template adds {token!r}, which the new vocabulary lacks: "
                "name it in new_special_tokens"
            )
        return token, id

    new = copy(tok)
    new._backend = backend
    if old.post_processors is not None:
        new._change_spec(post_processors=tuple(_renumbered(p, marker) for p in old.post_processors))
    new._named = {key: t and _with_new_content(t, renamed) for key, t in tok._named.items()}
    new._extra = [*tok._extra, *new_special_tokens]
    new._share_roles()
    # As in transformers, all other added tokens come last, even the old names of renamed ones.
    added_now = new.get_added_vocab()
    backend.add_tokens(t for t in tok.added_tokens_decoder.values() if t.content not in added_now)
    added_now = new.get_added_vocab()
    backend.add_special_tokens(t for t in new.all_special_tokens if t not in added_now)
    return new


def _options(
    old: spec.Spec, renamed: Mapping[str, str], given: Mapping[str, Any]
) -> dict[str, Any]:
    """The caller's options for the trainer, and what the old tokenizer implies."""
    options, model = dict(given), old.model
    if isinstance(model, spec.Bpe):
        options.setdefault("continuing_subword_prefix", model.continuing_subword_prefix)
        options.setdefault("end_of_word_suffix", model.end_of_word_suffix)
    if isinstance(model, spec.Unigram) and model.unk_id is not None:
        unknown = model.pieces[model.unk_id]
        options["unk_token"] = renamed.get(unknown, unknown)
    if any(isinstance(stage, spec.ByteLevel) for stage in old.pre_tokenizers):
        options["initial_alphabet"] = ALPHABET
    return options


def _renumbered(
    stage: spec.PostProcessor, marker: Callable[[str], tuple[str, int]]
) -> spec.PostProcessor:
    """The post-processor, with the contents and ids that `marker` gives its tokens."""

    def slot(old: spec.TextSlot | spec.TokenSlot) -> spec.TextSlot | spec.TokenSlot:
        if isinstance(old, spec.TextSlot):
            return old
        markers = list(map(marker, old.tokens))
        tokens, ids = tuple(token for token, _ in markers), tuple(id for _, id in markers)
        name = tokens[0] if old.tokens == (old.name,) else old.name
        return replace(old, name=name, tokens=tokens, ids=ids)

    if isinstance(stage, spec.Template):
        return spec.Template(tuple(map(slot, stage.single)), tuple(map(slot, stage.pair)))
    if isinstance(stage, spec.BertProcessing | spec.RobertaProcessing):
        return replace(stage, cls=marker(stage.cls[0]), sep=marker(stage.sep[0]))
    return stage


def _with_new_content(token: GivenToken, renamed: Mapping[str, str]) -> GivenToken:
    content = renamed.get(str(token), str(token))
    if not isinstance(token, AddedToken):
        return content
    return added_token.from_spec(replace(added_token.to_spec(token), content=content))
