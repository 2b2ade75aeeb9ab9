"""ESM, for proteins: each letter is a token, and any other run of characters is unknown."""

from collections.abc import Iterable

from tokweb.checkpoint.methods.python_tokenizer import PythonTokenizer


class EsmTokenizer(PythonTokenizer, stands_for="EsmTokenizer"):
    """Every token of the vocabulary is matched wherever it stands."""

    layouts = ("cls A eos", "cls A eos B:1 eos:1")

    def _matched_whole(self) -> Iterable[str]:
        return self._ids

    def _split(self, text: str) -> list[str]:
        return text.split()
