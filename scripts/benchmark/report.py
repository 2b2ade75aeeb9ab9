"""The whole report, as Markdown and as JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from scripts.benchmark.markdown import WRONG, title
from scripts.benchmark.samples import Samples
from scripts.benchmark.tables import tables

JSON_VERSION = 2

_LEGEND = f"""\
Times are medians. The ratio beside a peer's time is that time over tokweb's, so above 1× tokweb
is faster. {WRONG} marks ids that differ from the reference's. Load runs from bytes in memory to a
usable tokenizer. Cold is that tokenizer's first text, and includes whatever it put off until then.
Each peer starts from a string of its own language and ends with ids, without template tokens."""


@dataclass(frozen=True, slots=True)
class Report:
    conditions: Mapping[str, str]
    samples: Samples
    features: Mapping[str, str]
    """The Markdown of each section under features/."""

    def markdown(self) -> str:
        parts = [
            "\n".join(f"- {name}: {value}" for name, value in self.conditions.items()),
            *([_LEGEND] if self.samples else []),
            *tables(self.samples),
            *(f"## {name}\n\n{content}" for name, content in self.features.items()),
        ]
        failures = dict.fromkeys(
            f"- {title(s.peer)}, {s.section}, {title(s.tokenizer)}, {title(s.text)}: "
            f"`{s.error.strip().splitlines()[-1]}`"
            for s in self.samples
            if s.error
        )
        if failures:
            parts += ["## Failures", "\n".join(failures)]
        return "\n\n".join(parts)

    def json(self) -> str:
        document = {
            "version": JSON_VERSION,
            "conditions": self.conditions,
            "features": self.features,
            "samples": list(map(asdict, self.samples)),
        }
        return json.dumps(document, indent=1) + "\n"
