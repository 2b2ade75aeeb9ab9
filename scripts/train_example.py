"""Train the page's example tokenizer on example_corpus.txt, and write it to site/example/.

It is byte-level BPE with no normalizer, so any text comes back exactly. Needs `tokenizers`.
Usage: python scripts/train_example.py [FOLDER]
"""

import json
import sys
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

HERE = Path(__file__).parent
ROLES = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>"}
VOCAB_SIZE = 1024
# A turn opens with the BOS and closes with the eos, so chat needs no token of its own.
CHAT_TEMPLATE = """\
{% if tools %}
{{ bos_token }}tools
{{ tools | tojson }}{{ eos_token }}
{% endif %}
{% for message in messages %}
{{ bos_token }}{{ message.role }}
{% if message.content is string %}
    {{- message.content | trim -}}
{% else %}
    {{- message.content | map(attribute="text") | select | join("\\n") -}}
{% endif %}
{% for call in message.tool_calls %}
    {{- "\\n" if message.content or not loop.first -}}
    {{- call.function | default(call) | tojson -}}
{% endfor %}
{{ eos_token }}
{% endfor %}
{% if add_generation_prompt %}
{{ bos_token }}assistant
{% endif %}
"""


def train(corpus: str) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCAB_SIZE,
        special_tokens=list(ROLES.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([corpus], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>",
        pair="<s> $A </s> $B:1 </s>:1",
        special_tokens=[(token, tokenizer.token_to_id(token)) for token in ("<s>", "</s>")],
    )
    return tokenizer


def main(folder: Path) -> None:
    tokenizer = train((HERE / "example_corpus.txt").read_text(encoding="utf-8"))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_bytes(f"{tokenizer.to_str()}\n".encode())
    config = {**ROLES, "chat_template": CHAT_TEMPLATE}
    (folder / "tokenizer_config.json").write_bytes(f"{json.dumps(config, indent=2)}\n".encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE.parent / "site" / "example")
