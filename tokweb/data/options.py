"""The options of `audit` and `prepare`."""

from collections.abc import Collection
from dataclasses import dataclass

from tokweb.checks import table
from tokweb.checks.options import LongRows, RowOptions
from tokweb.errors import SettingError
from tokweb.results.words import quoted

_NEVER_WRITTEN = (
    table.UNREADABLE.name,
    table.TEMPLATE_ERROR.name,
    table.MIXED.name,
    "mask unknown",
)
_ERRORS = dict.fromkeys(check.name for check in table.CHECKS if check.severity == "error")
KEEPABLE = tuple(name for name in _ERRORS if name not in _NEVER_WRITTEN)
"""The errors in spite of which a row can be written."""


@dataclass(frozen=True, kw_only=True)
class Options(RowOptions):
    """Those of one row, and those that decide what is written."""

    keep: Collection[str] = ()
    """The errors for which a row is not rejected."""
    pack: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        given = [self.keep] if isinstance(self.keep, str) else self.keep
        object.__setattr__(self, "keep", tuple(sorted(set(map(_name_in_a_report, given)))))
        if self.pack and self.max_length is None:
            raise SettingError("packing needs a maximum length, which is the length of a pack")
        if self.pack and self.long_rows == "keep":
            raise SettingError("a row that is too long fits no pack: have it dropped or cut")

    @property
    def long_rows(self) -> LongRows:
        return "keep" if self.too_long == "drop" and "too long" in self.keep else self.too_long


def _name_in_a_report(given: str) -> str:
    spelled = str(given).strip().lower().replace("_", " ").replace("-", " ")
    names = {check.name_in_a_chat.replace("-", " "): check.name for check in table.CHECKS}
    names |= {check.name: check.name for check in table.CHECKS}
    if spelled not in names:
        choices = ", ".join(KEEPABLE)
        raise SettingError(f"{quoted(str(given))} is no finding. Those to keep are: {choices}")
    if names[spelled] in _NEVER_WRITTEN:
        raise SettingError(f"a row with {quoted(names[spelled])} cannot be written, so not kept")
    return names[spelled]
