"""Patterns to test with: those of well-known models, and seeded random ones."""

import random

_CONTRACTIONS = "'s|'t|'re|'ve|'m|'ll|'d"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}"
_LOWER = r"\p{Ll}\p{Lm}\p{Lo}\p{M}"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"

# These models' files are not among the tests' downloads; the patterns are in their style.
MODEL_STYLES = {
    "clip": rf"<\|startoftext\|>|<\|endoftext\|>|{_CONTRACTIONS}|[\p{{L}}]+|[\p{{N}}]"
    r"|[^\s\p{L}\p{N}]+",
    "clip-spaces": r"\s+",
    "bloom": r" ?[^(\s|[.,!?…。，、।۔،])]+",
    "falcon": "[0-9][0-9][0-9]",
    "falcon-punctuation": r"[\p{P}\$\+<=>\^~\|`]+",
    "tekken": rf"{_LEAD}[{_UPPER}]*[{_LOWER}]+|{_LEAD}[{_UPPER}]+[{_LOWER}]*|\p{{N}}"
    rf"| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{_SPACES}",
    "kimi": rf"[\p{{Han}}]+"
    rf"|{_LEAD}[{_UPPER}&&[^\p{{Han}}]]*[{_LOWER}&&[^\p{{Han}}]]+(?i:{_CONTRACTIONS})?"
    rf"|{_LEAD}[{_UPPER}&&[^\p{{Han}}]]+[{_LOWER}&&[^\p{{Han}}]]*(?i:{_CONTRACTIONS})?"
    rf"|\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{_SPACES}",
    "digits-from-the-right": r"\d{1,3}(?=(?:\d{3})*\b)",
    "thousands": r"(?=(\d{3})+(?!\d))",
    "line-edges": r"(?<!\n)^| +$|(?<=\n)\s+|(?:^|\s)\p{Lu}",
    "repeated-character": r"(.)\1{2,}",
}

_COMMON = "aaabbcsS \n1"
_UNUSUAL = "ABkKſKßẞfitﬁﬆéÉ²_-]^&\t\r\x1c\x85İıσςΣ\u0301\u200d一あ々٣😀𐐀𐐨𝟙𠀀\U000e0041\U00011bc0"
_LITERALS = [*"aaaabbbcssSfitkß é1-_,}]😀𐐀一", "ss", "ab", r"\n", r"\.", r"\x61", r"\x{1F600}"]
_SETS = [
    *(rf"\{letter}" for letter in "dDsSwWh"),
    *(rf"\p{{{name}}}" for name in ("L", "Lu", "Ll", "N", "^L", "Han", "Greek", "Alphabetic", "S")),
    r"\P{Lu}",
]
_CLASS_ITEMS = [
    *"abcskKßé-^ 1😀",
    "a-c",
    "A-Z",
    "a-z",
    r"\n",
    r"\]",
    r"\-",
    "[:alpha:]",
    "[:^upper:]",
]
_ANCHORS = ["^", "$", r"\A", r"\z", r"\Z", r"\b", r"\B"]
_ODDITIES = [r"\R", r"\K", r"\N", r"\O", r"\<", r"\>", r"\pL", "(?i)", "(?-i)", "(?m)", "(?x)", "{"]
_OPENINGS = ["(", "(", "(?:", "(?:", "(?>", "(?=", "(?!", "(?<=", "(?<!", "(?i:", "(?i:", "(?m:"]
_QUANTIFIERS = [*"??**++", "{2}", "{1,2}", "{0,2}", "{,2}", "{2,}", "{1}", "{0}", "{2,1}", "{1,3}"]
_SCRAPS = [
    *"()[]{}|\\^$.*+?-,:&~#<>=!'012789abxuikpPsSdwo \né",
    *("(?", "(?<", "[:", ":]", "&&", "--", "[^", r"\x", r"\p{", "L}", "alpha", "(?#", "(?x)"),
    *(r"\xc3", r"\xa9", r"\k<", "(?<n>", "n>", "{1", "(?i)", "(?s)", "(?U)", "(a)", r"\1"),
]


def random_texts(rng, count):
    alphabets = (_COMMON, "ab", "sSßſfitﬁ", _COMMON + _UNUSUAL, _COMMON * 3 + _UNUSUAL)
    return ["".join(rng.choices(rng.choice(alphabets), k=rng.randint(1, 9))) for _ in range(count)]


def _class(rng, depth):
    items = []
    for _ in range(rng.randint(1, 3)):
        roll = rng.random()
        if roll < 0.15 and depth:
            items.append(rng.choice(["", "&&", "&&", "--", "~~"]) + _class(rng, depth - 1))
        else:
            items.append(rng.choice(_SETS if roll < 0.35 else _CLASS_ITEMS))
    return f"[{rng.choice(['', '', '^'])}{''.join(items)}]"


def _piece(rng, depth):
    roll = rng.random()
    if roll < 0.08:
        return rng.choice(_ANCHORS)
    if roll < 0.12:
        return rng.choice(_ODDITIES)
    if roll < 0.37 and depth:
        opening = rng.choice(_OPENINGS)
        atom = f"{opening}{_alternatives(rng, depth - 1)})"
        if opening[-1] in "=!":
            return atom
        if opening == "(" and rng.random() < 0.4:
            atom += rng.choice(["", "", "?", "+", "*", "b"]) + r"\1"
    elif roll < 0.5:
        atom = _class(rng, 2)
    else:
        atom = rng.choice([*_SETS, ".", ".", "."] if roll < 0.62 else _LITERALS)
    if rng.random() < 0.4:
        atom += rng.choice(_QUANTIFIERS) + rng.choice(["", "", "", "", "", "", "?", "?", "+", "*"])
    return atom


def _alternatives(rng, depth):
    lengths = rng.choices([0, 1, 2, 3], [1, 8, 8, 4], k=rng.choice([1, 1, 2, 2, 3]))
    return "|".join("".join(_piece(rng, depth) for _ in range(length)) for length in lengths)


def random_cases(seed, count):
    """(source, texts) with sources that are mostly well formed."""
    rng = random.Random(seed)
    return [(_alternatives(rng, rng.randint(0, 2)), random_texts(rng, 12)) for _ in range(count)]


def scrambled_cases(seed, count):
    """(source, texts) with sources that are scraps of syntax in any order."""
    rng = random.Random(seed)
    cases = []
    for _ in range(count):
        source = "".join(rng.choices(_SCRAPS, k=rng.randint(1, 7)))
        source = rng.choice(["{}", "{}", "[{}]", "a{}", "({})"]).format(source)
        own = ["".join(rng.choices(source, k=6)) for _ in range(4)]
        cases.append((source, [source, source.replace("\\", ""), *own, *random_texts(rng, 4)]))
    return cases
