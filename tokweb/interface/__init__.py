"""What the public classes share: the checking of their arguments, and a tokenizer's state."""
