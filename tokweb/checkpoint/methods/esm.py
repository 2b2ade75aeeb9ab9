"""ESM, for proteins: each letter is a token, and any other run of characters is unknown."""

from collections.abc import Iterable
from re import escape

from tokweb import spec
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.methods.python_tokenizer import PythonTokenizer
from tokweb.checkpoint.stages import PYTHON_SPACE
from tokweb.checkpoint.vocabulary import Vocabulary


def stages(vocabulary: Vocabulary, config: Config) -> spec.Spec:
    longest_first = sorted(filter(None, vocabulary.ids), key=len, reverse=True)
    return spec.Spec(
        spec.WordLevel(vocabulary.ids, config.content("unk_token")),
        pre_tokenizers=(
            spec.Split(spec.Pattern(f"{PYTHON_SPACE}+"), "Removed"),
            spec.Split(spec.Pattern("|".join(map(escape, longest_first)))),
        ),
    )


class EsmTokenizer(PythonTokenizer):
    """Every token of the vocabulary is matched wherever it stands."""

    layouts = ("cls A eos", "cls A eos B:1 eos:1")

    def _matched_whole(self) -> Iterable[str]:
        return self._ids

    def _split(self, text: str) -> list[str]:
        return text.split()
