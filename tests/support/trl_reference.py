"""TRL's own preprocessing, run without PyTorch.

Importing a trainer needs PyTorch, and preprocessing does not. So `_prepare_dataset` is compiled
alone from the installed source, beside the helpers of `trl.data_utils`.
"""

import ast
import json
import logging
import runpy
from contextlib import nullcontext
from functools import cache
from types import SimpleNamespace

from tests.support import chat_templates, real_files


@cache
def _loaded(name):
    import transformers

    return transformers.AutoTokenizer.from_pretrained(chat_templates.folder(name))


class Reference:
    """One of transformers' tokenizers. It pickles as its name, since `datasets` hashes it often."""

    def __init__(self, name, template=None):
        self._name, self._template = name, template
        self.eos_token = _loaded(name).eos_token

    def __call__(self, text):
        return _loaded(self._name)(text=text)

    def decode(self, ids):
        return _loaded(self._name).decode(ids)

    def apply_chat_template(self, messages, **options):
        options["chat_template"] = self._template
        return _loaded(self._name).apply_chat_template(messages, **options)


@cache
def _preparation(trainer):
    import datasets

    datasets.disable_progress_bars()
    package = real_files.pip_target("trl==1.20.0") / "trl"
    logger = logging.getLogger("trl")
    logger.warning_once = lambda message: None
    names = runpy.run_path(str(package / "data_utils.py"))
    names |= {"json": json, "logger": logger, "global_then_local_main_first": nullcontext}
    wanted = ("_prepare_dataset", "get_dataset_column_names")
    for path in (package / "trainer" / f"{trainer}_trainer.py", package / "trainer" / "utils.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef) and node.name in wanted:
                source = f"from __future__ import annotations\n{ast.unparse(node)}"
                exec(compile(source, str(path), "exec"), names)
    return names["_prepare_dataset"]


def _data_set(rows):
    import datasets

    if isinstance(rows, list):
        return datasets.Dataset.from_list(rows, on_mixed_types="use_json")
    return rows


def sft(tok, rows, *, max_length=None, completion_only=None, assistant_only=False):
    """What `SFTTrainer` makes of a list of rows, or of a data set, as a data set."""
    rows = _data_set(rows)
    if completion_only is None:
        completion_only = "completion" in rows.column_names
    trainer = SimpleNamespace(
        _tokenizer=tok, chat_template=None, completion_only_loss=completion_only
    )
    config = SimpleNamespace(
        dataset_num_proc=None,
        dataset_text_field="text",
        assistant_only_loss=assistant_only,
        max_length=max_length,
        truncation_mode="keep_start",
        shuffle_dataset=False,
    )
    return _preparation("sft")(trainer, rows, tok, config, False, None, "train")


def dpo(tok, rows):
    """The same for `DPOTrainer`."""
    config = SimpleNamespace(dataset_num_proc=None, max_length=None)
    trainer = SimpleNamespace(_tokenizer=tok)
    return _preparation("dpo")(trainer, _data_set(rows), tok, config, "train")
