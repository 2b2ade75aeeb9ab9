"""What can stop a benchmark, or one trial of it."""


class SetupError(Exception):
    """Something that the run needs cannot be had."""


class TrialError(Exception):
    """A peer raised, crashed or never answered. The run goes on without that cell."""
