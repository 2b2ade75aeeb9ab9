"""A model's vocabulary and merges: from Python values or small files, and back to those files."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from tokweb import spec
from tokweb.errors import SaveError, SettingError
from tokweb.formats import merges, vocab_files
from tokweb.formats.sources import files
from tokweb.formats.tokenizer_json import layout, model_writers
from tokweb.handles import checks

Path = str | os.PathLike[str]


def vocabulary(given: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(given, Mapping):
        raise TypeError(f"vocab must be a dict from token to id, not {type(given).__name__}")
    return {checks.text("each token", t): checks.token_id(t, id) for t, id in given.items()}


def linked(vocab: Mapping[str, int], pairs: Iterable[Any], prefix: str) -> spec.Merges:
    lefts, rights = [], []
    for rank, pair in enumerate(pairs):
        match pair:
            case (str(left), str(right)):
                lefts.append(left)
                rights.append(right)
            case _:
                raise TypeError(f"merges[{rank}] must be a pair of tokens, not {pair!r}")
    return merges.link(vocab, lefts, rights, prefix=prefix, where="merges")


def scored_pieces(given: Iterable[Any]) -> tuple[list[str], list[float]]:
    pieces, scores = [], []
    for at, entry in enumerate(given):
        match entry:
            case (str(piece), score) if hasattr(score, "__float__"):
                if math.isnan(score):
                    raise SettingError(f"vocab[{at}] has a score that is not a number")
                pieces.append(checks.text("each piece", piece))
                scores.append(float(score))
            case _:
                raise TypeError(f"vocab[{at}] must be a piece and its score, not {entry!r}")
    return pieces, scores


def read_vocab_json(path: Path) -> dict[str, int]:
    return vocab_files.read_vocab_json(_file(path))


def read_vocab_txt(path: Path) -> dict[str, int]:
    return {token: id for id, token in enumerate(vocab_files.read_vocab_lines(_file(path)))}


def read_merges_txt(path: Path) -> list[tuple[str, str]]:
    file = _file(path)
    sides = merges.split_lines(vocab_files.read_merge_lines(file), where=f"{file.name}: merges")
    return list(zip(*sides, strict=True))


def _file(path: Path) -> files.File:
    return files.on_disk(os.fsdecode(path), os.path.basename(os.fsdecode(path)))


def as_files(model: spec.Model, written: Mapping[str, Any]) -> dict[str, str]:
    """The text of each file that holds the model's tables. `written` is the model's JSON object."""
    if isinstance(model, spec.Unigram):
        return {"unigram.json": layout.render(written, pretty=True)}
    if isinstance(model, spec.WordPiece):
        tokens = sorted(model.vocab, key=model.vocab.__getitem__)
        if [model.vocab[token] for token in tokens] != list(range(len(tokens))):
            raise _cannot("vocab.txt", "ids with gaps or repeats")
        _refuse_any("vocab.txt", (t for t in tokens if "\n" in t or t != t.rstrip()))
        return {"vocab.txt": "".join(token + "\n" for token in tokens)}
    texts = {"vocab.json": layout.render(written["vocab"], pretty=False)}
    if isinstance(model, spec.Bpe):
        pairs = list(zip(*model_writers.merge_sides(model), strict=True))
        _refuse_any("merges.txt", (t for pair in pairs for t in pair if set(t) & set(" \r\n")))
        texts["merges.txt"] = "#version: 0.2\n" + "".join(f"{a} {b}\n" for a, b in pairs)
    return texts


def _refuse_any(name: str, tokens: Iterable[str]) -> None:
    for token in tokens:
        raise _cannot(name, f"the whitespace in the token {token!r}")


def _cannot(name: str, what: str) -> SaveError:
    return SaveError(f"{name} cannot hold {what}: use Tokenizer.save, which writes tokenizer.json")
