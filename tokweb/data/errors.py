"""What can go wrong with a data set as a whole."""

from collections.abc import Sequence

from tokweb.errors import TokwebError


class DataError(TokwebError, ValueError):
    """A data set cannot be read at all."""


class FieldError(DataError):
    """The rows do not say which field holds the text. `fields` lists those to choose from."""

    def __init__(self, message: str, fields: Sequence[str] = ()) -> None:
        super().__init__(message, remedy="field")
        self.fields = list(fields)
