"""The old home of `show`."""

from tokweb.notebook.show import show

__all__ = ["show"]
