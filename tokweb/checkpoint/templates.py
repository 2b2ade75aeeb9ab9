"""The post-processors that classes put together from their role tokens."""

from collections.abc import Callable

from tokweb import spec

Marker = tuple[str, int]
"""A token and its id."""
MarkerOf = Callable[[str], Marker]


def template(single: str, pair: str, marker_of: MarkerOf) -> spec.Template:
    """A template from words such as `cls A sep B:1 sep:1`.

    `A` and `B` are the texts, `marker_of` is asked about any other word, and `:1` is a type id.
    """

    def slot(word: str) -> spec.TextSlot | spec.TokenSlot:
        name, _, type_id = word.partition(":")
        if name in ("A", "B"):
            return spec.TextSlot("AB".index(name), int(type_id or 0))
        token, id = marker_of(name)
        return spec.TokenSlot(token, (id,), (token,), int(type_id or 0))

    return spec.Template(tuple(map(slot, single.split())), tuple(map(slot, pair.split())))


def bert(marker_of: MarkerOf) -> spec.Template:
    return template("cls A sep", "cls A sep B:1 sep:1", marker_of)


def bos_and_eos(add_bos: bool, add_eos: bool, marker_of: MarkerOf) -> spec.Template:
    """What `add_bos_token` and `add_eos_token` ask for, around each text."""
    single = "bos " * add_bos + "A" + " eos" * add_eos
    second = " bos:1" * add_bos + " B:1" + " eos:1" * add_eos
    return template(single, single + second, marker_of)
