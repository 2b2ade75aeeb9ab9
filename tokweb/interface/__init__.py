"""What the public classes share, such as the checking of their arguments."""
