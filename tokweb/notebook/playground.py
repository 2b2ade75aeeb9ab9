"""The old home of `widget`."""

from tokweb.notebook.widget import widget

__all__ = ["widget"]
