"""`tokenizers` 1.0.0, the reference for format 2.0. It runs in a process of its own."""

import json
import os
import subprocess
import sys


def run(jobs):
    """For each (document text, inputs): the text it saves and its results, or None if refused."""
    from tests.support import real_files

    environment = {**os.environ, "PYTHONPATH": str(real_files.pip_target("tokenizers==1.0.0"))}
    command = [sys.executable, "-P", __file__]
    done = subprocess.run(
        command, input=json.dumps(jobs), env=environment, stdout=-1, text=True, check=True
    )
    return json.loads(done.stdout)


def _answer(text, inputs):
    import tokenizers

    assert tokenizers.__version__ == "1.0.0"
    try:
        saved = tokenizers.Tokenizer.from_str(text).to_str()
        tok = tokenizers.Tokenizer.from_str(text if '"2.0"' in text[:20] else saved).compile()
    except Exception:
        return None
    encodings = [tok.encode(item if isinstance(item, str) else tuple(item)) for item in inputs]
    results = [
        [row.ids, row.type_ids, tok.decode(row.ids, False), tok.decode(row.ids, True)]
        for row in encodings
    ]
    return saved, results


if __name__ == "__main__":
    json.dump([_answer(*job) for job in json.load(sys.stdin)], sys.stdout)
