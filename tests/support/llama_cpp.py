"""tokweb against llama.cpp's own program. It takes 900 MB to install, so CI does not run this."""

import json
import subprocess
import sys
import tempfile
import warnings
from itertools import groupby
from pathlib import Path

import tokweb
from tests.support import binary_files, real_files, texts
from tests.support.binary_files import make_gguf
from tokweb.formats.gguf.pre_rules import RULES
from tokweb.pipeline.byte_alphabet import ALPHABET, spell

# For each tokenizer, a special token. It parts the texts, so that one run does them all.
SEPARATORS = {
    "gpt2": "<|endoftext|>",
    "llama2": "</s>",
    "llama3_1": "<|eot_id|>",
    "gemma3": "<eos>",
    "deepseek_v3": "<｜end▁of▁sentence｜>",
    "gptoss": "<|return|>",
    "SmolLM2-135M-Instruct": "<|im_end|>",
    "bert-base-uncased": "[MASK]",
    "t5-small": "<pad>",
}
# llama.cpp ignores letter case in these rules, or runs another; docs/gguf.md lists them.
APPROXIMATED = ("pixtral", "kimi-k2", "tiny_aya", "cohere2moe", "youtu", "flint")
RULE_PROBES = [
    "He's camelCase 12345,\n\n  (x=`b`)/\n海。é 'S\n ",
    "a  b\t\tc     d 1234567 x1 +-*/ I'LL go\r\n\r\nok",
    "한국어 かなカナ漢字abc мир ไทย！…“q” <sentinel:1> IMGIMGABZ",
]


def llama_ids(program, path, text):
    """None if this build cannot load the file."""
    command = [program, "-m", path, "--stdin", "--ids", "--no-escape", "--log-disable"]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    return None if done.returncode else json.loads(done.stdout)


def count_differences(ours, theirs, separator):
    def parts(ids):
        return [list(run) for cut, run in groupby(ids, separator.__eq__) if not cut]

    return sum(a != b for a, b in zip(parts(ours), parts(theirs), strict=True))


def check_written_files(program, folder):
    """Whether every file that was written with no warning gives its source's ids."""
    prose = [texts.english()[:20_000], texts.code()[-20_000:]]
    languages = [line[:300] for line in texts.multilingual().split("\n")[::3] if line.strip()]
    sound = True
    print("| Written from | Warning | Texts | llama.cpp differs |\n|---|---|---|---|")
    for name, separator in SEPARATORS.items():
        source, path = tokweb.load(real_files.tokenizer_json(name)), folder / "written.gguf"
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            tokweb.write_gguf(source, path)
        samples = [*prose, *languages]
        text = separator.join(samples)
        theirs = llama_ids(program, path, text)
        wrong = count_differences(source.encode(text).ids, theirs, source.token_to_id(separator))
        sound &= bool(warned) or not wrong
        print(f"| {name} | {'yes' if warned else 'no'} | {len(samples)} | {wrong} |")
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
            for size in range(2, 25)
        }
    )
    merges = [f"{part[:cut]} {part[cut:]}" for part in parts for cut in range(1, len(part))]
    return {"model": "gpt2", "tokens": [*letters, *parts, "<eos>"], "merges": merges}


def check_rules(program, folder):
    """Whether every rule that this build knows cuts the probes where tokweb's does."""
    outcomes = {"the same": [], "approximated": [], "different": [], "unknown to this build": []}
    for pre, rule in RULES.items():
        settings = whole_piece_settings(RULE_PROBES, rule.spelling.replace("text", "markers"))
        path = make_gguf(
            folder / "rule.gguf", pre=pre, bos_token_id=0, unknown_token_id=1, **settings
        )
        text = "<eos>".join(RULE_PROBES)
        theirs, ours = llama_ids(program, path, text), tokweb.load(path).encode(text).ids
        excuse = "approximated" if pre in APPROXIMATED else "different"
        outcome = "the same" if theirs == ours else excuse
        outcomes[outcome if theirs else "unknown to this build"].append(pre)
    for outcome, names in outcomes.items():
        print(f"\nRules {outcome} ({len(names)}): {', '.join(names)}")
    return not outcomes["different"]


def check_other_kinds(program, folder):
    """Whether Gemma 3's vocabulary as `gemma4`, and GPT-2's as `rwkv`, give llama.cpp's ids."""
    gemma = json.loads(real_files.tokenizer_json("gemma3").read_bytes())["model"]
    byte_strings = binary_files.published_encoding("r50k_base").token_byte_values()
    kinds = {
        "gemma4": {
            "tokens": sorted(gemma["vocab"], key=gemma["vocab"].get),
            "merges": [m if isinstance(m, str) else " ".join(m) for m in gemma["merges"]],
            "bos_token_id": 2,
        },
        "rwkv": {"tokens": [repr(token)[2:-1] for token in byte_strings]},
    }
    text = "\n\n\n".join([texts.english()[:20_000], texts.code()[-20_000:], *RULE_PROBES, "𓀀"])
    sound = True
    for kind, settings in kinds.items():
        path = make_gguf(folder / "kind.gguf", model=kind, **settings)
        same = llama_ids(program, path, text) == tokweb.load(path).encode(text).ids
        print(f"\nThe kind {kind}: {'the same' if same else 'different'}")
        sound &= same
    return sound


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        checks = (check_written_files, check_rules, check_other_kinds)
        results = [check(sys.argv[1], Path(scratch)) for check in checks]
    sys.exit(not all(results))
