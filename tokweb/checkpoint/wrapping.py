"""`PreTrainedTokenizerFast`: the interface of transformers around a tokenizer of one's own."""

import os
from dataclasses import replace
from typing import Any

from tokweb.checkpoint.assembly import Blueprint
from tokweb.checkpoint.auto_tokenizer import AutoTokenizer, build
from tokweb.checkpoint.base import named_templates
from tokweb.checkpoint.config import read_config
from tokweb.checkpoint.names import GENERIC
from tokweb.checkpoint.opening import FORCED_CLASS
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import SettingError
from tokweb.formats.configs import Configs
from tokweb.interface import arguments
from tokweb.tokenizer import Tokenizer


class PreTrainedTokenizerFast(AutoTokenizer):
    """Makes an `AutoTokenizer` of a copy of a `Tokenizer`, or of a tokenizer.json, as it is.

    ```python
    wrapped = PreTrainedTokenizerFast(tokenizer_object=tok, pad_token="[PAD]")
    wrapped.save_pretrained("my-tokenizer")
    ```

    Other keywords are settings of tokenizer_config.json.
    """

    def __new__(  # type: ignore[misc]
        cls,
        *,
        tokenizer_object: Tokenizer | None = None,
        tokenizer_file: str | os.PathLike[str] | None = None,
        **settings: Any,
    ) -> AutoTokenizer:
        if tokenizer_object is None:
            if tokenizer_file is None:
                raise SettingError("pass a tokenizer_object, or the path of a tokenizer_file")
            tokenizer_object = Tokenizer.from_file(tokenizer_file)
        arguments.tokenizer("tokenizer_object", tokenizer_object, Tokenizer)
        stored = tokenizer_object.spec
        # To transformers it is a tokenizer.json, wherever it came from.
        provenance = replace(stored.provenance, format="tokenizer.json 1.0", config_files={})
        vocabulary = StoredVocabulary(replace(stored, provenance=provenance))
        config = read_config(Configs({}), settings, None)
        templates = stored.chat_templates
        if "chat_template" in settings:
            templates = named_templates(settings["chat_template"])
        return build(Blueprint(GENERIC, vocabulary, config, templates, tokenizer_object))

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: str | os.PathLike[str], **overrides: Any
    ) -> AutoTokenizer:
        """Like `AutoTokenizer.from_pretrained`, but whatever class the checkpoint names."""
        forced = {**overrides, FORCED_CLASS: GENERIC}
        return AutoTokenizer.from_pretrained(pretrained_model_name_or_path, **forced)
