"""CodeGen, which Phi-2 uses too. It can cut a decoded completion short."""

import re
from collections.abc import Sequence
from typing import Any

from tokweb.checkpoint.auto_tokenizer import PreTrainedTokenizerFast
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.tokenizer import Tokenizer


class CodeGenTokenizer(PreTrainedTokenizerFast, stands_for="CodeGenTokenizer"):
    """`decode` takes `truncate_before_pattern`, a list of regular expressions."""

    def _set_up(
        self, class_name: str, backend: Tokenizer, config: Config, vocabulary: StoredVocabulary
    ) -> None:
        super()._set_up(class_name, backend, config, vocabulary)
        if config.flag("return_token_type_ids") and not config.is_given("model_input_names"):
            self.model_input_names.append("token_type_ids")

    def decode(
        self,
        token_ids: Any,
        skip_special_tokens: bool = False,
        clean_up_tokenization_spaces: bool | None = None,
        truncate_before_pattern: Sequence[str] | None = None,
        **others: Any,
    ) -> Any:
        """The text of an id or a row of ids, or a list of texts for several rows."""
        text = super().decode(
            token_ids, skip_special_tokens, clean_up_tokenization_spaces, **others
        )
        if not truncate_before_pattern:
            return text
        if isinstance(text, str):
            return self.truncate(text, truncate_before_pattern)
        return [self.truncate(row, truncate_before_pattern) for row in text]

    def truncate(self, completion: str, truncate_before_pattern: Sequence[str]) -> str:
        """Up to the first match of a pattern, or the second line that starts with print or def."""
        for opening in ("^print", "^def"):
            starts = [match.start() for match in re.finditer(opening, completion, re.MULTILINE)]
            completion = completion[: starts[1]] if starts[1:] else completion
        matches = (re.search(end, completion, re.MULTILINE) for end in truncate_before_pattern)
        return completion[: min((match.start() for match in matches if match), default=None)]
