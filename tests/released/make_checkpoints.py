"""Writes what a release stored of `AutoTokenizer` and of the stages. Run it in that release:

PYTHONPATH=. python -P make_checkpoints.py checkpoints-1.pickle.xz

Every vocabulary here is made up.
"""

import json
import lzma
import pickle
import sys
import tempfile
from pathlib import Path

import tokweb
from tests.support import binary_files
from tokweb import decoders, models, normalizers, pre_tokenizers, processors
from tokweb.checkpoint import load_as_transformers

TEXTS = ["ab ba", "b a ab a"]
PIECES = [("<s>", 0, 3), ("</s>", 0, 3), ("▁", -1), ("a", -2), ("b", -3), ("ab", -0.5)]
WHISPER = ["<|startoftranscript|>", "<|notimestamps|>"]


def numbered(*tokens):
    return json.dumps({token: id for id, token in enumerate(tokens)}).encode()


UNIGRAM, BPE = (binary_files.model_of(PIECES, model_type=kind) for kind in (1, 2))
BYTE_BPE = {
    "vocab.json": numbered("a", "b", "Ġ", "ab", "a</w>", "b</w>", "<|endoftext|>", *WHISPER),
    "merges.txt": b"#version: 0.2\na b\n",
}
FILES = {
    "BertTokenizer": {"vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nab\nb\na\n##a\n"},
    "GPT2Tokenizer": BYTE_BPE,
    "CLIPTokenizer": BYTE_BPE,
    "WhisperTokenizer": BYTE_BPE,
    "T5Tokenizer": {"spiece.model": UNIGRAM},
    "LlamaTokenizer": {"tokenizer.model": BPE},
    "CodeLlamaTokenizer": {"tokenizer.model": BPE},
    "EsmTokenizer": {"vocab.txt": b"<cls>\n<pad>\n<eos>\n<unk>\na\nb\n<mask>\n"},
    "Wav2Vec2CTCTokenizer": {"vocab.json": numbered("<pad>", "<s>", "</s>", "<unk>", *"|ab")},
    "MarianTokenizer": {
        "vocab.json": numbered("</s>", "<unk>", "▁", "a", "b", "ab", "<pad>"),
        "source.spm": UNIGRAM,
        "target.spm": UNIGRAM,
    },
}


def tokenizers():
    for name, files in FILES.items():
        config = {"tokenizer_class": name, "chat_template": "{{ messages[0].content }}"}
        yield load_as_transformers({**files, "tokenizer_config.json": json.dumps(config).encode()})
    own = tokweb.builders.wordpiece(["[UNK]", "[CLS]", "[SEP]", "[PAD]", "ab", "b", "##a"])
    yield tokweb.PreTrainedTokenizerFast(tokenizer_object=own, pad_token="[PAD]")


def stored(tok):
    """The pickles and the saved folder of `tok`, with what the release gave."""
    tok.add_tokens(["ba"])
    batch = tok(TEXTS)
    with tempfile.TemporaryDirectory() as folder:
        saved = {Path(path).name: Path(path).read_bytes() for path in tok.save_pretrained(folder)}
    return {
        "class": tok.class_name,
        "pickle": pickle.dumps(tok),
        "batch": pickle.dumps(batch),
        "folder": saved,
        "columns": dict(batch),
        "decoded": tok.batch_decode(batch["input_ids"]),
    }


def parts():
    """A tokenizer's stages and one of its explanations, and loose models."""
    tok = tokweb.Tokenizer(models.BPE({"a": 0, "b": 1, "ab": 2, "</s>": 3}, [("a", "b")]))
    tok.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tok.pre_tokenizer = pre_tokenizers.Split(tokweb.Regex(r"\s+"), "removed")
    tok.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 3)])
    tok.decoder = decoders.Fuse()
    stages = ("model", "normalizer", "pre_tokenizer", "post_processor", "decoder")
    return {
        "stages": {stage: pickle.dumps(getattr(tok, stage)) for stage in stages},
        "explanation": pickle.dumps(tokweb.explain(tok, "AB b")),
        "models": [
            pickle.dumps(models.WordPiece({"[UNK]": 0, "b": 1, "ab": 2})),
            pickle.dumps(models.WordLevel({"[UNK]": 0, "b": 1, "ab": 2}, "[UNK]")),
            pickle.dumps(models.Unigram([("<unk>", 0.0), ("b", -1.0), ("ab", -1.0)], 0)),
        ],
    }


if __name__ == "__main__":
    made = {"texts": TEXTS, "tokenizers": list(map(stored, tokenizers())), **parts()}
    Path(sys.argv[1]).write_bytes(lzma.compress(pickle.dumps(made)))
