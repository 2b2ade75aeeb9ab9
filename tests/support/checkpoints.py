"""Checkpoint folders, real and small, and a comparison of two AutoTokenizers."""

import io
import json
import random
import warnings
from functools import cache

import pytest
import sentencepiece
import tokenizers
import transformers
from huggingface_hub import snapshot_download

import tokweb
from tests.support import real_files, texts

REPOS = real_files.HUB_REPOS | {
    repo.split("/")[1]: repo
    for repo in (
        "albert/albert-base-v2",
        "facebook/esm2_t6_8M_UR50D",
        "facebook/wav2vec2-base-960h",
        "google/siglip-base-patch16-224",
        "openai/whisper-tiny",
        "sentence-transformers/all-mpnet-base-v2",
    )
}
_FILES = ["tokenizer*", "*.model", "vocab.*", "merges.txt", "config.json", "*_tokens*.json"]

transformers.logging.set_verbosity(transformers.logging.CRITICAL)


def real_folder(name):
    """The tokenizer's files and config.json of one of `REPOS`, or of an npm copy."""
    if name not in REPOS:
        return real_files.tokenizer_json(name).parent

    def fill(folder):
        snapshot_download(REPOS[name], allow_patterns=_FILES, local_dir=folder)

    return real_files.cached(f"checkpoint-{name}", fill)


def real_files_of(name, without=()):
    paths = [path for path in real_folder(name).iterdir() if path.is_file()]
    return {path.name: path.read_bytes() for path in paths if path.name not in without}


def write(folder, files):
    """Make a folder of `files`, each of them bytes, text or a value for JSON."""
    for name, content in files.items():
        if not isinstance(content, bytes | str):
            content = json.dumps(content)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def both(folder, **overrides):
    """Ours and the reference."""
    with warnings.catch_warnings(action="ignore"):
        theirs = transformers.AutoTokenizer.from_pretrained(folder, **overrides)
    return tokweb.AutoTokenizer.from_pretrained(folder, **overrides), theirs


def _corpus(start=0):
    lines = texts.english()[start : start + 30_000].splitlines()
    return [*filter(str.strip, lines), *["é ü नदियों мир 42 1234"] * 20]


@cache
def small_sentencepiece(model_type, start=0, **options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(_corpus(start)),
        model_writer=model,
        model_type=model_type,
        vocab_size=600 if options.get("byte_fallback") else 400,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    return model.getvalue()


@cache
def small_tokenizer_json(kind):
    """A trained tokenizer.json whose stages are those of no class, so that keeping one shows."""
    special = ["<s>", "<pad>", "</s>", "<unk>", "[UNK]", "[CLS]", "[SEP]", "<|endoftext|>"]
    options = {"vocab_size": 600, "special_tokens": special, "show_progress": False}
    models, cutters, trainers = tokenizers.models, tokenizers.pre_tokenizers, tokenizers.trainers
    if kind == "wordpiece":
        tok = tokenizers.Tokenizer(models.WordPiece(unk_token="[UNK]"))
        cutter, trainer = cutters.Whitespace(), trainers.WordPieceTrainer(**options)
    elif kind == "unigram":
        tok = tokenizers.Tokenizer(models.Unigram())
        cutter, trainer = cutters.Metaspace(), trainers.UnigramTrainer(**options, unk_token="<unk>")
    elif kind == "marked":
        tok = tokenizers.Tokenizer(models.BPE(unk_token="<unk>"))
        cutter, trainer = cutters.Metaspace(), trainers.BpeTrainer(**options)
    else:
        tok = tokenizers.Tokenizer(models.BPE())
        options |= {"initial_alphabet": cutters.ByteLevel.alphabet()}
        if kind == "suffixed":
            options |= {"end_of_word_suffix": "</w>"}
        cutter, trainer = cutters.ByteLevel(False), trainers.BpeTrainer(**options)
    tok.pre_tokenizer = cutters.Sequence([cutters.Digits(), cutter])
    tok.normalizer = tokenizers.normalizers.NFKC()
    tok.train_from_iterator(_corpus(), trainer)
    return tok.to_str()


def vocabulary_files(kind):
    """`small_tokenizer_json` as vocab.txt, or as vocab.json and merges.txt."""
    model = json.loads(small_tokenizer_json(kind))["model"]
    if kind == "wordpiece":
        return {"vocab.txt": "\n".join(sorted(model["vocab"], key=model["vocab"].get)) + "\n"}
    merges = "".join(f"{left} {right}\n" for left, right in model["merges"])
    return {"vocab.json": model["vocab"], "merges.txt": "#version: 0.2\n" + merges}


def marian_files(model_type="unigram", *, separate_vocabs=False):
    """As in the published folders, vocab.json has its own order and lacks some of the pieces."""
    models = {"source.spm": small_sentencepiece(model_type)}
    models["target.spm"] = small_sentencepiece(model_type, start=60_000)
    source, target = (
        [cutter.id_to_piece(id) for id in range(3, len(cutter)) if id % 9]
        for cutter in (sentencepiece.SentencePieceProcessor(model_proto=m) for m in models.values())
    )

    def vocab(pieces):
        tokens = ["</s>", "<unk>", ">>fr<<", *sorted(set(pieces)), "<pad>"]
        return {token: id for id, token in enumerate(tokens)}

    config = {"tokenizer_class": "MarianTokenizer", "separate_vocabs": separate_vocabs}
    files = {**models, "tokenizer_config.json": config}
    if separate_vocabs:
        return files | {"vocab.json": vocab(source), "target_vocab.json": vocab(target)}
    return files | {"vocab.json": vocab(source + target)}


def m2m100_files(model_type="bpe"):
    marian = marian_files(model_type)
    vocab = marian["vocab.json"] | {"<s>": len(marian["vocab.json"])}
    return {"vocab.json": vocab, "sentencepiece.bpe.model": marian["source.spm"]}


ATTRIBUTES = (
    *("special_tokens_map", "all_special_tokens", "all_special_ids", "extra_special_tokens"),
    *("bos_token_id", "eos_token_id", "pad_token_id", "unk_token_id", "mask_token_id"),
    *("vocab_size", "model_max_length", "padding_side", "truncation_side", "model_input_names"),
    *("is_fast", "chat_template", "added_tokens_encoder", "max_len_sentences_pair"),
)
_FLAGS = ("content", "single_word", "lstrip", "rstrip", "normalized", "special")


def _state(tok):
    added = {
        id: [getattr(token, flag) for flag in _FLAGS]
        for id, token in tok.added_tokens_decoder.items()
    }
    return {name: getattr(tok, name) for name in ATTRIBUTES} | {"added": added, "len": len(tok)}


def sample_texts(tok, count, seed):
    """Hard strings, with prose and the tokenizer's own added tokens mixed in."""
    rng = random.Random(seed)
    own = [*tok.all_special_tokens[:12], *list(tok.get_added_vocab())[-8:]] or [""]
    prose = texts.english()

    def part():
        start = rng.randrange(20_000)
        return rng.choice([rng.choice(own), prose[start : start + rng.randrange(40)], "", " "])

    return [part() + text + part() + part() for text in texts.hard_strings(count, seed)]


def random_call(rng, samples, *, with_offsets):
    """The arguments of a call, in any of the shapes that it takes."""
    keywords = {}
    for name, values in {
        "add_special_tokens": [False],
        "padding": [True, "longest", "max_length", False],
        "truncation": [True, "only_first", "only_second", "longest_first", False],
        "max_length": [8, 13, 16, 24],
        "stride": [1, 3],
        "pad_to_multiple_of": [4, 8],
        "padding_side": ["left", "right"],
        "is_split_into_words": [True, False],
        "split_special_tokens": [True, False],
        "return_tensors": ["np", None],
        "return_token_type_ids": [True, False],
        "return_attention_mask": [True, False],
        "return_overflowing_tokens": [True],
        "return_special_tokens_mask": [True],
        "return_offsets_mapping": [with_offsets],
        "return_length": [True],
    }.items():
        if rng.random() < (0.6 if name == "max_length" else 0.3):
            keywords[name] = rng.choice(values)

    def text():
        sample = rng.choice(samples)
        return sample.split(" ") if keywords.get("is_split_into_words") else sample

    size = rng.choice([None, 1, 3])
    names = rng.choice([["text"], ["text"], ["text", "text_pair"], ["text", "text_target"]])
    for name in names:
        keywords[name] = text() if size is None else [text() for _ in range(size)]
    if size and "text_pair" in keywords and rng.random() < 0.3:
        keywords["text"] = list(zip(keywords["text"], keywords.pop("text_pair"), strict=True))
    return keywords


def plain(result):
    """A result's columns in a form that compares equal only if types and shapes do too."""

    def column(value):
        if hasattr(value, "dtype"):
            rows = [row.tolist() for row in value] if value.dtype == object else value.tolist()
            return str(value.dtype), value.shape, rows
        return value

    return [(name, column(value)) for name, value in result.items()]


def assert_same_call(ours, theirs, keywords):
    try:
        expected = theirs(**keywords)
    # A panic in Rust is no Exception.
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            raise
        # Where only some rows of a batch overflow, the Python classes trip over their own columns.
        if theirs.is_fast or not isinstance(error, AssertionError):
            with pytest.raises(tokweb.TokwebError):
                ours(**keywords)
        return
    found = ours(**keywords)
    assert plain(found) == plain(expected), keywords
    for row in range(len(expected.encodings or ())):
        for method in ("tokens", "word_ids", "sequence_ids"):
            assert getattr(found, method)(row) == getattr(expected, method)(row), (method, keywords)


def assert_alike(ours, theirs, *, seed=0, strings=40, calls=25):
    """The same attributes, ids, tokens and decoded texts, and the same results of random calls."""
    assert _state(ours) == _state(theirs)
    rng, samples = random.Random(seed), sample_texts(ours, strings, seed)
    with warnings.catch_warnings(action="ignore"):
        for text in samples:
            if "<FILL_ME>" in text:
                continue
            ids = theirs.encode(text)
            assert ours.encode(text) == ids, text
            assert ours.tokenize(text) == theirs.tokenize(text), text
            ids += rng.choices(range(theirs.vocab_size), k=rng.choice([0, 3]))
            options = {"skip_special_tokens": rng.random() < 0.5}
            tokens = theirs.convert_ids_to_tokens(ids, **options)
            assert ours.convert_ids_to_tokens(ids, **options) == tokens
            options["clean_up_tokenization_spaces"] = rng.choice([None, True, False])
            assert ours.decode(ids, **options) == theirs.decode(ids, **options), (ids, options)
            assert ours.convert_tokens_to_string(tokens) == theirs.convert_tokens_to_string(tokens)
        samples = [text for text in samples if "<FILL_ME>" not in text]
        for _ in range(calls):
            assert_same_call(ours, theirs, random_call(rng, samples, with_offsets=theirs.is_fast))
