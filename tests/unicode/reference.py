"""What the reference makes of a text, and texts that are hard for it."""

import base64
import json
import random
import struct
from functools import cache

from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from tests.support import real_files


@cache
def characters():
    """Every character of the planes that have any, and the edges of the other planes."""
    codes = [*range(0xD800), *range(0xE000, 0x34000), *range(0xE0000, 0xE1100)]
    codes += [(plane << 16) + low for plane in range(4, 17) for low in (0, 1, 0xFFFD, 0xFFFF)]
    return "".join(map(chr, sorted(set(codes))))


def aligner(normalizer):
    """A function from a text to the input index that the reference gives each output character."""
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\s\S]"), "isolated")
    return lambda text: [end - 1 for _, end in tokenizer.encode(text).offsets]


def strings(groups, count, seed, longest=9):
    """Seeded strings. Each draws on a few of the groups, so that rare neighbours meet often."""
    generator = random.Random(seed)
    for _ in range(count):
        chosen = generator.choices(groups, k=generator.randint(1, 5))
        length = generator.randint(1, longest)
        yield "".join(generator.choice(generator.choice(chosen)) for _ in range(length))


@cache
def real_charsmap(name):
    normalizer = json.loads(real_files.tokenizer_json(name).read_bytes())["normalizer"]
    stages = normalizer.get("normalizers", [normalizer])
    (encoded,) = (s["precompiled_charsmap"] for s in stages if s["type"] == "Precompiled")
    return base64.b64decode(encoded)


def pack_charsmap(units, pool):
    return struct.pack(f"<I{len(units)}I", 4 * len(units), *units) + pool


def build_charsmap(rules):
    """A blob for `{key: replacement}`. Each node gets a block of 256 units to itself."""
    units = [256 << 10] + [0] * 511
    blocks = {b"": 256}
    slots = {}
    pool = b""
    for key, replacement in rules.items():
        key = key if isinstance(key, bytes) else key.encode()
        for length in range(1, len(key) + 1):
            prefix = key[:length]
            if prefix not in blocks:
                slot = slots[prefix] = blocks[prefix[:-1]] + prefix[-1]
                blocks[prefix] = len(units)
                units[slot] = (slot ^ len(units)) << 10 | prefix[-1]
                units += [0] * 256
        units[slots[key]] |= 1 << 8
        units[blocks[key]] = 1 << 31 | len(pool)
        pool += replacement.encode() + b"\0"
    return pack_charsmap(units, pool)
