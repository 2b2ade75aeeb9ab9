"""Ids and tokens of a spec, for the parts of a file that spell out the other one."""

from dataclasses import replace

from tokweb import spec
from tokweb.pipeline.added_tokens import AddedVocabulary
from tokweb.pipeline.models import build_model


def tokens_by_id(model: spec.Model) -> dict[int, str]:
    return dict(build_model(model).tokens_by_id)


def added_ids(tokenizer: spec.Spec) -> dict[str, int]:
    """The id that each added token gets when read from a file, which cannot pin one."""
    unpinned = (replace(token, id=None) for token in tokenizer.added_tokens)
    return dict(AddedVocabulary(unpinned, build_model(tokenizer.model), str).ids)
