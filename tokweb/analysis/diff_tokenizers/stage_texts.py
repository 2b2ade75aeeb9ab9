"""Texts on which stages tend to disagree, whatever the vocabulary."""

import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, permutations, product

from tokweb import spec
from tokweb.analysis.diff_tokenizers.token_texts import text_reader
from tokweb.pipeline.byte_alphabet import ALPHABET
from tokweb.spec.components import is_byte_level
from tokweb.tokenizer import Tokenizer

PLAIN = ("Hello world", "The year 2024 wasn't so bad, was it?")
"""Tried first, since an everyday text is the most convincing witness."""

_TRICKY = (
    *(" a", "a ", "a  b", "a   1", "a\tb", "a\nb", "a\r\nb", "a \n\n b", "a\n    b", "a.\n\nb"),
    *("I'm he's we'll they've I'd don't you're", "I'M HE'S WE'LL THEY'VE I'D DON'T YOU'RE"),
    *("'sam 'tis 'ready 'Sam 'Tis 'Ready", "camelCase HTTPServer snake_case a/b/c.d x=-1.50e+10"),
    *("café cafe\u0301 ÉÅñ ß İı ΟΔΟΣ", "ﬁ ｆｕｌｌ ½ ² ™ …", "a\xa0b\u3000c\u200bd\xadf\0g\ufffdh"),
    *(
        "中文字 日本語のテキスト 한국어",
        "Привет мир",
        "مرحبا ١٢٣",
        "नमस्ते",
        "สวัสดี",
        "👍🏽 👨‍👩‍👧 🇫🇷",
    ),
    *("▁a ▁ b▁", "``a'' “b” ‘c’ — d", "𒀀𒀁 a𒀀b"),
    # The tilde is a symbol to some engines only, and U+11DE0 a digit from Unicode 17 on.
    *("~5 ~/a a ~ b =~ ~~", "a  \U00011de0"),
)
# One character of each class that split rules tell apart.
_CLASSES = "aA1 \n\r\t.'/_-é\u0301中"
_RUN_LENGTHS = (2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 17, 33)
_TOKENS_PER_SHAPE = 2
_CHARACTERS_PER_TEXT = 64


def for_stages(tok: Tokenizer, stages: Iterable[object]) -> Iterator[str]:
    """For a difference in `stages`, which are normalizers or pre-tokenizers."""
    yield from _TRICKY
    for stage in stages:
        yield from (f"a{named}b a {named} b" for named in _named_by(stage))
    # A stage may treat the text after an added token as it does the start of a text, or not.
    for token in list(tok.pipeline.added.tokens.values())[:3]:
        yield from (place.format(token.content) for place in ("a{}b", "a {} b", "{}", "a {}"))
    yield from _around_missing_bytes(tok)
    yield from runs()
    for size in (2, 3):
        yield from map("".join, product(_CLASSES, repeat=size))
    yield from _every_character()
    yield from _every_shape(tok)


def for_model(a: Tokenizer, b: Tokenizer) -> Iterator[str]:
    """For a difference in the model's kind or options: unknown text, long words, whole tokens."""
    yield from _TRICKY
    for tok in (a, b):
        if limit := getattr(tok.spec.model, "max_input_chars_per_word", None):
            yield "a" * (min(limit, 100_000) + 1)
    yield from runs()
    yield from _every_character()
    read, tokens = text_reader(a), list(a.pipeline.model.vocab)
    stride = len(tokens) // 5000 + 1
    for start in range(stride):
        for token in tokens[start::stride]:
            yield from read(token)


def for_lengths(a: Tokenizer, b: Tokenizer) -> Iterator[str]:
    """For a difference in truncation or padding: texts of many lengths, with two unlike ends."""
    limits = [tok.spec.truncation.max_length for tok in (a, b) if tok.spec.truncation]
    for words in (*range(8), *sorted(min(limit, 200_000) for limit in limits)):
        yield "b" + " a" * words


def pairs(tok: Tokenizer) -> Iterator[tuple[str, str]]:
    """For a difference in the template of a pair: two texts that have other ids than each other."""
    yield "Hello", "world"
    read, vocab = text_reader(tok), tok.pipeline.model.vocab
    yield from permutations([text for token in islice(vocab, 12) for text in read(token)[:1]], 2)


def runs() -> Iterator[str]:
    """Runs of one character, where counted repeats and ties between equal scores show."""
    for length, character in product(_RUN_LENGTHS, string.printable):
        yield from (character * length, f"a {character * length}b")


def _around_missing_bytes(tok: Tokenizer) -> Iterator[str]:
    """A byte that has no token is dropped, and its neighbours may then merge or not."""
    if is_byte_level(tok.spec):
        read = text_reader(tok)
        for letter in ALPHABET:
            for text in read(letter)[:1] if letter not in tok.pipeline.model.vocab else ():
                yield from (f".{text}.", f" {text}.")


def _named_by(stage: object) -> Iterator[str]:
    match stage:
        case spec.Replace(pattern=pattern) | spec.Split(pattern=pattern):
            yield pattern.source
        case spec.CharDelimiterSplit(delimiter=named) | spec.Metaspace(replacement=named):
            yield named


@cache
def _every_character() -> tuple[str, ...]:
    """Unicode's first two planes, several characters to a text.

    Ideographs and syllables are many and alike, so one in 32 stands for them.
    """
    characters = [
        character
        for at, character in enumerate(map(chr, range(0x20000)))
        if (category := unicodedata.category(character)) not in ("Cn", "Co", "Cs")
        and (category != "Lo" or at < 0x3400 or not at % 32 or unicodedata.decomposition(character))
    ]
    return tuple(
        "".join(f"a{each}b " for each in characters[start : start + _CHARACTERS_PER_TEXT])
        for start in range(0, len(characters), _CHARACTERS_PER_TEXT)
    )


def _every_shape(tok: Tokenizer) -> Iterator[str]:
    """A few tokens of each shape, such as a space, a capital and three small letters.

    A cut changes the ids only where a token would have crossed it, so the vocabulary holds the
    texts on which two split rules differ. A rule treats tokens of one shape alike.
    """
    read, classes = text_reader(tok), _Classes()
    seen: Counter[str] = Counter()
    for token in tok.pipeline.model.vocab:
        for text in read(token)[:1]:
            shape = text.translate(classes)
            shape = shape[:3] + "".join(sorted(set(shape[3:-1]))) + shape[-1:]
            seen[shape] += 1
            if seen[shape] <= _TOKENS_PER_SHAPE:
                yield text


class _Classes(dict[int, str]):
    """For `str.translate`: each character to the first that was seen of its class."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, int], str] = {}

    def __missing__(self, point: int) -> str:
        character = chr(point)
        if character.isascii() and not character.isalnum():
            self[point] = character
        else:
            region = point >> 7 if point < 0x3400 else -(point >> 14) - 1
            key = unicodedata.category(character), region
            self[point] = self._first.setdefault(key, character)
        return self[point]
