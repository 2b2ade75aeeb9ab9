"""Finding a tokenizer's bytes: in folders, in archives and on the Hub."""
