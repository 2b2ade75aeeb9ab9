"""What `tokenizers` makes of a pattern: for each text, (its pieces, the text with matches marked).

The answer is None for a pattern that the reference refuses. Release 1.0.0 cannot share a process
with 0.23.3, so it runs this file as a program.
"""

import json
import os
import subprocess
import sys

import tokenizers
from tokenizers import normalizers, pre_tokenizers

MARK = "¦"
_INNER = "\ue000"


def answers(regex, texts):
    """The same from a tokweb Regex."""
    return [[regex.isolate(text), regex.replace(text, MARK)] for text in texts]


def oniguruma_answers(source, texts):
    try:
        pattern = tokenizers.Regex(source)
    except Exception:
        return None
    return pattern_answers(pattern, texts)


def pattern_answers(pattern, texts):
    split = pre_tokenizers.Split(pattern, "isolated").pre_tokenize_str
    replace = normalizers.Replace(pattern, MARK).normalize_str
    return [[[piece for piece, _ in split(text)], replace(text)] for text in texts]


def release_1_answers(cases, syntax="fancy_regex"):
    """Answers for each (source, texts)."""
    from tests.support.real_files import pip_target

    run = subprocess.run(
        [sys.executable, "-P", __file__, syntax],
        input=json.dumps(cases),
        env={**os.environ, "PYTHONPATH": str(pip_target("tokenizers==1.0.0"))},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(run.stdout)


def _release_1_answers(source, texts, syntax):
    """It runs no stage alone, so read the pieces off a WordPiece model of single characters."""
    chars = sorted({MARK, *"".join(texts)})
    tokens = ["[unknown]", *chars, *(_INNER + char for char in chars)]
    model = {
        "type": "WordPiece",
        "vocab": {token: id for id, token in enumerate(tokens)},
        "unk_token": tokens[0],
        "continuing_subword_prefix": _INNER,
        "max_input_chars_per_word": None,
    }

    def load(**stage):
        content = json.dumps({"version": "2.0", "model": model, **stage})
        return tokenizers.Tokenizer.from_str(content).compile()

    def pieces(tokenizer, text):
        words = []
        for id in tokenizer.encode(text).ids:
            if id <= len(chars):
                words.append("")
            words[-1] += tokens[id][-1]
        return words

    try:
        tokenizers.Regex(source, syntax=syntax)
    except Exception:
        return None
    pattern = {"Regex": {"pattern": source, "syntax": syntax}}
    split = load(pre_tokenizer={"type": "Split", "pattern": pattern})
    replace = load(normalizer={"type": "Replace", "pattern": pattern, "content": MARK})
    return [[pieces(split, text), "".join(pieces(replace, text))] for text in texts]


if __name__ == "__main__":
    json.dump([_release_1_answers(*case, sys.argv[1]) for case in json.load(sys.stdin)], sys.stdout)
