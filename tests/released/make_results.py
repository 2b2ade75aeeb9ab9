"""Writes what a release stored of a chat, an audit and a lint. Run it in that release:

PYTHONPATH=. python -P make_results.py results-1.pickle.xz
"""

import lzma
import pickle
import sys
from pathlib import Path

import tokweb
from tests.support.chat_templates import CHATML, conversation

tok = tokweb.builders.bpe([*"abcHi\n<|>_ulsertmnd", "ab"], [("a", "b")])
tok.add_special_tokens(["<|im_start|>", "<|im_end|>"])
chat = tokweb.render_chat(tok, conversation("Hi", "ab"), template=CHATML)
report = tokweb.audit(tok, ["ab", "", 5, "abc" * 9], max_length=9)
tok.enable_truncation(5)
findings = tokweb.lint(tok)
made = {
    "chat": (pickle.dumps(chat), chat.text, chat.labels),
    "report": (pickle.dumps(report), report.to_dict()),
    "lint": (pickle.dumps(findings), [(each.name, each.message) for each in findings]),
}
Path(sys.argv[1]).write_bytes(lzma.compress(pickle.dumps(made)))
