"""tokweb against llama.cpp itself. It takes 900 MB to install, so CI does not run this."""

import json
import random
import sys
import tempfile
import warnings
from pathlib import Path

import tokweb
from tests.support import binary_files, llama_library, real_files, texts
from tests.support.binary_files import make_gguf
from tokweb.formats.gguf import container
from tokweb.formats.gguf.pre_rules import LATER_NAMES, RULES
from tokweb.formats.gguf.settings import PREFIX
from tokweb.pipeline.byte_alphabet import ALPHABET, spell
from tokweb.pipeline.sentencepiece import BYTE_PIECES

SOURCES = (
    *("gpt2", "llama2", "llama3_1", "gemma3", "deepseek_v3", "gptoss"),
    *("SmolLM2-135M-Instruct", "bert-base-uncased", "t5-small"),
)
RULE_PROBES = [
    "He's camelCase 12345,\n\n  (x=`b`)/\n海。e\u0301 'S\n ",
    "a  b\t\tc     d 1234567 x1 +-*/ I'LL go\r\n\r\nok",
    "한국어 かなカナ漢字abc мир ไทย！…“q” <sentinel:1> IMGIMGABZ",
    "नमस्ते ~/x ~5 中\u3000\u3000文 aÉb ١٢٣٤ a  1 \U0001fae9",
]
# One or two characters of each class that a rule, or llama.cpp's way of running it, tells apart.
RULE_CHARACTERS = (
    "aAsStlLdre'1234  \n\r\t.,/~$`_(|<-éÉǅʰ\u0301ि中々〇、。！ーかカ한ㄱㄅ\u3000\u2003\xa0\x85\x0b"
    "\x1c٣²€“…—😀\u200d\u0378\ue000ไ\uf900\ua000\U00030000\U0002a6e0"
)
SMALLEST = {"model": "gpt2", "tokens": [*ALPHABET, "ab"], "merges": ["a b"]}


def differing(texts, encode, other):
    return [text for text in texts if encode(text) != other(text)]


def check_file(program, path, label, source=None, warned=False):
    """Print a row of the table. Returns whether nothing differs that should not."""
    tok = tokweb.load(path)
    prose = [texts.english()[:20_000], texts.code()[-20_000:], *texts.multilingual().split("\n")]
    with llama_library.opened(program, path) as theirs:
        mixed = "\n".join([*RULE_PROBES, *prose[2::20]])
        printed = llama_library.program_ids(program, path, mixed)
        assert theirs.encode(mixed, theirs.adds_bos) == printed

        def framed(text):
            return theirs.encode(text, add_special_tokens=True)

        wrong = differing(prose, framed, lambda text: tok.encode(text).ids)
        vectors = tokweb.vectors(tok)
        verified = tokweb.verify(tok, theirs.encode, vectors=vectors)
        sound, from_source = verified.ok and not wrong, ""
        if source:
            changed = differing(prose, framed, lambda text: source.encode(text).ids)
            diff = tokweb.diff_tokenizers(source, tok)
            from_source = f"{len(changed)}{', warned' * warned}"
            sound &= warned or not (changed or diff.parts_affecting_ids)
            if diff.witness is not None:
                sound &= framed(diff.witness) != source.encode(diff.witness).ids
    missed = f"{verified.cases - verified.passed} of {verified.cases:,}"
    print(f"| {label} | {len(wrong)} of {len(prose)} | {missed} | {from_source} |")
    if not sound:
        print(f"FAILED: {verified!r}", *(ascii(text[:200]) for text in wrong[:3]), sep="\n")
    return sound


def check_written_files(program, folder):
    """Files that tokweb writes from real tokenizers, of the kinds gpt2, llama, bert and t5."""
    print("| File | Texts that differ | Vectors that differ | Texts unlike the source's |")
    print("|---|---|---|---|")
    sound = True
    for name in SOURCES:
        source, path = tokweb.load(real_files.tokenizer_json(name)), folder / "written.gguf"
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            tokweb.write_gguf(source, path)
        sound &= check_file(program, path, name, source, bool(warned))
    return sound


def whole_piece_settings(probes, spelling):
    """Any short part of a probe merges into one token, so the tokens are the rule's pieces."""
    spelled = {"bytes": spell, "markers": lambda text: text.replace(" ", "▁")}[spelling]
    letters = ALPHABET if spelling == "bytes" else sorted(set(spelled("".join(probes))))
    parts = sorted(
        {
            text[at : at + size]
            for text in map(spelled, probes)
            for at in range(len(text) - 1)
            for size in range(2, 21)
        }
    )
    merges = [f"{part[:cut]} {part[cut:]}" for part in parts for cut in range(1, len(part))]
    return {"model": "gpt2", "tokens": [*letters, *parts], "merges": merges}


def check_rules(program, folder):
    """Whether each rule that the build should know cuts where tokweb's does, and no other loads."""
    rng = random.Random(1)
    short = ["".join(rng.choices(RULE_CHARACTERS, k=rng.randint(2, 5))) for _ in range(1000)]
    probes = [*RULE_PROBES, *short]
    settings = {each: whole_piece_settings(probes, each) for each in ("bytes", "markers")}
    same, different = [], []
    for pre, rule in RULES.items():
        own = SMALLEST if pre in LATER_NAMES else settings[rule.spelling]
        keys = {"pre": pre, "bos_token_id": 0, **own}
        metadata = {"general.architecture": "llama"} | {PREFIX + k: v for k, v in keys.items()}
        (path := folder / "rule.gguf").write_bytes(container.pack(metadata))
        with llama_library.opened(program, path) as theirs:
            if theirs is None or pre in LATER_NAMES:
                different += [pre] * ((theirs is None) != (pre in LATER_NAMES))
                continue
            ours = [encoding.ids for encoding in tokweb.load(path).encode_batch(probes)]
            agree = ours == [theirs.encode(text, add_special_tokens=True) for text in probes]
        (same if agree else different).append(pre)
    print(f"\nOn {len(probes):,} texts, {len(same)} rules cut alike. {len(LATER_NAMES)} are newer.")
    if different:
        print(f"FAILED: {', '.join(different)}")
    return not different


def check_other_kinds(program, folder):
    """Kinds and conventions that tokweb reads and does not write, on borrowed vocabularies."""
    gemma = json.loads(real_files.tokenizer_json("gemma3").read_bytes())["model"]
    byte_strings = binary_files.published_encoding("r50k_base").token_byte_values()
    marked = ["<unk>", "<s>", "</s>", "<|endoftext|>", "<|user|>", "<PRE>", "▁", "a", "▁a"]
    files = {
        "gemma4": {
            "model": "gemma4",
            "tokens": sorted(gemma["vocab"], key=gemma["vocab"].get),
            "merges": [m if isinstance(m, str) else " ".join(m) for m in gemma["merges"]],
            "bos_token_id": 2,
        },
        "rwkv": {"model": "rwkv", "tokens": [repr(token)[2:-1] for token in byte_strings]},
        "Phi-3's stripping": {
            "name": "Phi-3",
            "model": "llama",
            "tokens": [*marked, *BYTE_PIECES],
            "token_type": [2, 3, 3, 3, 4, 1, 1, 1, 1] + [6] * 256,
        },
        "kimi-k2 with no merges": {"model": "gpt2", "pre": "kimi-k2", "tokens": [*ALPHABET, "ab"]},
    }
    with warnings.catch_warnings(action="ignore"):
        results = [
            check_file(program, make_gguf(folder / "kind.gguf", **settings), label)
            for label, settings in files.items()
        ]
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        checks = (check_written_files, check_other_kinds, check_rules)
        results = [check(sys.argv[1], Path(scratch)) for check in checks]
    sys.exit(not all(results))
