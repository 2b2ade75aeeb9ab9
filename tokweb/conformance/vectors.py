"""Test cases made for one tokenizer."""

from collections.abc import Callable, Iterator
from itertools import chain

from tokweb.conformance import probes
from tokweb.conformance.cases import Case, FramedCase, Vectors
from tokweb.conformance.oracle import Oracle
from tokweb.conformance.probes import everyday, sweep
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Probe
from tokweb.errors import SettingError
from tokweb.tokenizer import AnyTokenizer

MOST_CASES = 2_000
MOST_BYTES = 500_000
"""Of text in UTF-8. Both limits count the framed cases too."""
_KEPT_PER_CASE = 100


def vectors(
    tok: AnyTokenizer, *, all: bool = False, on_progress: Callable[[float], object] | None = None
) -> Vectors:
    """Test cases that tell a right port of `tok` from a wrong one, the same on every run.

    There are at most 2,000, with 500 kB of text. `all` adds every token and every code point.
    `on_progress` is told the fraction that is done.

    ```python
    vectors(tok).save("vectors.jsonl")
    ```
    """
    oracle = Oracle(tok)
    material = Material(oracle.tok)
    framed = _framed_cases(oracle, material)
    room = MOST_BYTES - sum(len((case.text + (case.pair or "")).encode()) for case in framed)
    report = on_progress or (lambda fraction: None)
    every_probe = probes.every_probe(material, lambda fraction: report(fraction / 2))
    chosen = probes.within(MOST_CASES - len(framed), every_probe)
    cases: dict[str, Case] = {}
    for done, probe in enumerate(chosen):
        report((1 + done / len(chosen)) / 2)
        # Long added tokens or patterns must not leave the later probes without room.
        kept = _KEPT_PER_CASE * sum(later.cases for later in chosen[done + 1 :])
        for case in _cases_of(probe, oracle):
            size = len(case.text.encode())
            if case.text not in cases and size <= room - kept:
                cases[case.text] = case
                room -= size
    if not any(case.ids for case in cases.values()):
        raise SettingError("this tokenizer gives ids for no text, so there is nothing to test")
    if all:
        swept = (_cases_of(probe, oracle) for probe in sweep.probes(material))
        for case in chain.from_iterable(swept):
            cases.setdefault(case.text, case)
    return Vectors(tuple(cases.values()), tuple(case for case in framed if case.text in cases))


def _cases_of(probe: Probe, oracle: Oracle) -> Iterator[Case]:
    for pack in probe.packs():
        case = oracle.case(" ".join(pack), probe.about)
        # One text that has no right answer must not take the others of its pack with it.
        if case is None and (usable := [text for text in pack if oracle.case(text, "")]):
            case = oracle.case(" ".join(usable), probe.about)
        if case is not None:
            yield case


def _framed_cases(oracle: Oracle, material: Material) -> list[FramedCase]:
    cases = (oracle.framed_case(*each) for each in everyday.framed_inputs(material))
    return [case for case in cases if case is not None]
