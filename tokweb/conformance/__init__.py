"""A conformance kit for ports of a tokenizer.

`probes/` works out texts from the spec, `oracle` gives their right ids, and `vectors` keeps them
within a budget. `verify` puts them to one of the `ports/`; `failures` then groups what went wrong,
with the help of `shrink` and `diagnosis/`.
"""
