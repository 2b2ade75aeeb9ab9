"""tokweb timed beside its peers. Run it with scripts/bench."""
