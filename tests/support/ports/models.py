"""The three models in plain Python, with a keyword for each rule that a port can get wrong."""

import json
from functools import cache
from itertools import pairwise
from math import inf

from tests.support.ports.port import document, reference


@cache
def merges_of(name):
    merges = document(name)["model"]["merges"]
    return [tuple(m.split(" ")) if isinstance(m, str) else tuple(m) for m in merges]


def bpe(port, *, ranks=None, rank=None, rightmost=False, letters=list, unknown=None):
    vocab, looks_up = port.document["model"]["vocab"], port.document["model"].get("ignore_merges")
    if ranks is None:
        ranks = {pair: at for at, pair in enumerate(merges_of(port.name))}
    rank = rank or (lambda pair: ranks.get(pair, inf))
    unknown = unknown or (lambda text: [vocab[f"<0x{byte:02X}>"] for byte in text.encode()])

    @cache
    def tokenize(word):
        if looks_up and word in vocab:
            return [vocab[word]]
        parts = letters(word)
        pairs = list(map(rank, pairwise(parts)))
        while (best := min(pairs, default=inf)) < inf:
            at = len(pairs) - 1 - pairs[::-1].index(best) if rightmost else pairs.index(best)
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
            start = max(at - 1, 0)
            pairs[start : at + 2] = map(rank, pairwise(parts[start : at + 2]))
        return [id for part in parts for id in ([vocab[part]] if part in vocab else unknown(part))]

    port.tokenize = tokenize


@cache
def _pieces(name):
    # `tokenizers` rounds some scores as it parses them, and writes out what it holds.
    held = json.loads(reference(name).to_str())["model"]["vocab"]
    return {piece: (id, score) for id, (piece, score) in enumerate(held)}


def unigram(port, *, pieces=None, add=float.__add__, later_wins=False, fuses=True, longest=32):
    pieces, unk_id = pieces or _pieces(port.name), port.document["model"]["unk_id"]
    unknown = unk_id, min(score for _, score in pieces.values()) - 10

    @cache
    def tokenize(word):
        best = [(0.0, 0, 0)] + [(-inf, 0, 0)] * len(word)
        for start in range(len(word)):
            for end in range(start + 1, min(start + longest, len(word)) + 1):
                if found := pieces.get(word[start:end], unknown if end == start + 1 else None):
                    total = add(best[start][0], found[1])
                    if total > best[end][0] or (later_wins and total == best[end][0]):
                        best[end] = total, start, found[0]
        ids, end = [], len(word)
        while end:
            _, end, id = best[end]
            if not (fuses and id == unk_id and ids[-1:] == [unk_id]):
                ids.append(id)
        return ids[::-1]

    port.tokenize = tokenize


def wordpiece(port, *, too_long=lambda word: len(word) > 100, keeps_known=False, longest=100):
    vocab = port.document["model"]["vocab"]

    def tokenize(word):
        ids, start = [], 0
        while start < len(word) and not too_long(word):
            for end in range(min(start + longest, len(word)), start, -1):
                if (piece := "##" * bool(start) + word[start:end]) in vocab:
                    ids.append(vocab[piece])
                    start = end
                    break
            else:
                break
        return ids if start == len(word) else [*(ids if keeps_known else []), vocab["[UNK]"]]

    port.tokenize = tokenize
