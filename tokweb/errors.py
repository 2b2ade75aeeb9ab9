"""What can go wrong."""


class TokwebError(Exception):
    """The base of every error that tokweb raises on purpose."""


class LoadError(TokwebError, ValueError):
    """A tokenizer file is damaged, unsupported or past a limit."""


class PatternError(TokwebError, ValueError):
    """A regular expression is malformed, or has no exact translation."""


class SaveError(TokwebError, ValueError):
    """The target format cannot express this tokenizer."""


class SettingError(TokwebError, ValueError):
    """An argument or a setting has a value that cannot work."""


class EncodeError(TokwebError, ValueError):
    """This tokenizer, with these settings, cannot encode this text."""


class DecodeError(TokwebError, ValueError):
    """These values are not token ids."""


class MissingRoleError(TokwebError, KeyError):
    """`tok.special` has no token for a role."""

    def __str__(self) -> str:
        # KeyError would show the message in quotes, as if it were the key.
        return str(self.args[0])
