"""The ways to get a port's answers: from Python functions, a running command, or a file."""
