"""What the classes of `models`, `normalizers` and the other stage modules are made of.

A spec is frozen, but `tokenizers` lets a program write `tok.pre_tokenizer.use_regex = False`.
A handle bridges the two: it holds one spec value, swaps it for another when a field is set, and
tells whoever uses it. The work itself stays in `pipeline/`.
"""
