"""The conventions of the classes that transformers runs in Python, and not on `tokenizers`.

They number added tokens, cut long texts and return overflow in their own ways, and have no offsets.
"""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

from tokweb import added_token
from tokweb.added_token import AddedToken
from tokweb.checkpoint import calling, templates
from tokweb.checkpoint.auto_tokenizer import AutoTokenizer
from tokweb.checkpoint.base import warn_of_unknown
from tokweb.checkpoint.batch_encoding import BatchEncoding
from tokweb.checkpoint.config import Config, GivenToken
from tokweb.checkpoint.options import Options
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import SettingError
from tokweb.interface import arguments
from tokweb.tokenizer import Tokenizer

Ids = list[Any]


class PythonTokenizer(AutoTokenizer):
    """The base of the classes that transformers runs in Python, its `PreTrainedTokenizer`.

    Each subclass says how plain text becomes tokens, and how tokens become text.
    """

    is_fast = False
    layouts = ("A", "A B:1")
    """The templates for one text and for a pair, as `templates.template` reads them."""
    doubles_eos = True
    """False if a text that ends in the eos gets no second one."""
    counts_types = True
    """False if every token type is 0, even in a pair."""

    def _set_up(
        self, class_name: str, backend: Tokenizer, config: Config, vocabulary: StoredVocabulary
    ) -> None:
        self.vocabulary_files = vocabulary.files
        self._ids = self._own_ids(vocabulary)
        self._tokens = {id: token for token, id in self._ids.items()}
        self._added_by_class = backend.spec.added_tokens
        super()._set_up(class_name, backend, config, vocabulary)
        self._add_listed_tokens(config.added_tokens)
        self.update_post_processor()

    def _own_ids(self, vocabulary: StoredVocabulary) -> Mapping[str, int]:
        return vocabulary.ids

    def update_post_processor(self) -> None:
        """Give `backend_tokenizer` the template of this class, with the present roles."""
        single, pair = (" ".join(self._layout(is_pair)) for is_pair in (False, True))
        self._change_spec(post_processors=(templates.template(single, pair, self._marker),))

    def _layout(self, is_pair: bool) -> list[str]:
        """The words of a template, without any role that has no token."""
        roles = {"A", "B", *(key.removesuffix("_token") for key in self.special_tokens_map)}
        return [word for word in self.layouts[is_pair].split() if word.partition(":")[0] in roles]

    def _add_listed_tokens(self, listed: Mapping[int, AddedToken]) -> None:
        """The files' tokens keep the ids written there. Special ones that they lack come after."""
        self._added = dict(listed)
        self._added_ids = {token.content: id for id, token in listed.items()}
        missing = [token for token in self.all_special_tokens if token not in self._added_ids]
        self._add_tokens([*missing], special=True)

    def _add_tokens(self, tokens: list[GivenToken], special: bool) -> int:
        ids = self.get_vocab()
        size = len(ids)
        for given in tokens:
            if not str(given) or (isinstance(given, str) and given in self._added_ids):
                continue
            if isinstance(given, str):
                token = AddedToken(given, special=special or given in self.all_special_tokens)
            else:
                flags = replace(added_token.to_spec(given), special=special or given.special)
                token = added_token.from_spec(flags)
            if token.normalized and not token.special and self.init_kwargs.get("do_lower_case"):
                token.content = token.content.lower()
            id = ids.setdefault(token.content, len(ids))
            if token.special and token.content not in self.all_special_tokens:
                self._extra.append(token)
            self._added[id] = token
            self._added_ids[token.content] = id
        self._follow_added_tokens()
        return len(ids) - size

    def _follow_added_tokens(self) -> None:
        whole = {*self._added_ids, *self._matched_whole()} - {""}
        longest_first = sorted(sorted(whole), key=len, reverse=True)
        self._whole_tokens = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
        added = [
            replace(added_token.to_spec(self._added[id]), normalized=False, id=id)
            for id in sorted(self._added)
        ]
        self._change_spec(added_tokens=(*self._added_by_class, *added))

    def _matched_whole(self) -> Iterable[str]:
        """Tokens that are found in the text as added ones are, though they are not added."""
        return ()

    def __len__(self) -> int:
        return len(self.get_vocab())

    @property
    def vocab_size(self) -> int:
        """The size of the vocabulary without added tokens; `len(tok)` counts those too."""
        return len(self._ids)

    def get_vocab(self) -> dict[str, int]:
        """The id of every token, added ones included."""
        return {**self._ids, **self._added_ids}

    @property
    def added_tokens_decoder(self) -> dict[int, AddedToken]:
        """The added tokens by id."""
        return {id: copy(self._added[id]) for id in sorted(self._added)}

    def _id_of(self, token: str) -> int | None:
        id = self._added_ids.get(token, self._ids.get(token))
        return self._ids.get(self.unk_token) if id is None else id

    def _token_of(self, id: int) -> str | None:
        return (
            self._added[id].content if id in self._added else self._tokens.get(id, self.unk_token)
        )

    def tokenize(  # type: ignore[override]
        self, text: str, *, split_special_tokens: bool | None = None, **unknown: Any
    ) -> list[str]:
        """The tokens of a text. One that is not in the vocabulary shows as it was typed."""
        warn_of_unknown(unknown)
        arguments.one_text(text)
        if self.split_special_tokens if split_special_tokens is None else split_special_tokens:
            return self._split(text)
        special, tokens = set(self.all_special_tokens), []
        for part in self._cut_at_added_tokens(text):
            is_whole = part in self._added_ids or part in special
            tokens += [part] if is_whole else self._split(part)
        return tokens

    def _cut_at_added_tokens(self, text: str) -> list[str]:
        parts = [part for part in self._whole_tokens.split(text) if part]
        # The empty strings give every part two neighbours.
        parts = ["", *parts, ""]
        for at in range(1, len(parts) - 1):
            if parts[at] not in self._added_ids:
                continue
            before, content, after = parts[at - 1 : at + 2]
            token = self._added[self._added_ids[content]]
            parts[at - 1] = before.rstrip() if token.lstrip else before
            parts[at + 1] = after.lstrip() if token.rstrip else after
            if token.single_word and before[-1:].strip(" "):
                parts[at - 1 : at + 1] = parts[at - 1] + content, ""
            elif token.single_word and after[:1].strip(" "):
                parts[at : at + 2] = "", content + parts[at + 1]
        return [part for part in parts if part]

    def _split(self, text: str) -> list[str]:
        """The tokens of a text that holds no added token."""
        raise NotImplementedError

    def _encode(self, text: Any, text_pair: Any, chosen: Options, **unknown: Any) -> BatchEncoding:
        warn_of_unknown(unknown)
        if chosen.return_offsets_mapping:
            warnings.warn(
                f"transformers gives no offsets for {self.class_name}: "
                "use backend_tokenizer.encode",
                stacklevel=3,
            )
        is_ids = isinstance(text, list | tuple) and bool(text) and isinstance(text[0], int)
        is_batch = not is_ids and calling.holds_batch(text, chosen.is_split_into_words)
        if not is_batch:
            pairs = [(text, text_pair)]
        elif text_pair is not None:
            pairs = calling.paired(text, text_pair)
        else:
            pairs = [_as_pair(item, chosen.is_split_into_words) for item in text]
        rows = [self._row(first, second, chosen) for first, second in pairs]

        wanted = {
            "input_ids": True,
            "token_type_ids": chosen.return_token_type_ids,
            "special_tokens_mask": chosen.return_special_tokens_mask,
        }
        if chosen.return_overflowing_tokens and not chosen.return_tensors:
            overflows = any(row["overflowing_tokens"] for row in rows)
            wanted |= {"overflowing_tokens": overflows, "num_truncated_tokens": overflows}
        # In a batch the length is counted before padding, and for one text after it.
        wanted["length"] = chosen.return_length and is_batch
        columns = {name: [row[name] for row in rows] for name in wanted if wanted[name]}
        if not is_batch:
            columns = {name: column[0] for name, column in columns.items()}
        side, with_mask = chosen.padding_side, chosen.return_attention_mask
        result = self._padded(columns, chosen.lengths, side, with_mask)
        if not is_batch and chosen.return_length:
            result["length"] = len(result["input_ids"])
        if not is_batch and chosen.return_tensors:
            result = {name: [value] for name, value in result.items()}
        return BatchEncoding(result)

    def _row(self, text: Any, text_pair: Any, chosen: Options) -> dict[str, Any]:
        """Every column for one text or pair, before padding."""
        texts = [text] if text_pair is None else [text, text_pair]
        sequences = [self._text_ids(item, chosen) for item in texts]
        is_pair, lengths = text_pair is not None, chosen.lengths
        if is_pair and chosen.return_overflowing_tokens and lengths.truncation == "longest_first":
            raise SettingError(
                "for a pair's overflow, use truncation='only_first' or 'only_second'"
            )
        marks = self.num_special_tokens_to_add(is_pair) if chosen.add_special_tokens else 0
        excess = sum(map(len, sequences)) + marks - (lengths.max_length or 0)
        overflow: Ids = []
        if lengths.truncation and lengths.max_length and excess > 0:
            sequences, overflow = _truncated(sequences, excess, chosen)

        ids: Ids = []
        mask: list[int] = []
        sequence: Ids = []
        for word in self._layout(is_pair) if chosen.add_special_tokens else "AB"[: len(texts)]:
            name = word.partition(":")[0]
            if name in ("A", "B"):
                ids += (sequence := sequences["AB".index(name)])
                mask += (
                    self._marks_in(sequence) if chosen.add_special_tokens else [0] * len(sequence)
                )
                continue
            id = self._id_in_template(name)
            # transformers counts the eos in the other columns even where it leaves it out.
            mask.append(1)
            if self.doubles_eos or sequence[-1:] != [id]:
                ids.append(id)
        # Type 0 lasts for as long as the first text would be alone.
        zeros = len(sequences[0]) + self.num_special_tokens_to_add()
        zeros = zeros if chosen.add_special_tokens and self.counts_types else len(mask)
        return {
            "input_ids": ids,
            "token_type_ids": [0] * zeros + [1] * (len(mask) - zeros),
            "special_tokens_mask": mask,
            "overflowing_tokens": overflow,
            "num_truncated_tokens": excess if overflow else 0,
            "length": len(ids),
        }

    def _id_in_template(self, role: str) -> Any:
        return getattr(self, f"{role}_token_id")

    def _view(self, **changes: Any) -> Self:
        """This tokenizer with other attributes, which other threads do not see."""
        view = object.__new__(type(self))
        vars(view).update(vars(self), **changes)
        return view

    def _marks_in(self, ids: Ids) -> list[int]:
        """The `special_tokens_mask` of a text's own ids."""
        return [0] * len(ids)

    def _text_ids(self, text: Any, chosen: Options) -> Ids:
        """A text is a string or a list of words, or is given as tokens or ids already."""
        if not isinstance(text, str | list | tuple):
            raise SettingError(f"a text must be a str or a list, not {type(text).__name__}")
        if isinstance(text, str) or (chosen.is_split_into_words and not _holds_ids(text)):
            words = [text] if isinstance(text, str) else text
            split = chosen.split_special_tokens
            text = [t for word in words for t in self.tokenize(word, split_special_tokens=split)]
        return list(text) if _holds_ids(text) else list(map(self._id_of, text))

    def num_special_tokens_to_add(self, pair: bool = False) -> int:
        """How many tokens the template puts around one text, or a pair."""
        return len(self._layout(bool(pair))) - 1 - bool(pair)

    def _decode(self, ids: list[int], skip_special_tokens: bool, **others: Any) -> Any:
        tokens = self.convert_ids_to_tokens(arguments.token_ids(ids), skip_special_tokens)
        return self.convert_tokens_to_string(tokens, **others)

    @property
    def _allows_clean_up(self) -> bool:
        return True

    def convert_tokens_to_string(self, tokens: Sequence[str], **unknown: Any) -> Any:
        """The text that tokens spell."""
        warn_of_unknown(unknown)
        return " ".join(tokens)


def _holds_ids(text: Sequence[Any]) -> bool:
    return bool(text) and isinstance(text[0], int)


def _as_pair(item: Any, is_split_into_words: bool) -> tuple[Any, Any]:
    """An item of a batch as a text and its partner, or None."""
    if not isinstance(item, list | tuple) or not item or _holds_ids(item):
        return item, None
    if len(item) == 2 and (isinstance(item, tuple) or not is_split_into_words):
        return item[0], item[1]
    if len(item) > 1 and not is_split_into_words:
        raise SettingError(f"an item of a batch is one text or two, not {len(item)}")
    return item[0] if len(item) == 1 else item, None


def _truncated(sequences: list[Ids], excess: int, chosen: Options) -> tuple[list[Ids], Ids]:
    """The sequences less `excess` ids, and those ids with `stride` more that were kept."""
    strategy, from_left = chosen.lengths.truncation, chosen.truncation_side == "left"
    overflow: Ids = []
    cuts = [0] * len(sequences)
    if strategy == "longest_first" and len(sequences) == 2:
        # The longer text gives way first. Then they take turns, starting with the second.
        gap = len(sequences[0]) - len(sequences[1])
        shared = max(0, excess - abs(gap))
        cuts = [shared // 2, shared - shared // 2]
        cuts[0 if gap > 0 else 1] += excess - shared
    elif (target := int(strategy == "only_second")) < len(sequences):
        cuts[target] = excess
        window = excess + chosen.stride
        overflow = sequences[target][:window] if from_left else sequences[target][-window:]
    pairs = zip(sequences, cuts, strict=True)
    return [
        ids[cut:] if from_left else ids[: max(0, len(ids) - cut)] for ids, cut in pairs
    ], overflow
