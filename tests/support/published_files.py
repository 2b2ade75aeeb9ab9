"""Rank files and tekken.json, from their makers' own packages."""

import importlib
import sys
from importlib.resources import files
from unittest import mock

from huggingface_hub import hf_hub_download

from tests.support import real_files


def llama(version):
    """The path of Meta's tokenizer.model, and Meta's tokenizer of it."""
    folder = real_files.pip_target("llama-models==0.3.0")
    with mock.patch.object(sys, "path", [*sys.path, str(folder)]):
        module = importlib.import_module(f"llama_models.llama{version}.tokenizer")
    path = folder / "llama_models" / f"llama{version}" / "tokenizer.model"
    return path, module.Tokenizer(path)


def qwen_ranks():
    return real_files.pip_target("dashscope==2.0.2") / "dashscope" / "resources" / "qwen.tiktoken"


def whisper_file(filename):
    def fill(folder):
        hf_hub_download("openai/whisper-tiny", filename, local_dir=folder)

    return real_files.cached(f"hub-whisper-tiny-{filename}", fill) / filename


def tekken_path():
    return files("mistral_common") / "data" / "tekken_240718.json"
