"""The changes that classes make to the special tokens that a config gives them."""

from collections.abc import Iterable

from tokweb.added_token import AddedToken
from tokweb.checkpoint import language_codes
from tokweb.checkpoint.config import ADDITIONAL, EXTRA, Config, GivenToken
from tokweb.checkpoint.marked_stages import pegasus_reserved, t5_sentinels


def _with_extra(config: Config, tokens: Iterable[GivenToken]) -> Config:
    """As in transformers, a list in tokenizer_config.json still outranks these."""
    return config.with_values(**{ADDITIONAL: list(tokens)})


def _unless_listed(config: Config, tokens: Iterable[GivenToken]) -> Config:
    return config if config.node(ADDITIONAL) else _with_extra(config, tokens)


def mask_takes_space(config: Config, **flags: bool) -> Config:
    mask = config.token("mask_token")
    if not isinstance(mask, str):
        return config
    return config.with_values(mask_token=AddedToken(mask, lstrip=True, **flags))


def with_sentinels(config: Config) -> Config:
    tokens = config.tokens(ADDITIONAL)
    if any("<extra_id_" in str(token) for token in tokens):
        return config
    return _with_extra(config, [*tokens, *t5_sentinels(config)])


def with_infilling_tokens(config: Config) -> Config:
    """The tokens that mark the parts of a text count among the extra special ones."""
    parts = ("prefix", "middle", "suffix", "eot", "fill")
    named = [config.token(f"{part}_token") for part in parts]
    return _with_extra(config, [*config.tokens(ADDITIONAL), *filter(None, named)])


def byt5(config: Config) -> Config:
    # The sentinels are saved as a list, so the count is not kept.
    return _unless_listed(config, t5_sentinels(config)).with_values(extra_ids=0)


def camembert(config: Config) -> Config:
    unused = ("<s>NOTUSED", "</s>NOTUSED", "<unk>NOTUSED")
    return _unless_listed(mask_takes_space(config), unused)


def esmc(config: Config) -> Config:
    return (
        config
        if config.node("bos_token")
        else config.with_values(bos_token=config.token("cls_token"))
    )


def mbart(config: Config) -> Config:
    others = [token for token in config.tokens(ADDITIONAL) if token not in language_codes.MBART]
    return _with_extra(mask_takes_space(config), [*language_codes.MBART, *others])


def mbart50(config: Config) -> Config:
    tokens = [*config.tokens(ADDITIONAL), *language_codes.MBART_50]
    return _with_extra(mask_takes_space(config), tokens)


def nllb(config: Config) -> Config:
    config = _unless_listed(mask_takes_space(config, normalized=True), language_codes.NLLB)
    return (
        config if config.node(EXTRA) else config.with_values(**{EXTRA: config.tokens(ADDITIONAL)})
    )


def pegasus(config: Config) -> Config:
    mask = config.token("mask_token_sent")
    first = [] if mask is None or mask in config.tokens(ADDITIONAL) else [mask]
    return _with_extra(config, [*first, *pegasus_reserved(config)])


def xglm(config: Config) -> Config:
    tokens = config.tokens(ADDITIONAL)
    made_up = (f"<madeupword{number}>" for number in range(7))
    return _with_extra(config, [*tokens, *(word for word in made_up if word not in tokens)])


def xlnet(config: Config) -> Config:
    return _unless_listed(mask_takes_space(config), ("<eop>", "<eod>"))
