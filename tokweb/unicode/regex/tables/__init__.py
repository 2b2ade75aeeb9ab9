"""Generated tables. Each module is imported when a pattern first needs it."""
