"""Texts worked out from a spec, with a module for each stage.

They must be the same under every Python. So nothing here iterates over a set of strings, or asks
`str` or `unicodedata` about a character's class or case: `characters` has tokweb's own tables.
"""

from dataclasses import replace

from tokweb.conformance.probes import added_tokens, everyday, models, normalizers, splits
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Probe


def every_probe(material: Material) -> list[Probe]:
    """The probes that have any text for this tokenizer, the plainest first."""
    stages = (everyday, added_tokens, normalizers, splits, models)
    found = [probe for stage in stages for probe in stage.probes(material)]
    return [probe for probe in (*found, *everyday.mixtures(material)) if probe.texts]


def within(most_cases: int, probes: list[Probe]) -> list[Probe]:
    """`probes`, each with fewer cases if together they would have too many."""
    wanted = [min(probe.cases, len(probe.texts)) for probe in probes]
    if sum(wanted) <= most_cases:
        return probes
    share = (most_cases - len(probes)) / sum(wanted)
    return [
        replace(probe, cases=1 + int(count * share))
        for probe, count in zip(probes, wanted, strict=True)
    ]
