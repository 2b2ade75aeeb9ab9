import io
import sys

import pytest

from tokweb import cli


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command in this process, for its status, standard output and standard error."""

    def command(*argv, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = cli.main(list(map(str, argv)))
        return (status, *capsys.readouterr())

    return command
