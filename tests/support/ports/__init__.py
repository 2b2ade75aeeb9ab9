"""Ports of real tokenizers with one planted mistake each, to measure what `verify` catches.

`port.py` is a right port that shares no code with tokweb. To add a mistake, write a function in
`mistakes.py`, or in a module like it:

    @mistake("normalizer", BERT)
    def lowercases_only_ascii(port):
        port.normalize = ...

`python -m tests.support.ports [MODULE]` runs every mistake of a module, or of `mistakes.py` and
`held_out.py`. A new held-out figure needs a new module, whose writer has not seen the probes.
"""
