"""Stands in for `build_normalizer`, where a normalizer has a quicker form."""

import unicodedata
from functools import cache, partial

from tokweb import spec
from tokweb.fast.sentencepiece import fast_rules
from tokweb.pipeline import sentencepiece
from tokweb.pipeline.alignment import Origins
from tokweb.pipeline.normalizers import Functions, Normalizer, build_normalizer
from tokweb.unicode.alignment import replacement_script, walk
from tokweb.unicode.translation import LazyTable, translate

# A surrogate, which valid text cannot hold.
_MAY_REORDER = "\ud800"


class OnePass:
    """BERT's four steps as one table, which holds what they make of each character alone.

    Neighbours matter in one way only: NFD puts combining marks in order. That shows only in marks
    which are not stripped afterwards, so a text that has one takes the plain steps.
    """

    def __init__(self, options: spec.BertNormalizer) -> None:
        self._plain = plain = build_normalizer(options)

        def rewrite(code: int) -> str:
            result = plain.normalize(chr(code))
            keeps_mark = not result.isascii() and any(map(unicodedata.combining, result))
            return _MAY_REORDER if keeps_mark and options.strips_accents else result

        def script(code: int) -> str:
            result = table[code]
            return result if result == _MAY_REORDER else replacement_script(1, len(result))

        self._table = table = LazyTable(rewrite)
        self._scripts = LazyTable(script)

    def normalize(self, text: str) -> str:
        normalized = translate(text, self._table)
        return self._plain.normalize(text) if _MAY_REORDER in normalized else normalized

    def sources(self, text: str) -> Origins:
        script = translate(text, self._scripts)
        return self._plain.sources(text) if _MAY_REORDER in script else walk(script)


_one_pass = cache(OnePass)


def build_fast_normalizer(description: spec.Normalizer) -> Normalizer:
    if isinstance(description, spec.BertNormalizer):
        return _one_pass(description)
    if isinstance(description, spec.SentencePieceNormalizer):
        return Functions(
            partial(sentencepiece.normalize, description, rules=fast_rules),
            partial(sentencepiece.sources, description, rules=fast_rules),
        )
    return build_normalizer(description)
