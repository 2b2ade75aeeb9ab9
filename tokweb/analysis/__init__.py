"""Questions about a tokenizer, answered as plain data. Each part is imported on first use."""

from tokweb.analysis.trip import Change, RoundTrip, round_trip

__all__ = ["Change", "RoundTrip", "round_trip"]
