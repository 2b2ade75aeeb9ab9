"""Settings in tokenizer_config.json that the pipeline does not follow."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from tokweb import spec
from tokweb.analysis.model_input import model_input
from tokweb.analysis.template import template_of
from tokweb.errors import EncodeError
from tokweb.formats.foreign_config import why_foreign
from tokweb.tokenizer import Tokenizer


def foreign_config(tok: Tokenizer) -> Iterator[str]:
    """A message if the config as a whole seems to be another tokenizer's."""
    if reason := why_foreign(tok.spec):
        yield f"The config seems to be another tokenizer's: {reason}."


def config_disagrees(tok: Tokenizer) -> Iterator[str]:
    """A message for each setting that says one thing while the pipeline does another."""
    config = tok.spec.provenance.config
    for key, (action, probe) in _SWITCHES.items():
        wanted = config.get(key)
        with suppress(EncodeError):
            if isinstance(wanted, bool) and probe(tok) is (not wanted):
                does = f"does not {action}" if wanted else f"does {action}"
                yield (
                    f"The config sets {key} to {str(wanted).lower()}, but the pipeline {does}. "
                    + _consequence(tok, key)
                )
    for key, stored in (
        ("padding_side", tok.spec.padding),
        ("truncation_side", tok.spec.truncation),
    ):
        if stored and config.get(key) in {"left", "right"} - {stored.direction}:
            yield f"The config sets {key} to {config[key]}, but it is {stored.direction} here."
    limit, truncation = config.get("model_max_length"), tok.spec.truncation
    # Where a model has no limit, transformers writes 1e30.
    if truncation and isinstance(limit, int) and truncation.max_length != limit < spec.ID_LIMIT:
        yield (
            f"The config sets model_max_length to {limit:,}, but the pipeline cuts at "
            f"{truncation.max_length:,}."
        )


def _consequence(tok: Tokenizer, key: str) -> str:
    from_json = tok.spec.provenance.format.startswith("tokenizer.json")
    if from_json and key in ("add_bos_token", "add_eos_token"):
        return (
            "transformers 5 ignores this setting beside a tokenizer.json. Only a runtime that "
            "still follows it gives other ids."
        )
    return "A runtime that follows the config gives other ids."


def _treats_alike(tok: Tokenizer, one: str, other: str) -> bool:
    return tok.pipeline.normalizer.normalize(one) == tok.pipeline.normalizer.normalize(other)


def _adds_prefix_space(tok: Tokenizer) -> bool | None:
    """None for a pipeline that drops spaces, to which the setting means nothing."""

    def spelled(text: str) -> str:
        return "".join(word for word in model_input(tok, text) if isinstance(word, str))

    return None if spelled("a word") == "aword" else spelled("word") != "word"


def _adds(role: str, end: int) -> Callable[[Tokenizer], bool | None]:
    def probe(tok: Tokenizer) -> bool | None:
        if role not in tok.special:
            return None
        template = template_of(tok)
        return tok.special[role].id in (template.after if end else template.before)

    return probe


_SWITCHES: dict[str, tuple[str, Callable[[Tokenizer], bool | None]]] = {
    "do_lower_case": ("lowercase", lambda tok: _treats_alike(tok, "Cat", "cat")),
    "strip_accents": ("strip accents", lambda tok: _treats_alike(tok, "café", "cafe")),
    "add_prefix_space": ("put a space before the text", _adds_prefix_space),
    "add_bos_token": ("add the bos token", _adds("bos", 0)),
    "add_eos_token": ("add the eos token", _adds("eos", 1)),
}
