"""The plain algorithm, which defines the right answer. Start reading at `pipeline.py`."""
