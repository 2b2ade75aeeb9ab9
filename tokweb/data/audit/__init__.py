"""What an audit reports: its counts, its findings, and both in words."""
