"""What depends on the Python that runs tokweb: its optional libraries and its collector."""
