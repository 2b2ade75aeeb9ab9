"""The tab about the file: its summary, findings and vocabulary, and the file in another format."""

import re
import warnings
from dataclasses import asdict
from typing import Any

from tokweb.analysis import lint, summary
from tokweb.analysis.summary import TOKEN_TYPES
from tokweb.display.pieces import Speller
from tokweb.errors import SaveError
from tokweb.formats import gguf
from tokweb.page.session import Arguments, Session
from tokweb.page.tabs.shared import latest, shortened, vocabulary_of

_LONGEST_SETTING = 2000
_LIBRARY_ADVICE = re.compile(r"\W*Pass lossy=True.*")


def describe(session: Session, args: Arguments) -> dict[str, Any]:
    tok = session.stored()
    found, speller = summary(tok), Speller(tok)
    type_counts = vocabulary_of(session).type_counts
    return {
        "facts": found.facts(),
        "roles": [
            {"roles": token.roles, "piece": speller.piece(token.id, "special")}
            for token in found.special_tokens
            if token.roles
        ],
        "pipeline": [
            {
                "kind": part.kind,
                "name": part.name,
                "settings": [[key, _setting(value)] for key, value in part.settings.items()],
            }
            for part in found.pipeline
        ],
        "findings": list(map(asdict, lint(tok))),
        "types": [[name, type_counts[name]] for name in TOKEN_TYPES if type_counts[name]],
    }


def search(session: Session, args: Arguments) -> int:
    """How many entries match `query` and `type`."""
    return len(_matches(session, args))


def entries(session: Session, args: Arguments) -> list[dict[str, Any]]:
    speller, types = Speller(session.stored()), vocabulary_of(session).types
    ids = _matches(session, args)[args["start"] : args["end"]]
    return [{"piece": speller.piece(id), "type": types[id]} for id in ids]


def convert(session: Session, args: Arguments) -> dict[str, Any]:
    """Whether the tokenizer can be written in `format`; `converted` then gives the bytes."""
    try:
        return {"warnings": _written(session, args)[1]}
    except SaveError as error:
        reason, has_nearest = _LIBRARY_ADVICE.subn("", str(error))
        return {"refusal": f"{reason}.", "has_nearest": bool(has_nearest)}


def converted(session: Session, args: Arguments) -> bytes:
    return _written(session, args)[0]


def _matches(session: Session, args: Arguments) -> list[int]:
    query = args["query"], args.get("type")
    return latest(session, "matches", query, lambda: vocabulary_of(session).search(*query))


def _written(session: Session, args: Arguments) -> tuple[bytes, list[str]]:
    tok, lossy = session.stored(), args.get("lossy", False)

    def write() -> tuple[bytes, list[str]]:
        with warnings.catch_warnings(record=True, action="always") as caught:
            if args["format"] == "gguf":
                data = gguf.write(tok.spec, lossy=lossy)
            else:
                data = tok.to_str(lossy=lossy).encode()
        return data, [str(warning.message) for warning in caught or ()]

    return latest(session, "written", (args["format"], lossy), write)


def _setting(value: object) -> str:
    if isinstance(value, str):
        return shortened(value, _LONGEST_SETTING)
    return "null" if value is None else str(value).lower()
