"""From files or an iterable to word counts, which are all that the algorithms need."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tokweb.errors import EncodeError
from tokweb.pipeline.encoded_text import refuse_surrogates
from tokweb.pipeline.pipeline import Pipeline
from tokweb.training.progress import Report

_REPORT_EVERY = 100


def count_words(texts: Iterable[str], pipeline: Pipeline, specials_as_text: bool) -> Counter[str]:
    """The words that the model would be given. As in the reference, an added token counts too."""
    counts: Counter[str] = Counter()
    for text in texts:
        refuse_surrogates(text)
        counts.update(pipeline.words(text, specials_as_text))
    return counts


def lines_of(files: Iterable[str | os.PathLike[str]], report: Report) -> Iterator[str]:
    """Each line of each file, with its line end. A tokenizer has to learn line ends too."""
    if isinstance(files, str | os.PathLike):
        raise TypeError(f"train takes a list of files: pass [{files!r}]")
    paths = [os.fspath(file) for file in files]
    done, total = 0, sum(map(os.path.getsize, paths))
    for path in paths:
        with open(path, "rb") as file:
            for number, line in enumerate(file):
                if number % _REPORT_EVERY == 0:
                    report("Read bytes", done, total)
                done += len(line)
                try:
                    yield line.decode()
                except UnicodeDecodeError:
                    raise EncodeError(
                        f"{path}, line {number + 1}, is not UTF-8 text: save the file as UTF-8, "
                        "or open it yourself and pass it to train_from_iterator"
                    ) from None
    report("Read bytes", done, done)


def texts_in(items: Iterable[Any], length: int | None, report: Report) -> Iterator[str]:
    """Each item is a text or a batch of texts. `length` is how many texts there are, if known."""
    if isinstance(items, str):
        warnings.warn(
            "the corpus is one str, so each character is taken for a text and nothing can be "
            "learned: pass [text], or text.splitlines()",
            stacklevel=6,
        )
    if length is None and isinstance(items, list | tuple) and items and isinstance(items[0], str):
        length = len(items)
    done = 0
    for item in items:
        is_batch = isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping)
        for text in item if is_batch else [item]:
            if not isinstance(text, str):
                hint = ': pass one field, as in row["text"]' if isinstance(text, Mapping) else ""
                raise TypeError(
                    f"text number {done + 1} of the corpus is a {type(text).__name__}, "
                    f"not a str{hint}"
                )
            if done % _REPORT_EVERY == 0:
                report("Read texts", done, length)
            done += 1
            yield text
    report("Read texts", done, done)
