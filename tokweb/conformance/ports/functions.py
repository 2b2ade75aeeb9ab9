"""A port that Python can call."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tokweb.conformance.ports.port import Port, Reply, Request, Trouble, as_answer, not_an_answer
from tokweb.results.words import escaped, quoted


@dataclass
class Functions(Port):
    encode: Callable[[str], Any]
    decode: Callable[[list[int]], Any] | None = None
    framed: Callable[[str, str | None], Any] | None = None

    def ask(self, request: Request) -> Reply:
        try:
            value = self._call(request)
        except KeyboardInterrupt as interrupt:
            # Only its user can stop a function that hangs, and they will want to know where.
            about = quoted(request["text"]) if "text" in request else reprlib.repr(request["ids"])
            interrupt.add_note(f"The port was working on {about}.")
            raise
        except BaseException as error:  # A panic in Rust is no Exception.
            raised = escaped(f"{type(error).__name__}: {error}"[:300])
            return Reply(trouble=Trouble("crash", f"The port raised {raised}"))
        if (answer := as_answer(request, value)) is not None:
            return Reply(answer)
        cause, detail = not_an_answer(request, escaped(reprlib.repr(value)))
        return Reply(trouble=Trouble(cause, detail + " Return its .ids." * hasattr(value, "ids")))

    def _call(self, request: Request) -> Any:
        if "ids" in request and self.decode:
            return self.decode(list(request["ids"]))
        if "pair" in request and self.framed:
            return self.framed(request["text"], request["pair"])
        return self.encode(request["text"])
