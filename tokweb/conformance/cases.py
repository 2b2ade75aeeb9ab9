"""Test cases for a port, and the files that hold them."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, overload

from tokweb.formats import atomic
from tokweb.results import Result
from tokweb.results.words import counted

VERSION = 1
"""Of the JSON Lines format."""
LLAMA_CPP_MARK = "__ggml_vocab_test__"
"""On a line of its own, this ends each text of a `.inp` file."""


@dataclass(frozen=True, slots=True)
class Case:
    """A text, and what a right port makes of it."""

    text: str
    ids: list[int]
    """With no special tokens added, and neither truncated nor padded."""
    decoded: str
    """The text of `ids`, special tokens included."""
    probes: str
    """A few words on what the case tests."""


@dataclass(frozen=True, slots=True)
class FramedCase:
    """A text or a pair, with the post-processor's tokens around it."""

    text: str
    pair: str | None
    ids: list[int]
    type_ids: list[int]
    probes: str


@dataclass(frozen=True, repr=False)
class Vectors(Result, Sequence[Case]):
    """The result of `vectors`: a sequence of cases, with those for the post-processor apart."""

    cases: tuple[Case, ...]
    framed: tuple[FramedCase, ...]

    def __len__(self) -> int:
        return len(self.cases)

    def __iter__(self) -> Iterator[Case]:
        return iter(self.cases)

    @overload
    def __getitem__(self, index: int) -> Case: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Case]: ...
    def __getitem__(self, index: int | slice) -> Case | Sequence[Case]:
        return self.cases[index]

    @property
    def text_bytes(self) -> int:
        """The size of all the texts in UTF-8."""
        return sum(len(case.text.encode()) for case in self)

    @property
    def counts(self) -> dict[str, int]:
        """The number of cases for each value of `probes`."""
        return dict(Counter(case.probes for case in self))

    @property
    def headline(self) -> str:
        """The numbers of cases, and their size."""
        return (
            f"{counted(len(self), 'case')} with {self.text_bytes / 1000:,.0f} kB of text, "
            f"and {len(self.framed):,} for the post-processor"
        )

    def __repr__(self) -> str:
        rows = (f"{count:7,}  {probes}" for probes, count in self.counts.items())
        return "\n".join([f"Vectors: {self.headline}", *rows])

    def to_jsonl(self) -> bytes:
        """One case a line. A framed case goes on the line of its first text, under `framed`.

        All of it is ASCII, because some readers end a line at U+0085 or U+2028.
        """
        framed: dict[str, list[dict[str, Any]]] = {}
        for each in self.framed:
            fields = asdict(each)
            framed.setdefault(fields.pop("text"), []).append(fields)

        def line(case: Case) -> str:
            fields = {name: getattr(case, name) for name in ("text", "ids", "decoded", "probes")}
            more = {"framed": framed[case.text]} if case.text in framed else {}
            return json.dumps({"version": VERSION, **fields, **more}, separators=(",", ":")) + "\n"

        return "".join(map(line, self)).encode()

    def to_llama_cpp(self) -> tuple[bytes, bytes]:
        """The contents of llama.cpp's `.inp` and `.out` files."""
        texts = "".join(f"{case.text}\n{LLAMA_CPP_MARK}\n" for case in self)
        ids = "".join("".join(f" {id}" for id in case.ids) + "\n" for case in self)
        return texts.encode(), ids.encode()

    def save(self, path: str | os.PathLike[str]) -> list[str]:
        """Write JSON Lines; or, for a name that ends in `.inp` or `.out`, llama.cpp's pair.

        Returns the paths that were written.
        """
        stem, ending = os.path.splitext(path)
        if ending.lower() not in (".inp", ".out"):
            atomic.write_bytes(path, self.to_jsonl())
            return [os.fspath(path)]
        files = dict(zip((f"{stem}.inp", f"{stem}.out"), self.to_llama_cpp(), strict=True))
        atomic.write_together(files)
        return list(files)
