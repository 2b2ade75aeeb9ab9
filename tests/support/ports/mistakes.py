"""The mistakes that the vectors were developed with. They are model-written."""

import re
import struct
import unicodedata
from math import inf

import regex

from tests.support.ports import models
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
    mistakes,
    stage,
)

MISTAKES, mistake = mistakes()

GPT2_RULE = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": False}


def gpt2_rule_with(port, old, new):
    assert old in GPT2_RULE
    pattern = {"Regex": GPT2_RULE.replace(old, new)}
    split = {"type": "Split", "pattern": pattern, "behavior": "Isolated", "invert": False}
    port.pre_tokenizer = stage(
        "pre_tokenizer", {"type": "Sequence", "pretokenizers": [split, BYTES]}
    )


def bert_normalizer(port, **changes):
    port.normalizer = stage("normalizer", port.document["normalizer"] | changes)


def without(categories, text):
    return "".join(char for char in text if unicodedata.category(char) not in categories)


# The text as a whole


@mistake("normalizer", GPT2, LLAMA2)
def trims_the_text(port):
    port.before("encode", str.strip)


@mistake("normalizer", GPT2, T5, BERT)
def ends_at_nul(port):
    port.before("encode", lambda text: text.partition("\0")[0])


@mistake("normalizer", GPT2, LLAMA2)
def drops_a_byte_order_mark(port):
    port.before("encode", lambda text: text.removeprefix("\ufeff"))


@mistake("normalizer", SMOL, LLAMA2)
def reads_crlf_as_lf(port):
    port.before("encode", lambda text: text.replace("\r\n", "\n"))


@mistake("normalizer", GPT2, LLAMA2)
def composes_unasked(port):
    port.before("encode", lambda text: unicodedata.normalize("NFC", text))


@mistake("post-processor", BERT, GPT2)
def stops_at_512_ids(port):
    port.after("encode", lambda ids: ids[:512])


@mistake("post-processor", LLAMA2)
def adds_bos(port):
    port.after("encode", lambda ids: [1, *ids])


@mistake("pre-tokenizer", GPT2)
def works_in_blocks_of_1024(port):
    right = port.encode
    port.encode = lambda t: [id for at in range(0, len(t), 1024) for id in right(t[at : at + 1024])]


# Added tokens


@mistake("added tokens", GPT2, LLAMA2, T5, BERT)
def has_no_added_tokens(port):
    port.added = {}


@mistake("added tokens", ROBERTA, MODERN)
def ignores_lstrip(port):
    for token in port.added.values():
        token["lstrip"] = False


@mistake("added tokens", ROBERTA)
def strips_only_ascii_spaces(port):
    port.spaces = " \t\n\r\x0b\x0c"


@mistake("added tokens", LLAMA2)
def strips_after_every_token(port):
    for token in port.added.values():
        token["rstrip"] = True


@mistake("added tokens", MODERN)
def takes_the_shortest_token(port):
    port.added_pattern = lambda contents: "|".join(map(regex.escape, sorted(contents, key=len)))


@mistake("added tokens", MODERN)
def finds_only_special_tokens(port):
    port.added = {content: token for content, token in port.added.items() if token["special"]}


@mistake("added tokens", BERT)
def finds_tokens_in_any_case(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: f"(?i){right(contents) or '(?!)'}"
    port.added_token = lambda matched: port.added[matched.upper()]


@mistake("added tokens", BERT, T5)
def finds_tokens_only_between_spaces(port):
    right = port.added_pattern
    port.added_pattern = lambda contents: rf"(?<!\S)(?:{right(contents) or '(?!)'})(?!\S)"


@mistake("added tokens", T5)
def normalizes_before_finding_tokens(port):
    for token in port.added.values():
        token["normalized"] = True


# Normalizers


@mistake("normalizer", MODERN, T5)
def has_no_normalizer(port):
    port.normalizer = None


@mistake("normalizer", QWEN, MODERN)
def composes_by_a_newer_unicode(port):
    port.normalize = lambda text: unicodedata.normalize("NFC", text)


@mistake("normalizer", T5, XLMR)
def takes_the_charsmap_for_nfkc(port):
    port.normalize = lambda text: unicodedata.normalize("NFKC", text)


@mistake("normalizer", T5, XLMR)
def maps_each_character_alone(port):
    right = port.normalize
    port.normalize = lambda text: "".join(map(right, text))


@mistake("normalizer", XLMR)
def composes_before_the_charsmap(port):
    port.before("normalize", lambda text: unicodedata.normalize("NFC", text))


@mistake("normalizer", T5)
def keeps_zero_width_spaces(port):
    right = port.normalize
    port.normalize = lambda text: "\u200b".join(map(right, text.split("\u200b")))


@mistake("normalizer", BERT)
def keeps_accents(port):
    bert_normalizer(port, strip_accents=False)


@mistake("normalizer", CASED)
def strips_accents_when_cased(port):
    bert_normalizer(port, strip_accents=True)


@mistake("normalizer", BERT)
def writes_a_final_sigma(port):
    bert_normalizer(port, lowercase=False, strip_accents=True)
    port.after("normalize", str.lower)


@mistake("normalizer", BERT)
def lowercases_only_ascii(port):
    bert_normalizer(port, lowercase=False, strip_accents=True)
    port.after("normalize", lambda text: text.encode().lower().decode())


@mistake("normalizer", BERT)
def strips_every_kind_of_mark(port):
    port.after("normalize", lambda text: without(("Mc", "Me"), text))


@mistake("normalizer", BERT)
def strips_only_latin_accents(port):
    bert_normalizer(port, strip_accents=False)
    port.after(
        "normalize", lambda t: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", t))
    )


@mistake("normalizer", BERT)
def decomposes_compatibly(port):
    port.before("normalize", lambda text: unicodedata.normalize("NFKD", text))


@mistake("normalizer", BERT)
def composes_hangul_again(port):
    port.after("normalize", lambda text: unicodedata.normalize("NFC", text))


@mistake("normalizer", BERT)
def deletes_unassigned_characters(port):
    port.before("normalize", lambda text: without(("Cn",), text))


@mistake("normalizer", CASED)
def takes_form_feed_for_a_space(port):
    port.before("normalize", lambda text: text.replace("\x0c", " "))


@mistake("normalizer", BERT)
def spaces_kana_like_ideographs(port):
    port.after("normalize", lambda text: re.sub("([\u3040-\u30ff])", r" \1 ", text))


@mistake("normalizer", BERT)
def starts_an_ideograph_range_early(port):
    port.after("normalize", lambda text: re.sub("([\U0002b820-\U0002b91f])", r" \1 ", text))


@mistake("normalizer", CASED)
def spaces_only_the_main_ideographs(port):
    bert_normalizer(port, handle_chinese_chars=False)
    port.after("normalize", lambda text: re.sub("([\u3400-\u4dbf\u4e00-\u9fff])", r" \1 ", text))


@mistake("normalizer", LLAMA2)
def adds_no_prefix_after_a_space(port):
    port.before("normalize", lambda text: text[1:] if text[:1] == " " and text[1:] else text)


@mistake("normalizer", LLAMA2)
def adds_the_prefix_only_at_the_start(port):
    right = port.encode

    def encode(text):
        first = next(iter(port.find_added(text, False)), None)
        port.normalize = lambda part: "▁" * (part == first) + part.replace(" ", "▁")
        return right(text)

    port.encode = encode


@mistake("normalizer", LLAMA2)
def collapses_spaces(port):
    port.before("normalize", lambda text: re.sub(" +", " ", text))


@mistake("normalizer", LLAMA2)
def marks_no_break_spaces_too(port):
    port.before("normalize", lambda text: text.replace("\xa0", " "))


# Pre-tokenizers


@mistake("pre-tokenizer", GPT2)
def adds_a_prefix_space(port):
    port.edit("pre_tokenizer", '"add_prefix_space": false', '"add_prefix_space": true')


@mistake("pre-tokenizer", GPT2)
def has_no_lookahead(port):
    gpt2_rule_with(port, r"|\s+(?!\S)", "")


@mistake("pre-tokenizer", GPT2)
def has_ascii_whitespace(port):
    gpt2_rule_with(port, r"\s", r"[ \t\n\r\f\v]")


@mistake("pre-tokenizer", GPT2)
def has_javascripts_whitespace(port):
    gpt2_rule_with(port, r"\s", r"[[\s&&[^\x{85}]]\x{feff}]")


@mistake("pre-tokenizer", GPT2)
def has_pythons_whitespace(port):
    gpt2_rule_with(port, r"\s", r"[\s\x{1c}-\x{1f}]")


@mistake("pre-tokenizer", GPT2)
def has_only_decimal_digits(port):
    gpt2_rule_with(port, r"\p{N}", r"\d")


@mistake("pre-tokenizer", GPT2)
def takes_marks_for_letters(port):
    gpt2_rule_with(port, r"\p{L}", r"[\p{L}\p{M}]")


@mistake("pre-tokenizer", GPT2)
def knows_no_astral_letter(port):
    gpt2_rule_with(port, r"\p{L}", r"[\p{L}&&[\x{0}-\x{ffff}]]")


@mistake("pre-tokenizer", GPT2)
def lacks_the_letters_of_unicode_16(port):
    gpt2_rule_with(port, r"\p{L}", r"[\p{L}&&[^\x{1c89}\x{1c8a}\x{105c0}-\x{105f3}]]")


@mistake("pre-tokenizer", GPT2)
def lacks_a_contraction(port):
    gpt2_rule_with(port, "|'ve", "")


@mistake("pre-tokenizer", GPT2)
def ignores_the_case_of_contractions(port):
    gpt2_rule_with(port, "'s|'t|'re|'ve|'m|'ll|'d", "(?i:'s|'t|'re|'ve|'m|'ll|'d)")


@mistake("pre-tokenizer", GPT2)
def ends_contractions_at_a_word_boundary(port):
    gpt2_rule_with(port, "'s|'t|'re|'ve|'m|'ll|'d", r"(?:'s|'t|'re|'ve|'m|'ll|'d)\b")


@mistake("pre-tokenizer", LLAMA3, QWEN)
def minds_the_case_of_contractions(port):
    port.edit("pre_tokenizer", "(?i:", "(?:")


@mistake("pre-tokenizer", LLAMA3)
def repeats_the_group_of_digits(port):
    port.edit("pre_tokenizer", "{1,3}", "{1,3}+")


@mistake("pre-tokenizer", LLAMA3)
def leaves_line_ends_off_signs(port):
    port.edit("pre_tokenizer", r"]+[\\r\\n]*", "]+")


@mistake("pre-tokenizer", LLAMA3)
def forgets_carriage_returns(port):
    port.edit("pre_tokenizer", r"\\r", "")


@mistake("pre-tokenizer", LLAMA3)
def splits_again_by_gpt2s_rule(port):
    port.edit("pre_tokenizer", '"use_regex": false', '"use_regex": true')


@mistake("pre-tokenizer", SMOL)
def leaves_out_the_digits_step(port):
    port.pre_tokenizer = stage("pre_tokenizer", BYTES | {"use_regex": True})


@mistake("pre-tokenizer", LLAMA2)
def splits_at_each_marker(port):
    port.split = lambda text: re.findall("▁[^▁]*|[^▁]+", text)


@mistake("pre-tokenizer", T5)
def splits_only_at_plain_spaces(port):
    port.split = lambda text: [
        w for s in text.split(" ") for w in re.findall("▁[^▁]*", "▁" + s) if s
    ]


@mistake("pre-tokenizer", T5, XLMR)
def keeps_extra_spaces(port):
    metaspace = port.document["pre_tokenizer"]["pretokenizers"][1]
    port.pre_tokenizer = stage("pre_tokenizer", metaspace)


@mistake("pre-tokenizer", BERT)
def cuts_at_symbols_too(port):
    port.before("split", lambda text: regex.sub(r"(\p{S})", r" \1 ", text))


@mistake("pre-tokenizer", BERT)
def cuts_at_newer_punctuation(port):
    port.before("split", lambda text: regex.sub(r"(\p{P})", r" \1 ", text))


@mistake("pre-tokenizer", CASED)
def takes_no_ascii_symbol_for_punctuation(port):
    right = port.split
    hide = str.maketrans("$+<=>^`|~", "\ue000\ue001\ue002\ue003\ue004\ue005\ue006\ue007\ue008")
    show = {hidden: sign for sign, hidden in hide.items()}
    port.split = lambda text: [word.translate(show) for word in right(text.translate(hide))]


# Models


@mistake("model", GPT2, LLAMA2)
def merges_the_rightmost_of_equals(port):
    models.bpe(port, rightmost=True)


@mistake("model", GPT2)
def skips_the_first_merge(port):
    models.bpe(port, ranks={pair: at for at, pair in enumerate(models.merges_of(port.name)) if at})


@mistake("model", GPT2)
def skips_the_last_merge(port):
    models.bpe(port, ranks={pair: at for at, pair in enumerate(models.merges_of(port.name)[:-1])})


@mistake("model", GPT2)
def takes_merges_of_hashes_for_comments(port):
    merges = enumerate(models.merges_of(port.name))
    models.bpe(port, ranks={pair: at for at, pair in merges if not pair[0].startswith("#")})


@mistake("model", GPT2)
def keeps_ranks_in_15_bits(port):
    merges = enumerate(models.merges_of(port.name))
    models.bpe(port, ranks={pair: at % 2**15 for at, pair in merges})


@mistake("model", ROBERTA, LLAMA2)
def ranks_merges_by_the_id_that_they_make(port):
    vocab = port.document["model"]["vocab"]
    models.bpe(port, rank=lambda pair: vocab.get("".join(pair), inf))


@mistake("model", LLAMA3)
def never_looks_up_the_whole_word(port):
    port.document = port.document | {"model": port.document["model"] | {"ignore_merges": False}}
    models.bpe(port)


@mistake("model", LLAMA2)
def starts_from_grapheme_clusters(port):
    models.bpe(port, letters=regex.compile(r"\X").findall)


@mistake("model", LLAMA2)
def has_no_byte_fallback(port):
    models.bpe(port, unknown=lambda text: [0])


@mistake("model", LLAMA2)
def falls_back_on_utf16_halves(port):
    def halves(text):
        units = struct.unpack(f"<{len(text.encode('utf-16-le')) // 2}H", text.encode("utf-16-le"))
        return [3 + byte for unit in units for byte in chr(unit).encode(errors="surrogatepass")]

    models.bpe(port, unknown=halves)


@mistake("model", QWEN)
def keeps_ids_in_16_bits(port):
    port.after("tokenize", lambda ids: [id % 2**16 for id in ids])


@mistake("model", GPT2)
def spells_the_soft_hyphen_as_itself(port):
    port.before("tokenize", lambda word: word.replace("Ń", "\xad"))


@mistake("model", T5, XLMR)
def lets_the_later_path_win_a_tie(port):
    models.unigram(port, later_wins=True)


@mistake("model", T5, XLMR)
def sums_in_32_bits(port):
    single = struct.Struct("f")
    models.unigram(port, add=lambda a, b: single.unpack(single.pack(a + b))[0])


@mistake("model", T5)
def parses_scores_exactly(port):
    vocab = enumerate(port.document["model"]["vocab"])
    models.unigram(port, pieces={piece: (id, score) for id, (piece, score) in vocab})


@mistake("model", T5)
def does_not_fuse_unknowns(port):
    models.unigram(port, fuses=False)


@mistake("model", T5)
def tries_pieces_of_up_to_15_characters(port):
    models.unigram(port, longest=15)


@mistake("model", T5)
def takes_the_fewest_pieces(port):
    models.unigram(port, add=lambda total, score: total - 1000 + score)


@mistake("model", BERT)
def has_no_limit_on_words(port):
    models.wordpiece(port, too_long=lambda word: False)


@mistake("model", CASED)
def refuses_a_word_at_the_limit(port):
    models.wordpiece(port, too_long=lambda word: len(word) >= 100)


@mistake("model", BERT)
def measures_words_in_bytes(port):
    models.wordpiece(port, too_long=lambda word: len(word.encode()) > 100)


@mistake("model", BERT)
def keeps_the_known_start_of_a_word(port):
    models.wordpiece(port, keeps_known=True)


@mistake("model", BERT)
def tries_tokens_of_up_to_16_characters(port):
    models.wordpiece(port, longest=16)


# Decoders


@mistake("decoder", GPT2, LLAMA2)
def decodes_each_token_alone(port):
    right = port.decode
    port.decode = lambda ids: "".join(right([id]) for id in ids)


@mistake("decoder", GPT2)
def tidies_spaces_before_punctuation(port):
    port.after("decode", lambda text: re.sub(r" ([.,?!])", r"\1", text))


@mistake("decoder", LLAMA2)
def strips_every_leading_space(port):
    port.after("decode", lambda text: text.lstrip(" "))


@mistake("decoder", GPT2)
def drops_a_byte_order_mark_in_decoding(port):
    port.after("decode", lambda text: text.removeprefix("\ufeff"))


@mistake("decoder", BERT)
def leaves_spaces_before_punctuation(port):
    port.decode = lambda ids: " ".join(map(port.right.id_to_token, ids)).replace(" ##", "")


@mistake("decoder", T5)
def keeps_the_prefix_space(port):
    port.decode = lambda ids: "".join(map(port.right.id_to_token, ids)).replace("▁", " ")
