"""Mistakes that were written without sight of the vectors. They are model-written.

Each has a witness, a text on which it differs from the right port, so none is harmless.
"""

import html
import re
import unicodedata
from functools import cache
from itertools import groupby, pairwise
from math import inf

import regex

from tests.support.ports import models
from tests.support.ports.mistakes import BYTES, bert_normalizer, gpt2_rule_with, without
from tests.support.ports.port import (
    BERT,
    CASED,
    GPT2,
    LLAMA2,
    LLAMA3,
    MODERN,
    QWEN,
    ROBERTA,
    SMOL,
    T5,
    XLMR,
    Mistake,
    stage,
)

DEEPSEEK, GPTOSS = "deepseek_v3", "gptoss"
MISTAKES = []


def mistake(stage, tokenizer, witness):
    def add(plant):
        MISTAKES.append(Mistake(stage, tokenizer, plant, witness))
        return plant

    return add


def rule_with(port, old, new):
    """Change the split pattern, given as it is written outside JSON."""
    port.edit("pre_tokenizer", old.replace("\\", "\\\\"), new.replace("\\", "\\\\"))


def spare(port, step, characters):
    """Let `characters` pass through a step that works on text."""
    right, cut = getattr(port, step), regex.compile(f"({characters})").split
    setattr(port, step, lambda t: "".join(p if n % 2 else right(p) for n, p in enumerate(cut(t))))


def cut_words(port, pattern):
    find = regex.compile(pattern, regex.S).findall
    port.after("split", lambda words: [part for word in words for part in find(word)])


def ranks_of(port, keep=lambda pair: True):
    return {pair: at for at, pair in enumerate(models.merges_of(port.name)) if keep(pair)}


def pieces_of(port, keep=lambda piece: True):
    return {piece: found for piece, found in models._pieces(port.name).items() if keep(piece)}


def byte_ids(text):
    return [3 + byte for byte in text.encode()]


def without_unknown_bytes(port):
    """SmolLM2 has no token for some bytes, and a right port drops those before it merges."""
    vocab = port.document["model"]["vocab"]
    port.before("tokenize", lambda word: "".join(char for char in word if char in vocab))


def merging(port, merge):
    """A BPE model whose loop is `merge(parts, ranks)`."""
    vocab, ranks = port.document["model"]["vocab"], ranks_of(port)

    def tokenize(word):
        parts = merge(list(word), ranks)
        return [id for part in parts for id in ([vocab[part]] if part in vocab else byte_ids(part))]

    port.tokenize = cache(tokenize)


def longest_first(port, vocab, unknown):
    def tokenize(word):
        ids = []
        while word:
            size = next((n for n in range(min(len(word), 32), 0, -1) if word[:n] in vocab), 0)
            ids += [vocab[word[:size]]] if size else unknown(word[0])
            word = word[size or 1 :]
        return ids

    port.tokenize = cache(tokenize)


def remembering(port, key):
    """A cache of one text's words, whose keys can collide."""
    encode, tokenize, seen = port.encode, port.tokenize, {}
    port.tokenize = lambda word: seen.setdefault(key(word), tokenize(word))
    port.encode = lambda text: seen.clear() or encode(text)


def tokens_of(port, ids):
    return [port.right.id_to_token(id) for id in ids]


# The text as a whole


@mistake("normalizer", SMOL, "a\n")
def drops_a_final_line_end(port):
    port.before("encode", lambda text: text.removesuffix("\n"))


@mistake("pre-tokenizer", LLAMA3, "a\n\nb")
@mistake("pre-tokenizer", LLAMA2, "a\nb")
def works_line_by_line(port):
    right = port.encode
    port.encode = lambda text: [id for line in re.findall(".*\n|.+", text) for id in right(line)]


@mistake("normalizer", GPT2, "a\\nb")
def reads_backslash_escapes(port):
    port.before("encode", lambda text: text.replace("\\n", "\n").replace("\\t", "\t"))


@mistake("normalizer", ROBERTA, "a &amp; b")
def unescapes_html_as_clip_does(port):
    port.before("encode", html.unescape)


@mistake("normalizer", LLAMA2, "  ")
def gives_nothing_for_a_blank_text(port):
    port.before("encode", lambda text: text if text.strip() else "")


@mistake("normalizer", LLAMA2, "")
def gives_the_prefix_for_an_empty_text(port):
    right = port.encode
    port.encode = lambda text: right(text) if text else port.tokenize("▁")


@mistake("normalizer", GPT2, "a\ufffd")
def skips_the_replacement_character_as_an_error(port):
    port.before("encode", lambda text: text.replace("\ufffd", ""))


@mistake("normalizer", LLAMA2, "\uffff")
def replaces_noncharacters(port):
    port.before("encode", lambda text: re.sub("[\ufffe\uffff]", "\ufffd", text))


@mistake("normalizer", SMOL, "\U00020000")
def masks_four_byte_characters_to_17_bits(port):
    port.before(
        "encode", lambda t: re.sub("[\U00020000-\U0002cfff]", lambda m: chr(ord(m[0]) & 0x1FFFF), t)
    )


@mistake("post-processor", GPT2, "\U0001f9a9")
def has_room_for_one_id_a_character(port):
    right = port.encode
    port.encode = lambda text: right(text)[: len(text) + 1]


@mistake("normalizer", GPT2, "word " * 820)
def copies_the_text_into_4096_bytes(port):
    port.before("encode", lambda text: text.encode()[:4095].decode(errors="ignore"))


@mistake("post-processor", T5, "a")
def adds_eos(port):
    port.after("encode", lambda ids: [*ids, 1])


@mistake("post-processor", LLAMA2, "<s><s>a")
def drops_a_doubled_bos(port):
    port.after("encode", lambda ids: ids[1:] if ids[:2] == [1, 1] else ids)


@mistake("post-processor", BERT, "a[PAD]")
def trims_padding_from_the_end(port):
    port.after("encode", lambda ids: ids[:-1] if ids[-1:] == [0] else ids)


# Added tokens


@mistake("added tokens", T5, "</s>a</s>'s")
def finds_each_token_once(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: rf"({right(contents) or '(?!)'})(?<!\1(?s:.*)\1)"


@mistake("added tokens", GPT2, "a<|endoftext|>")
def misses_a_token_at_the_very_end(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: rf"(?:{right(contents) or '(?!)'})(?!\Z)"


@mistake("added tokens", SMOL, "<<|im_end|>")
def does_not_restart_after_a_false_start(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: rf"(?<!<\|?)(?:{right(contents) or '(?!)'})"


@mistake("added tokens", LLAMA2, "<s></s>")
def skips_a_character_after_a_token(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: "(?<!{0})(?:{0})".format(right(contents) or "(?!)")


@mistake("added tokens", QWEN, "<think>")
def finds_only_tokens_with_bars(port):
    port.added = {text: token for text, token in port.added.items() if text.startswith("<|")}


@mistake("added tokens", DEEPSEEK, "<｜end▁of▁sentence｜>")
def finds_only_ascii_tokens(port):
    port.added = {text: token for text, token in port.added.items() if text.isascii()}


@mistake("added tokens", LLAMA3, "<|reserved_special_token_200|>")
def leaves_out_reserved_tokens(port):
    port.added = {text: token for text, token in port.added.items() if "reserved" not in text}


@mistake("added tokens", T5, "<extra_id_0>")
def counts_sentinels_upwards(port):
    for number in range(100):
        port.added[f"<extra_id_{number}>"]["id"] = 32000 + number


@mistake("added tokens", MODERN, "a    b")
def trims_the_content_of_tokens(port):
    port.added = {text: token for text, token in port.added.items() if text.strip()}


@mistake("added tokens", ROBERTA, "a <mask> b")
def swaps_lstrip_and_rstrip(port):
    for token in port.added.values():
        token["lstrip"], token["rstrip"] = token["rstrip"], token["lstrip"]


@mistake("added tokens", ROBERTA, "a  <mask>")
def strips_one_space_only(port):
    port.added["<mask>"]["lstrip"], right = False, port.added_pattern
    port.added_pattern = lambda c: (r"\s<mask>|" if "<mask>" in c else "") + (right(c) or "(?!)")
    port.added_token = lambda matched: port.added[matched.lstrip()]


@mistake("added tokens", ROBERTA, "a\x1c<mask>")
def strips_separator_controls_too(port):
    port.spaces += "\x1c\x1d\x1e\x1f"


@mistake("added tokens", SMOL, "<|im_end|>\n<|im_start|>")
def drops_blank_stretches_between_tokens(port):
    right = port.find_added

    def find_added(text, normalized):
        parts = right(text, normalized)
        return [p for p in parts if isinstance(p, int) or p.strip() or len(parts) == 1]

    port.find_added = find_added


@mistake("added tokens", BERT, "a[MASK]b")
def takes_every_token_for_a_single_word(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: rf"(?<!\w)(?:{right(contents) or '(?!)'})(?!\w)"


@mistake("added tokens", SMOL, "<|im_end|>\u0301")
def finds_tokens_only_as_whole_graphemes(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: rf"(?:{right(contents) or '(?!)'})(?![\p{{M}}\u200d])"


@mistake("added tokens", BERT, "[unused1]")
def takes_unused_tokens_for_added_ones(port):
    for text, id in port.document["model"]["vocab"].items():
        if text.startswith("[unused"):
            port.added[text] = port.added["[PAD]"] | {"id": id}


@mistake("added tokens", LLAMA2, "<0x41>")
def finds_byte_tokens_in_the_text(port):
    for byte in range(256):
        port.added[f"<0x{byte:02X}>"] = port.added["<s>"] | {"id": 3 + byte}


@mistake("added tokens", LLAMA2, "<unk>")
def leaves_out_the_unknown_token(port):
    del port.added["<unk>"]


# Normalizers


@mistake("normalizer", QWEN, "ﬁ²")
def takes_nfc_for_nfkc(port):
    port.normalizer = stage("normalizer", {"type": "NFKC"})


@mistake("normalizer", MODERN, "\u212b")
def composes_only_where_there_is_a_mark(port):
    right = port.normalize
    port.normalize = lambda text: right(text) if regex.search(r"\p{M}", text) else text


@mistake("normalizer", QWEN, "\u1100\u1161")
def lacks_the_arithmetic_of_hangul(port):
    spare(port, "normalize", "[\u1100-\u11ff]")


@mistake("normalizer", MODERN, "q\u0307\u0323")
def does_not_reorder_marks(port):
    right = port.normalize
    port.normalize = lambda text: "".join(map(right, regex.findall(r"(?s)\P{M}\p{M}?|.", text)))


@mistake("normalizer", QWEN, "\u0915\u093c")
def ignores_composition_exclusions(port):
    excluded = {unicodedata.normalize("NFD", chr(c)): chr(c) for c in range(0x958, 0x960)}
    port.after("normalize", lambda t: re.sub("|".join(excluded), lambda m: excluded[m[0]], t))


@mistake("normalizer", MODERN, "\uf900")
def keeps_compatibility_ideographs_as_apple_does(port):
    spare(port, "normalize", "[\u2000-\u2fff\uf900-\ufaff\U0002f800-\U0002faff]")


@mistake("normalizer", MODERN, "a" + "\u0301" * 31)
def breaks_up_30_marks_as_go_does(port):
    port.after(
        "normalize", lambda t: re.sub("([\u0300-\u036f]{29})(?=[\u0300-\u036f])", "\\1\u034f", t)
    )


@mistake("normalizer", T5, "a\x01b")
def skips_the_charsmap_for_ascii(port):
    right = port.normalize
    port.normalize = lambda text: text if text.isascii() else right(text)


@mistake("normalizer", XLMR, "\U0001d400")
def maps_no_astral_character(port):
    spare(port, "normalize", "[\U00010000-\U0010ffff]")


@mistake("normalizer", T5, "ﬁ")
def keeps_one_character_of_each_mapping(port):
    right = port.normalize
    port.normalize = lambda t: "".join(
        right(g)[:1] if len(g) == 1 else right(g) for g in regex.findall(r"\X", t)
    )


@mistake("normalizer", XLMR, "a～b")
def folds_the_fullwidth_tilde(port):
    port.after("normalize", lambda text: text.replace("～", "~"))


@mistake("normalizer", XLMR, "a\xadb")
def deletes_soft_hyphens(port):
    port.before("normalize", lambda text: text.replace("\xad", ""))


@mistake("normalizer", T5, "``a''")
def straightens_quotes_as_albert_does(port):
    port.before("normalize", lambda text: text.replace("``", '"').replace("''", '"'))


@mistake("normalizer", T5, "a\ufeffb")
def deletes_what_should_become_a_space(port):
    port.before("normalize", lambda text: re.sub("[\ufeff\ufffd]", "", text))


@mistake("normalizer", CASED, "A")
def lowercases_by_default(port):
    bert_normalizer(port, lowercase=True, strip_accents=False)


@mistake("normalizer", BERT, "straße")
def folds_case_in_full(port):
    port.after("normalize", str.casefold)


@mistake("normalizer", BERT, "I")
def lowercases_in_a_turkish_locale(port):
    port.before("normalize", lambda text: text.replace("I", "ı"))


@mistake("normalizer", BERT, "ø")
def takes_strokes_for_accents(port):
    port.after("normalize", lambda text: text.translate(str.maketrans("øłđħ", "oldh")))


@mistake("normalizer", BERT, "e\u0301")
def strips_accents_by_a_table_of_letters(port):
    spare(port, "normalize", r"\p{Mn}")


@mistake("normalizer", BERT, "한")
def leaves_hangul_whole(port):
    spare(port, "normalize", "[가-힣]")


@mistake("normalizer", BERT, "a^b")
def strips_by_the_diacritic_property(port):
    port.after("normalize", lambda text: regex.sub(r"\p{Diacritic}", "", text))


@mistake("normalizer", BERT, "कु")
def strips_only_marks_with_a_combining_class(port):
    spare(port, "normalize", r"(?=\p{ccc=0})\p{Mn}")


@mistake("normalizer", CASED, "a\u200db")
def keeps_format_characters(port):
    spare(port, "normalize", r"\p{Cf}")


@mistake("normalizer", BERT, "a\ue000")
def keeps_private_use_characters(port):
    spare(port, "normalize", r"\p{Co}")


@mistake("normalizer", CASED, "a\ufffd")
def keeps_the_replacement_character(port):
    spare(port, "normalize", "\ufffd")


@mistake("normalizer", CASED, "a\x7f")
def takes_controls_to_end_at_31(port):
    spare(port, "normalize", "[\x7f-\x9f]")


@mistake("normalizer", BERT, "a\tb")
def deletes_tabs_as_controls(port):
    port.before("normalize", lambda text: without(("Cc",), text))


@mistake("normalizer", CASED, "a\u2028b")
def deletes_line_separators(port):
    port.before("normalize", lambda text: without(("Zl", "Zp"), text))


@mistake("normalizer", BERT, "a\u200bb")
def takes_a_zero_width_space_for_a_space(port):
    port.before("normalize", lambda text: text.replace("\u200b", " "))


@mistake("normalizer", BERT, "a々")
def spaces_the_whole_han_script(port):
    port.after("normalize", lambda text: regex.sub(r"(\p{Han})", r" \1 ", text))


@mistake("normalizer", CASED, "a\u9fff")
def leaves_out_the_end_of_each_range(port):
    spare(port, "normalize", "[\u4dbf\u9fff\ufaff\U0002a6df\U0002b73f\U0002b81f\U0002ceaf]")


@mistake("normalizer", CASED, "e\u0301")
def composes_as_the_slow_tokenizer_does(port):
    port.after("normalize", lambda text: unicodedata.normalize("NFC", text))


@mistake("normalizer", LLAMA2, "a b c")
def replaces_only_the_first_space(port):
    port.normalize = lambda text: "▁" + text.replace(" ", "▁", 1)


@mistake("normalizer", LLAMA2, "a\tb")
def marks_tabs_as_spaces(port):
    port.before("normalize", lambda text: text.replace("\t", " "))


@mistake("normalizer", LLAMA2, "▁a")
def adds_no_prefix_before_a_typed_marker(port):
    port.before("normalize", lambda text: text[1:] if text[:1] == "▁" and text[1:] else text)


@mistake("normalizer", LLAMA2, "a \u0301")
def replaces_spaces_only_as_whole_graphemes(port):
    port.normalize = lambda text: "▁" + regex.sub(r" (?![\p{M}\u200d])", "▁", text)


# Pre-tokenizers


@mistake("pre-tokenizer", GPT2, "naïve café")
def has_ascii_letters(port):
    gpt2_rule_with(port, r"\p{L}", "[a-zA-Z]")


@mistake("pre-tokenizer", GPT2, "का's")
def takes_alphabetic_for_letters_as_rust_does(port):
    gpt2_rule_with(port, r"\p{L}", r"\p{Alphabetic}")


@mistake("pre-tokenizer", QWEN, "コーヒー")
def lacks_modifier_letters(port):
    rule_with(port, r"\p{L}", r"[\p{Lu}\p{Ll}\p{Lt}\p{Lo}]")


@mistake("pre-tokenizer", GPT2, "a_.b __(")
def takes_the_underscore_for_a_letter(port):
    gpt2_rule_with(port, r"\p{L}", r"[\p{L}_]")


@mistake("pre-tokenizer", LLAMA3, "一个人")
def takes_han_numerals_for_numbers_as_swift_does(port):
    rule_with(port, r"\p{L}+", r"[\p{L}&&[^一二三四五六七八九十百千万]]+")


@mistake("pre-tokenizer", GPT2, "it’sa")
def takes_curly_apostrophes_for_contractions(port):
    gpt2_rule_with(port, "'", "['’]")


@mistake("pre-tokenizer", GPT2, "'s")
def wants_a_letter_before_a_contraction(port):
    gpt2_rule_with(port, "'s|'t|'re|'ve|'m|'ll|'d", r"(?<=\p{L})(?:'s|'t|'re|'ve|'m|'ll|'d)")


@mistake("pre-tokenizer", GPT2, "a\n\n")
def always_gives_back_the_last_space(port):
    gpt2_rule_with(port, r"\s+(?!\S)|\s+", r"\s+(?=\s)|\s")


@mistake("pre-tokenizer", SMOL, "a\n\tb")
def gives_back_only_a_plain_space(port):
    right = port.split
    gpt2_rule_with(port, r"\s+(?!\S)", r"\s+(?= \S)")
    wrong = port.pre_tokenizer
    port.split = lambda text: [
        word for part in regex.findall(r"\p{N}|\P{N}+", text) for word in right(part)
    ]
    port.pre_tokenizer = wrong


@mistake("pre-tokenizer", GPT2, "a 12")
def lets_no_space_lead_a_number(port):
    gpt2_rule_with(port, r" ?\p{N}+", r"\p{N}+")


@mistake("pre-tokenizer", GPT2, "a\x00b")
def drops_controls_that_match_no_class(port):
    port.before("split", lambda text: re.sub("[\0-\x08\x0e-\x1f]", "", text))


@mistake("pre-tokenizer", GPT2, "=" * 300)
def cuts_words_at_255_bytes(port):
    cut_words(port, ".{1,255}")


@mistake("pre-tokenizer", LLAMA3, "1234")
def groups_digits_from_the_right(port):
    rule_with(port, r"\p{N}{1,3}", r"\p{N}{1,3}(?=(?:\p{N}{3})*(?!\p{N}))")


@mistake("pre-tokenizer", LLAMA3, "۱۲۳۴")
def counts_digits_in_bytes(port):
    rule_with(port, r"\p{N}{1,3}", r"[0-9]{1,3}|\p{N}")


@mistake("pre-tokenizer", LLAMA3, "(a")
def lets_only_a_space_lead_letters(port):
    rule_with(port, r"[^\r\n\p{L}\p{N}]?", " ?")


@mistake("pre-tokenizer", QWEN, "a \n \nb")
def ends_blank_lines_at_the_first_line_end(port):
    rule_with(port, r"\s*[\r\n]+", r"\s*?[\r\n]+")


@mistake("pre-tokenizer", GPTOSS, "*/\n//")
def leaves_slashes_off_line_ends(port):
    rule_with(port, r"[\r\n/]*", r"[\r\n]*")


@mistake("pre-tokenizer", GPTOSS, "नमस्ते")
def leaves_marks_out_of_words(port):
    rule_with(port, r"\p{M}", "")


@mistake("pre-tokenizer", GPTOSS, " Greene طرفÑO")
def knows_only_ascii_case(port):
    rule_with(port, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]", r"[[\p{L}\p{M}]&&[^A-Z]]")


@mistake("pre-tokenizer", GPTOSS, " don't")
def cuts_contractions_off_their_words(port):
    cut_words(port, "'?[^']+|'+")


@mistake("pre-tokenizer", DEEPSEEK, "  中文")
def leaves_out_the_split_for_cjk(port):
    steps = port.document["pre_tokenizer"]["pretokenizers"]
    port.pre_tokenizer = stage(
        "pre_tokenizer", {"type": "Sequence", "pretokenizers": [steps[0], *steps[2:]]}
    )


@mistake("pre-tokenizer", DEEPSEEK, "a\u200b")
def drops_what_no_pattern_matches(port):
    port.before("split", lambda text: regex.sub(r"[\p{Cf}\p{Co}](?![\p{L}\p{M}])", "", text))


@mistake("pre-tokenizer", SMOL, " ²")
def isolates_only_ascii_digits(port):
    digits = {"type": "Split", "pattern": {"Regex": "[0-9]"}, "behavior": "Isolated"}
    steps = [digits | {"invert": False}, BYTES | {"use_regex": True}]
    port.pre_tokenizer = stage("pre_tokenizer", {"type": "Sequence", "pretokenizers": steps})


@mistake("pre-tokenizer", LLAMA2, "a" + " " * 40 + "b")
def keeps_runs_of_markers_from_their_words(port):
    cut_words(port, "▁{2,}|▁?[^▁]+|▁")


@mistake("pre-tokenizer", T5, "</s>a")
def marks_only_the_first_stretch(port):
    right, split = port.encode, port.split

    def encode(text):
        first = next(iter(port.find_added(text, False)), 0)
        first = port.normalize(first) if isinstance(first, str) else None

        def later(part):
            words = split(part)
            bare = words and part != first and not part[0].isspace()
            return [words[0][1:], *words[1:]] if bare else words

        port.split = later
        return right(text)

    port.encode = encode


@mistake("pre-tokenizer", XLMR, "a ")
def keeps_a_marker_for_a_final_space(port):
    right = port.split
    port.split = lambda text: right(text) + ["▁"] * text.endswith(" ")


@mistake("pre-tokenizer", BERT, "a...")
def keeps_runs_of_punctuation_together(port):
    is_sign = regex.compile(r"\p{P}").fullmatch
    right = port.split

    def split(text):
        runs = (groupby(right(chunk), lambda w: bool(is_sign(w))) for chunk in text.split(" "))
        return [w for run in runs for sign, ws in run for w in (["".join(ws)] if sign else ws)]

    port.split = split


@mistake("pre-tokenizer", CASED, "a«b»")
def lacks_the_quote_categories(port):
    right, quotes = port.split, "«»‘’“”‹›‛‟"
    hide = {ord(quote): 0xE000 + at for at, quote in enumerate(quotes)}
    show = {hidden: quote for quote, hidden in hide.items()}
    port.split = lambda text: [word.translate(show) for word in right(text.translate(hide))]


@mistake("pre-tokenizer", BERT, "a\u2044b")
def cuts_at_the_whole_punctuation_block(port):
    port.before("split", lambda text: re.sub("([\u2000-\u206f\u3000-\u303f])", r" \1 ", text))


@mistake("pre-tokenizer", CASED, "a1")
def cuts_between_letters_and_digits(port):
    cut_words(port, "[0-9]+|[^0-9]+")


@mistake("pre-tokenizer", CASED, ".\u0301")
def keeps_marks_on_punctuation(port):
    right = port.split
    cut = regex.compile(r"(\p{P}\p{M}+)").split
    port.split = lambda t: [w for n, p in enumerate(cut(t)) for w in ([p] if n % 2 else right(p))]


# Models


@mistake("model", GPT2, " zorbling quaffs")
@mistake("model", LLAMA2, "zorbling quaffs")
def takes_the_longest_token_first(port):
    longest_first(port, port.document["model"]["vocab"], byte_ids)


@mistake("model", GPT2, " tokenization")
def merges_the_first_pair_that_can(port):
    ranks = ranks_of(port)
    models.bpe(port, rank=lambda pair: 0 if pair in ranks else inf)


@mistake("model", GPT2, " zorbling quaffs")
def compares_ranks_as_strings(port):
    order = sorted(ranks_of(port).items(), key=lambda item: str(item[1]))
    models.bpe(port, ranks={pair: at for at, (pair, _) in enumerate(order)})


@mistake("model", SMOL, "=" * 300)
def stops_after_100_merges(port):
    def merge(parts, ranks):
        for _ in range(100):
            pairs = [ranks.get(pair, inf) for pair in pairwise(parts)]
            if min(pairs, default=inf) == inf:
                break
            at = pairs.index(min(pairs))
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return parts

    merging(port, merge)
    without_unknown_bytes(port)


@mistake("model", GPT2, " the")
def never_merges_the_last_two_parts(port):
    def merge(parts, ranks):
        while len(parts) > 2 and min(pairs := [ranks.get(p, inf) for p in pairwise(parts)]) < inf:
            at = pairs.index(min(pairs))
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return parts

    merging(port, merge)


@mistake("model", GPT2, "1,000 ,,")
def keys_merges_with_a_comma_between(port):
    models.bpe(port, ranks=ranks_of(port, lambda pair: "," not in "".join(pair)))


@mistake("model", SMOL, '\\\\ ""')
def leaves_json_escapes_in_merges(port):
    models.bpe(port, ranks=ranks_of(port, lambda pair: "\\" not in "".join(pair)))
    without_unknown_bytes(port)


@mistake("model", LLAMA2, ";\r")
def trims_the_lines_of_merges(port):
    models.bpe(port, ranks=ranks_of(port, lambda pair: all(p == p.strip() for p in pair)))


@mistake("model", GPT2, "-" * 64)
def keeps_tokens_in_32_bytes(port):
    models.bpe(port, ranks=ranks_of(port, lambda pair: len("".join(pair).encode()) < 32))


@mistake("model", GPT2, "一个 ∀")
def loses_tokens_that_are_not_whole_characters(port):
    vocab = port.document["model"]["vocab"]
    whole = cache(lambda token: "\ufffd" not in port.right.decode([vocab[token]]))
    models.bpe(port, ranks=ranks_of(port, lambda p: "".join(p).isascii() or whole("".join(p))))


@mistake("model", GPT2, "!")
def takes_id_0_for_not_found(port):
    port.after("tokenize", lambda ids: [id for id in ids if id])


@mistake("model", SMOL, "\x7f")
def takes_delete_for_a_printable_byte(port):
    port.before("tokenize", lambda word: word.replace("ġ", "\x7f"))


@mistake("model", GPT2, "ÿ")
def reads_latin_1_characters_as_bytes(port):
    def narrow(match):
        return chr(ord(match[0][1]) + 64)

    port.before("tokenize", lambda word: re.sub("Ã[¡-¬®-¿]", narrow, word))


@mistake("model", GPT2, "\0")
def writes_nul_in_two_bytes_as_jni_does(port):
    port.before("tokenize", lambda word: word.replace("Ā", "ÀĢ"))


@mistake("model", GPT2, "constructor")
def finds_the_prototype_in_its_cache(port):
    right, inherited = port.tokenize, ("constructor", "toString", "valueOf", "hasOwnProperty")
    port.tokenize = lambda word: [] if word in inherited else right(word)


@mistake("model", SMOL, " internationalization internationalizing")
def keys_its_cache_by_15_bytes(port):
    remembering(port, lambda word: word[:15])


@mistake("model", LLAMA2, "\n")
def spells_byte_tokens_in_lower_case(port):
    vocab = port.document["model"]["vocab"]
    models.bpe(port, unknown=lambda text: [vocab.get(f"<0x{b:02x}>", 0) for b in text.encode()])


@mistake("model", LLAMA2, "\t")
def does_not_pad_byte_tokens(port):
    vocab = port.document["model"]["vocab"]
    models.bpe(port, unknown=lambda text: [vocab.get(f"<0x{b:X}>", 0) for b in text.encode()])


@mistake("model", LLAMA2, "\n\n")
def fuses_equal_byte_tokens_like_unknowns(port):
    port.after("tokenize", lambda ids: [b for a, b in pairwise([-1, *ids]) if a != b or b > 258])


@mistake("model", LLAMA2, "😀")
def never_looks_up_astral_characters(port):
    vocab = port.document["model"]["vocab"]
    astral = {id: byte_ids(token) for token, id in vocab.items() if max(token) > "\uffff"}
    port.after("tokenize", lambda ids: [part for id in ids for part in astral.get(id, [id])])


@mistake("model", T5, "BDGRoscopic")
def takes_the_longest_piece_first(port):
    longest_first(port, {piece: id for piece, (id, _) in pieces_of(port).items()}, lambda _: [2])


@mistake("model", T5, "finigenaumateri")
def keeps_scores_as_whole_numbers(port):
    pieces = {piece: (id, float(int(score))) for piece, (id, score) in pieces_of(port).items()}
    models.unigram(port, pieces=pieces)


@mistake("model", T5, "a中b")
def gives_up_the_word_for_one_unknown(port):
    port.after("tokenize", lambda ids: [2] if 2 in ids else ids)


@mistake("model", T5, "a中b")
def takes_0_for_the_unknown_id(port):
    port.after("tokenize", lambda ids: [0 if id == 2 else id for id in ids])


@mistake("model", T5, "中<unk>")
def fuses_unknowns_across_stretches(port):
    port.after("encode", lambda ids: [b for a, b in pairwise([-1, *ids]) if not a == b == 2])


@mistake("model", XLMR, "😀")
def walks_its_trie_by_utf16_units(port):
    right = port.tokenize
    port.tokenize = lambda word: right(re.sub("[\U00010000-\U0010ffff]", "\U000f0000", word))


@mistake("model", T5, "＜/s＞")
def leaves_special_pieces_out_of_the_lattice(port):
    models.unigram(port, pieces=pieces_of(port, lambda piece: piece not in port.added))


@mistake("model", XLMR, "a")
def forgets_the_fairseq_offset(port):
    port.after("tokenize", lambda ids: [id - 1 if id > 3 else 0 for id in ids])


@mistake("model", BERT, "a" * 150)
def takes_200_for_the_limit(port):
    models.wordpiece(port, too_long=lambda word: len(word) > 200)


@mistake("model", CASED, "a" * 101)
def cuts_an_overlong_word_short(port):
    port.before("tokenize", lambda word: word[:100])


@mistake("model", CASED, "e\u0301" * 51)
def measures_words_in_graphemes(port):
    models.wordpiece(port, too_long=lambda word: len(regex.findall(r"\X", word)) > 100)


@mistake("model", BERT, "🦩 🦩")
def fuses_unknown_words(port):
    port.after("encode", lambda ids: [b for a, b in pairwise([-1, *ids]) if not a == b == 100])


@mistake("model", BERT, "a🦩")
def drops_unknown_words(port):
    port.after("tokenize", lambda ids: [id for id in ids if id != 100])


@mistake("model", CASED, "e\u0301")
def shortens_a_match_by_graphemes(port):
    right = port.tokenize

    def tokenize(word):
        ids = right(word)
        inside = any(regex.match(r"##\p{M}", token) for token in tokens_of(port, ids))
        return [100] if inside else ids

    port.tokenize = tokenize


@mistake("model", BERT, "zorbling")
def looks_up_later_pieces_without_the_prefix(port):
    vocab = port.document["model"]["vocab"]
    bare = {id: vocab.get(token.removeprefix("##"), id) for token, id in vocab.items()}
    port.after("tokenize", lambda ids: [bare[id] for id in ids])


@mistake("model", BERT, "#")
def takes_the_hash_line_of_the_vocabulary_for_a_comment(port):
    port.after("tokenize", lambda ids: [100 if id == 1001 else id for id in ids])


# Decoders


@mistake("decoder", SMOL, "a<|im_end|>")
def skips_special_tokens(port):
    port.decode = lambda ids: port.right.decode(ids, skip_special_tokens=True)


@mistake("decoder", GPT2, "a\0b")
def ends_the_decoded_text_at_nul(port):
    port.after("decode", lambda text: text.partition("\0")[0])


@mistake("decoder", GPT2, "Ġ")
def replaces_markers_after_decoding_bytes(port):
    port.after("decode", lambda text: text.replace("Ġ", " ").replace("Ċ", "\n"))


@mistake("decoder", GPT2, "a\ufffd")
def holds_back_a_final_replacement_character(port):
    port.after("decode", lambda text: text.rstrip("\ufffd"))


@mistake("decoder", ROBERTA, "do n't")
def joins_contractions(port):
    port.after("decode", lambda text: re.sub(" (n't|'s|'m|'ve|'re)", r"\1", text))


@mistake("decoder", MODERN, "a   b")
def decodes_no_added_token_outside_the_vocabulary(port):
    size = len(port.document["model"]["vocab"])
    port.before(
        "decode", lambda ids: [id for id in ids if id < size and id not in range(50254, 50277)]
    )


@mistake("decoder", LLAMA2, "<s>a")
def strips_the_space_after_bos(port):
    port.after("decode", lambda text: text.replace("<s> ", "<s>"))


@mistake("decoder", LLAMA2, "\n")
def prints_byte_tokens_as_written(port):
    port.decode = lambda ids: "".join(tokens_of(port, ids)).replace("▁", " ").removeprefix(" ")


@mistake("decoder", LLAMA2, "\x01")
def prints_only_printable_bytes(port):
    port.after("decode", lambda text: re.sub("[\0-\x08\x0e-\x1f\x7f]", "", text))


@mistake("decoder", T5, "a中")
def writes_unknowns_as_sentencepiece_does(port):
    port.after("decode", lambda text: text.replace("<unk>", " ⁇ "))


@mistake("decoder", BERT, "it's")
def tidies_the_joined_text(port):
    port.after("decode", lambda text: text.replace(" ' ", "'"))


@mistake("decoder", CASED, "a#b")
def strips_every_leading_hash(port):
    port.after("decode", lambda text: text.replace(" #", ""))
