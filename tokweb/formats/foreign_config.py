"""Whether the configs beside a vocabulary were written for another tokenizer."""

import re

from tokweb import spec
from tokweb.results.words import examples, quoted
from tokweb.spec.components import is_byte_level

_WORDPIECE_CLASS = r"(Distil|Mobile|Squeeze|Conv)?BertTokenizer(Fast)?|ElectraTokenizer(Fast)?"
_BERT_LENGTH = 512


def why_foreign(description: spec.Spec) -> str | None:
    """A clause that says what does not fit, if the config as a whole does not.

    One missing token is no such sign: people name a new pad token for transformers to add.
    """
    config, model = description.provenance.config, description.model
    named = dict.fromkeys(description.roles.values())
    added = {token.content for token in description.added_tokens}
    own = model.pieces if isinstance(model, spec.Unigram) else model.vocab
    missing = [token for token in named if token not in added and token not in own]
    if len(missing) > max(2, len(named) / 2):
        return f"it names {examples(missing, quoted)}, which this vocabulary lacks"
    if not is_byte_level(description):
        return None
    class_name = config.get("tokenizer_class")
    if re.fullmatch(_WORDPIECE_CLASS, str(class_name)):
        return f"it names {class_name}, a class for WordPiece, and this is byte-level BPE"
    # BERT's published config holds these two settings and nothing else.
    is_berts = config == {"do_lower_case": True, "model_max_length": _BERT_LENGTH}
    if is_berts and not description.normalizers:
        return "it has just the settings of uncased BERT, and this is byte-level BPE"
    return None
