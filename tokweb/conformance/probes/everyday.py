"""What every tokenizer is asked: ordinary text, the ends of a text, long texts and mixtures."""

from collections.abc import Iterator
from itertools import product

from tokweb.conformance.probes import characters, normalizers
from tokweb.conformance.probes.material import Material
from tokweb.conformance.probes.probe import Dice, Probe, in_each, spread
from tokweb.unicode.classes import WHITESPACE

_FIRST, _SECOND = "Hello world", "Is it me you are looking for?"
_PROSE = (
    _FIRST,
    "",
    _SECOND,
    " Hello world ",
    "The ferry leaves at 7:45, doesn't it? No, it's 19:05 on Sundays.",
    "WE'LL SEE; they've said \"no\" twice (in 1998 and 2024)... I’m not sure.",
    "if n != 0 , pick 'slow' . Do not run ./go ? it 's they 're I 'm we 've is n't ' so !",
    "def area(r):\n    return 3.14159 * r**2  # m²\n\n\nprint(area(10))\n",
    "for (int i = 0; i < n; ++i) {\r\n\tsum += a[i];\r\n}\r\n",
    '{"key": [1, 2.5e-10, null], "path": "C:\\\\new\\table", "u": "\\u00e9\\n"}',
    "<a href='https://example.org/a/b?x=1&y=%20#top'>mail@example.org &amp; &#39;</a>",
    "# Title\n\n## Part 2\n- one\n- two\n\n| a | b |\n|---|---|\n",
    "camelCase HTTPServer snake_case kebab-case iPhone XMLHttpRequest2 McDonald's",
    "$1,234,567.89 is 15% of €8.230.452,60, or ¥100000000",
    "Žluťoučký kůň běží přes náměstí. Über größere Straßen führt kein Weg.",
    "L'été, où ça? ¿Qué año es mañana? Tôi muốn uống một cốc nước.",
    "IŞIK İstanbul'da ılık. ΟΔΟΣ στην ακτή. Ёж идёт домой, й и ї.",
    "ذهبَ الولدُ إلى السوق، واشترى ٣ كتب؟ הַיֶּלֶד הלך לשוק. می\u200cروم",
    "नदी पहाड़ों से आती है। நதி மலையில் இருந்து வருகிறது. নদী পাহাড় থেকে আসে।",
    "น้ำไหลจากภูเขา ທະເລ ទន្លេ မြစ် ཆུ་བོ། ወንዝ მდინარე գետ",
    "河水从山上流下来，很冷。川は山から流れてきます。コーヒーを１杯、ﾃﾞｰﾀ々。",
    "강물이 산에서 흘러옵니다. ㅋㅋㅋ",
    "👍🏽 👩‍👩‍👧 🇫🇷🇩🇪 ❤️ 1️⃣ 😀😀",
    "constructor __proto__ toString valueOf hasOwnProperty length null undefined NaN None %s {0}",
)
_SPACES = " \n\t\r"
_HARD = (*"'.,-_/\"#▁Ġ", "'s", "'T", "...", "12", "3456", "0", "\r\n", "😀", "中", "\u0301")


def probes(material: Material) -> Iterator[Probe]:
    yield Probe("ordinary text", _PROSE, len(_PROSE), alone=True)
    odd = [*WHITESPACE, *characters.NEAR_SPACES, *"▁Ġ.'1A中é😀\u0301\x01\x1a\x7f"]
    # Trimming, a prefix space and a byte order mark show only at the very ends.
    ends = [*in_each(("{}a", "a{}"), odd), *spread(odd, 16), *" \n\t▁"]
    yield Probe("the start and end of a text", ends, len(ends), alone=True)
    runs = ["".join(run) for size in (2, 3) for run in product(_SPACES, repeat=size)]
    at_ends = in_each(("{}", "{}a", "a{}"), ["  ", "   ", "\n\n", " \n", "\n ", "\r\n", " ▁", "▁▁"])
    yield Probe("whitespace at the ends", at_ends, len(at_ends), alone=True)
    runs += [space * size for space in _SPACES for size in (4, 5, 8, 9, 16, 17, 33)]
    runs += in_each((" {}", "{}{} ", "  {} ", "{}\n"), WHITESPACE + characters.NEAR_SPACES)
    yield Probe("runs of whitespace", in_each(("a{}b", ".{}1", "1{}."), runs), 40)
    yield Probe("long texts", _long_texts(material), 8, alone=True)


def _long_texts(material: Material) -> list[str]:
    """A port may cut its input into blocks, or have a buffer of fixed size."""
    dice, words = Dice(), spread(material.words[:5_000], 500)
    letters = [word for word in words if word.isascii() and word.isalpha()] or ["a"]
    return [
        " ".join(dice.pick(words)[:12] for _ in range(4_200)),
        "".join(dice.pick(letters)[:8] for _ in range(400)),
        "中é😀a" * 420,
        "a" + " " * 600 + "b",
        "1234567890" * 60,
        "=" * 1_100,
        "a\n" * 300,
    ]


def mixtures(material: Material) -> Iterator[Probe]:
    """For the mistakes that need two things at once, which no probe of one stage foresees."""
    dice = Dice()
    added = [token.content for token in material.tok.pipeline.added.tokens.values()]
    pools = [
        spread(material.words[:3_000], 600),
        spread(material.words, 1_500),
        [" ", " ", " ", "  ", "\n", "\n\n", "\t"],
        _HARD,
        [*WHITESPACE, *characters.NEAR_SPACES, *normalizers.SEQUENCES],
        material.kinds.samples(),
        spread(added, 12) or ["a"],
    ]
    short = [dice.string(pools, range(2, 7)) for _ in range(120)]
    yield Probe("short mixtures", short, len(short), alone=True)
    yield Probe("long mixtures", [dice.string(pools, [30]) for _ in range(100)], 100)


def framed_inputs(material: Material) -> list[tuple[str, str | None, str]]:
    """A first text, which is one of the plain cases too; a second, or None; and what they test."""
    inputs = [
        (_FIRST, None, "the template for one text"),
        ("", None, "the template around nothing"),
        (_FIRST, _SECOND, "the template for a pair"),
        (_SECOND, _FIRST, "the template for a pair"),
        (" Hello world ", " again ", "spaces at the ends of a pair"),
        ("", _SECOND, "a pair whose first text is empty"),
    ]
    tok = material.tok
    # A port may leave out the template's token when the text has it already.
    for role in ("bos", "eos", "cls", "sep"):
        if role in tok.special and (token := tok.special[role].content) in tok.pipeline.added.ids:
            inputs += [
                (token, None, "a typed special token"),
                (_FIRST, token, "a typed special token"),
            ]
    return list(dict.fromkeys(inputs))
