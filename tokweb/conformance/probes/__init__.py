"""Texts worked out from a spec, with a module for each stage.

They must be the same under every Python. So nothing here iterates over a set of strings, or asks
`str` or `unicodedata` about a character's class or case: `characters` has tokweb's own tables.
"""

from collections.abc import Callable
from dataclasses import replace

from tokweb.conformance.probes import added_tokens, everyday, models, normalizers, splits
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Probe


def every_probe(material: Material, on_progress: Callable[[float], object]) -> list[Probe]:
    """The probes that have any text for this tokenizer, the plainest first."""
    stages = (everyday, added_tokens, normalizers, splits, models)
    found = []
    for done, stage in enumerate(stages):
        for probe in stage.probes(material):
            on_progress(done / len(stages))
            found.append(probe)
    return [probe for probe in (*found, *everyday.mixtures(material)) if probe.texts]


def within(most_cases: int, probes: list[Probe]) -> list[Probe]:
    """`probes`, with the same texts in fewer and wider cases if they would have too many."""

    def count(probe: Probe) -> int:
        return min(probe.cases, len(set(probe.texts)))

    room = most_cases - sum(count(probe) if probe.alone else 1 for probe in probes)
    wanted = sum(count(probe) for probe in probes if not probe.alone)

    def narrowed(probe: Probe) -> Probe:
        cases = 1 + count(probe) * room // wanted
        return replace(probe, cases=cases, width=probe.width * probe.cases // cases)

    return [probe if probe.alone or wanted <= room else narrowed(probe) for probe in probes]
