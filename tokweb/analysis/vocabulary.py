"""The vocabulary as text: what each token stands for, and a search over all of them."""

from collections import Counter
from functools import cached_property
from itertools import compress, repeat
from operator import contains, or_

from tokweb.formats.gguf.vocabulary import token_types
from tokweb.pipeline.decoders import byte_value
from tokweb.pipeline.spelling import spelling_reader
from tokweb.tokenizer import Tokenizer

_LONGEST_ID = 10


class VocabularyIndex:
    """Every id of a tokenizer with its type (`types`), for browsing and searching."""

    def __init__(self, tok: Tokenizer) -> None:
        description, pipeline = tok.spec, tok.pipeline
        self._added = {id: token.content for id, token in pipeline.added.tokens.items()}
        self._tokens = {**pipeline.model.tokens_by_id, **self._added}
        types = token_types(description)
        # Unigram may list a piece twice, and then only the later id is ever produced.
        self.types = {id: types.get(id, "unused") for id in sorted(self._tokens)}
        self.type_counts = Counter(self.types.values())
        self._read = spelling_reader(description)

    def token_bytes(self, id: int) -> bytes:
        """The bytes of text that a token stands for, without the marks of its spelling."""
        token = self._tokens[id]
        if id in self._added and self.types[id] != "byte":
            return token.encode()
        return bytes([byte_value(token) or 0]) if self.types[id] == "byte" else self._read(token)

    def search(self, query: str, token_type: str | None = None) -> list[int]:
        """The ids whose text (in any case) or spelling holds `query`, the closest first.

        A number also finds the token with that id.
        """
        ids = list(self.types)
        if query:
            folded, (spellings, texts) = query.lower(), self._searchable
            in_text = map(contains, texts.values(), repeat(folded))
            in_spelling = map(contains, spellings, repeat(query))
            ids = list(compress(ids, map(or_, in_text, in_spelling)))
            whole = [id for id in ids if folded in (texts[id], texts[id].strip())]
            exact = [id for id in ids if self._tokens[id] == query]
            typed = [id for id in whole if self.token_bytes(id) == query.encode()]
            ids = list(
                dict.fromkeys([*self._numbered(query.strip()), *exact, *typed, *whole, *ids])
            )
        return [id for id in ids if self.types[id] == token_type] if token_type else ids

    def _numbered(self, query: str) -> list[int]:
        is_number = query.isascii() and query.isdigit() and len(query) <= _LONGEST_ID
        return [int(query)] if is_number and int(query) in self.types else []

    @cached_property
    def _searchable(self) -> tuple[list[str], dict[int, str]]:
        texts = {id: self.token_bytes(id).decode(errors="replace").lower() for id in self.types}
        return list(map(self._tokens.__getitem__, self.types)), texts
