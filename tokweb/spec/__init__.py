"""A tokenizer described as frozen data. Every file format becomes a `Spec`.

Defaults are the behaviour of tokenizer.json 1.0. Where references disagree, a field names the
behaviour. The large containers (vocabularies, merges) are plain dicts and lists for speed;
nothing may change them once they are in a spec.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, Literal

from tokweb.spec.frozen import frozen

Side = Literal["left", "right"]
Behavior = Literal["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
Dialect = Literal["literal", "oniguruma", "fancy_regex"]
Form = Literal["NFC", "NFD", "NFKC", "NFKD"]
Strategy = Literal["longest_first", "only_first", "only_second"]

ROLES = ("bos", "eos", "unk", "pad", "cls", "sep", "mask")
ID_LIMIT = 2**32


def _only_saved() -> Any:
    """A flag that tokenizer.json has and nothing acts on. It is kept, but never compared."""
    return field(default=True, repr=False, compare=False)


@frozen
class Pattern:
    source: str
    dialect: Dialect = "oniguruma"


# Normalizers


@frozen
class UnicodeForm:
    form: Form


@frozen
class Lowercase:
    pass


@frozen
class Strip:
    left: bool = True
    right: bool = True


@frozen
class StripAccents:
    pass


@frozen
class Replace:
    """A normalizer, and also a decoder that works on each token."""

    pattern: Pattern
    content: str


@frozen
class Prepend:
    prefix: str


@frozen
class BertNormalizer:
    clean_text: bool = True
    handle_chinese_chars: bool = True
    strip_accents: bool | None = None
    lowercase: bool = True
    keeps_first_part: bool = False
    """Strip accents by keeping the first character of each character's decomposition. A mark that
    stands alone then stays, and a Hangul syllable loses all but its first letter."""
    cleans_by_category: bool = False
    """`clean_text` goes by Unicode 16, not 8, and makes a space of all whitespace, U+000B too."""

    @property
    def strips_accents(self) -> bool:
        """When the file does not say, accents go along with capitals."""
        return self.lowercase if self.strip_accents is None else self.strip_accents


@frozen
class Nmt:
    pass


@frozen
class Precompiled:
    """A SentencePiece charsmap, matched one grapheme cluster at a time."""

    charsmap: bytes = field(repr=False)


@frozen
class ByteLevelNormalizer:
    pass


@frozen
class SentencePieceNormalizer:
    """A charsmap matched by longest prefix, with SentencePiece's handling of spaces."""

    charsmap: bytes = field(default=b"", repr=False)
    add_dummy_prefix: bool = True
    remove_extra_whitespaces: bool = True
    escape_whitespaces: bool = True
    whitespace_as_suffix: bool = False
    protected: tuple[str, ...] = field(default=(), repr=False)
    """Strings that pass through the charsmap unchanged."""


Normalizer = (
    UnicodeForm
    | Lowercase
    | Strip
    | StripAccents
    | Replace
    | Prepend
    | BertNormalizer
    | Nmt
    | Precompiled
    | ByteLevelNormalizer
    | SentencePieceNormalizer
)


# Pre-tokenizers


@frozen
class Split:
    pattern: Pattern
    behavior: Behavior = "Isolated"
    invert: bool = False


@frozen
class ByteLevel:
    add_prefix_space: bool = False
    use_regex: bool = True
    trim_offsets: bool = _only_saved()


@frozen
class Metaspace:
    replacement: str = "▁"
    prepend: Literal["always", "first", "opening", "never"] = "always"
    """`first`: to a piece at offset 0 of the original text. `opening`: to the stretch that no
    added token precedes; such a Metaspace must be the first pre-tokenizer."""
    split: bool = True
    collapse_whitespace: bool = False
    """Trim both ends and make one marker of each inner run of any whitespace."""


@frozen
class PrefixSpace:
    """Put U+0020 before each piece that does not start with one."""


@frozen
class Whitespace:
    pass


@frozen
class WhitespaceSplit:
    pass


@frozen
class BertPreTokenizer:
    pass


@frozen
class Punctuation:
    behavior: Behavior = "Isolated"


@frozen
class Digits:
    individual_digits: bool = False


@frozen
class CharDelimiterSplit:
    delimiter: str


@frozen
class FixedLength:
    length: int = 5


@frozen
class UnicodeScripts:
    pass


@frozen
class Graphemes:
    """One piece for each extended grapheme cluster."""


PreTokenizer = (
    Split
    | ByteLevel
    | Metaspace
    | PrefixSpace
    | Whitespace
    | WhitespaceSplit
    | BertPreTokenizer
    | Punctuation
    | Digits
    | CharDelimiterSplit
    | FixedLength
    | UnicodeScripts
    | Graphemes
)


# Models


@frozen
class Merges:
    """Merge number `rank` joins the ids `lefts[rank]` and `rights[rank]` into `results[rank]`."""

    lefts: Sequence[int] = field(default=(), repr=False)
    rights: Sequence[int] = field(default=(), repr=False)
    results: Sequence[int] = field(default=(), repr=False)

    def __len__(self) -> int:
        return len(self.results)


@frozen
class Bpe:
    """BPE that merges listed pairs, lowest rank first."""

    vocab: Mapping[str, int] = field(repr=False)
    merges: Merges
    unk_token: str | None = None
    continuing_subword_prefix: str = ""
    end_of_word_suffix: str = ""
    fuse_unk: bool = False
    byte_fallback: bool = False
    ignore_merges: bool = False
    dropout: float | None = None
    """Kept for saving; never applied."""
    start_from_graphemes: bool = False


@frozen
class ScoredBpe:
    """BPE that joins any two neighbours which spell a scored token, highest score first."""

    vocab: Mapping[str, int] = field(repr=False)
    scores: Mapping[str, float] = field(repr=False)
    """The tokens that text can produce. Control and byte tokens are in `vocab` alone."""
    unk_token: str | None = None
    fuse_unk: bool = False
    byte_fallback: bool = False
    ignore_merges: bool = False


@frozen
class WordPiece:
    vocab: Mapping[str, int] = field(repr=False)
    unk_token: str = "[UNK]"
    continuing_subword_prefix: str = "##"
    max_input_chars_per_word: int | None = 100


@frozen
class Unigram:
    """A piece's id is its position."""

    pieces: Sequence[str] = field(repr=False)
    scores: Sequence[float] = field(repr=False)
    unk_id: int | None = None
    byte_fallback: bool = False
    unmatched_ids: frozenset[int] = frozenset()
    """Pieces that text never spells, such as SentencePiece's control and byte pieces."""
    unk_score: float | None = None
    """What an unknown character costs; None means the lowest score minus 10."""
    single_precision: bool = False
    """Keep the running sums in 32-bit floats, as SentencePiece does."""
    written_scores: bytes = field(default=b"", repr=False, compare=False)
    """The scores as tokenizer.json spells them, with spaces between. No id depends on it."""
    pieces_without_id: int = 0
    """This many pieces at the end compete like any other, but come out as `unk_id`."""
    names_unknowns: bool = False
    """Whether an unknown run that spells an unmatched piece gets that piece's id."""


@frozen
class WordLevel:
    vocab: Mapping[str, int] = field(repr=False)
    unk_token: str = "<unk>"
    word_marker: str = ""
    """If set, the model cuts before each one itself, and a run of unknown words is one token."""
    byte_fallback: bool = False
    unmatched_ids: frozenset[int] = frozenset()
    """Tokens that text never spells, such as SentencePiece's control and byte pieces."""


Model = Bpe | ScoredBpe | WordPiece | Unigram | WordLevel


# Post-processors


@frozen
class TextSlot:
    """Where a template puts the first text (0) or the second (1)."""

    sequence: int
    type_id: int = 0


@frozen
class TokenSlot:
    """Fixed tokens in a template; `name` is their key in tokenizer.json's table."""

    name: str
    ids: tuple[int, ...]
    tokens: tuple[str, ...]
    type_id: int = 0


@frozen
class Template:
    single: tuple[TextSlot | TokenSlot, ...]
    pair: tuple[TextSlot | TokenSlot, ...]


@frozen
class BertProcessing:
    cls: tuple[str, int]
    sep: tuple[str, int]


@frozen
class RobertaProcessing:
    cls: tuple[str, int]
    sep: tuple[str, int]
    trim_offsets: bool = True
    add_prefix_space: bool = True


@frozen
class ByteLevelProcessing:
    trim_offsets: bool = True
    add_prefix_space: bool = True
    use_regex: bool = _only_saved()


PostProcessor = Template | BertProcessing | RobertaProcessing | ByteLevelProcessing


# Decoders


@frozen
class ByteLevelDecoder:
    added_tokens_as_written: bool = False
    """Added tokens are text already, not spelled in the byte alphabet. First decoder only."""
    add_prefix_space: bool = _only_saved()
    trim_offsets: bool = _only_saved()
    use_regex: bool = _only_saved()


@frozen
class MetaspaceDecoder:
    replacement: str = "▁"
    prepend: Literal["always", "first", "never"] = "always"
    split: bool = _only_saved()


@frozen
class WordPieceDecoder:
    prefix: str = "##"
    cleanup: bool = True


@frozen
class BpeDecoder:
    suffix: str = "</w>"


@frozen
class CtcDecoder:
    pad_token: str = "<pad>"
    word_delimiter_token: str = "|"
    cleanup: bool = True


@frozen
class StripDecoder:
    content: str = " "
    start: int = 0
    stop: int = 0


@frozen
class ByteFallback:
    pass


@frozen
class Fuse:
    pass


@frozen
class SentencePieceDecoder:
    """Markers, byte pieces and unknowns as SentencePiece decodes them."""

    unk_token: str | None = None
    unk_surface: str = " ⁇ "
    add_dummy_prefix: bool = True
    remove_extra_whitespaces: bool = True
    whitespace_as_suffix: bool = False
    byte_fallback: bool = False
    denormalizer: SentencePieceNormalizer | None = None
    """Runs on the decoded text."""


Decoder = (
    ByteLevelDecoder
    | MetaspaceDecoder
    | WordPieceDecoder
    | BpeDecoder
    | CtcDecoder
    | StripDecoder
    | ByteFallback
    | Fuse
    | Replace
    | SentencePieceDecoder
)


# The whole


@frozen
class Added:
    """A token that is matched whole, ahead of the model.

    It takes the model's id for its content, or else the next in the count.
    """

    content: str
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False
    normalized: bool = False
    special: bool = False
    matches_text: bool = True
    """False for control tokens that typed text never produces."""
    id: int | None = None
    """Where the count jumps to. Only `add_tokens` on a vocabulary with gaps sets it."""
    strips_only_ascii: bool = False
    """Whether `lstrip` and `rstrip` leave other whitespace, such as U+3000, in the text."""


@frozen
class Padding:
    length: int | None = None
    """None pads to the longest text of a batch."""
    direction: Side = "right"
    pad_to_multiple_of: int | None = None
    pad_id: int = 0
    pad_type_id: int = 0
    pad_token: str = "[PAD]"


@frozen
class Truncation:
    max_length: int
    stride: int = 0
    strategy: Strategy = "longest_first"
    direction: Side = "right"


@frozen
class Provenance:
    """What the files said besides the tokenizer. It is only reported: no id depends on it."""

    format: str = "lists"
    """Such as `tokenizer.json 1.0`, `GGUF` or `SentencePiece`."""
    files: tuple[str, ...] = ()
    written_ids: Mapping[str, int] = field(default_factory=dict, repr=False)
    """The id that the file wrote beside each added token."""
    config: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The plain settings of tokenizer_config.json, such as `do_lower_case`."""
    config_files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The settings files beside the tokenizer, unparsed, by their usual names."""
    stop_ids: tuple[int, ...] | None = None
    """The ids on which generation stops, if a generation_config.json names any."""
    corners: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The rare cases in which the format's reference may give other ids than this spec does: for
    the name of each, a sentence."""
    model_files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """config.json and generation_config.json, unparsed. An `AutoTokenizer` keeps these too."""


@frozen
class Spec:
    model: Model
    added_tokens: tuple[Added, ...] = field(default=(), repr=False)
    normalizers: tuple[Normalizer, ...] = ()
    pre_tokenizers: tuple[PreTokenizer, ...] = ()
    post_processors: tuple[PostProcessor, ...] | None = None
    decoders: tuple[Decoder, ...] | None = None
    """None joins tokens with spaces; an empty tuple joins them with nothing."""
    padding: Padding | None = None
    truncation: Truncation | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    """The token that the files name for each of `ROLES`; it may be missing from the vocabulary."""
    lowercase: bool = False
    """The user's own Lowercase step, ahead of `normalizers`."""
    normalize_added_tokens: bool = True
    """Whether the content of a `normalized` added token goes through the normalizers itself."""
    rstrip_consumes: bool = False
    """Whether whitespace taken by an added token's `rstrip` is safe from matching as another."""
    skips_altered_special: bool = False
    """Whether decoding can skip a special token whose content the normalizers change."""
    truncates_below_template: bool = False
    """Whether a `max_length` below the template's own cuts the whole text, or none of it."""
    provenance: Provenance = Provenance()
    chat_templates: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Jinja sources by name. A tokenizer with only one calls it `default`."""
