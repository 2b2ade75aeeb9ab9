"""One module for each command, named for it.

A module's docstring is the command's line in `tokweb --help`. It has two functions:
`add_arguments(parser)`, and `run(args)`, which returns the exit status or None for 0.
"""

import argparse
import pkgutil
from importlib import import_module
from typing import Any


def add_commands(subparsers: "argparse._SubParsersAction[Any]", asked: str) -> None:
    """Add the command that was `asked` for, or all of them if there is none of that name.

    No other command's module is imported, so a command starts quickly however many there are.
    """
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    for name in [asked] if asked in names else names:
        command = import_module(f"{__name__}.{name}")
        about = command.__doc__ or ""
        parser = subparsers.add_parser(name, help=about.partition("\n")[0], description=about)
        command.add_arguments(parser)
        parser.set_defaults(run=command.run)
