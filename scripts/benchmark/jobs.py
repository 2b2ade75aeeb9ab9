"""What a runtime is asked to do, and what it answers."""

from dataclasses import dataclass, field
from typing import Protocol

TOKWEB = "tokweb"
AGAINST = "against"
"""The tokweb of the checkout that `--against` names."""
JAVASCRIPT = "tokenizers.js"
KITOKEN = "kitoken"
REFERENCE = "tokenizers-0.23.3"
NEWER_REFERENCE = "tokenizers-1.0.0"
BARE_PYODIDE = "pyodide"
BROWSER_PEERS = (TOKWEB, AGAINST, JAVASCRIPT, KITOKEN)
CPYTHON_PEERS = (TOKWEB, AGAINST, REFERENCE, NEWER_REFERENCE)
NPM_PACKAGES = {JAVASCRIPT: "@huggingface/tokenizers@0.2.0", KITOKEN: "kitoken@0.10.1"}

PATIENCE_SECONDS = 90


@dataclass(frozen=True, slots=True)
class Job:
    """Paths are relative to the workspace."""

    peer: str
    tokenizer: str
    texts: dict[str, str]
    """By the name of the step, in the order to encode them."""
    offsets: bool = False
    """Whether to read the offsets of the step `cold`, as a step of its own."""
    profile: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """Each mapping is by step."""

    figures: dict[str, float]
    ids: dict[str, str] = field(default_factory=dict)
    """Fingerprints."""
    profiles: dict[str, str] = field(default_factory=dict)


class Runtime(Protocol):
    def run(self, job: Job) -> Outcome:
        """Raises `TrialError` if the peer fails."""
